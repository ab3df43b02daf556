// Histogram by vertex scatter (Scheuermann and Hensley, 2007). Each value becomes a point that
// lands on its bin, where blending adds one. Points take turns among COPIES of the histogram, so
// that they queue less for the same texel, and a reduction pass adds the copies up.

uniform sampler2D values, edges;
uniform float low, high, bins_per_unit;
uniform int bins, copy_rows;

// Rounding can put a value that is next to an edge on its wrong side.
int bin_of(float value) {
    float place = (value - low) * bins_per_unit;
    int nearest_edge = clamp(int(place + 0.5), 0, bins);
    return min(value < element(edges, nearest_edge) ? nearest_edge - 1 : nearest_edge, bins - 1);
}

ivec2 scatter(int point, out vec4 one) {
    float value = element(values, point);
    int bin = bin_of(value);
    one = vec4(equal(LANES, ivec4(bin & 3)));
    if (are_nan(vec4(value)).x || value < low || value > high) return ivec2(-8); // clipped away
    return texel_position(bin >> 2) + ivec2(0, (point & (COPIES - 1)) * copy_rows);
}
