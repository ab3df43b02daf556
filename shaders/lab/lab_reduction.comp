// Sums a word from each invocation, in one of three ways.
// variant: atomics -DATOMICS
// variant: shared -DSHARED
// variant: subgroups -DSUBGROUPS
#version 450
#extension GL_GOOGLE_include_directive : require
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#include "lab.glsl"

layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) buffer Results { uint total; };

#ifdef ATOMICS
void add(uint word) { atomicAdd(total, word); }

#elif defined(SHARED)
shared uint sums[gl_WorkGroupSize.x];

void add(uint word) {
    uint i = gl_LocalInvocationID.x;
    sums[i] = word;
    for (uint reach = gl_WorkGroupSize.x / 2; reach > 0; reach /= 2) {
        barrier();
        if (i < reach) sums[i] += sums[i + reach];
    }
    if (i == 0) atomicAdd(total, sums[0]);
}

#else
shared uint group_sum;

void add(uint word) {
    if (gl_LocalInvocationID.x == 0) group_sum = 0;
    barrier();
    uint sum = subgroupAdd(word);
    if (subgroupElect()) atomicAdd(group_sum, sum);
    barrier();
    if (gl_LocalInvocationID.x == 0) atomicAdd(total, group_sum);
}
#endif

layout(push_constant) uniform Job { uint count; };

void main() { add(wpl_thread_index() < count ? data[wpl_thread_index()] : 0); }
