// Permutes and substitutes, forwards and back, in one launch: for small matrices and few columns.
// An invocation has one unknown.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_common.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TEAM = 32; // invocations to a matrix: at least n

layout(binding = 0) readonly buffer Factors { real factors[]; };
layout(binding = 1) buffer Values { real values[]; };
layout(binding = 2) readonly buffer Permutation { uint permutation[]; };

layout(push_constant) uniform Push {
    uvec4 lu, b;
    uint n, columns, batches, first_index;
};

const uint PITCH = TEAM + 1, TEAMS = gl_WorkGroupSize.x / TEAM;
shared real tile[gl_WorkGroupSize.x * PITCH];
shared real forward[gl_WorkGroupSize.x], backward[gl_WorkGroupSize.x];

void main() {
    const uint self = gl_LocalInvocationIndex, lane = self % TEAM, top = self - lane;
    const uint batch = gl_WorkGroupID.x * TEAMS + self / TEAM;
    const bool present = lane < n && batch < batches;

    const uint origin = present ? min(permutation[first_index + batch * n + lane], n - 1) : 0;
    real held[TEAM];
    [[unroll]] for (uint i = 0; i < TEAM; i++) {
        held[i] = factors[element(lu, min(batch, batches - 1), min(i, n - 1), min(lane, n - 1))];
    }
    [[unroll]] for (uint i = 0; i < TEAM; i++) tile[(top + i) * PITCH + lane] = held[i];
    barrier();

    const real diagonal = tile[self * PITCH + lane];
    for (uint column = 0; column < columns; column++) {
        real x = present ? values[element(b, batch, origin, column)] : 0;
        for (uint step = 0; step < n; step++) {
            if (lane == step) forward[self] = x;
            barrier();
            if (lane > step) x -= tile[self * PITCH + step] * forward[top + step];
        }
        for (uint step = n; step-- > 0;) {
            if (lane == step) backward[self] = divide(x, diagonal);
            barrier();
            if (lane < step) x -= tile[self * PITCH + step] * backward[top + step];
        }
        groupMemoryBarrier();
        barrier();
        if (present) values[element(b, batch, lane, column)] = backward[self];
    }
}
