// Sums a term for each entry of a tile, row by row. Neighbouring invocations read neighbouring
// entries and leave the terms in shared memory, where an invocation for each row adds them up.
// No order depends on timing, and malformed offsets or indices cause no access out of range.
//
// The including kernel has `csr` in its push block, and defines:
//
//     real term(uint entry, uint column, real value)
//     void take_part(uint row, real sum)   for what one tile holds of a row
//     void take_row(uint row, real sum)    once for each row
//     void take_fault(uint fault)

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint ITEMS = 8; // for each invocation

#define WPL_PREFIX group
#define WPL_TYPE real
#include "warpline/workgroup.glsl"

const uint BAD_OFFSETS = 1, BAD_INDEX = 2;
const uint THREADS = gl_WorkGroupSize.x, CAPACITY = THREADS * ITEMS;
// A row longer than SHORT_ROW adds whole runs of terms, which all invocations sum first.
const uint RUN = 16, SHORT_ROW = 32;

// The more rows a tile has, the fewer entries: terms fill the cells from below, offsets from above.
const uint CELLS = CAPACITY + CAPACITY / 32 + 2;
shared real_bits cells[CELLS];
shared real run_sums[CAPACITY / RUN];
shared uint tile_with_long_rows;
// Whether the tile's first and its last row are split, and its piece of each.
shared bool is_split[2];
shared real own_pieces[2];

// Padded, so that rows of any one length meet in few banks.
#define term_cell(i) cells[(i) + (i) / 32]
#define row_start(i) cells[CELLS - 1 - (i)].x

real sum_terms(uint begin, uint end) {
    real sum = 0;
    for (uint i = begin; i < end; i++) sum += from_bits(term_cell(i));
    return sum;
}

real sum_row(uint begin, uint end) {
    if (end - begin <= SHORT_ROW) return sum_terms(begin, end);
    const uint first_run = (begin + RUN - 1) / RUN, end_run = end / RUN;
    real sum = sum_terms(begin, first_run * RUN);
    for (uint run = first_run; run < end_run; run++) sum += run_sums[run];
    return sum + sum_terms(end_run * RUN, end);
}

// The first and the last tile of a row.
uvec2 tiles_of(uint row, uint local_row) {
    return (uvec2(row_start(local_row), row_start(local_row + 1)) + row) / csr.tile_length;
}

// A tile has two places for pieces: of a row that ends in it, and of one that goes on.
uint piece_index(uint tile, uint last_tile) {
    return csr.first_piece + min(2 * tile + 1, 2 * last_tile);
}

// Whichever tile comes last adds the pieces up, so none has to wait.
bool leave_piece(uint tile, uvec2 span, real sum) {
    pieces[piece_index(tile, span.y)] = sum;
    memoryBarrierBuffer();
    const bool last = atomicAdd(cuts[csr.first_cut + span.y].arrivals, 1) == span.y - span.x;
    memoryBarrierBuffer();
    if (last) cuts[csr.first_cut + span.y].arrivals = 0;
    return last;
}

void join_pieces(uint row, uvec2 span) {
    real sum = 0;
    for (uint tile = span.x + gl_LocalInvocationIndex; tile <= span.y; tile += THREADS) {
        sum += pieces[piece_index(tile, span.y)];
    }
    sum = group_reduce(sum);
    if (gl_LocalInvocationIndex == 0) take_row(row, sum);
}

