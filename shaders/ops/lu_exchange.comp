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

void main() {
    // Invocations past an edge read what their neighbours read, and write nothing.
    const uint column = min(gl_GlobalInvocationID.x, n - 1),
               first_row = gl_LocalInvocationID.y * ROWS;
    const uint top = element(a, batch_index, corner, column);

    uint destinations[ROWS];
    real arriving[ROWS], leaving[ROWS];
    [[unroll]] for (uint i = 0; i < ROWS; i++) {
        const uint row = min(first_row + i, width - 1);
        destinations[i] = moves[destination_entry(row)];
        arriving[i] = values[top + moves[source_entry(row)] * a.y];
        leaving[i] = values[top + row * a.y];
    }
    const uint in_panel = column - corner; // wraps, left of the panel
    if (in_panel < width) {
        [[unroll]] for (uint i = 0; i < ROWS; i++) {
            const real upper = panel[upper_start(min(first_row + i, in_panel)) + in_panel];
            if (first_row + i <= in_panel) arriving[i] = upper;
        }
    }
    groupMemoryBarrier();
    barrier();

    if (gl_GlobalInvocationID.x >= n) return;
    [[unroll]] for (uint i = 0; i < ROWS; i++) {
        if (first_row + i < width) {
            values[top + (first_row + i) * a.y] = arriving[i];
            if (destinations[i] != STAYS_ON_TOP) values[top + destinations[i] * a.y] = leaving[i];
        }
    }
}
