#version 450
// The two sequences of Bluestein's method, for a signal too long for the host to prepare quickly:
// the filter exp(i pi n^2 / length) wrapped around `size` points, and after it the same unwrapped.
// variant: f32 -DF64=0
// variant: f64 -DF64=1
#extension GL_GOOGLE_include_directive : require

#include "complex.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) restrict readonly buffer Table { complex table[]; };
layout(binding = 1) restrict writeonly buffer Factors { complex factors[]; };
layout(push_constant) uniform Chirp {
    uvec2 roots;
    uint points, size;
};

#include "roots.glsl"

// By doubling and adding, since 64-bit integers are optional.
uint square_modulo(uint n, uint modulus) {
    uint square = 0;
    for (int bit = findMSB(n); bit >= 0; bit--) {
        square = min(2 * square, 2 * square - modulus) + (n >> bit & 1) * n;
        square = min(square, square - modulus);
    }
    return square;
}

void main() {
    const uint n = wpl_thread_index();
    if (n > size / 2) return;
    complex value = complex(0);
    if (n < points) {
        value = conjugate(long_root(roots, square_modulo(n, 2 * points)));
        factors[size + n] = value;
    }
    factors[n] = value;
    if (n > 0) factors[size - n] = value;
}
