// Judges the last check, and hands x and the report to the caller.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;
layout(binding = 4) writeonly buffer CallerX { real x[]; };
layout(binding = 5) writeonly buffer Report { uint report[]; };
layout(binding = 6) writeonly buffer Failure {
    uint outcome, iterations;
    float residual, tolerance;
    uint faults, row;
}
failure;

#include "cg_decide.glsl"

void publish(State state) {
    const bool measured = state.outcome < BAD_DIAGONAL;
    const uint NAN_BITS = 0x7fc00000u;
    report[caller_report] = state.outcome;
    report[caller_report + 1] = state.iterations;
    report[caller_report + 2] = measured ? floatBitsToUint(state.residual) : NAN_BITS;

    if (allow_unconverged && state.outcome < BREAKDOWN) return;
    failure.outcome = state.outcome;
    failure.iterations = state.iterations;
    failure.residual = state.residual;
    failure.tolerance = state.outcome == STALLED ? acceptable : tolerance;
    failure.faults = faults;
    failure.row = ~bad_diagonal;
}

void main() {
    if (gl_WorkGroupID.x == 0) {
        const State state = decide();
        if (gl_LocalInvocationIndex == 0) publish(state);
    }
    for (uint i = gl_GlobalInvocationID.x; i < csr.rows;
         i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        x[caller_x + i] = greatest_b == 0 ? 0 : work[vector_start(X) + i];
    }
}
