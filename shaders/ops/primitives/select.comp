// Stable compaction: a scan of the kept elements' counts (look_back.glsl) gives each its place.
// A tile packs its elements in shared memory first, so that its stores are one unbroken run.
//
// variant: 32
// variant: 64 -DWPL_WIDE=1
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require

#include "user_glsl.glsl"

// An output past one binding is written in windows, with a launch for each that a piece may reach.
#define ARGUMENTS                                                                                  \
    uint window_start, window_size;                                                                \
    uint count_lead;
#include "piece.glsl"
#include "words.glsl"

layout(constant_id = 2) const bool INDICES = false;
layout(binding = OUTPUT_SLOT) writeonly buffer Results { Word results[]; };

#ifdef WPL_RESULT
#define load_keep evaluate
#else
#include "flags.glsl"
#define load_keep load_flag_quad
INPUT(0, 0, Word, array0)
#endif

#define State uint
#define NOTHING 0u
#define combine(a, b) ((a) + (b))
const uint OPERAND_SIZE = 1;
uvec3 to_post(State state) { return uvec3(state, 0, 0); }
State from_post(uvec3 fields) { return fields.x; }
#include "look_back.glsl"

// With no binding to spare, the count goes to the board, and is copied from there.
#if WPL_COUNT_BINDING
layout(binding = 11) writeonly buffer Count { uint count_words[]; };
#define selected_count count_words[given.count_lead]
#endif

Word values[QUADS][4];
uint keep_bits; // four for each quad
shared Word packed_values[TILE];

void load_tile(uint start, bool whole) {
    keep_bits = 0;
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const uint at = start + striped(k);
        const bool keep[4] = load_keep(at, whole);
#if !WPL_INDICES_ONLY
        if (!INDICES) values[k] = load_array0(at, whole);
#endif
        [[unroll]] for (uint j = 0; j < 4; j++) {
            if (INDICES) values[k][j] = Word(given.piece.first + at + j);
            keep_bits |= uint(keep[j] && (whole || at + j < piece_count)) << (4 * k + j);
        }
    }
    [[unroll]] for (uint k = 0; k < QUADS; k++)
        set_quad_total(k, bitCount(keep_bits & 0xfu << 4 * k));
}

void pack_tile() {
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        uint place = before_quad(k);
        [[unroll]] for (uint j = 0; j < 4; j++) if ((keep_bits & 1u << (4 * k + j)) != 0)
            packed_values[place++] = values[k][j];
    }
    barrier();
}

// The stores start on a line of 32 elements, whatever the tile's place in the output.
void store_tile(uint before, uint total) {
    const uint lead = given.piece.leads[OUTPUT_SLOT], first = before - given.window_start;
    const uint skew = (lead + first) % 32;
    for (uint k = gl_LocalInvocationIndex; k < total + skew; k += THREADS)
        if (k >= skew && first + k - skew < given.window_size)
            results[lead + first + k - skew] = packed_values[k - skew];
}

// Pieces are whole blocks, so the post before a piece counts all that was kept before it.
bool may_reach_window() {
    uint kept = 0;
    if (given.piece.first != 0) read_post(given.piece.first / TILE - 1, kept);
    return kept >= given.window_start ? kept - given.window_start < given.window_size
                                      : given.window_start - kept < piece_count;
}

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
    pack_tile();
    store_tile(before, total);
}
