// Makes all of a panel's row moves at once, across the matrix, and puts its part of U in place.
// A workgroup has a strip of columns to itself, and reads all that moves before it writes any.
// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_panel.glsl"

layout(local_size_x = 32, local_size_y_id = 0) in;
const uint ROWS = 8; // of each invocation

layout(binding = 0) buffer Values { real values[]; };
layout(binding = 1) readonly buffer Panel { real panel[]; };
layout(binding = 2) readonly buffer Moves { uint moves[]; };

uint at(uint row) { return element(a, batch_index, corner + row, gl_GlobalInvocationID.x); }

void main() {
    const uint first_row = gl_LocalInvocationID.y * ROWS;
    const uint column = gl_GlobalInvocationID.x - corner; // wraps, left of the panel
    const bool present = gl_GlobalInvocationID.x < n;

    uint sources[ROWS], destinations[ROWS];
    real arriving[ROWS], leaving[ROWS];
    [[unroll]] for (uint i = 0; i < ROWS; i++) {
        const uint row = min(first_row + i, width - 1);
        sources[i] = moves[source_entry(row)];
        destinations[i] = moves[destination_entry(row)];
        leaving[i] = present ? values[at(row)] : 0;
    }
    [[unroll]] for (uint i = 0; i < ROWS; i++) {
        const uint row = first_row + i;
        const bool in_upper = column < width && column >= row;
        arriving[i] = in_upper  ? panel[upper_start(row) + column]
                      : present ? values[at(sources[i])]
                                : 0;
    }
    groupMemoryBarrier();
    barrier();

    [[unroll]] for (uint i = 0; i < ROWS; i++) {
        if (!present || first_row + i >= width) continue;
        values[at(first_row + i)] = arriving[i];
        if (destinations[i] != STAYS_ON_TOP) values[at(destinations[i])] = leaving[i];
    }
}
