// Rewrites one f16 operand as fragments, in C, padded with zeros. A workgroup takes BLOCK values of
// k of one panel. After this, transposes, strides and edges no longer matter.
// needs: GL_KHR_cooperative_matrix
#version 450
#extension GL_GOOGLE_include_directive : require
#define HALF_INPUT
#include "gemm_fragments.glsl"

layout(constant_id = 12) const uint SIDE = A;
layout(constant_id = 13) const uint BLOCK = 64;

layout(binding = 2) writeonly buffer Fragments { uvec4 fragments[]; };

// The block lies in shared memory as it does in the matrix.
const bool ALONG_K = SIDE == A ? A_ALONG_K : B_ALONG_K;
const uint LINES = SIDE == A ? PANEL_M : PANEL_N;
const uint ROWS = ALONG_K ? LINES : BLOCK, ROW_PACKS = (ALONG_K ? BLOCK : LINES) / PACK;
const uint PITCH = ROW_PACKS + 2;
shared f16vec4 block[ROWS * PITCH];

f16vec4 fetch(uvec2 at, uvec2 extent) {
    const uint index = batch_start(SIDE) + at.y * matrices[SIDE].row_stride + at.x;
    f16vec4 values = f16vec4(0);
    if (at.y >= extent.y || at.x >= extent.x) return values;
    if (is_packed(SIDE)) return SIDE == A ? a_packs[index / PACK] : b_packs[index / PACK];
    [[unroll]] for (uint i = 0; i < PACK; i++) if (at.x + i < extent.x) values[i] =
        SIDE == A ? a[index + i] : b[index + i];
    return values;
}

void fill_block(uint panel, uint depth) {
    const uvec2 corner = ALONG_K ? uvec2(depth, panel * LINES) : uvec2(panel * LINES, depth);
    const uvec2 extent = ALONG_K ? uvec2(k, line_count(SIDE)) : uvec2(line_count(SIDE), k);
    [[unroll]] for (uint start = 0; start < ROWS * ROW_PACKS; start += THREADS) {
        const uint row = (start + gl_LocalInvocationIndex) / ROW_PACKS;
        const uint column = (start + gl_LocalInvocationIndex) % ROW_PACKS;
        if (ROWS * ROW_PACKS % THREADS == 0 || row < ROWS)
            block[row * PITCH + column] = fetch(corner + uvec2(column * PACK, row), extent);
    }
    barrier();
}

void save_fragment(uint panel_start, uint first_step, uint step, uint fragment) {
    const uint line = fragment * (SIDE == A ? SHAPE_M : SHAPE_N), depth = step * SHAPE_K;
    const uint at = ALONG_K ? line * PITCH + depth / PACK : depth * PITCH + line / PACK;
    a_fragment from_a;
    b_fragment from_b;
    if (SIDE == A && ALONG_K)
        coopMatLoad(from_a, block, at, PITCH, gl_CooperativeMatrixLayoutRowMajor);
    if (SIDE == A && !ALONG_K)
        coopMatLoad(from_a, block, at, PITCH, gl_CooperativeMatrixLayoutColumnMajor);
    if (SIDE == B && ALONG_K)
        coopMatLoad(from_b, block, at, PITCH, gl_CooperativeMatrixLayoutColumnMajor);
    if (SIDE == B && !ALONG_K)
        coopMatLoad(from_b, block, at, PITCH, gl_CooperativeMatrixLayoutRowMajor);

    [[unroll]] for (uint first = 0; first < lane_share(SIDE); first += HALVES) {
        uvec4 words = uvec4(0);
        [[unroll]] for (uint i = 0; i < HALVES; i += 2) {
            const uint value = first + i;
            if (value < lane_share(SIDE))
                words[i / 2] = packFloat2x16(SIDE == A ? f16vec2(from_a[value], from_a[value + 1])
                                                       : f16vec2(from_b[value], from_b[value + 1]));
        }
        fragments[panel_start + fragment_offset(SIDE, first_step + step, fragment, first) +
                  gl_SubgroupInvocationID] = words;
    }
}

void main() {
    const uint blocks = (k + BLOCK - 1) / BLOCK;
    const uint panel = gl_WorkGroupID.x / blocks, depth = gl_WorkGroupID.x % blocks * BLOCK;
    fill_block(panel, depth);
    const uint panel_start = batch_start(C) + panel * matrices[C].row_stride;
    const uint count = fragment_count(SIDE);
    for (uint i = gl_SubgroupID; i < BLOCK / SHAPE_K * count; i += THREADS / SUBGROUP)
        save_fragment(panel_start, depth / SHAPE_K, i / count, i % count);
}
