// Solves T x = b in place for a lower triangle of at most BLOCK rows, a column to a workgroup.
// Each turn finds SIDE unknowns. All invocations share the products of those rows with the unknowns
// so far, and fetch the next turn's while a few of them substitute through the diagonal's tile.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_triangle.glsl"

layout(local_size_x_id = 0) in; // SIDE * SIDE / OWN_ROWS
layout(constant_id = 2) const uint SIDE = 8;
layout(constant_id = 3) const uint TURNS = 8;
layout(constant_id = 4) const bool BY_ROWS = true; // how T lies in memory

const uint OWN_ROWS = 4, ROW_GAP = SIDE / OWN_ROWS; // an invocation's, in one column of each tile
const uint STRIDE = 8;                              // unknowns that are found between two barriers
const uint BLOCK = SIDE * TURNS, SIDE_PACKS = SIDE / PACK, THREADS = gl_WorkGroupSize.x;

shared real given[BLOCK], x[BLOCK]; // x is 0 until it is found
shared pack tile[SIDE][SIDE_PACKS + 1], shares[SIDE][SIDE_PACKS + 1];
shared pack reciprocals[SIDE_PACKS], remainders[SIDE_PACKS];

uint own_row, own_column;
real on_diagonal[OWN_ROWS], on_left[OWN_ROWS][TURNS]; // entries of T, fetched a turn ahead

// Rows past the edge repeat it, and are never stored. Columns past the known unknowns repeat the
// last, and meet a 0: a load under a condition would not stay in flight.
void fetch(uint top) {
    const uint last_known = clamp(top, 1, rows) - 1;
    [[unroll]] for (uint i = 0; i < OWN_ROWS; i++) {
        const uint row = min(top + own_row + i * ROW_GAP, rows - 1);
        const uint start = element(t, gl_WorkGroupID.z, row, 0);
        on_diagonal[i] = factors[start + min(top + own_column, rows - 1) * t.z];
        [[unroll]] for (uint turn = 0; turn + 1 < TURNS; turn++) {
            on_left[i][turn] = factors[start + min(turn * SIDE + own_column, last_known) * t.z];
        }
    }
}

void deposit(uint top) {
    [[unroll]] for (uint i = 0; i < OWN_ROWS; i++) {
        const uint row = own_row + i * ROW_GAP;
        real share = 0;
        [[unroll]] for (uint turn = 0; turn + 1 < TURNS; turn++) {
            share += on_left[i][turn] * x[turn * SIDE + own_column];
        }
        value_at(shares[row], own_column) = top > 0 ? share : 0;
        value_at(tile[row], own_column) = on_diagonal[i];
    }
}

void collect(uint top, uint row) {
    pack sums = pack(0);
    [[unroll]] for (uint p = 0; p < SIDE_PACKS; p++) sums += shares[row][p];
    if (!UNIT_DIAGONAL) value_at(reciprocals, row) = 1 / value_at(tile[row], row);
    value_at(remainders, row) = given[top + row] - dot(sums, pack(1));
}

// Whole packs, since a compiler leaves reads of one value each in the chain of steps.
#define READ_STRIDE(name, packs)                                                                   \
    pack name[STRIDE / PACK];                                                                      \
    [[unroll]] for (uint p = 0; p < STRIDE / PACK; p++) name[p] = packs[first / PACK + p]

// Each row's invocation works out the same unknowns, which is quicker than passing them around.
void substitute(uint top, uint first, uint row) {
    READ_STRIDE(found, remainders);
    READ_STRIDE(inverse, reciprocals);
    READ_STRIDE(own, tile[row]);
    real remainder = value_at(remainders, row);
    [[unroll]] for (uint i = 0; i < STRIDE; i++) {
        READ_STRIDE(entries, tile[first + i]);
        [[unroll]] for (uint j = 0; j < i; j++) value_at(found, i) -=
            value_at(entries, j) * value_at(found, j);
        if (!UNIT_DIAGONAL)
            value_at(found, i) =
                divide(value_at(found, i), value_at(entries, i), value_at(inverse, i));
        remainder -= value_at(own, i) * value_at(found, i);
    }
    if (row >= first + STRIDE) value_at(remainders, row) = remainder;
    if (row == first) {
        [[unroll]] for (uint i = 0; i < STRIDE; i++) x[top + first + i] = value_at(found, i);
    }
}

void main() {
    const uint self = gl_LocalInvocationIndex;
    const uint start = element(b, gl_WorkGroupID.z, 0, gl_WorkGroupID.x);
    own_row = BY_ROWS ? self / SIDE : self % ROW_GAP;
    own_column = BY_ROWS ? self % SIDE : self / ROW_GAP;
    fetch(0);
    for (uint row = self; row < BLOCK; row += THREADS) {
        given[row] = values[start + min(row, rows - 1) * b.y];
        x[row] = 0;
    }
    barrier();

    [[dont_unroll]] for (uint top = 0; top < rows; top += SIDE) {
        deposit(top);
        fetch(top + SIDE);
        barrier();
        if (self < SIDE) collect(top, self);
        [[unroll]] for (uint first = 0; first < SIDE; first += STRIDE) {
            barrier();
            if (self < SIDE) substitute(top, first, self);
        }
        barrier();
    }
    for (uint row = self; row < rows; row += THREADS) values[start + row * b.y] = x[row];
}
