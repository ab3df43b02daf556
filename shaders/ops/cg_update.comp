// The second half of a step: moves p, x and z on, or in a check sets z from b - A x.
// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;

#define WPL_PREFIX triple
#define WPL_TYPE real3
#include "warpline/workgroup.glsl"

#define VECTOR(name) work_packs[vector_start(name) / PACK + i]

struct Operands {
    pack q, diagonal, z, p, x;
};

Operands load(uint i) {
    return Operands(VECTOR(Q), VECTOR(DIAGONAL), VECTOR(Z), VECTOR(P), VECTOR(X));
}

// These return their shares of r . z, r . r and b . b.
real3 iterate(uint i, Operands old, State state, real alpha) {
    const pack p = fma(pack(state.beta), old.p, old.z);
    const pack z = old.z - alpha * (old.q / old.diagonal);
    VECTOR(P) = p;
    VECTOR(X) = old.x + alpha / state.r_scale * (p / state.z_scale);
    VECTOR(Z) = z;
    const pack weighted = z * old.diagonal, r = weighted / state.z_scale;
    return real3(dot(weighted, z), dot(r, r), 0);
}

real3 check(uint i, Operands old, State state) {
    const pack b = VECTOR(B) * state.r_scale, r = (VECTOR(B) - old.q) * state.r_scale;
    const pack weighted = r * state.z_scale, z = weighted / old.diagonal;
    VECTOR(Z) = z;
    return real3(dot(weighted, z), dot(r, r), dot(b, b));
}

// Returns alpha, or interrupts the iteration.
real choose_step(inout State state, real pq) {
    if (!is_finite(pq) || pq <= 0) {
        state.phase = INTERRUPTED;
        state.outcome = is_finite(pq) ? BREAKDOWN : NOT_FINITE;
        return 0;
    }
    state.iterations++;
    return state.rz / pq;
}

void main() {
    // All that is needed first is asked for at once: a small problem is a chain of latencies.
    const uint packs = pitch / PACK;
    uint i = gl_GlobalInvocationID.x;
    State state = states[1];
    Operands old = load(min(i, packs - 1));
    real pq = 0;
    for (uint group = gl_LocalInvocationIndex; group < multiply_groups;
         group += gl_WorkGroupSize.x) {
        pq += work[first_sum + group];
    }

    real alpha = 0;
    if (state.phase == ITERATE) alpha = choose_step(state, triple_reduce(real3(pq, 0, 0)).x);
    if (gl_GlobalInvocationID.x == 0) states[0] = state;
    if (state.phase != ITERATE && state.phase != CHECK) return;

    real3 sums = real3(0);
    while (i < packs) {
        sums += state.phase == ITERATE ? iterate(i, old, state, alpha) : check(i, old, state);
        i += gl_NumWorkGroups.x * gl_WorkGroupSize.x;
        if (i < packs) old = load(i);
    }
    sums = triple_reduce(sums);
    const uint which = gl_LocalInvocationIndex;
    if (which < 3) work[update_sum(which, gl_WorkGroupID.x)] = sums[which];
}
