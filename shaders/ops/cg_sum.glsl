// Sums of one value and of a pair across the workgroup. Include this below the local size.
//
// A small system's iteration is little more than four sums in a row. So with subgroups they take
// one barrier and a fraction of the library's code, and a kernel may call each only once.

// This invocation's share of `count` partial sums from each of two places, a few at once.
real2 share_of_sums(uvec2 first, uint count) {
    const uint AT_ONCE = 3;
    real2 share = real2(0);
    [[dont_unroll]] for (uint start = 0; start < count; start += AT_ONCE * gl_WorkGroupSize.x) {
        [[unroll]] for (uint k = 0; k < AT_ONCE; k++) {
            const uint i = start + k * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
            const uvec2 at = first + min(i, count - 1);
            const real2 sums = real2(work[at.x], work[at.y]);
            share += i < count ? sums : real2(0);
        }
    }
    return share;
}

#if WPL_SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require

#define DEFINE_SUM(name, type)                                                                     \
    shared type name##_parts[gl_WorkGroupSize.x];                                                  \
    type name(type value) {                                                                        \
        value = subgroupAdd(value);                                                                \
        if (subgroupElect()) name##_parts[gl_SubgroupID] = value;                                  \
        barrier();                                                                                 \
        precise type total = type(0);                                                              \
        for (uint i = 0; i < gl_NumSubgroups; i++) total += name##_parts[i];                       \
        return total;                                                                              \
    }
DEFINE_SUM(single_reduce, real)
DEFINE_SUM(pair_reduce, real2)
#else
#define WPL_PREFIX single
#define WPL_TYPE real
#include "warpline/workgroup.glsl"

#define WPL_PREFIX pair
#define WPL_TYPE real2
#include "warpline/workgroup.glsl"
#endif
