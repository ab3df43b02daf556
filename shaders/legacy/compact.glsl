// Compaction by histopyramid (Ziegler, Tevs, Theobalt and Seidel, 2006). Nothing can write a value
// to its new place, so each place looks for its value: a texel of the pyramid holds how many are
// kept under each of its four children, and the way down follows from the rank wanted.
// Levels alternate between two textures, since a pass cannot read the one that it draws to.

uniform sampler2D values, flags, below, even_levels, odd_levels;
uniform int count, levels, first_row, below_row;
uniform int level_rows[MAX_LEVELS];

vec4 ones_where_kept(vec4 raw) { return vec4(notEqual(raw, vec4(0.0))); }

#if defined(BUILD)

float kept_under(int child) {
    vec4 counts = padded_texel(below, below_row * ROW_TEXELS + child,
                               4 * below_row * ROW_TEXELS + count, 0.0);
#ifdef FROM_FLAGS
    counts = ones_where_kept(counts);
#endif
    return dot(counts, vec4(1.0));
}

vec4 gather(ivec2 at) {
    int first = 4 * texel_index(at - ivec2(0, first_row));
    return vec4(kept_under(first), kept_under(first + 1), kept_under(first + 2),
                kept_under(first + 3));
}

#else

vec4 counts_at(int level, int node) {
    int index = level_rows[level] * ROW_TEXELS + node;
    return (level & 1) == 0 ? texel(even_levels, index) : texel(odd_levels, index);
}

void descend(vec4 counts, inout int node, inout float rank) {
    vec3 ends = counts.x + vec3(0.0, counts.y, counts.y + counts.z);
    vec3 passed = step(ends, vec3(rank));
    rank -= dot(passed, counts.xyz);
    node = 4 * node + int(passed.x + passed.y + passed.z);
}

vec4 gather(ivec2 at) {
    float kept = dot(counts_at(levels - 1, 0), vec4(1.0));
    vec4 wanted = vec4(4 * texel_index(at) + LANES), found;
    if (wanted.x >= kept) return vec4(0.0);

    vec4 rank = min(wanted, kept - 1.0);
    ivec4 node = ivec4(0);
    for (int level = levels - 1; level >= 0; level--)
        for (int i = 0; i < 4; i++) descend(counts_at(level, node[i]), node[i], rank[i]);
    for (int i = 0; i < 4; i++) {
        descend(ones_where_kept(texel(flags, node[i])), node[i], rank[i]);
        found[i] = element(values, node[i]);
    }
    return mix(vec4(0.0), found, lessThan(wanted, vec4(kept)));
}

#endif
