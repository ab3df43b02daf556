// Eliminates a leaf: the next few columns of a panel, as many as fit one workgroup's registers.
//
// Each pivot depends on a whole column, and workgroups cannot wait for each other. So every
// workgroup factors the whole leaf for itself, and takes one later column of the panel along. The
// repeated work runs on multiprocessors that would be idle, and a leaf costs a single launch.
//
// No row moves. A pivot row is copied to U and then zeroed, which keeps it out of all later steps.
// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_panel.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint ROWS = 1; // of each invocation
layout(constant_id = 2) const uint LEAF = 4; // columns

layout(binding = 1) buffer Panel { real panel[]; };
layout(binding = 2) writeonly buffer Moves { uint moves[]; };

const uint TEAM = gl_WorkGroupSize.x;
#include "lu_pivot.glsl"

// The leaf's columns shift left at each step, so the pivot's is always the first, and the loop need
// not be unrolled. The column that is taken along stays last.
const uint SPAN = LEAF + 1, ALONG = SPAN - 1, SPAN_PACKS = (SPAN + PACK - 1) / PACK;
real rows[ROWS * SPAN];
shared pack pivot_row[SPAN_PACKS];

uint row_index(uint r) { return r * TEAM + gl_LocalInvocationIndex; }

void load_column(uint slot, uint column) {
    const uint start = column_start(column) + gl_LocalInvocationIndex;
    [[unroll]] for (uint r = 0; r < ROWS; r++) {
        rows[r * SPAN + slot] =
            row_index(r) < height && column < width ? panel[start + r * TEAM] : 0;
    }
}

void retire_row(uint r) {
    [[unroll]] for (uint p = 0; p < SPAN_PACKS; p++) {
        pack values = pack(0);
        [[unroll]] for (uint j = 0; j < PACK; j++) {
            if (p * PACK + j >= SPAN) continue;
            values[j] = rows[r * SPAN + p * PACK + j];
            rows[r * SPAN + p * PACK + j] = 0;
        }
        pivot_row[p] = values;
    }
}

void choose_pivot(uint column) {
    real greatest = abs(rows[0]);
    [[unroll]] for (uint r = 1; r < ROWS; r++) greatest = max(greatest, abs(rows[r * SPAN]));
    if (holds_pivot(magnitude_words(greatest))) {
        uint best = 0;
        [[unroll]] for (uint r = ROWS; r > 0; r--) {
            if (abs(rows[(r - 1) * SPAN]) == greatest) best = r - 1;
        }
        [[unroll]] for (uint r = 0; r < ROWS; r++) {
            if (r == best) retire_row(r);
        }
        if (gl_WorkGroupID.x == 0) moves[source_entry(column)] = min(row_index(best), height - 1);
    }
    barrier();
}

void main() {
    const uint along = leaf + LEAF + gl_WorkGroupID.x, leaf_end = min(leaf + LEAF, width);
    [[unroll]] for (uint j = 0; j < LEAF; j++) load_column(j, leaf + j);
    load_column(ALONG, along);

    [[dont_unroll]] for (uint column = leaf; column < leaf_end; column++) {
        choose_pivot(column);
        real u[SPAN];
        [[unroll]] for (uint j = 0; j < SPAN; j++) u[j] = pivot_row[j / PACK][j % PACK];

        const Divisor pivot = divisor(u[0]);
        // The workgroups take turns at storing what all of them know.
        const bool stores = gl_WorkGroupID.x == min(column - leaf, gl_NumWorkGroups.x - 1);
        const uint lower = lower_start(column) + gl_LocalInvocationIndex;
        [[unroll]] for (uint r = 0; r < ROWS; r++) {
            const uint row = r * SPAN;
            const real factor = divide(rows[row], pivot);
            if (stores && row_index(r) < height) panel[lower + r * TEAM] = factor;
            [[unroll]] for (uint j = 1; j < LEAF; j++) rows[row + j - 1] =
                rows[row + j] - factor * u[j];
            rows[row + ALONG] -= factor * u[ALONG];
        }

        const uint j = gl_LocalInvocationIndex;
        if (stores && column + j < leaf_end) {
            panel[upper_start(column) + column + j] = pivot_row[j / PACK][j % PACK];
        }
        if (j == 0 && along < width) panel[upper_start(column) + along] = u[ALONG];
        if (TEAM <= 128) barrier(); // a lone subgroup finds its next pivot without one
    }

    if (along >= width) return;
    const uint start = column_start(along) + gl_LocalInvocationIndex;
    [[unroll]] for (uint r = 0; r < ROWS; r++) {
        if (row_index(r) < height) panel[start + r * TEAM] = rows[r * SPAN + ALONG];
    }
}
