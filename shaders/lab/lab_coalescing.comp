// Neighbouring invocations read words `stride` apart, or wherever chance takes them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

const uint READS = 16;

layout(push_constant) uniform Job {
    uint stride, mask;
    bool random;
};
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

void main() {
    uint first = wpl_group_index() * gl_WorkGroupSize.x * READS + gl_LocalInvocationID.x, sum = 0;
    [[unroll]] for (uint read = 0; read < READS; read++) {
        uint turn = first + read * gl_WorkGroupSize.x;
        sum += data[(random ? scramble(turn) : turn) * stride & mask];
    }
    results[wpl_thread_index()] = sum;
}
