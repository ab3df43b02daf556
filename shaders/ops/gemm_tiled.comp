// The matrix product as a sum of outer products, blocked twice: a workgroup keeps slabs of A and B
// in shared memory, and each thread keeps a block of C in registers (Volkov and Demmel,
// "Benchmarking GPUs to tune dense linear algebra", 2008). Both levels are double-buffered, so
// every load is issued a step before its use. All sizes are powers of two.
// variant: f32
// variant: f64 -DF64
// variant: f16 -DHALF_INPUT -DHALF_OUTPUT
// variant: f16_to_f32 -DHALF_INPUT
#version 450
#extension GL_GOOGLE_include_directive : require
#include "gemm_common.glsl"

layout(constant_id = 6) const uint TILE_M = 32;
layout(constant_id = 7) const uint TILE_N = 32;
layout(constant_id = 8) const uint SLAB = 8; // values of k
layout(constant_id = 9) const uint THREAD_M = 4;
layout(constant_id = 10) const uint THREAD_N = 4;
// The most values that one thread carries into one operand's slab.
layout(constant_id = 11) const uint CARRIED = 4;

// A slab has one row for each k. The odd pack spreads a transposing store over the banks.
const uint A_PITCH = TILE_M / PACK + 1, B_PITCH = TILE_N / PACK + 1;
const uint SLAB_PACKS = SLAB * (A_PITCH + B_PITCH);
shared pack slabs[2 * SLAB_PACKS];

const uint THREADS_M = TILE_M / THREAD_M, THREADS_N = TILE_N / THREAD_N;

uvec2 corner; // of the tile in C
uvec2 seat;   // of the thread among THREADS_M x THREADS_N
real carried[2][CARRIED];
pack a_column[2][THREAD_M / PACK], b_row[2][THREAD_N / PACK];
pack sums[THREAD_M][THREAD_N / PACK];

uint tile_lines(uint side) { return side == A ? TILE_M : TILE_N; }
uint load_width(uint side) { return is_packed(side) ? PACK : 1; }
uint slab_loads(uint side) { return tile_lines(side) * SLAB / load_width(side); }

uint slab_row(uint side, uint depth) {
    return side == A ? depth * A_PITCH : SLAB * A_PITCH + depth * B_PITCH;
}

// The line and the k, within a slab, at which a load starts. Consecutive loads are adjacent in
// memory; along k, in runs short enough for their stores to miss each other's banks.
uvec2 place_of(uint side, uint load) {
    const uint value = load * load_width(side), lines = tile_lines(side), run = min(SLAB, 8);
    if (!along_k(side)) return uvec2(value % lines, value / lines);
    return uvec2(value / run % lines, value / (run * lines) * run + value % run);
}

// As a sum, so that the compiler sees one address and constant offsets from it.
uvec2 my_place(uint side, uint turn) {
    return place_of(side, gl_LocalInvocationIndex % slab_loads(side)) +
           place_of(side, turn * THREADS);
}

// Loads this thread's share of a slab, with zeros from `depth` on. Lines past the edge repeat
// the last ones: their products are never stored.
void fetch(uint side, uint slab, uint depth) {
    const uint width = load_width(side);
    const uint last_line = line_count(side) - (along_k(side) ? 1 : width);
    [[unroll]] for (uint turn = 0; turn * THREADS < slab_loads(side); turn++) {
        const uvec2 place = my_place(side, turn);
        const uint start = batch_start(side) + (part_start() + place.y) * k_stride(side) +
                           min(corner[side] + place.x, last_line) * line_stride(side);
        const uint index = start / width + slab * (SLAB / width * k_stride(side));
        const bool inside = depth == SLAB || place.y < depth;
        if (is_packed(side)) {
            const pack values = inside ? load_pack(side, index) : pack(0);
            [[unroll]] for (uint i = 0; i < PACK; i++) carried[side][turn * PACK + i] = values[i];
        } else {
            carried[side][turn] = inside ? load_value(side, index) : 0;
        }
    }
}

void deposit(uint side, uint stage) {
    const uint width = load_width(side);
    if (slab_loads(side) < THREADS && gl_LocalInvocationIndex >= slab_loads(side)) return;
    const uvec2 mine = my_place(side, 0);
    [[unroll]] for (uint turn = 0; turn * THREADS < slab_loads(side); turn++) {
        const uvec2 offset = place_of(side, turn * THREADS);
        const uint at = stage + mine.x / PACK + offset.x / PACK;
        if (is_packed(side) && !along_k(side)) {
            pack values;
            [[unroll]] for (uint i = 0; i < PACK; i++) values[i] = carried[side][turn * PACK + i];
            slabs[at + slab_row(side, mine.y + offset.y)] = values;
        } else {
            [[unroll]] for (uint i = 0; i < width; i++)
                slabs[at + slab_row(side, mine.y + offset.y + i)][(mine.x + offset.x) % PACK] =
                    carried[side][turn * width + i];
        }
    }
}

void publish(uint stage) {
    deposit(A, stage);
    deposit(B, stage);
    barrier();
}

void read_factors(uint stage, uint depth) {
    [[unroll]] for (uint i = 0; i < THREAD_M / PACK; i++) a_column[depth % 2][i] =
        slabs[stage + seat.x + slab_row(A, depth) + i * THREADS_M];
    [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) b_row[depth % 2][j] =
        slabs[stage + seat.y + slab_row(B, depth) + j * THREADS_N];
}

// Back and forth, so that each multiply-add shares an operand with the one before.
void add_outer_product(uint depth) {
    [[unroll]] for (uint i = 0; i < THREAD_M; i++) {
        [[unroll]] for (uint step = 0; step < THREAD_N; step++) {
            const uint j = i % 2 == 0 ? step : THREAD_N - 1 - step;
            sums[i][j / PACK][j % PACK] +=
                a_column[depth % 2][i / PACK][i % PACK] * b_row[depth % 2][j / PACK][j % PACK];
        }
    }
}

void main() {
    // Of any four neighbours, two read the same pack of A and two the same of B.
    const uint thread = gl_LocalInvocationIndex;
    seat = uvec2(thread / 2 % 4 + thread / (4 * THREADS_N) * 4,
                 thread % 2 + thread / 8 % (THREADS_N / 2) * 2);
    corner = tile_of_group(uvec2(TILE_M, TILE_N)) * uvec2(TILE_M, TILE_N);
    [[unroll]] for (uint i = 0; i < THREAD_M; i++)
        [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) sums[i][j] = pack(0);

    // The last slab, which may be short, goes first. That keeps bounds checks out of the loop.
    const uint last = (max(part_length(), 1) - 1) / SLAB;
    fetch(A, last, part_length() - last * SLAB);
    fetch(B, last, part_length() - last * SLAB);
    uint stage = 0;
    publish(stage);
    read_factors(stage, 0);
    [[dont_unroll]] for (uint next = 0; next <= last; next++) {
        if (next < last) {
            fetch(A, next, SLAB);
            fetch(B, next, SLAB);
        }
        [[unroll]] for (uint depth = 0; depth < SLAB; depth++) {
            if (depth == SLAB - 1) {
                stage = SLAB_PACKS - stage;
                publish(stage);
            }
            read_factors(stage, (depth + 1) % SLAB);
            add_outer_product(depth);
        }
    }

    [[unroll]] for (uint i = 0; i < THREAD_M; i++) {
        const uint row = corner.x + (seat.x + i / PACK * THREADS_M) * PACK + i % PACK;
        [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++)
            store_pack(row, corner.y + (seat.y + j * THREADS_N) * PACK, alpha * sums[i][j]);
    }
}
