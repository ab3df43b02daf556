// The data that the experiments read.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(binding = 0) writeonly buffer Data { uint data[]; };

void main() {
    uint i = wpl_thread_index();
    if (i < data.length()) data[i] = scramble(i);
}
