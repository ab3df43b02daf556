// The second half of a step: moves p, x and z on, or in a check sets z from b - A x.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;

// Set once all is done, for the host to see.
layout(binding = 4) writeonly buffer Progress { uint progress[]; };

#include "cg_sum.glsl"

// Backwards, since the cache still holds the end of what the last launch went through.
#define VECTOR(name) work_packs[vector_start(name + 1) / PACK - 1 - i]

struct Operands {
    pack q, diagonal, z, p, x;
};

Operands load(uint i, bool with_x) {
    Operands old = Operands(VECTOR(Q), VECTOR(DIAGONAL), VECTOR(Z), VECTOR(P), pack(0));
    if (with_x) old.x = VECTOR(X);
    return old;
}

// These return their shares of r . z and r . r.
real2 iterate(uint i, Operands old, State state, real alpha, real x_step) {
    const pack p = fma(pack(state.beta), old.p, old.z);
    const pack z = old.z - alpha * (old.q / old.diagonal);
    if (state.arrears != 0) VECTOR(X) = old.x + (state.arrears * old.p + x_step * p);
    VECTOR(P) = p;
    VECTOR(Z) = z;
    const pack weighted = z * old.diagonal, r = weighted * (1 / state.z_scale);
    return real2(dot(weighted, z), dot(r, r));
}

real2 check(uint i, Operands old, State state) {
    const pack r = (VECTOR(B) - old.q) * state.r_scale;
    const pack weighted = r * state.z_scale, z = weighted / old.diagonal;
    VECTOR(X) = fma(pack(state.arrears), old.p, old.x);
    VECTOR(Z) = z;
    return real2(dot(weighted, z), dot(r, r));
}

// The state after a step that moves x by `x_step` times p.
State advanced(State state, real pq, real x_step) {
    if (state.phase == CHECK) state.arrears = 0;
    if (state.phase != ITERATE) return state;
    if (is_finite(pq) && pq > 0) {
        state.iterations++;
        state.arrears = state.arrears != 0 ? 0 : x_step;
    } else {
        state.phase = INTERRUPTED;
        state.outcome = is_finite(pq) ? BREAKDOWN : NOT_FINITE;
    }
    return state;
}

void main() {
    // All that is needed first is asked for at once: a small problem is a chain of latencies.
    const uint packs = pitch / PACK;
    uint i = gl_GlobalInvocationID.x;
    const State state = states[1];
    Operands old = load(min(i, packs - 1), true);
    const real pq = single_reduce(share_of_sums(uvec2(first_sum), multiply_groups).x);

    const real alpha = state.rz / pq, x_step = alpha / state.r_scale / state.z_scale;
    const State next = advanced(state, pq, x_step);
    if (gl_GlobalInvocationID.x == 0) states[0] = next;
    if (gl_GlobalInvocationID.x == 0 && state.phase == DONE) progress[0] = 1;
    if (next.phase != ITERATE && next.phase != CHECK) return;

    real2 sums = real2(0);
    [[dont_unroll]] while (i < packs) {
        sums +=
            state.phase == ITERATE ? iterate(i, old, state, alpha, x_step) : check(i, old, state);
        i += gl_NumWorkGroups.x * gl_WorkGroupSize.x;
        if (i < packs) old = load(i, state.arrears != 0 || state.phase == CHECK);
    }
    sums = pair_reduce(sums);
    if (gl_LocalInvocationIndex != 0) return;
    work[update_sum(0, gl_WorkGroupID.x)] = sums.x;
    work[update_sum(1, gl_WorkGroupID.x)] = sums.y;
}
