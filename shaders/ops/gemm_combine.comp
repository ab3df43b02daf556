// Adds up the k parts of a product, which A holds one below the other, always in one order.
// variant: f32
// variant: f64 -DF64
// variant: f32_to_f16 -DHALF_OUTPUT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "gemm_common.glsl"
#include "gemm_lanes.glsl"

const uint IN_FLIGHT = 4;
const uint WIDTH = A_PACKED ? PACK : 1;

pack term(uint part, uint element) {
    const uint index = batch_start(A) + part * m * matrices[A].row_stride + element;
    return A_PACKED ? load_pack(A, index / PACK) : pack(load_value(A, index));
}

void main() {
    const uint lane = gl_LocalInvocationIndex / TEAMS;
    const uint element = (gl_WorkGroupID.x * TEAMS + gl_LocalInvocationIndex % TEAMS) * WIDTH;
    const uint row = element / matrices[A].row_stride, column = element % matrices[A].row_stride;
    const uint end = row < m ? k : 0;

    pack sum = pack(0);
    uint part = lane;
    for (; part + (IN_FLIGHT - 1) * LANES < end; part += IN_FLIGHT * LANES)
        [[unroll]] for (uint i = 0; i < IN_FLIGHT; i++) sum += term(part + i * LANES, element);
    for (; part < end; part += LANES) sum += term(part, element);

    sum = sum_over_lanes(sum, lane, TEAMS);
    if (lane != 0) return;
    if (A_PACKED)
        store_pack(row, column, sum);
    else
        store_value(row, column, sum.x);
}
