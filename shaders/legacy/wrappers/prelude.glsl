// What every legacy kernel can call.

const ivec4 LANES = ivec4(0, 1, 2, 3);

vec4 texel(sampler2D array, ivec2 at) { return texelFetch(array, at, 0); }

// A vector's texels are numbered along rows of ROW_TEXELS, a power of two.
int texel_index(ivec2 at) { return at.y * ROW_TEXELS + at.x; }

ivec2 texel_position(int index) {
    return ivec2(index & (ROW_TEXELS - 1), uint(index) / uint(ROW_TEXELS));
}

vec4 texel(sampler2D vector, int index) { return texel(vector, texel_position(index)); }

// A texel of a vector of `count` values, with `pad` in place of any past the end.
vec4 padded_texel(sampler2D vector, int index, int count, float pad) {
    vec4 values = texel(vector, min(index, max(count - 1, 0) >> 2));
    return mix(vec4(pad), values, lessThan(4 * index + LANES, ivec4(count)));
}

float lane(vec4 values, int which) {
    vec2 pair = which < 2 ? values.xy : values.zw;
    return (which & 1) == 0 ? pair.x : pair.y;
}

float element(sampler2D vector, int index) { return lane(texel(vector, index >> 2), index & 3); }

// By the bits, since a compiler may assume that isnan() is false.
bvec4 are_nan(vec4 values) {
    return greaterThan(floatBitsToInt(values) & 0x7fffffff, ivec4(0x7f800000));
}
