// The f16 product of large matrices that gemm_repack.comp has laid out as fragments. Each lane
// loads its share of a fragment at once, straight into registers. So nothing passes through shared
// memory, which would be the bottleneck, and no subgroup waits for another.
// variant: f16 -DHALF_OUTPUT
// variant: f16_to_f32
// variant: f16_nv -DHALF_OUTPUT -DNV_MATRICES
// variant: f16_to_f32_nv -DNV_MATRICES
// needs: GL_KHR_cooperative_matrix f16 f16_to_f32
#version 450
#extension GL_GOOGLE_include_directive : require
#define HALF_INPUT
#include "gemm_common.glsl"
#include "gemm_fragments.glsl"
#include "gemm_panels.glsl"

shared uvec4 chunks[STRIP_CHUNKS];
#include "gemm_strips.glsl"

// As in gemm.h. Once it knows that no index overflows, a compiler gives a slab's loads one address.
const uint MOST_CHUNKS = 1 << 27;

uvec4 a_loaded[2][FRAGMENTS_M], b_loaded[2][FRAGMENTS_N];

uint step_chunks(uint side) { return (side == A ? FRAGMENTS_M : FRAGMENTS_N) * SUBGROUP; }

// Where this lane's chunks begin. A row of the operand is a whole panel.
uint first_chunk(uint side) {
    const uint row = (corner[side] + panel[side]) / (side == A ? PANEL_M : PANEL_N);
    return (batch_start(side) + row * matrices[side].row_stride) / CHUNK +
           part_start() / SHAPE_K * step_chunks(side) + gl_SubgroupInvocationID;
}

void fetch(uint slot, uvec2 at, uint step) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) a_loaded[slot][i] =
        a_chunks[at[A] + step * step_chunks(A) + i * SUBGROUP];
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) b_loaded[slot][j] =
        b_chunks[at[B] + step * step_chunks(B) + j * SUBGROUP];
}

#define UNPACK(fragment, chunk)                                                                    \
    [[unroll]] for (uint word = 0; word < CHUNK / 2; word++) {                                     \
        fragment[2 * word] = unpackFloat2x16(chunk[word]).x;                                       \
        fragment[2 * word + 1] = unpackFloat2x16(chunk[word]).y;                                   \
    }

void multiply(uint slot) {
    a_fragment a_fragments[FRAGMENTS_M];
    b_fragment b_fragments[FRAGMENTS_N];
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        const uvec4 chunk = a_loaded[slot][i].IN_A_ORDER;
        UNPACK(a_fragments[i], chunk)
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) { UNPACK(b_fragments[j], b_loaded[slot][j]) }
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) sums[i][j] =
            multiply_add(a_fragments[i], b_fragments[j], sums[i][j]);
    }
}

void main() {
    begin_panel();
    const uvec2 first = uvec2(first_chunk(A), first_chunk(B));
    const uvec2 slab_chunks = 2 * uvec2(step_chunks(A), step_chunks(B));
    const uint slabs = (part_length() + SLAB - 1) / SLAB;

    // Loads run a step ahead, so the last is never used and its slab must stay last. NVIDIA's
    // compiler is touchy here: the other orders of this loop are 5 to 25% slower.
    fetch(0, first, 0);
    [[dont_unroll]] for (uint turn = 0; turn < slabs; turn++) {
        const uvec2 at = (first + slab_at(turn, slabs - 1) * slab_chunks) % MOST_CHUNKS;
        fetch(1, at, 1);
        multiply(0);
        fetch(0, at, 2);
        multiply(1);
    }
    store_sums();
}
