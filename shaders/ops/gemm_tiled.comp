// The matrix product as a sum of outer products, blocked twice: a workgroup keeps slabs of A and B
// in shared memory, and each thread keeps a block of C in registers (Volkov and Demmel,
// "Benchmarking GPUs to tune dense linear algebra", 2008). Both levels are double-buffered, so
// every load is issued a step before its use. All sizes are powers of two.
//
// Loops over registers are short and have constant bounds: NVIDIA's compiler unrolls no others.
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

// A slab has one row for each k. The odd pack spreads a transposing store over the banks.
const uint A_PITCH = TILE_M / PACK + 1, B_PITCH = TILE_N / PACK + 1;
const uint SLAB_PACKS = SLAB * (A_PITCH + B_PITCH);
shared pack slabs[2 * SLAB_PACKS];

const uint THREADS_M = TILE_M / THREAD_M, THREADS_N = TILE_N / THREAD_N;

// The packs that a thread carries from memory into each slab.
const uint A_TURNS = (TILE_M * SLAB / PACK + THREADS - 1) / THREADS;
const uint B_TURNS = (TILE_N * SLAB / PACK + THREADS - 1) / THREADS;

uvec2 corner; // of the tile in C
uvec2 seat;   // of the thread among THREADS_M x THREADS_N
pack carried[A_TURNS + B_TURNS];
pack a_column[2][THREAD_M / PACK], b_row[2][THREAD_N / PACK];
pack sums[THREAD_M][THREAD_N / PACK];

uint tile_lines(uint side) { return side == A ? TILE_M : TILE_N; }
uint load_width(uint side) { return is_packed(side) ? PACK : 1; }
uint slab_loads(uint side) { return tile_lines(side) * SLAB / load_width(side); }

uint pitch(uint side) { return side == A ? A_PITCH : B_PITCH; }
uint slab_row(uint side, uint depth) { return side * SLAB * A_PITCH + depth * pitch(side); }

// The line and the k, within a slab, at which a load starts. Consecutive loads are adjacent in
// memory.
uvec2 place_of(uint side, uint load) {
    const uint value = load * load_width(side), lines = tile_lines(side);
    return along_k(side) ? uvec2(value / SLAB, value % SLAB) : uvec2(value % lines, value / lines);
}

// As a sum, so that the compiler sees one address and constant offsets from it.
uvec2 my_place(uint side, uint turn) {
    return place_of(side, gl_LocalInvocationIndex % slab_loads(side)) +
           place_of(side, turn * THREADS);
}

// The index, in units of a load, of a thread's place in a slab. Lines past the edge repeat the
// last ones: their products are never stored.
uint source_of(uint side, uvec2 place, uint slab) {
    const uint width = load_width(side);
    const uint last_line =
        along_k(side) ? line_count(side) - 1 : (line_count(side) - 1) / width * width;
    const uint start = batch_start(side) + (part_start() + place.y) * k_stride(side) +
                       min(corner[side] + place.x, last_line) * line_stride(side);
    return start / width + slab * (SLAB / width * k_stride(side));
}

// One load of a pack, or one for each of its values. They are 0 from `depth` on.
pack fetch_pack(uint side, uint turn, uint slab, uint depth) {
    pack values = pack(0);
    if (is_packed(side)) {
        const uvec2 place = my_place(side, turn);
        if (depth == SLAB || place.y < depth)
            values = load_pack(side, source_of(side, place, slab));
    } else {
        [[unroll]] for (uint i = 0; i < PACK; i++) {
            const uvec2 place = my_place(side, turn * PACK + i);
            if (i * THREADS < slab_loads(side) && (depth == SLAB || place.y < depth))
                values[i] = load_value(side, source_of(side, place, slab));
        }
    }
    return values;
}

void deposit_pack(uint side, uint turn, uint stage, pack values) {
    if (slab_loads(side) < THREADS && gl_LocalInvocationIndex >= slab_loads(side)) return;
    const uvec2 mine = my_place(side, 0);
    const uint start = stage + slab_row(side, mine.y) + mine.x / PACK;
    if (is_packed(side) && !along_k(side)) {
        const uvec2 offset = place_of(side, turn * THREADS);
        slabs[start + offset.y * pitch(side) + offset.x / PACK] = values;
        return;
    }
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        const uvec2 offset = is_packed(side) ? place_of(side, turn * THREADS) + uvec2(0, i)
                                             : place_of(side, (turn * PACK + i) * THREADS);
        if (is_packed(side) || i * THREADS < slab_loads(side))
            slabs[start + offset.y * pitch(side) + offset.x / PACK][(mine.x + offset.x) % PACK] =
                values[i];
    }
}

