// Rows that span tiles: a part of csr_tile.glsl. Each tile leaves its piece of the sum in memory,
// and whichever comes last adds the pieces up in order, so that none has to wait.

// Without shuffles, which would slow the whole loop over the tiles on NVIDIA's GPUs.
#define WPL_PREFIX group
#define WPL_TYPE real
#define WPL_NO_SHUFFLE
#include "warpline/workgroup.glsl"

// Whether the tile's first and its last row are split, and its piece of each.
shared bool is_split[2], is_complete[2];
shared real own_pieces[2];

void forget_pieces() {
    if (gl_LocalInvocationIndex < 2) is_split[gl_LocalInvocationIndex] = false;
}

void keep_piece(bool of_last_row, real sum) {
    is_split[uint(of_last_row)] = true;
    own_pieces[uint(of_last_row)] = sum;
}

// The first and the last tile of a row.
uvec2 tiles_of(uint row) { return (row_range(row) + row) / csr.tile_length; }

// A tile has two places for pieces: of a row that ends in it, and of one that goes on.
uint piece_index(uint tile, uint last_tile) {
    return csr.first_piece + min(2 * tile + 1, 2 * last_tile);
}

// Returns whether all the row's pieces are there now.
bool leave_piece(uint tile, uvec2 span, real sum) {
    pieces[piece_index(tile, span.y)] = sum;
    memoryBarrierBuffer();
    const bool last = atomicAdd(cuts[csr.first_cut + span.y].arrivals, 1) == span.y - span.x;
    memoryBarrierBuffer();
    if (last) cuts[csr.first_cut + span.y].arrivals = 0;
    return last;
}

void join_pieces(uint row) {
    const uvec2 span = tiles_of(row);
    real sum = 0;
    for (uint tile = span.x + gl_LocalInvocationIndex; tile <= span.y; tile += THREADS) {
        sum += pieces[piece_index(tile, span.y)];
    }
    sum = group_reduce(sum);
    if (gl_LocalInvocationIndex == 0) take_row(row, sum);
}

// Not in the loop over the rows, as Mesa 22's software driver takes a memory barrier for a full
// one.
void settle_split_rows(uint tile, uvec2 rows) {
    const uint self = gl_LocalInvocationIndex;
    if (!is_split[0] && !is_split[1]) return;
    if (self < 2) {
        const uint row = self == 0 ? rows.x : rows.y;
        is_complete[self] = is_split[self] && leave_piece(tile, tiles_of(row), own_pieces[self]);
    }
    barrier();
    [[dont_unroll]] for (uint side = 0; side < 2; side++) {
        if (is_complete[side]) join_pieces(side == 0 ? rows.x : rows.y);
    }
}
