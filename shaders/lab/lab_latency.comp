// One invocation follows a chain of links, so each read waits for the one before.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(push_constant) uniform Job { uint start, steps; };
layout(binding = 0) readonly buffer Links { uint links[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

void main() {
    if (wpl_thread_index() > 0) return;
    uint at = start;
    for (uint step = 0; step < steps; step++) at = links[at];
    results[0] = at;
}
