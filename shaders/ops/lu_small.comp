// Factors small matrices in one launch. An invocation keeps a row in its registers. Rows are never
// exchanged: each remembers the step at which it was the pivot, and is stored there at the end.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_common.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TEAM = 32;  // invocations to a matrix: at least n
layout(constant_id = 2) const uint STAGES = 1; // up to 4

layout(binding = 0) buffer Values { real values[]; };
layout(binding = 1) writeonly buffer Permutation { uint permutation[]; };

layout(push_constant) uniform Push {
    uvec4 a;
    uint n, batches, first_batch, first_index, first_verdict;
};

#include "lu_pivot.glsl"
#include "lu_verdict.glsl"

// Rows start at whole packs, and neighbouring rows in different banks.
const uint ROW_PACKS = TEAM / PACK, PITCH = ROW_PACKS | 1;
const uint TEAMS = gl_WorkGroupSize.x / TEAM;
const uint UNPLACED = ~0u;
shared pack tile[gl_WorkGroupSize.x * PITCH];
shared pack pivot_rows[2][TEAMS * ROW_PACKS]; // used by turns, which saves a barrier
shared uint places[gl_WorkGroupSize.x], bad_columns[TEAMS];

uint lane, team, place;
pack row[ROW_PACKS]; // what is left of it: a finished pack goes to the tile, and the rest move up

#define tile_at(row, column) tile[(team * TEAM + (row)) * PITCH + (column) / PACK][(column) % PACK]

// Memory is read a column to an invocation, so that neighbours touch neighbours. Places past the
// matrix's edge repeat it, and never affect the rest.
void load_row(uint batch) {
    const uint top = element(a, batch, 0, min(lane, n - 1));
    real column[TEAM];
    [[unroll]] for (uint i = 0; i < TEAM; i++) { column[i] = values[top + min(i, n - 1) * a.y]; }
    [[unroll]] for (uint i = 0; i < TEAM; i++) { tile_at(i, lane) = column[i]; }
    barrier();
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        row[p] = tile[gl_LocalInvocationIndex * PITCH + p];
    }
}

// Eliminates column `first + own`, in the first of the `live` packs that the row still has.
void eliminate(uint first, uint own, uint live) {
    const bool unplaced = place == UNPLACED;
    const uvec2 key = magnitude_words(row[0][own]) + uvec2(1, 0);
    if (holds_pivot(unplaced ? key : uvec2(0)) && unplaced) {
        place = first + own;
        [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
            if (p < live) pivot_rows[own % 2][team * ROW_PACKS + p] = row[p];
        }
    }
    barrier();
    if (place != UNPLACED) return;

    const pack head = pivot_rows[own % 2][team * ROW_PACKS];
    const real factor = divide(row[0][own], head[own]);
    row[0][own] = factor;
    [[unroll]] for (uint j = 0; j < PACK; j++) {
        if (j > own) row[0][j] -= factor * head[j];
    }
    [[unroll]] for (uint p = 1; p < ROW_PACKS; p++) {
        if (p < live) row[p] -= factor * pivot_rows[own % 2][team * ROW_PACKS + p];
    }
}

// A loop within each stage keeps the code short, and each stage works on fewer packs than the last.
// Steps and stages are written out: NVIDIA's compiler unrolls no loop with a subgroup operation.
void run_stage(uint stage) {
    if (stage >= STAGES) return;
    const uint done = stage * ROW_PACKS / STAGES, live = ROW_PACKS - done;
    const uint end = min((stage + 1) * ROW_PACKS / STAGES * PACK, n);
    [[dont_unroll]] for (uint first = done * PACK; first < end; first += PACK) {
        eliminate(first, 0, live);
        eliminate(first, 1, live);
#ifndef F64
        eliminate(first, 2, live);
        eliminate(first, 3, live);
#endif
        tile[gl_LocalInvocationIndex * PITCH + first / PACK] = row[0];
        [[unroll]] for (uint p = 1; p < ROW_PACKS; p++) {
            if (p < live) row[p - 1] = row[p];
        }
    }
}

void main() {
    lane = gl_LocalInvocationIndex % TEAM;
    team = TEAMS == 1 ? 0 : gl_LocalInvocationIndex / TEAM;
    place = lane < n ? UNPLACED : lane;
    const uint batch = gl_WorkGroupID.x * TEAMS + team;
    const bool present = lane < n && batch < batches;
    if (lane == 0) bad_columns[team] = NO_COLUMN;

    begin_pivots();
    load_row(min(batch, batches - 1));
    run_stage(0);
    run_stage(1);
    run_stage(2);
    run_stage(3);
    places[gl_LocalInvocationIndex] = place;
    if (present && !is_divisor(tile_at(lane, place))) atomicMin(bad_columns[team], place);
    barrier();

    if (!present) return;
    const uint top = element(a, batch, 0, lane);
    for (uint i = 0; i < n; i++) values[top + places[team * TEAM + i] * a.y] = tile_at(i, lane);
    permutation[first_index + batch * n + place] = lane;
    if (lane == 0) give_verdict(batch, bad_columns[team], true);
}
