// Factors small matrices in one launch. An invocation keeps a row in its registers. Rows are never
// exchanged: each remembers the step at which it was the pivot, and is stored there at the end.
// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_common.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TEAM = 32; // invocations to a matrix: at least n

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

uint lane, top, batch;
pack row[ROW_PACKS];

void put_row(uint place, uint first_pack) {
    [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
        if (p >= first_pack) tile[(top + place) * PITCH + p] = row[p];
    }
}

// Memory is read and written a column to an invocation, so that neighbours touch neighbours.
// Each turn through the tile transposes the matrix.
void transpose_through_tile(uint place) {
    put_row(place, 0);
    barrier();
    [[unroll]] for (uint i = 0; i < TEAM; i++) {
        row[i / PACK][i % PACK] = tile[(top + i) * PITCH + lane / PACK][lane % PACK];
    }
    barrier();
}

void main() {
    lane = gl_LocalInvocationIndex % TEAM;
    top = gl_LocalInvocationIndex - lane;
    batch = gl_WorkGroupID.x * TEAMS + gl_LocalInvocationIndex / TEAM;
    const bool present = lane < n && batch < batches;

    [[unroll]] for (uint i = 0; i < TEAM; i++) {
        row[i / PACK][i % PACK] = present && i < n ? values[element(a, batch, i, lane)] : 0;
    }
    transpose_through_tile(lane);

    uint place = lane < n ? UNPLACED : lane, bad_column = NO_COLUMN;
    [[unroll]] for (uint step = 0; step < TEAM; step++) {
        if (step >= n) break;
        const uint own_pack = step / PACK, own = step % PACK;
        const uvec2 key = magnitude_words(row[own_pack][own]) + uvec2(1, 0);
        if (holds_pivot(place == UNPLACED ? key : uvec2(0))) {
            place = step;
            put_row(step, own_pack);
        }
        barrier();

        const uint pivot_row = (top + step) * PITCH;
        const pack head = tile[pivot_row + own_pack];
        if (!is_divisor(head[own])) bad_column = min(bad_column, step);
        if (place != UNPLACED) continue;
        const real factor = divide(row[own_pack][own], divisor(head[own]));
        row[own_pack][own] = factor;
        [[unroll]] for (uint j = 0; j < PACK; j++) {
            if (j > own) row[own_pack][j] -= factor * head[j];
        }
        [[unroll]] for (uint p = 0; p < ROW_PACKS; p++) {
            if (p > own_pack) row[p] -= factor * tile[pivot_row + p];
        }
    }
    barrier();

    transpose_through_tile(place);
    if (!present) return;
    [[unroll]] for (uint i = 0; i < TEAM; i++) {
        if (i < n) values[element(a, batch, i, lane)] = row[i / PACK][i % PACK];
    }
    permutation[first_index + batch * n + place] = lane;
    if (lane == 0) give_verdict(batch, bad_column, true);
}
