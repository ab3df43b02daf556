// Work-efficient scan (Blelloch's, as Sengupta, Lefohn and Owens put it on a GPU in 2006), with
// sixteen values to a node. On the way up each value is the total of a group of four texels. On the
// way down each texel adds the scanned totals before its group and the texels before it within.

uniform sampler2D values, totals;
uniform int count;

float total_of(int index) { return dot(padded_texel(values, index, count, 0.0), vec4(1.0)); }

#ifdef UP

float group_total(int first) {
    return (total_of(first) + total_of(first + 1)) + (total_of(first + 2) + total_of(first + 3));
}

vec4 gather(ivec2 at) {
    int first = 16 * texel_index(at);
    return vec4(group_total(first), group_total(first + 4), group_total(first + 8),
                group_total(first + 12));
}

#else

vec4 gather(ivec2 at) {
    int index = texel_index(at), group = min(index, (count - 1) >> 2) >> 2;
    float before = group > 0 ? element(totals, group - 1) : 0.0;
    for (int i = 0; i < 3; i++)
        if (4 * group + i < index) before += total_of(4 * group + i);
    vec4 sums = texel(values, at);
    sums.yw += sums.xz;
    sums.zw += sums.y;
    return before + sums;
}

#endif
