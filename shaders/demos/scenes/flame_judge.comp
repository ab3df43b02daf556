// Each block says which level it would like, by how sharply its gas bends from cell to cell.

// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_grid.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 1) readonly buffer Cells { vec4 cells[]; };
layout(binding = 2) writeonly buffer Wishes { int wishes[]; };

layout(push_constant) uniform Push { float tolerance; };

#define WPL_COMBINE(a, b) max(a, b)
#include "warpline/workgroup.glsl"

// Doubling a cell bends it 4 times as much. The rest keeps a block from going to and fro.
const float COARSENING_MARGIN = 5;

float bend(ivec2 cell, int level) {
    const int at = cell_index(cell, level), row = SIZE >> level;
    const vec4 twice = 2 * cells[at];
    const vec4 most = max(abs(cells[at - 1] + cells[at + 1] - twice),
                          abs(cells[at - row] + cells[at + row] - twice));
    return max(max(most.x, 0.25 * most.y), max(most.z, 0.5 * most.w));
}

void main() {
    if (leaf_number() >= leaf_count) return;
    const Leaf leaf = unpack_leaf(leaves[leaf_number()]);
    const ivec2 self = ivec2(gl_LocalInvocationID.xy);
    float sharpest = 0;
    for (int y = self.y; y < BLOCK; y += int(gl_WorkGroupSize.y)) {
        sharpest =
            max(sharpest, bend(leaf.corner + clamp(ivec2(self.x, y), 1, BLOCK - 2), leaf.level));
    }
    sharpest = wpl_workgroup_reduce(sharpest);

    const int change = sharpest > tolerance ? -1 : sharpest * COARSENING_MARGIN < tolerance ? 1 : 0;
    if (all(lessThan(self, ivec2(1 << leaf.level)))) {
        wishes[tile_of(leaf.corner, leaf.level) + tile_index(self)] =
            clamp(leaf.level + change, 0, COARSEST);
    }
}
