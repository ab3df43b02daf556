// Brings b and the first x into the work buffer, and clears the other vectors.
// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;
layout(binding = 4) readonly buffer CallerB { real b[]; };
layout(binding = 5) readonly buffer CallerX { real x[]; };

shared uint greatest_here;

void main() {
    if (gl_LocalInvocationIndex == 0) greatest_here = 0;
    barrier();
    uint greatest = 0;
    for (uint i = gl_GlobalInvocationID.x; i < pitch;
         i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        const bool present = i < csr.rows;
        const real value = present ? b[caller_b + i] : 0;
        greatest = max(greatest, magnitude_words(value).x);
        work[vector_start(X) + i] = present && warm_start ? x[caller_x + i] : 0;
        work[vector_start(B) + i] = value;
        work[vector_start(P) + i] = 0;
        if (present) continue;
        work[vector_start(Q) + i] = 0;
        work[vector_start(DIAGONAL) + i] = 1;
    }
    atomicMax(greatest_here, greatest);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicMax(greatest_b, greatest_here);
}