void fetch(uint slab, uint depth) {
    [[unroll]] for (uint turn = 0; turn < A_TURNS; turn++) carried[turn] =
        fetch_pack(A, turn, slab, depth);
    [[unroll]] for (uint turn = 0; turn < B_TURNS; turn++) carried[A_TURNS + turn] =
        fetch_pack(B, turn, slab, depth);
}

void publish(uint stage) {
    [[unroll]] for (uint turn = 0; turn < A_TURNS; turn++)
        deposit_pack(A, turn, stage, carried[turn]);
    [[unroll]] for (uint turn = 0; turn < B_TURNS; turn++)
        deposit_pack(B, turn, stage, carried[A_TURNS + turn]);
    barrier();
}

void read_factors(uint stage, uint depth, uint slot) {
    [[unroll]] for (uint i = 0; i < THREAD_M / PACK; i++) a_column[slot][i] =
        slabs[stage + seat.x + slab_row(A, depth) + i * THREADS_M];
    [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) b_row[slot][j] =
        slabs[stage + seat.y + slab_row(B, depth) + j * THREADS_N];
}

// Back and forth, so that each multiply-add shares an operand with the one before.
void add_outer_product(uint slot) {
    [[unroll]] for (uint step = 0; step < THREAD_M * THREAD_N; step++) {
        const uint j = step / THREAD_M;
        const uint i = j % 2 == 0 ? step % THREAD_M : THREAD_M - 1 - step % THREAD_M;
        sums[i][j / PACK][j % PACK] =
            fma(a_column[slot][i / PACK][i % PACK], b_row[slot][j / PACK][j % PACK],
                sums[i][j / PACK][j % PACK]);
    }
}

// The factors of one step are read during the step before.
void take_step(uint stage, uint depth, uint slot) {
    read_factors(stage, depth + 1, 1 - slot);
    add_outer_product(slot);
}

uint row_of(uint i) { return corner.x + (seat.x + i / PACK * THREADS_M) * PACK + i % PACK; }
uint column_of(uint j) { return corner.y + (seat.y + j * THREADS_N) * PACK; }

// A few rows of C are read before any is written, so that their loads travel together.
void store_rows(uint first) {
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) sums[first + i][j] *= alpha;
    }
    if (old_factor() != 0) {
        [[unroll]] for (uint i = 0; i < PACK; i++) {
            [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) sums[first + i][j] +=
                old_factor() * read_pack(row_of(first + i), column_of(j));
        }
    }
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++)
            write_pack(row_of(first + i), column_of(j), sums[first + i][j]);
    }
}

// Of any four neighbours, two read the same pack of A and two the same of B. Tall blocks stand
// side by side instead: then a whole subgroup has the same factors from A, in uniform registers.
uvec2 choose_seat(uint thread) {
    if (THREAD_M >= 4 * THREAD_N) return uvec2(thread / THREADS_N, thread % THREADS_N);
    return uvec2(thread / 2 % 4 + thread / (4 * THREADS_N) * 4,
                 thread % 2 + thread / 8 % (THREADS_N / 2) * 2);
}

void main() {
    seat = choose_seat(gl_LocalInvocationIndex);
    const uvec2 tile = tile_of_group(uvec2(TILE_M, TILE_N));
    corner = tile * uvec2(TILE_M, TILE_N);
    choose_led_slab(tile);
    [[unroll]] for (uint i = 0; i < THREAD_M; i++)
        [[unroll]] for (uint j = 0; j < THREAD_N / PACK; j++) sums[i][j] = pack(0);

    // The last slab, which may be short, goes first. That keeps bounds checks out of the loop.
    const uint last = (max(part_length(), 1) - 1) / SLAB;
    fetch(last, part_length() - last * SLAB);
    uint stage = 0;
    publish(stage);
    read_factors(stage, 0, 0);
    [[dont_unroll]] for (uint next = 0; next < last; next++) {
        // In f32 there are enough workgroups at a time to hide the wait for memory.
        fetch(PACK == 2 ? slab_at(next, last) : next, SLAB);
        [[unroll]] for (uint depth = 0; depth < SLAB - 1; depth++)
            take_step(stage, depth, depth % 2);
        stage = SLAB_PACKS - stage;
        publish(stage);
        read_factors(stage, 0, 0);
        add_outer_product(1);
    }
    [[dont_unroll]] for (uint depth = 0; depth < SLAB; depth += 2) {
        take_step(stage, depth, 0);
        take_step(stage, min(depth + 1, SLAB - 2), 1);
    }
    [[unroll]] for (uint i = 0; i < THREAD_M / PACK; i++) store_rows(i * PACK);
}
