// The flame's grid: a quadtree whose leaves are blocks of BLOCK x BLOCK cells (after Berger and
// Colella, "Local Adaptive Mesh Refinement for Shock Hydrodynamics", 1989).
//
// A cell of level l is 2^l finest cells wide. Each level has a full array, of which only the leaves
// are live, so nothing is allocated and a neighbour is found by arithmetic. A map gives the level
// of each tile, the area of one finest block. Rows count upwards.
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const int SIZE = 256;       // finest cells along each side
layout(constant_id = 1) const bool UNIFORM = false; // every block is of level 0

const int BLOCK = 16, COARSEST = 3, TILES = SIZE / BLOCK;
const uint LEAVES_IN_ROW = 64; // of the launch's grid

// The levels before l take 1 + 1/4 + ... of the finest.
int cell_index(ivec2 cell, int level) {
    const int side = SIZE >> level;
    return (SIZE * SIZE - side * side) / 3 * 4 + cell.y * side + cell.x;
}

int tile_index(ivec2 tile) { return tile.y * TILES + tile.x; }
int tile_of(ivec2 cell, int level) { return tile_index((cell << level) / BLOCK); }

bool in_domain(ivec2 cell, int level) { return all(lessThan(uvec2(cell), uvec2(SIZE >> level))); }

struct Leaf {
    ivec2 corner; // its first cell, in its level's array
    int level;
};

uint pack_leaf(ivec2 tile, int level) { return uint(tile.x | tile.y << 12 | level << 24); }

Leaf unpack_leaf(uint word) {
    const int level = int(word >> 24);
    return Leaf((ivec2(word, word >> 12) & 0xfff) * BLOCK >> level, level);
}

// The list starts with the size of a launch that has a workgroup for each leaf, and a few to spare.
layout(binding = 0) buffer Leaves {
    uint launch[3], leaf_count;
    uint leaves[];
};

uint leaf_number() { return gl_WorkGroupID.y * LEAVES_IN_ROW + gl_WorkGroupID.x; }
