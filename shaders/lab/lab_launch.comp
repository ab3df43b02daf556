// One step of a job in which each step decides how many workgroups the next one has.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

// The first three words are the arguments of an indirect launch, and the last is the job's state.
layout(binding = 0) readonly buffer Before { uvec4 before; };
layout(binding = 1) writeonly buffer After { uvec4 after; };

void main() {
    if (gl_GlobalInvocationID.x > 0) return;
    uint bits = scramble(before.w + gl_NumWorkGroups.x);
    after = uvec4(1 + bits % 4, 1, 1, bits);
}
