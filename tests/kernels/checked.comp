#version 450
#extension GL_GOOGLE_include_directive : require
#include "warpline/debug.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    wpl_assert(words[gl_GlobalInvocationID.x] == 0);
    words[gl_GlobalInvocationID.x] += 1;
}
