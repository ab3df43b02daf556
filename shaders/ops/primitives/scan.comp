// Scan: each workgroup keeps a tile in registers while look_back.glsl finds what precedes it.
// A segmented scan is the same with an operator on (value, head) pairs (Blelloch, "Prefix Sums
// and Their Applications", 1990).
//
// variant: 32
// variant: 64 -DWPL_WIDE=1
// variant: f64 -DWPL_WIDE=1 -DWPL_F64=1
// variant: segmented32 -DWPL_SEGMENTED=1
// variant: segmented64 -DWPL_SEGMENTED=1 -DWPL_WIDE=1
// variant: segmented_f64 -DWPL_SEGMENTED=1 -DWPL_WIDE=1 -DWPL_F64=1
// variant: recount -DWPL_RECOUNT=1
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require

#include "user_glsl.glsl"

#define ARGUMENTS                                                                                  \
    bool exclusive;                                                                                \
    bool in_place;                                                                                 \
    uint patience;
#include "piece.glsl"
#include "words.glsl"

#include "operator.glsl"

INPUT(0, 0, Word, elements)
OUTPUT(Word, results)

// Adding +0 would turn a -0 into +0; only -0 leaves every float as it is.
Word neutral() { return COMMUTATIVE && OPERATOR == SUM && KIND == FLOAT ? SIGN : identity(); }

#if WPL_SEGMENTED
#include "flags.glsl"
bool[4] load_heads(uint at, bool whole) {
    const uint bits = load_flag_quad(at, whole);
    return bool[]((bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0);
}
#define State Tagged
State make_state(Word operand, bool head) { return State(operand, head); }
bool has_head(State state) { return tag_of(state) != 0; }
State combine(State a, State b) {
    return has_head(b) ? b : State(apply(operand_of(a), operand_of(b)), tag_of(a));
}
#else
#define State Word
#define operand_of(state) (state)
State make_state(Word operand, bool head) { return operand; }
bool has_head(State state) { return false; }
bool[4] load_heads(uint at, bool whole) { return bool[](false, false, false, false); }
#define combine apply
#endif

#define NOTHING make_state(neutral(), false)
#if WPL_RECOUNT
#include "recount.glsl"
State quad_total(uint at) {
    const Word quad[4] = load_elements(at, true);
    return apply(apply(enter(quad[0]), enter(quad[1])), apply(enter(quad[2]), enter(quad[3])));
}
#else
uvec3 to_post(State state) { return uvec3(uvec2(operand_of(state)), has_head(state)); }
State from_post(uvec3 fields) { return make_state(Word(fields), fields.z != 0); }
#include "look_back.glsl"
#endif

Word operands[QUADS][4];
uint head_bits; // four for each quad

State state_at(uint quad, uint j) {
    return make_state(operands[quad][j], (head_bits >> (4 * quad + j) & 1) != 0);
}

// What lies past the end needs no masking, since it precedes nothing that is stored.
void load_tile(uint start, bool whole) {
    head_bits = 0;
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const Word quad[4] = load_elements(start + striped(k), whole);
        const bool heads[4] = load_heads(start + striped(k), whole);
        // One loop for both: given the bare copy, NVIDIA's compiler sends it through memory.
        [[unroll]] for (uint j = 0; j < 4; j++) {
            operands[k][j] = enter(quad[j]);
            head_bits |= uint(heads[j]) << (4 * k + j);
        }
    }
    [[unroll]] for (uint k = 0; k < QUADS; k++)
        set_quad_total(k, combine(combine(state_at(k, 0), state_at(k, 1)),
                                  combine(state_at(k, 2), state_at(k, 3))));
}

void store_tile(uint start, bool whole, State before_tile) {
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        State running = combine(before_tile, before_quad(k));
        Word quad[4];
        [[unroll]] for (uint j = 0; j < 4; j++) {
            const bool is_first = k + j == 0 && given.piece.first + start + striped(0) == 0;
            const Word before =
                is_first || has_head(state_at(k, j)) ? identity() : operand_of(running);
            running = combine(running, state_at(k, j));
            quad[j] = leave(given.exclusive ? before : operand_of(running));
        }
        store_results(start + striped(k), whole, quad);
    }
}

void main() {
    const uint tile = claim_tile(), start = tile * TILE;
    if (start >= piece_count) return;
    State total;
    const State before = scan_tile(tile, total);
    if (given.in_place) {
        // A stand-in that sees any of these results must see this tile's post too.
        if (is_publisher()) memoryBarrierBuffer();
        barrier();
    }
    if (is_whole(start + TILE))
        store_tile(start, true, before);
    else
        store_tile(start, false, before);
}
