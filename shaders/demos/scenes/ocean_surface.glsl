// The water's surface: a periodic map of SIZE x SIZE samples, followed by its ever coarser levels.
// Each sample is four halves in `shapes` and four in `shades`.

layout(constant_id = 0) const int SIZE = 16;

// A shape: how far this water has moved (x, y, z), and its foam.
// A shade: the slopes along x and z, their mean square, and how much the water is squeezed.
uvec2 pack_sample(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }
vec4 unpack_sample(uvec2 bits) { return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y)); }

int sample_index(ivec2 at, int level) {
    const int size = SIZE >> level, first = (SIZE * SIZE - size * size) / 3 * 4;
    return first + (at.y & (size - 1)) * size + (at.x & (size - 1));
}
