// The product with n = 1. Each value of A is used once, so it goes straight from memory into a
// sum, and neighbouring threads take whatever is adjacent there: values of one row, or rows.
// variant: f32
// variant: f64 -DF64
// variant: f16 -DHALF_INPUT -DHALF_OUTPUT
// variant: f16_to_f32 -DHALF_INPUT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "gemm_common.glsl"
#include "gemm_lanes.glsl"

layout(constant_id = 7) const uint IN_FLIGHT = 4; // packs of A that a thread asks for at once

// Up to a pack of adjacent values, `gap` apart where they cannot be loaded as one.
pack gather(uint side, uint index, uint gap, uint count) {
    if (is_packed(side) && (side == A || A_PACKED)) return load_pack(side, index / PACK);
    pack values = pack(0);
    [[unroll]] for (uint i = 0; i < PACK; i++) if (i < count) values[i] =
        load_value(side, index + i * gap);
    return values;
}

// How far apart a thread's values lie: unpacked ones interleave with its neighbours'.
uint gap_among(uint neighbours) { return A_PACKED ? 1 : neighbours; }
uint first_of(uint place) { return A_PACKED ? place * PACK : place; }

// Terms of one row's sum if A lies along k, else one term for each of a pack of rows.
pack terms(uint row, uint depth, uint end) {
    const uint a_index = batch_start(A) + row * line_stride(A) + depth * k_stride(A);
    const uint b_index = batch_start(B) + depth * k_stride(B);
    if (A_ALONG_K) {
        const uint gap = gap_among(LANES), count = (end - depth + gap - 1) / gap;
        return gather(A, a_index, gap, count) * gather(B, b_index, gap * k_stride(B), count);
    }
    const uint gap = gap_among(TEAMS);
    return gather(A, a_index, gap, (m - row + gap - 1) / gap) * load_value(B, b_index);
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uint lane = A_ALONG_K ? thread % LANES : thread / TEAMS;
    const uint row = A_ALONG_K ? gl_WorkGroupID.x * TEAMS + thread / LANES
                               : gl_WorkGroupID.x * TEAMS * PACK + first_of(thread % TEAMS);
    const uint step = A_ALONG_K ? LANES * PACK : LANES;
    const uint end = row < m ? part_start() + part_length() : 0;

    pack sum = pack(0);
    uint depth = part_start() + (A_ALONG_K ? first_of(lane) : lane);
    for (; depth + IN_FLIGHT * step <= end; depth += IN_FLIGHT * step)
        [[unroll]] for (uint i = 0; i < IN_FLIGHT; i++) sum +=
            terms(row, depth + i * step, depth + (i + 1) * step);
    for (; depth < end; depth += step) sum += terms(row, depth, end);

    sum = alpha * sum_over_lanes(sum, lane, A_ALONG_K ? 1 : TEAMS);
    if (lane != 0) return;
    if (A_ALONG_K)
        store_value(row, 0, dot(sum, pack(1)));
    else [[unroll]]
        for (uint i = 0; i < PACK; i++) store_value(row + i * gap_among(TEAMS), 0, sum[i]);
}
