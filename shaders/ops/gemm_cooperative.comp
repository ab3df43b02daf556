// The f16 product on the matrix units. Slabs of A and B pass through shared memory as they lie in
// the matrices. The largest tiles leave room for one slab only, so registers are the second buffer:
// they hold the next slab on its way in, and this one's fragments while it is replaced.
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

const uint A_TURNS = TILE_M * SLAB / CHUNK / THREADS, B_TURNS = TILE_N * SLAB / CHUNK / THREADS;

// A row of a slab has an odd number of chunks, which spreads a fragment over the banks.
const uint A_ROWS = A_ALONG_K ? TILE_M : SLAB, A_PITCH = TILE_M * SLAB / CHUNK / A_ROWS + 1;
const uint B_ROWS = B_ALONG_K ? TILE_N : SLAB, B_PITCH = TILE_N * SLAB / CHUNK / B_ROWS + 1;
const uint B_START = A_ROWS * A_PITCH, SLAB_CHUNKS = B_START + B_ROWS * B_PITCH;

shared uvec4 chunks[SLAB_CHUNKS > STRIP_CHUNKS ? SLAB_CHUNKS : STRIP_CHUNKS];

uvec4 a_carried[A_TURNS], b_carried[B_TURNS];
a_fragment a_fragments[2][FRAGMENTS_M];
b_fragment b_fragments[2][FRAGMENTS_N];

uint pitch(uint side) { return side == A ? A_PITCH : B_PITCH; }

uint slab_index(uint side, uint line, uint depth) {
    return side * B_START + (along_k(side) ? line * pitch(side) + depth / CHUNK
                                           : depth * pitch(side) + line / CHUNK);
}

// The line and the k, within a slab, of a thread's chunk. Where rows are short, neighbours take
// rows four apart, which lie in other banks.
uvec2 place_of(uint side, uint turn) {
    const uint length = pitch(side) - 1, thread = gl_LocalInvocationIndex;
    uint row = thread / length;
    if (length == 4 && THREADS >= 32) row = row / 8 * 8 + row % 2 * 4 + row / 2 % 4;
    const uvec2 place = uvec2(row + turn * (THREADS / length), thread % length * CHUNK);
    return along_k(side) ? place : place.yx;
}

// Zeros from `depth` on. Lines past the edge repeat the last: their products are never stored.
uvec4 fetch_chunk(uint side, uint turn, uint slab, uint depth) {
    const uvec2 place = place_of(side, turn);
    const uint line = corner[side] + place.x, lines = line_count(side);
    const uint start = batch_start(side) + (part_start() + place.y) * k_stride(side);
    uvec4 words = uvec4(0);
    if (is_packed(side)) {
        const uint last_line = along_k(side) ? lines - 1 : (lines - 1) / CHUNK * CHUNK;
        const uint index = (start + min(line, last_line) * line_stride(side)) / CHUNK +
                           slab * (SLAB / CHUNK * k_stride(side));
        if (depth == SLAB || place.y < depth) words = side == A ? a_chunks[index] : b_chunks[index];
        return words;
    }
    [[unroll]] for (uint word = 0; word < 4; word++) {
        f16vec2 pair = f16vec2(0);
        [[unroll]] for (uint i = 0; i < 2; i++) {
            const uvec2 step = along_k(side) ? uvec2(0, 2 * word + i) : uvec2(2 * word + i, 0);
            const uint index = start + min(line + step.x, lines - 1) * line_stride(side) + step.y +
                               slab * SLAB * k_stride(side);
            if (depth == SLAB || place.y + step.y < depth)
                pair[i] = side == A ? a[index] : b[index];
        }
        words[word] = packFloat2x16(pair);
    }
    return words;
}

void fetch(uint slab, uint depth) {
    [[unroll]] for (uint turn = 0; turn < A_TURNS; turn++) a_carried[turn] =
        fetch_chunk(A, turn, slab, depth);
    [[unroll]] for (uint turn = 0; turn < B_TURNS; turn++) b_carried[turn] =
        fetch_chunk(B, turn, slab, depth);
}

void deposit() {
    [[unroll]] for (uint turn = 0; turn < A_TURNS; turn++)
        chunks[slab_index(A, place_of(A, turn).x, place_of(A, turn).y)] = a_carried[turn];
    [[unroll]] for (uint turn = 0; turn < B_TURNS; turn++)
        chunks[slab_index(B, place_of(B, turn).x, place_of(B, turn).y)] = b_carried[turn];
}

void read_fragments(uint step) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        const uint at = slab_index(A, panel.x + i * SHAPE_M, step * SHAPE_K);
        if (A_ALONG_K) load_fragment(a_fragments[step][i], chunks, at, A_PITCH, BY_ROWS);
        if (!A_ALONG_K) load_fragment(a_fragments[step][i], chunks, at, A_PITCH, BY_COLUMNS);
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) {
        const uint at = slab_index(B, panel.y + j * SHAPE_N, step * SHAPE_K);
        if (B_ALONG_K) load_fragment(b_fragments[step][j], chunks, at, B_PITCH, BY_COLUMNS);
        if (!B_ALONG_K) load_fragment(b_fragments[step][j], chunks, at, B_PITCH, BY_ROWS);
    }
}

// One half of the panel's rows.
void multiply(uint step, uint which) {
    [[unroll]] for (uint row = 0; row < FRAGMENTS_M / 2; row++) {
        const uint i = which * (FRAGMENTS_M / 2) + row;
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) sums[i][j] =
            multiply_add(a_fragments[step][i], b_fragments[step][j], sums[i][j]);
    }
}

#include "gemm_strips.glsl"

void main() {
    begin_panel();

    // The last slab, which may be short, goes first. That keeps bounds checks out of the loop.
    const uint last = (max(part_length(), 1) - 1) / SLAB;
    fetch(last, part_length() - last * SLAB);
    deposit();
    if (last > 0) fetch(slab_at(0, last), SLAB);
    barrier();
    read_fragments(0);
    [[dont_unroll]] for (uint next = 1; next <= last + 1; next++) {
        read_fragments(1);
        multiply(0, 0);
        barrier();
        deposit();
        if (next < last) fetch(slab_at(next, last), SLAB);
        multiply(0, 1);
        barrier();
        read_fragments(0);
        multiply(1, 0);
        multiply(1, 1);
    }
    store_sums();
}
