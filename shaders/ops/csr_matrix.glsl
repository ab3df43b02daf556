// A CSR matrix, cut into tiles of equal work, and the buffer in which its kernels do their work.
//
// Lay the entries in a line, with a mark after each row: a tile is an equal stretch of that line
// (Merrill and Garland, "Merge-based Parallel Sparse Matrix-Vector Multiplication", 2016). Here a
// cut that falls in a short row moves back to the row's start, so only long rows are ever split.
#include "solver_real.glsl"

layout(binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(binding = 1) readonly buffer Indices { uint indices[]; };
layout(binding = 2) readonly buffer Values { real values[]; };

struct Cut {
    uvec2 start;           // row and entry
    uint arrivals, unused; // how many pieces are ready of the split row that ends in this tile
};

// One binding with several views, as the floor has only four. Its first word is the fault flag.
layout(binding = 3) buffer Work { real work[]; };
layout(binding = 3) buffer WorkPacks { pack work_packs[]; };
layout(binding = 3) buffer WorkWords { uint work_words[]; };
layout(binding = 3) buffer WorkCuts { Cut cuts[]; };
layout(binding = 3) coherent buffer WorkPieces { real pieces[]; };
const uint FAULT_WORD = 0;

// The members that each push block starts with; csr_push in csr.h mirrors them.
struct Csr {
    uint rows, columns, entries;
    uint tiles, tile_length, slack;              // rows up to `slack` long are never split
    uint first_offset, first_index, first_value; // in the matrix's bindings
    uint first_cut, first_piece;                 // in the work buffer
};
