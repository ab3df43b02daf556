// Reduction: each workgroup combines a span of the input into one result, and a further launch
// combines those. The order is a fixed tree with short serial runs, so a float sum has the error
// of pairwise summation (Higham, "The Accuracy of Floating Point Summation", 1993).
//
// variant: 32
// variant: 64 -DWPL_WIDE=1
// variant: f64 -DWPL_WIDE=1 -DWPL_F64=1
// variant: arg32 -DWPL_ARG=1
// variant: arg64 -DWPL_ARG=1 -DWPL_WIDE=1
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require

#include "user_glsl.glsl"

#define ARGUMENTS                                                                                  \
    uint tiles_per_group, first_group;                                                             \
    uint index_offset; /* in `results`, of the arg forms' indices; 0 writes them alone */
#include "piece.glsl"
#include "words.glsl"

#include "operator.glsl"

// `partners` holds the second factor of a dot product, or the indices of earlier arg results.
layout(constant_id = 4) const bool PARTNERED = false;
layout(binding = OUTPUT_SLOT) writeonly buffer Results { uint results[]; };

#ifdef WPL_RESULT
Word[4] load_elements(uint at, bool whole) {
    const wpl_element values[4] = evaluate(at, whole);
    return Word[](wpl_encode(values[0]), wpl_encode(values[1]), wpl_encode(values[2]),
                  wpl_encode(values[3]));
}
#else
INPUT(0, 0, Word, elements)
#endif

uint result_index() { return given.first_group + gl_WorkGroupID.x; }

void write_word(Word word) {
    const uint at = given.piece.leads[OUTPUT_SLOT] + result_index() * WORD_SIZE;
    results[at] = uvec2(word).x;
    if (WORD_SIZE == 2) results[at + 1] = uvec2(word).y;
}

#if WPL_ARG

#define State Tagged
#define NOTHING State(~Word(0), ~0u)
#ifndef WPL_RESULT
INPUT(1, 1, uint, partners)
#endif

State combine(State a, State b) {
    const bool tie = operand_of(a) == operand_of(b);
    return (tie ? tag_of(b) < tag_of(a) : below(operand_of(b), operand_of(a))) ? b : a;
}

// Within a quad of the input, the later element has the later index.
State combine_near(State a, State b) {
    return PARTNERED ? combine(a, b) : below(operand_of(b), operand_of(a)) ? b : a;
}

// As enter(), but with both zeros equal. Partial results are keys already.
Word key_of(Word element) {
    if (PARTNERED) return element;
    if (KIND != FLOAT) return enter(element);
#if WPL_WIDE
    return enter(positive_zero(element));
#else
    // In half the operations: raising the negatives by one joins the zeros, and raising all keys
    // until infinity is the last wraps the positive NaNs round to the negative ones.
    const uint NANS = 0x7fffffu, value = OPERATOR == MAXIMUM ? element ^ SIGN : element;
    return max(float_to_key(value) - sign_mask(value) + NANS, 2 * NANS);
#endif
}

State[4] load_states(uint at, bool whole) {
    const Word quad[4] = load_elements(at, whole);
    const uint first = given.piece.first + at;
    uint indices[4] = uint[](first, first + 1, first + 2, first + 3);
#ifndef WPL_RESULT
    if (PARTNERED) indices = load_partners(at, whole);
#endif
    return State[](State(key_of(quad[0]), indices[0]), State(key_of(quad[1]), indices[1]),
                   State(key_of(quad[2]), indices[2]), State(key_of(quad[3]), indices[3]));
}

void write_result(State state) {
    if (given.index_offset != 0) write_word(operand_of(state));
    results[given.piece.leads[OUTPUT_SLOT] + given.index_offset + result_index()] = tag_of(state);
}

#else

#define State Word
#define NOTHING identity()
#define combine apply
#define combine_near apply
#if !defined(WPL_RESULT) && !defined(WPL_CUSTOM)
#define HAS_FACTORS
INPUT(1, 1, Word, partners)
#endif

State[4] load_states(uint at, bool whole) {
    Word quad[4] = load_elements(at, whole);
#ifdef HAS_FACTORS
    if (PARTNERED) {
        const Word factors[4] = load_partners(at, whole);
        [[unroll]] for (uint j = 0; j < 4; j++) quad[j] = multiply(quad[j], factors[j]);
    }
#endif
    return State[](enter(quad[0]), enter(quad[1]), enter(quad[2]), enter(quad[3]));
}

void write_result(State state) { write_word(leave(state)); }

#endif

#define WPL_TYPE State
#define WPL_COMBINE combine
#define WPL_IDENTITY NOTHING
#define WPL_PAIRWISE
#include "warpline/workgroup.glsl"

// Where order matters, an invocation takes one unbroken run of quads.
uint place_of(uint quad) {
    const uint span_start = gl_WorkGroupID.x * given.tiles_per_group * TILE;
    if (COMMUTATIVE) return span_start + striped(quad);
    return span_start + (gl_LocalInvocationIndex * given.tiles_per_group * QUADS + quad) * 4;
}

State reduce_quads(uint first_quad, bool whole) {
    State total = NOTHING;
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const uint at = place_of(first_quad + k);
        State quad[4] = load_states(at, whole);
        [[unroll]] for (uint j = 0; j < 4; j++) {
            if (!whole && at + j >= piece_count) quad[j] = NOTHING;
        }
        total = combine(
            total, combine_near(combine_near(quad[0], quad[1]), combine_near(quad[2], quad[3])));
    }
    return total;
}

void main() {
    State total = NOTHING;
    for (uint quad = 0; quad < given.tiles_per_group * QUADS; quad += QUADS) {
        if (place_of(quad) >= piece_count) break;
        if (is_whole(place_of(quad + QUADS - 1) + 4))
            total = combine(total, reduce_quads(quad, true));
        else
            total = combine(total, reduce_quads(quad, false));
    }
    total = wpl_workgroup_reduce(total);
    if (gl_LocalInvocationIndex == 0) write_result(total);
}
