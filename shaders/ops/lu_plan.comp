// Once a panel is eliminated: finds where the rows go that its pivot rows push out of the top,
// brings the permutation up to date, and checks the pivots. An invocation has one of the top rows.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_panel.glsl"

layout(local_size_x_id = 0) in;

layout(binding = 0) coherent buffer Permutation { uint permutation[]; };
layout(binding = 1) readonly buffer Panel { real panel[]; };
layout(binding = 2) buffer Moves { uint moves[]; };
#include "lu_verdict.glsl"

shared uint sources[gl_WorkGroupSize.x];
shared bool is_pivot_row[gl_WorkGroupSize.x];
shared uint bad_column;

// The row that took this one's place left a gap. If another filled that, the chain goes on.
// In a singular matrix a row may be chosen twice and the chain be a loop.
uint find_gap(uint row) {
    for (uint link = 0; link < width && row < width; link++) row = sources[row];
    return row < width ? STAYS_ON_TOP : row;
}

void main() {
    const uint row = gl_LocalInvocationIndex, order = first_index + batch_index * n + corner;
    const bool present = row < width;
    if (corner == 0) {
        for (uint i = row; i < n; i += gl_WorkGroupSize.x) permutation[order + i] = i;
    }
    const uint source = present ? moves[source_entry(row)] : 0;
    sources[row] = source;
    is_pivot_row[row] = false;
    if (row == 0) bad_column = NO_COLUMN;
    groupMemoryBarrier();
    barrier();

    uint arriving = 0, leaving = 0;
    if (present) {
        arriving = permutation[order + source];
        leaving = permutation[order + row];
        if (source < width) is_pivot_row[source] = true;
        if (!is_divisor(panel[upper_start(row) + row])) atomicMin(bad_column, corner + row);
    }
    groupMemoryBarrier();
    barrier();

    if (!present) return;
    const uint destination = is_pivot_row[row] ? STAYS_ON_TOP : find_gap(row);
    moves[destination_entry(row)] = destination;
    permutation[order + row] = arriving;
    if (destination != STAYS_ON_TOP) permutation[order + destination] = leaving;
    if (row == 0) give_verdict(batch_index, bad_column, corner == 0);
}
