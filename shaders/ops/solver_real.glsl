// Tests of a real number that look at its bits, since a compiler may assume that there is no NaN.
#include "blas_real.glsl"

// Magnitudes order as magnitude_words does, the high one first, with NaN above infinity.
#ifdef F64
uvec2 magnitude_words(real x) { return unpackDouble2x32(x).yx & uvec2(0x7fffffffu, ~0u); }
real from_high_word(uint word) { return packDouble2x32(uvec2(0, word)); }
const uint EXPONENT_UNIT = 1u << 20;
#else
uvec2 magnitude_words(real x) { return uvec2(floatBitsToUint(x) & 0x7fffffffu, 0); }
real from_high_word(uint word) { return uintBitsToFloat(word); }
const uint EXPONENT_UNIT = 1u << 23;
#endif
const uint INFINITY_WORD = 0x80000000u - EXPONENT_UNIT;

bool is_finite(real x) { return magnitude_words(x).x < INFINITY_WORD; }

// Whether both x and 1 / x are normal numbers: Vulkan promises nothing of any other division.
bool is_divisor(real x) {
    const uint word = magnitude_words(x).x;
    return word >= EXPONENT_UNIT && word < INFINITY_WORD - 2 * EXPONENT_UNIT;
}
