// result = a x + b y.
// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "blas_real.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool PACKED = false; // all three arrays start at a whole pack

layout(binding = 0) readonly buffer X { real x[]; };
layout(binding = 0) readonly buffer XPacks { pack x_packs[]; };
layout(binding = 1) readonly buffer Y { real y[]; };
layout(binding = 1) readonly buffer YPacks { pack y_packs[]; };
layout(binding = 2) writeonly buffer Result { real result[]; };
layout(binding = 2) writeonly buffer ResultPacks { pack result_packs[]; };

layout(push_constant) uniform Push {
    uvec3 first; // of x, y and result
    uint count;
    real a, b;
};

void main() {
    const uint group_values = gl_WorkGroupSize.x * PACK;
    const uint start = gl_WorkGroupID.x * group_values;
    pack xs = pack(0), ys = pack(0);
    if (PACKED && start + group_values <= count) {
        const uvec3 at = first / PACK + gl_GlobalInvocationID.x;
        if (a != 0) xs = x_packs[at.x];
        if (b != 0) ys = y_packs[at.y];
        result_packs[at.z] = a * xs + b * ys;
        return;
    }
    // All loads come before any store, which might alias them, so that they travel together.
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        const uint at = start + i * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
        if (at < count && a != 0) xs[i] = x[first.x + at];
        if (at < count && b != 0) ys[i] = y[first.y + at];
    }
    const pack sums = a * xs + b * ys;
    [[unroll]] for (uint i = 0; i < PACK; i++) {
        const uint at = start + i * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
        if (at < count) result[first.z + at] = sums[i];
    }
}