void stage_tile(uint tile, uvec2 from, uint row_count, uint count) {
    const uint self = gl_LocalInvocationIndex;
    uint columns[ITEMS];
    real held[ITEMS];
    [[unroll]] for (uint k = 0; k < ITEMS; k++) {
        const uint i = k * THREADS + self;
        columns[k] = i < count ? indices[csr.first_index + from.y + i] : 0;
        held[k] = i < count ? values[csr.first_value + from.y + i] : 0;
    }
    for (uint i = self; i < row_count; i += THREADS) {
        const uint at = csr.first_offset + from.x + i, begin = offsets[at], end = offsets[at + 1];
        row_start(i + 1) = end;
        if (i == 0) row_start(0) = begin;
        if (end - begin > SHORT_ROW) tile_with_long_rows = tile;
    }
    uint widest = 0;
    [[unroll]] for (uint k = 0; k < ITEMS; k++) {
        const uint i = k * THREADS + self;
        widest = max(widest, columns[k]);
        if (i < count) held[k] = term(from.y + i, min(columns[k], csr.columns - 1), held[k]);
    }
    if (widest >= csr.columns && self < count) take_fault(BAD_INDEX);
    [[unroll]] for (uint k = 0; k < ITEMS; k++) {
        if (k * THREADS + self < count) term_cell(k * THREADS + self) = to_bits(held[k]);
    }
}

void sum_rows(uvec2 from, uvec2 to, uint row_count) {
    for (uint i = gl_LocalInvocationIndex; i < row_count; i += THREADS) {
        const uint row = from.x + i, begin = row_start(i), end = row_start(i + 1);
        const bool goes_on = row == to.x;
        if (end < begin || end > csr.entries) {
            take_fault(BAD_OFFSETS);
        } else if (!goes_on || begin < to.y) {
            const uvec2 part = clamp(uvec2(begin, end), from.y, to.y) - from.y;
            const real sum = sum_row(part.x, part.y);
            take_part(row, sum);
            if (!goes_on && begin >= from.y) {
                take_row(row, sum);
            } else {
                is_split[uint(goes_on)] = true;
                own_pieces[uint(goes_on)] = sum;
            }
        }
    }
}

// Kept out of sum_rows' loop, as Mesa 22's software driver takes a memory barrier for a full one.
void settle_split_rows(uint tile, uvec2 rows) {
    const uint self = gl_LocalInvocationIndex;
    barrier();
    if (self < 2 && is_split[self]) {
        is_split[self] =
            leave_piece(tile, tiles_of(rows[self], rows[self] - rows.x), own_pieces[self]);
    }
    barrier();
    [[dont_unroll]] for (uint side = 0; side < 2; side++) {
        if (is_split[side]) join_pieces(rows[side], tiles_of(rows[side], rows[side] - rows.x));
    }
}

// Row and entry where the tile starts, then where the next does.
uvec4 tile_bounds(uint tile) {
    const uint at = csr.first_cut + tile;
    return uvec4(cuts[at].row, cuts[at].entry, cuts[at + 1].row, cuts[at + 1].entry);
}

// The whole workgroup calls this, and passes a barrier before the next call.
void sum_tile(uint tile, uvec4 bounds) {
    const uvec2 from = bounds.xy, to = bounds.zw;
    if (any(greaterThan(from, to)) || to.x > csr.rows || to.y > csr.entries ||
        to.x + to.y - from.x - from.y > CAPACITY) {
        take_fault(BAD_OFFSETS);
        return;
    }
    const uint self = gl_LocalInvocationIndex, row_count = min(to.x + 1, csr.rows) - from.x;
    stage_tile(tile, from, row_count, to.y - from.y);
    barrier();

    // A match left over from another launch costs time and does no harm.
    const bool has_long_rows = tile_with_long_rows == tile;
    if (has_long_rows) {
        for (uint run = self; run < CAPACITY / RUN; run += THREADS) {
            run_sums[run] = sum_terms(run * RUN, run * RUN + RUN);
        }
        if (self < 2) is_split[self] = false;
        barrier();
    }
    sum_rows(from, to, row_count);
    if (has_long_rows) settle_split_rows(tile, uvec2(from.x, to.x));
}

// For a launch with fewer workgroups than tiles. `bounds` are those of the workgroup's first tile,
// so that the caller can ask for them early.
void sum_tiles(uvec4 bounds) {
    [[dont_unroll]] for (uint tile = gl_WorkGroupID.x; tile < csr.tiles;
                         tile += gl_NumWorkGroups.x) {
        const uvec4 next = tile_bounds(min(tile + gl_NumWorkGroups.x, csr.tiles - 1));
        sum_tile(tile, bounds);
        bounds = next;
        barrier();
    }
}
