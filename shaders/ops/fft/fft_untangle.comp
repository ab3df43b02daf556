#version 450
// Finishes the spectra of real signals that were transformed as complex ones of half their length,
// in too many passes for the last to do it. It works in place, on points n and -n together.
// variant: f32 -DF64=0
// variant: f64 -DF64=1
#extension GL_GOOGLE_include_directive : require

#include "complex.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) restrict readonly buffer Table { complex table[]; };
layout(binding = 1) restrict buffer Spectra { complex spectra[]; };
layout(push_constant) uniform Untangle {
    uvec2 roots;
    uint points, rows, offset, pitch;
};

#include "roots.glsl"

void main() {
    const uint pairs = points / 2 + 1, row = wpl_thread_index() / pairs;
    const uint n = wpl_thread_index() % pairs, origin = offset + row * pitch;
    if (row >= rows) return;
    const complex point = spectra[origin + n],
                  opposite = spectra[origin + (n == 0 ? 0 : points - n)];
    const complex even = point + conjugate(opposite), odd = odd_part(point, opposite, roots, n);
    spectra[origin + n] = even + odd;
    spectra[origin + points - n] = conjugate(even - odd);
}
