// Finds the cell of each sphere, to sort by, and counts the spheres in each cell, to scan.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) writeonly buffer Cells { uint cells[]; };
layout(binding = 3) buffer Populations { uint populations[]; };

void main() {
    const uint i = wpl_thread_index();
    if (i >= count) return;
    const uint cell = cell_index(cell_of(spheres[i].xyz));
    cells[i] = cell;
    atomicAdd(populations[cell], 1);
}
