// Fills the new tree's blocks from the old one's, keeping every total. A block is at most one level
// coarser than before, and may be several finer.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_grid.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 1) readonly buffer OldLevels { int old_levels[]; };
layout(binding = 2) readonly buffer Before { vec4 before[]; };
layout(binding = 3) writeonly buffer After { vec4 after[]; };

vec4 average(ivec2 cell, int old_level) {
    const int at = cell_index(2 * cell, old_level), row = SIZE >> old_level;
    return 0.25 * (before[at] + before[at + 1] + before[at + row] + before[at + row + 1]);
}

// The lesser of the two differences, or none at a peak or at the old block's edge.
vec4 slope(ivec2 cell, int level, ivec2 along) {
    const ivec2 first = cell / BLOCK * BLOCK;
    const vec4 middle = before[cell_index(cell, level)];
    const vec4 behind = middle - before[cell_index(max(cell - along, first), level)];
    const vec4 ahead = before[cell_index(min(cell + along, first + BLOCK - 1), level)] - middle;
    return clamp(vec4(0), min(behind, ahead), max(behind, ahead));
}

vec4 interpolate(ivec2 cell, int old_level, int finer_by) {
    const ivec2 parent = cell >> finer_by;
    const vec2 offset = (cell + 0.5) / (1 << finer_by) - (parent + 0.5);
    return before[cell_index(parent, old_level)] +
           offset.x * slope(parent, old_level, ivec2(1, 0)) +
           offset.y * slope(parent, old_level, ivec2(0, 1));
}

void main() {
    if (leaf_number() >= leaf_count) return;
    const Leaf leaf = unpack_leaf(leaves[leaf_number()]);
    for (uint y = gl_LocalInvocationID.y; y < BLOCK; y += gl_WorkGroupSize.y) {
        const ivec2 cell = leaf.corner + ivec2(gl_LocalInvocationID.x, y);
        const int at = cell_index(cell, leaf.level),
                  old_level = old_levels[tile_of(cell, leaf.level)];
        after[at] = old_level == leaf.level  ? before[at]
                    : old_level < leaf.level ? average(cell, old_level)
                                             : interpolate(cell, old_level, old_level - leaf.level);
    }
}
