// Histogram by vertex scatter (Scheuermann and Hensley, 2007). Each value becomes a point that
// lands on its bin, where blending adds one. Points take turns among COPIES of the histogram, so
// that they queue less for the same texel, and a reduction pass adds the copies up.

uniform sampler2D values;
uniform float low, high, bins_per_unit;
uniform int bins, copy_texels;

ivec2 scatter(int point, out vec4 one) {
    float value = element(values, point);
    int bin = min(int((value - low) * bins_per_unit), bins - 1);
    one = vec4(equal(LANES, ivec4(bin & 3)));
    if (are_nan(vec4(value)).x || value < low || value > high) return ivec2(-8); // clipped away
    return texel_position((point & (COPIES - 1)) * copy_texels + (bin >> 2));
}
