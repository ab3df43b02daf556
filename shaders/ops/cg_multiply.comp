// The first half of a step. In a check: q = A x. In an iteration: q = A p and p . q, for the new
// direction p = z + beta p, which is formed where it is read and stored only by cg_update.
// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

uint first_addend, second_addend;
real weight, pq = 0;

real operand(uint i) { return fma(weight, work[second_addend + i], work[first_addend + i]); }

real term(uint entry, uint column, real value) { return value * operand(column); }
void take_part(uint row, real sum) { pq += operand(row) * sum; }
void take_row(uint row, real sum) { work[vector_start(Q) + row] = sum; }
void take_fault(uint fault) {} // cg_diagonal has looked

#include "csr_tile.glsl"

#include "cg_decide.glsl"

void main() {
    const uvec4 bounds = tile_bounds(gl_WorkGroupID.x);
    const State state = decide();
    if (gl_GlobalInvocationID.x == 0) states[1] = state;
    if (state.phase == DONE) return;

    const bool iterates = state.phase == ITERATE;
    first_addend = vector_start(iterates ? Z : X);
    second_addend = vector_start(iterates ? P : X);
    weight = iterates ? state.beta : 0;
    sum_tiles(bounds);

    pq = group_reduce(pq);
    if (gl_LocalInvocationIndex == 0) work[first_sum + gl_WorkGroupID.x] = pq;
}
