// A chain of steps on each word, every one of which needs the one before.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(push_constant) uniform Job { uint count, rounds; };
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

void main() {
    uint i = wpl_thread_index();
    if (i >= count) return;
    uint bits = data[i];
    for (uint round = 0; round < rounds; round++) bits = scramble(bits);
    results[i] = bits;
}
