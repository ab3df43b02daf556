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
layout(constant_id = 1) const uint ROW_PACKS = 1; // of rows, for each invocation
layout(constant_id = 2) const uint LEAF = 4;      // columns

layout(binding = 1) buffer Panel { real panel[]; };
layout(binding = 1) buffer PanelPacks { pack panel_packs[]; };
layout(binding = 2) writeonly buffer Moves { uint moves[]; };

const uint TEAM = gl_WorkGroupSize.x;
#include "lu_pivot.glsl"

// The leaf's columns shift left at each step, so the pivot's is always the first, and the loop need
// not be unrolled. The column that is taken along stays last.
const uint SPAN = LEAF + 1, ALONG = SPAN - 1, SPAN_PACKS = (SPAN + PACK - 1) / PACK;
pack columns[SPAN * ROW_PACKS];
shared pack pivot_row[SPAN_PACKS];

#define entry(row, slot) columns[(slot)*ROW_PACKS + (row) / PACK][(row) % PACK]

// Rows past the end are the column's last pack, which is zeros.
uint own_pack(uint p) { return min(p * TEAM + gl_LocalInvocationIndex, pitch / PACK - 1); }

void load_column(uint slot, uint column) {
    const uint start = column_start(min(column, width - 1)) / PACK;
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        columns[slot * ROW_PACKS + p] = panel_packs[start + own_pack(p)];
    }
}

void retire(uint row) {
    [[unroll]] for (uint slot = 0; slot < SPAN; slot++) {
        value_at(pivot_row, slot) = entry(row, slot);
        entry(row, slot) = 0;
    }
}

// Retires the first of this invocation's rows whose magnitude is `greatest`, and returns its index.
// Each form is the one in which NVIDIA's compiler keeps that type's rows in registers.
uint retire_greatest(real greatest) {
    const uint ROWS = ROW_PACKS * PACK, NONE = ~0u;
#ifdef F64
    uint best = NONE;
    [[unroll]] for (uint row = 0; row < ROWS; row++) {
        [[dont_flatten]] if (best == NONE && (abs(entry(row, 0)) == greatest || row == ROWS - 1)) {
            retire(row);
            best = row;
        }
    }
#else
    uint best = 0;
    [[unroll]] for (uint row = ROWS; row > 0; row--) {
        if (abs(entry(row - 1, 0)) == greatest) best = row - 1;
    }
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        [[dont_flatten]] if (p == best / PACK) {
            [[unroll]] for (uint j = 0; j < PACK; j++) {
                [[dont_flatten]] if (j == best % PACK) retire(p * PACK + j);
            }
        }
    }
#endif
    return min(own_pack(best / PACK) * PACK + best % PACK, height - 1);
}

void choose_pivot(uint column) {
    pack magnitudes = abs(columns[0]);
    [[unroll]] for (uint p = 1; p < ROW_PACKS; p++) magnitudes = max(magnitudes, abs(columns[p]));
    const real greatest =
        max(max(magnitudes[0], magnitudes[1]), max(magnitudes[PACK - 2], magnitudes[PACK - 1]));
    if (holds_pivot(magnitude_words(greatest))) {
        const uint row = retire_greatest(greatest);
        if (gl_WorkGroupID.x == 0) moves[source_entry(column)] = row;
    }
    barrier();
}

// Of L, a column; of U, the leaf's part of a row.
void store_factors(uint column, uint leaf_end, real reciprocal) {
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        panel_packs[lower_start(column) / PACK + own_pack(p)] = columns[p] * reciprocal;
    }
    const uint j = gl_LocalInvocationIndex;
    if (column + j < leaf_end) panel[upper_start(column) + column + j] = value_at(pivot_row, j);
}

void main() {
    const uint along = leaf + LEAF + gl_WorkGroupID.x, leaf_end = min(leaf + LEAF, width);
    [[unroll]] for (uint slot = 0; slot < LEAF; slot++) load_column(slot, leaf + slot);
    load_column(ALONG, along);
    begin_pivots();

    // Invocation j keeps U's value in the leaf's row j, and in the column that is taken along.
    real upper = 0;
    [[dont_unroll]] for (uint step = 0; step < leaf_end - leaf; step++) {
        choose_pivot(leaf + step);
        pack u[SPAN_PACKS];
        [[unroll]] for (uint p = 0; p < SPAN_PACKS; p++) u[p] = pivot_row[p];
        const real reciprocal = 1 / u[0].x, u_along = value_at(u, ALONG);
        if (step == gl_LocalInvocationIndex) upper = u_along;
        // The workgroups take turns at storing what all of them know.
        [[dont_flatten]] if (gl_WorkGroupID.x == min(step, gl_NumWorkGroups.x - 1)) {
            store_factors(leaf + step, leaf_end, reciprocal);
        }

        [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
            const pack factors = columns[p] * reciprocal;
            [[unroll]] for (uint slot = 1; slot < LEAF; slot++) {
                const uint at = slot * ROW_PACKS + p;
                columns[at - ROW_PACKS] = columns[at] - factors * value_at(u, slot);
            }
            columns[ALONG * ROW_PACKS + p] -= factors * u_along;
        }
        if (!pivots_pass_barrier()) barrier();
    }

    if (along >= width) return;
    if (gl_LocalInvocationIndex < LEAF)
        panel[upper_start(leaf + gl_LocalInvocationIndex) + along] = upper;
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        panel_packs[column_start(along) / PACK + own_pack(p)] = columns[ALONG * ROW_PACKS + p];
    }
}
