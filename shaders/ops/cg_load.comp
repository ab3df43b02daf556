// Brings b and the first x into the work buffer, clears the other vectors, and leaves the partial
// sums of b . b where cg_update will leave those of r . z.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;
layout(binding = 4) readonly buffer CallerB { real b[]; };
layout(binding = 5) readonly buffer CallerX { real x[]; };

#define WPL_TYPE real
#include "warpline/workgroup.glsl"

void main() {
    const uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    const real scale = b_scale();
    real bb = 0;
    for (uint i = gl_GlobalInvocationID.x; i < pitch; i += stride) {
        const bool present = i < csr.rows;
        const real value = present ? b[caller_b + i] : 0;
        precise real scaled = value * scale;
        bb += scaled * scaled;
        work[vector_start(X) + i] = present && warm_start ? x[caller_x + i] : 0;
        work[vector_start(B) + i] = value;
        work[vector_start(P) + i] = 0;
        if (present) continue;
        work[vector_start(Q) + i] = 0;
        work[vector_start(DIAGONAL) + i] = 1;
    }
    bb = wpl_workgroup_reduce(bb);
    if (gl_LocalInvocationIndex == 0) work[update_sum(0, gl_WorkGroupID.x)] = bb;
}
