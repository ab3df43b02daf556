// Copies one operand into C for gemm_direct.comp: panel by panel, then step by step along k, then
// fragment by fragment, with each lane's values side by side. Zeros fill it up. A workgroup takes
// a square block, as wide as a panel, and each of its subgroups one step of that.
// variant: f16
// variant: f16_nv -DNV_MATRICES
// needs: GL_KHR_cooperative_matrix f16
#version 450
#extension GL_GOOGLE_include_directive : require
#define HALF_INPUT
#define HALF_OUTPUT
#include "gemm_common.glsl"
#include "gemm_fragments.glsl"

layout(constant_id = 9) const uint SIDE = A;
layout(constant_id = 10) const uint BLOCK = 64;

layout(binding = 2) writeonly buffer CChunks { uvec4 c_chunks[]; };

const uint STEPS = BLOCK / SHAPE_K, SUBGROUP = THREADS / STEPS;
const uint LINES = SIDE == A ? SHAPE_M : SHAPE_N, FRAGMENTS = BLOCK / LINES;
const uint ROW_CHUNKS = BLOCK / CHUNK, PITCH = ROW_CHUNKS + 1;
shared uvec4 block[BLOCK * PITCH];

// At a row and column of the operand as it is stored.
uvec4 read_chunk(uvec2 place) {
    const uvec2 size = along_k(SIDE) ? uvec2(line_count(SIDE), k) : uvec2(k, line_count(SIDE));
    const uint index = batch_start(SIDE) + place.x * matrices[SIDE].row_stride + place.y;
    uvec4 words = uvec4(0);
    if (any(greaterThanEqual(place, size))) return words;
    if (is_packed(SIDE)) return SIDE == A ? a_chunks[index / CHUNK] : b_chunks[index / CHUNK];
    [[unroll]] for (uint word = 0; word < CHUNK / 2; word++) {
        f16vec2 pair = f16vec2(0);
        [[unroll]] for (uint i = 0; i < 2; i++) {
            const uint at = index + 2 * word + i;
            if (place.y + 2 * word + i < size.y) pair[i] = SIDE == A ? a[at] : b[at];
        }
        words[word] = packFloat2x16(pair);
    }
    return words;
}

#define PACK_UP(fragment, chunk)                                                                   \
    [[unroll]] for (uint word = 0; word < CHUNK / 2; word++) chunk[word] =                         \
        packFloat2x16(f16vec2(fragment[2 * word], fragment[2 * word + 1]))

uvec4 my_share(uint line, uint depth) {
    const uint at = along_k(SIDE) ? line * PITCH + depth / CHUNK : depth * PITCH + line / CHUNK;
    uvec4 chunk;
    if (SIDE == A) {
        a_fragment rows;
        if (A_ALONG_K) load_fragment(rows, block, at, PITCH, BY_ROWS);
        if (!A_ALONG_K) load_fragment(rows, block, at, PITCH, BY_COLUMNS);
        PACK_UP(rows, chunk);
        return chunk.IN_A_ORDER;
    }
    b_fragment columns;
    if (B_ALONG_K) load_fragment(columns, block, at, PITCH, BY_COLUMNS);
    if (!B_ALONG_K) load_fragment(columns, block, at, PITCH, BY_ROWS);
    PACK_UP(columns, chunk);
    return chunk;
}

// Workgroups count blocks along a stored row in x, and down in y.
void main() {
    const uvec2 corner = gl_WorkGroupID.yx * BLOCK;
    [[unroll]] for (uint turn = 0; turn < BLOCK * ROW_CHUNKS / THREADS; turn++) {
        const uint chunk = turn * THREADS + gl_LocalInvocationIndex;
        const uint row = chunk / ROW_CHUNKS, column = chunk % ROW_CHUNKS;
        block[row * PITCH + column] = read_chunk(corner + uvec2(row, column * CHUNK));
    }
    barrier();

    const uvec2 place = along_k(SIDE) ? gl_WorkGroupID.yx : gl_WorkGroupID.xy; // panel, and k
    const uint first = (batch_start(C) + place.x * matrices[C].row_stride) / CHUNK +
                       (place.y * STEPS + gl_SubgroupID) * FRAGMENTS * SUBGROUP;
    [[unroll]] for (uint i = 0; i < FRAGMENTS; i++)
        c_chunks[first + i * SUBGROUP + gl_SubgroupInvocationID] =
            my_share(i * LINES, gl_SubgroupID * SHAPE_K);
}
