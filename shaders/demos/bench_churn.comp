#version 450
// Takes a time that `rounds` sets: each word goes through a serial chain.

#extension GL_GOOGLE_include_directive : require
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint rounds; };

void main() {
    const uint i = wpl_thread_index();
    if (i >= words.length()) return;
    uint word = words[i];
    for (uint round = 0; round < rounds; round++) word = (word ^ word >> 15) * 747796405u + 1;
    words[i] = word;
}
