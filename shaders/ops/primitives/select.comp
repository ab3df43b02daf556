// Stable compaction: a scan of the kept elements' counts (look_back.glsl) gives each its place.
// A tile packs its elements in shared memory first, so that its stores are one unbroken run.
//
// variant: 32
// variant: 64 -DWPL_WIDE=1
// variant: counting32 -DWPL_COUNT_BINDING=1
// variant: counting64 -DWPL_COUNT_BINDING=1 -DWPL_WIDE=1
// variant: recount -DWPL_RECOUNT=1 -DWPL_COUNT_BINDING=1
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require

#include "user_glsl.glsl"

// An output past one binding is written in windows, with a launch for each that a piece may reach.
#define ARGUMENTS                                                                                  \
    uint window_start, window_size;                                                                \
    uint count_lead, patience;
#include "piece.glsl"
#include "words.glsl"

layout(constant_id = 2) const bool INDICES = false;
layout(binding = OUTPUT_SLOT) writeonly buffer Results { Word results[]; };

#ifdef WPL_RESULT
uint count_kept(uint at) {
    const bool keep[4] = evaluate(at, true);
    return uint(keep[0]) + uint(keep[1]) + uint(keep[2]) + uint(keep[3]);
}

uint load_keep_bits(uint start, bool whole) {
    uint bits = 0;
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const bool keep[4] = evaluate(start + striped(k), whole);
        [[unroll]] for (uint j = 0; j < 4; j++) bits |= uint(keep[j]) << (4 * k + j);
    }
    return bits;
}
#else
#include "flags.glsl"
INPUT(0, 0, Word, array0)
uint count_kept(uint at) { return bitCount(load_flag_quad(at, true)); }
#define load_keep_bits load_flag_tile
#endif

#define State uint
#define NOTHING 0u
#define combine(a, b) ((a) + (b))
#if WPL_RECOUNT
#include "recount.glsl"
State quad_total(uint at) { return count_kept(at); }
#else
uvec3 to_post(State state) { return uvec3(state, 0, 0); }
State from_post(uvec3 fields) { return fields.x; }
#include "look_back.glsl"
#endif

// With no binding to spare, the count goes to the board, and is copied from there.
#if WPL_COUNT_BINDING
layout(binding = 11) writeonly buffer Count { uint count_words[]; };
#define selected_count count_words[given.count_lead]
#endif

Word values[QUADS][4];
uint keep_bits; // four for each quad

bool is_kept(uint quad, uint j) { return (keep_bits & 1u << (4 * quad + j)) != 0; }

void load_tile(uint start, bool whole) {
    keep_bits = load_keep_bits(start, whole);
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const uint at = start + striped(k);
#if !WPL_INDICES_ONLY
        if (!INDICES) values[k] = load_array0(at, whole);
#endif
        [[unroll]] for (uint j = 0; j < 4; j++) {
            if (INDICES) values[k][j] = Word(given.piece.first + at + j);
        }
    }
    if (!whole) {
        const uint left = piece_count - min(piece_count, start + striped(0)), row = 4 * THREADS;
        const uint inside = left / row * 4 + min(left % row, 4);
        if (inside < 32) keep_bits &= (1u << inside) - 1;
    }
    [[unroll]] for (uint k = 0; k < QUADS; k++)
        set_quad_total(k, bitCount(keep_bits & 0xfu << 4 * k));
}

#if WPL_RECOUNT

bool may_reach_window() { return true; }

void store_tile(uint before, uint total) {
    uint place = given.piece.leads[OUTPUT_SLOT] + before + before_quad(0);
    [[unroll]] for (uint j = 0; j < 4; j++) if (is_kept(0, j)) results[place++] = values[0][j];
}

#else

// Pieces are whole blocks, so the post before a piece counts all that was kept before it.
bool may_reach_window() {
    const uint first_tile = given.piece.first / TILE;
    const uint kept = first_tile == 0 ? 0 : state_of(lines[first_tile - 1].post);
    return kept >= given.window_start ? kept - given.window_start < given.window_size
                                      : given.window_start - kept < piece_count;
}

// Room for a whole tile would let fewer workgroups run at once, so it goes in batches.
// A quad may hang over either end of a batch.
const uint BATCH = (QUADS * WORD_SIZE < 3 ? QUADS : 3 / WORD_SIZE) * THREADS * 4, OVERHANG = 3;
const uint LINE = 32; // elements
shared Word staged[BATCH + 2 * OVERHANG];

void stage_batch(uint first) {
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        uint place = before_quad(k) + OVERHANG - first;
        if (place < BATCH + OVERHANG) {
            [[unroll]] for (uint j = 0; j < 4; j++) {
                if (is_kept(k, j)) staged[place++] = values[k][j];
            }
        }
    }
}

void store_tile(uint before, uint total) {
    const uint window_end = given.window_start + given.window_size;
    const uint begin = given.window_start - min(before, given.window_start);
    const uint end = min(total, window_end - min(before, window_end));
    for (uint first = begin; first < end; first += BATCH) {
        if (first != begin) barrier();
        stage_batch(first);
        barrier();
        // Each subgroup's stores fill whole cache lines, wherever the batch starts.
        const uint to = given.piece.leads[OUTPUT_SLOT] + before - given.window_start + first;
        const uint size = min(end - first, BATCH);
        for (uint k = (gl_LocalInvocationIndex + THREADS - to % LINE) % THREADS; k < size;
             k += THREADS)
            results[to + k] = staged[OVERHANG + k];
    }
}

#endif

void main() {
    const uint tile = claim_tile(), start = tile * TILE;
    if (start >= piece_count) {
        if (given.piece.first + start == 0 && is_publisher()) selected_count = 0;
        return;
    }
    if (!may_reach_window()) return;
    uint total;
    const uint before = scan_tile(tile, total);
    if (piece_count - start <= TILE && is_publisher()) selected_count = before + total;
    store_tile(before, total);
}
