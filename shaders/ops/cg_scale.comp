// Finds b's greatest value, which sets the scale.

// variant: f32
// variant: f64 -DF64
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

layout(local_size_x_id = 0) in;
layout(binding = 4) readonly buffer CallerB { real b[]; };

#define WPL_PREFIX highest
#define WPL_TYPE uint
#define WPL_COMBINE(a, b) max(a, b)
#include "warpline/workgroup.glsl"

void main() {
    const uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uint greatest = 0;
    for (uint i = gl_GlobalInvocationID.x; i < csr.rows; i += stride) {
        greatest = max(greatest, magnitude_words(b[caller_b + i]).x);
    }
    greatest = highest_reduce(greatest);
    if (gl_LocalInvocationIndex == 0) atomicMax(greatest_b, greatest);
}
