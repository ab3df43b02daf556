// The first half of a step. In a check: q = A x. In an iteration: q = A p and p . q, for the new
// direction p = z + beta p, which is formed where it is read and stored only by cg_update.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

uint addend; // z or x
real weight, pq = 0;

real operand(uint i) { return fma(weight, work[vector_start(P) + i], work[addend + i]); }

real term(uint entry, uint column, real value) { return value * operand(column); }
void take_part(uint row, real sum) { pq += operand(row) * sum; }
void take_row(uint row, real sum) { work[vector_start(Q) + row] = sum; }
void take_fault(uint fault) {} // cg_diagonal has looked

#include "csr_tile.glsl"

#include "cg_decide.glsl"

void main() {
    const Cursor first_tile = start_tiles();
    const State state = decide();
    if (gl_GlobalInvocationID.x == 0) states[1] = state;
    if (state.phase == DONE) return;

    const bool iterates = state.phase == ITERATE;
    addend = vector_start(iterates ? Z : X);
    weight = iterates ? state.beta : state.arrears;
    sum_tiles(first_tile);

    pq = single_reduce(pq);
    if (gl_LocalInvocationIndex == 0) work[first_sum + gl_WorkGroupID.x] = pq;
}
