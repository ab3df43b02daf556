// Solves T X = B in place for a lower triangle of at most BLOCK rows, and many columns.
// An invocation keeps a slab of one column in registers. Slab by slab, its owners solve their small
// triangle, and those below subtract its share.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_triangle.glsl"

const uint STRIP = 32, SLAB = 16;
layout(local_size_x = STRIP, local_size_y_id = 0) in;
const uint BLOCK = gl_WorkGroupSize.y * SLAB;

const uint SLAB_PACKS = SLAB / PACK, SHARE = SLAB * SLAB_PACKS / STRIP;
shared pack band[BLOCK * SLAB_PACKS]; // the columns of T that belong to one slab
shared pack solved[SLAB_PACKS][STRIP];

pack next_band[SHARE]; // fetched a turn ahead
pack x[SLAB_PACKS];

#define unknown(i) value_at(x, i)

uint band_cell(uint i) {
    return (gl_LocalInvocationID.y * SHARE + i) * STRIP + gl_LocalInvocationID.x;
}

// Places past the edge repeat it. They feed only rows that are never stored.
void fetch_band(uint top) {
    [[unroll]] for (uint i = 0; i < SHARE; i++) {
        const uint cell = band_cell(i), left = top + cell % SLAB_PACKS * PACK;
        const uint start = element(t, gl_WorkGroupID.z, min(cell / SLAB_PACKS, rows - 1), 0);
        [[unroll]] for (uint j = 0; j < PACK; j++) {
            next_band[i][j] = factors[start + min(left + j, rows - 1) * t.z];
        }
    }
}

void solve_slab(uint own_top) {
    [[unroll]] for (uint i = 0; i < SLAB; i++) {
        [[unroll]] for (uint p = 0; p < SLAB_PACKS; p++) {
            const pack row = band[(own_top + i) * SLAB_PACKS + p];
            [[unroll]] for (uint j = 0; j < PACK; j++) {
                if (p * PACK + j < i) unknown(i) -= row[j] * x[p][j];
                if (p * PACK + j == i && !UNIT_DIAGONAL) unknown(i) = divide(unknown(i), row[j]);
            }
        }
    }
    [[unroll]] for (uint p = 0; p < SLAB_PACKS; p++) solved[p][gl_LocalInvocationID.x] = x[p];
}

void subtract_solved(uint own_top) {
    [[dont_unroll]] for (uint p = 0; p < SLAB_PACKS; p++) {
        const pack known = solved[p][gl_LocalInvocationID.x];
        [[unroll]] for (uint i = 0; i < SLAB; i++) {
            const pack row = band[(own_top + i) * SLAB_PACKS + p];
            [[unroll]] for (uint j = 0; j < PACK; j++) unknown(i) -= row[j] * known[j];
        }
    }
}

void main() {
    const uint column = gl_GlobalInvocationID.x, own_top = gl_LocalInvocationID.y * SLAB;
    const uint start = element(b, gl_WorkGroupID.z, 0, min(column, columns - 1));
    [[unroll]] for (uint i = 0; i < SLAB; i++) {
        unknown(i) = values[start + min(own_top + i, rows - 1) * b.y];
    }
    fetch_band(0);

    [[dont_unroll]] for (uint top = 0; top < rows; top += SLAB) {
        [[unroll]] for (uint i = 0; i < SHARE; i++) band[band_cell(i)] = next_band[i];
        barrier();
        fetch_band(top + SLAB);
        if (own_top == top) solve_slab(own_top);
        barrier();
        if (own_top > top) subtract_solved(own_top);
        barrier();
    }

    if (column >= columns) return;
    uint at = start + own_top * b.y;
    [[unroll]] for (uint i = 0; i < SLAB; i++, at += b.y) {
        if (own_top + i < rows) values[at] = unknown(i);
    }
}
