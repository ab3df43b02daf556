// Builds the quadtree from the tiles' wishes: the map of levels, and the list of leaves.
// A workgroup has the area of one coarsest block, and an invocation one tile.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_grid.glsl"
#include "flame_physics.glsl"

const int ROOT = 1 << COARSEST;
layout(local_size_x = ROOT, local_size_y = ROOT) in;

layout(binding = 1) readonly buffer Wishes { int wishes[]; };
layout(binding = 2) writeonly buffer Levels { int levels[]; };

shared int finest[ROOT][ROOT];

// The gas moves less than a tile before the next tree, so the tiles around a wish share it.
int needed_level(ivec2 tile) {
    if (tile.y == 0 && abs(tile.x + 0.5 - TILES / 2) < NOZZLE * TILES + 1) return 0;
    int level = COARSEST;
    for (int i = 0; i < 9; i++) {
        level = min(level, wishes[tile_index(clamp(tile + ivec2(i % 3, i / 3) - 1, 0, TILES - 1))]);
    }
    return level;
}

void main() {
    const ivec2 tile = ivec2(gl_GlobalInvocationID.xy), self = ivec2(gl_LocalInvocationID.xy);
    // After each turn, `needed` is the finest level that any tile of the square around this needs.
    int needed = needed_level(tile), level = 0;
    for (int side = 1, next = 1; next <= COARSEST; side *= 2, next++) {
        finest[self.y][self.x] = needed;
        barrier();
        const ivec2 other = self ^ side;
        needed = min(min(needed, finest[other.y][other.x]),
                     min(finest[self.y][other.x], finest[other.y][self.x]));
        if (needed >= next) level = next;
        barrier();
    }

    levels[tile_index(tile)] = level;
    if (tile >> level << level != tile) return;
    const uint number = atomicAdd(leaf_count, 1);
    leaves[number] = pack_leaf(tile, level);
    if (number % LEAVES_IN_ROW == 0) atomicAdd(launch[1], 1);
}
