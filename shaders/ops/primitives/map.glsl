// Map: output[i] = the caller's expression. Compiled at run time only.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "user_glsl.glsl"

#define ARGUMENTS
#include "piece.glsl"

OUTPUT(wpl_element_word, results)

// All loads come before any store, since the output may be one of the inputs.
void map_tile(uint start, bool whole) {
    wpl_element_word quads[QUADS][4];
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const wpl_element values[4] = evaluate(start + striped(k), whole);
        quads[k] = wpl_element_word[](wpl_encode(values[0]), wpl_encode(values[1]),
                                      wpl_encode(values[2]), wpl_encode(values[3]));
    }
    [[unroll]] for (uint k = 0; k < QUADS; k++) store_results(start + striped(k), whole, quads[k]);
}

void main() {
    const uint start = gl_WorkGroupID.x * TILE;
    if (is_whole(start + TILE))
        map_tile(start, true);
    else if (start < piece_count)
        map_tile(start, false);
}
