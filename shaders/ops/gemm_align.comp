// Copies A, stored as m rows of k values, to rows of n values in C that are made of whole packs.
// Zeros fill them up.
// variant: f32
// variant: f64 -DF64
// variant: f16 -DHALF_INPUT -DHALF_OUTPUT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "gemm_common.glsl"

void main() {
    const uint row = gl_GlobalInvocationID.x / (n / PACK);
    const uint column = gl_GlobalInvocationID.x % (n / PACK) * PACK;
    const uint index = batch_start(A) + row * matrices[A].row_stride + column;
    pack values = pack(0);
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        if (row < m && column + i < k) values[i] = load_value(A, index + i);
    }
    write_pack(row, column, values);
}
