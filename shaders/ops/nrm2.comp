// The Euclidean length in one pass, without overflow or underflow: small, medium and large values
// have a sum of squares each, scaled by a power of two (Blue, "A portable Fortran program to find
// the Euclidean norm of a vector", 1978).
// variant: f32 -Dreal=float -Dreal3=vec3 -DMEDIUM_EXPONENT=40 -DSCALE_EXPONENT=84
// variant: f64 -Dreal=double -Dreal3=dvec3 -DMEDIUM_EXPONENT=340 -DSCALE_EXPONENT=684
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool FROM_SUMS = false; // else from the vector's values
layout(constant_id = 2) const bool TO_LENGTH = false; // else to three sums for each workgroup

#define WPL_TYPE real3
#include "warpline/workgroup.glsl"

layout(binding = 0) readonly buffer Source { real source[]; };
layout(binding = 1) writeonly buffer Result { real result[]; };

layout(push_constant) uniform Push {
    uint first_source, first_result;
    uint count;
};

const uint IN_FLIGHT = 8;

real two_to(int exponent) { return ldexp(real(1), exponent); }

real3 term(uint index) {
    if (FROM_SUMS) {
        const uint at = first_source + 3 * index;
        return real3(source[at], source[at + 1], source[at + 2]);
    }
    const real size = abs(source[first_source + index]);
    const bool small = size<two_to(-MEDIUM_EXPONENT), large = size> two_to(MEDIUM_EXPONENT);
    precise const real scaled = size * (small   ? two_to(SCALE_EXPONENT)
                                        : large ? two_to(-SCALE_EXPONENT)
                                                : 1);
    return mix(real3(0), real3(scaled * scaled), bvec3(small, !small && !large, large));
}

// The length from the sums of two neighbouring classes, at the scale of the upper one.
real root(real lower, real upper) {
    precise const real sum = lower * two_to(-SCALE_EXPONENT) * two_to(-SCALE_EXPONENT) + upper;
    return sqrt(sum);
}

real length_from(real3 sums) {
    if (sums.z > 0) return root(sums.y, sums.z) * two_to(SCALE_EXPONENT);
    if (sums.y == 0) return sqrt(sums.x) * two_to(-SCALE_EXPONENT);
    return root(sums.x, sums.y);
}

void main() {
    const uint threads = gl_WorkGroupSize.x, block = threads * IN_FLIGHT;
    real3 sums = real3(0);
    uint at = gl_WorkGroupID.x * block + gl_LocalInvocationIndex;
    for (; at + block - threads < count; at += gl_NumWorkGroups.x * block) {
        real3 some = real3(0);
        [[unroll]] for (uint i = 0; i < IN_FLIGHT; i++) some += term(at + i * threads);
        sums += some;
    }
    for (; at < count; at += threads) sums += term(at);

    sums = wpl_workgroup_reduce(sums);
    if (TO_LENGTH && gl_LocalInvocationIndex == 0) result[first_result] = length_from(sums);
    if (!TO_LENGTH && gl_LocalInvocationIndex < 3)
        result[first_result + 3 * gl_WorkGroupID.x + gl_LocalInvocationIndex] =
            sums[gl_LocalInvocationIndex];
}
