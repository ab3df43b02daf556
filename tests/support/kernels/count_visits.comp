// Counts how often each index comes up.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "warpline/grid.glsl"

layout(local_size_x = 2) in;
layout(binding = 0) buffer Visits { uint visits[]; };

void main() {
    if (wpl_thread_index() < visits.length()) atomicAdd(visits[wpl_thread_index()], 1);
}
