// Puts the spheres in the order of their cells.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) readonly buffer Order { uint order[]; };
layout(binding = 3) writeonly buffer Sorted { vec4 sorted[]; };

void main() {
    const uint i = wpl_thread_index();
    if (i >= count) return;
    const vec4 place = spheres[order[i]], motion = spheres[count + order[i]];
    sorted[i] = place;
    sorted[count + i] = motion;
}
