// Stacks the spheres in layers, each laid out like the seeds of a sunflower.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) writeonly buffer Spheres { vec4 spheres[]; };

const float PI = 3.14159265, SEED_SPACING = 0.63, LAYER_SPACING = 1.02;
const uint GOLDEN_TURN = 0x9e3779b9u; // of 2^32

void main() {
    const uint i = wpl_thread_index();
    if (i >= count) return;
    const uint in_layer = uint(pow((basin_radius - RADIUS) / SEED_SPACING, 2)) - 1;
    const uint layer = i / in_layer, seed = i % in_layer;
    const float turn = float(int((seed + 977 * layer * layer) * GOLDEN_TURN)) * exp2(-32);
    const float reach = SEED_SPACING * sqrt(seed + 1.0), height = RADIUS + LAYER_SPACING * layer;
    const float paint = fract(turn + (0.45 * reach + 0.8 * height) / basin_radius);
    spheres[i] = vec4(reach * cos(2 * PI * turn), height, reach * sin(2 * PI * turn), paint);
    spheres[count + i] = vec4(0);
}
