// Sums a term for each entry of a tile, row by row.
//
// Where rows are only a few entries long, an invocation takes a row straight from memory. Otherwise
// neighbouring invocations read neighbouring entries and leave the terms in shared memory, where an
// invocation for each row adds them up. No order depends on timing, and malformed offsets or
// indices cause no access out of range.
//
// The including kernel has `csr` in its push block, and defines:
//
//     real term(uint entry, uint column, real value)
//     void take_part(uint row, real sum)   for what one tile holds of a row
//     void take_row(uint row, real sum)    once for each row
//     void take_fault(uint fault)

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint ITEMS = 8; // of a tile, for each invocation
// The entries of a row that are asked for at once; 0 if the matrix's rows are too long for that.
layout(constant_id = 2) const uint BURST = 0;

const uint BAD_OFFSETS = 1, BAD_INDEX = 2;
const uint THREADS = gl_WorkGroupSize.x, CAPACITY = THREADS * ITEMS;
// A row longer than SHORT_ROW adds whole runs of terms, which all invocations sum first.
const uint RUN = 16, SHORT_ROW = 32;

// The last tile that had a row which needs the terms, and a long one. A match left over from
// another launch costs time and does no harm.
shared uint tile_with_terms, tile_with_long_rows;
shared real terms[CAPACITY + CAPACITY / 32], run_sums[CAPACITY / RUN];
// Padded, so that rows of any one length meet in few banks.
#define term_cell(i) terms[(i) + (i) / 32]

uvec2 row_range(uint row) {
    return uvec2(offsets[csr.first_offset + row], offsets[csr.first_offset + row + 1]);
}

// Entries past `last` repeat it: loads that depend on no test travel together.
#define LOAD_TERMS(held, count, first, stride, last)                                               \
    uint columns[count + 1], widest = 0;                                                           \
    real held[count + 1];                                                                          \
    [[unroll]] for (uint k = 0; k < count; k++) {                                                  \
        const uint entry = min(first + k * stride, last);                                          \
        columns[k] = indices[csr.first_index + entry];                                             \
        held[k] = values[csr.first_value + entry];                                                 \
    }                                                                                              \
    [[unroll]] for (uint k = 0; k < count; k++) {                                                  \
        widest = max(widest, columns[k]);                                                          \
        held[k] = term(first + k * stride, min(columns[k], csr.columns - 1), held[k]);             \
    }                                                                                              \
    if (widest >= csr.columns) take_fault(BAD_INDEX)

#include "csr_split.glsl"

bool is_direct(uvec2 range) { return BURST > 0 && range.y - range.x <= 2 * BURST; }

real sum_directly(uvec2 range) {
    real sum = 0;
    [[dont_unroll]] for (uint first = range.x; first < range.y; first += BURST) {
        LOAD_TERMS(held, BURST, first, 1, range.y - 1);
        [[unroll]] for (uint k = 0; k < BURST; k++) { sum += first + k < range.y ? held[k] : 0; }
    }
    return sum;
}

// Checks each row's offsets, sums those that need no help, and notes what the others need.
// `range` is that of this invocation's first row.
void visit_rows(uint tile, uvec2 from, uvec2 to, uvec2 range) {
    const uint end_row = min(to.x + 1, csr.rows);
    [[dont_unroll]] for (uint row = from.x + gl_LocalInvocationIndex; row < end_row;
                         row += THREADS) {
        if (row >= from.x + THREADS) range = row_range(row);
        if (range.y < range.x || range.y > csr.entries) {
            take_fault(BAD_OFFSETS);
        } else if (!is_direct(range)) {
            tile_with_terms = tile;
            if (range.y - range.x > SHORT_ROW) tile_with_long_rows = tile;
        } else if (row < to.x) {
            const real sum = sum_directly(range);
            take_part(row, sum);
            take_row(row, sum);
        }
    }
}

void stage_terms(uint first, uint end) {
    const uint own = first + gl_LocalInvocationIndex;
    LOAD_TERMS(held, ITEMS, own, THREADS, end - 1);
    [[unroll]] for (uint k = 0; k < ITEMS; k++) {
        term_cell(k * THREADS + gl_LocalInvocationIndex) = held[k];
    }
}

real sum_terms(uint begin, uint end) {
    real sum = 0;
    for (uint i = begin; i < end; i++) sum += term_cell(i);
    return sum;
}

void sum_runs() {
    [[dont_unroll]] for (uint run = gl_LocalInvocationIndex; run < CAPACITY / RUN; run += THREADS) {
        const uint start = run * RUN + run * RUN / 32;
        real sum = 0;
        [[unroll]] for (uint i = 0; i < RUN; i++) sum += terms[start + i];
        run_sums[run] = sum;
    }
}

real sum_part(uint begin, uint end) {
    if (end - begin <= SHORT_ROW) return sum_terms(begin, end);
    const uint first_run = (begin + RUN - 1) / RUN, end_run = end / RUN;
    real sum = sum_terms(begin, first_run * RUN);
    for (uint run = first_run; run < end_run; run++) sum += run_sums[run];
    return sum + sum_terms(end_run * RUN, end);
}

void sum_other_rows(uvec2 from, uvec2 to) {
    const uint end_row = min(to.x + 1, csr.rows);
    [[dont_unroll]] for (uint row = from.x + gl_LocalInvocationIndex; row < end_row;
                         row += THREADS) {
        const uvec2 range = row_range(row);
        const bool goes_on = row == to.x;
        if (range.y < range.x || range.y > csr.entries || is_direct(range)) continue;
        if (goes_on && range.x >= to.y) continue;
        const uvec2 part = clamp(range, from.y, to.y) - from.y;
        const real sum = sum_part(part.x, part.y);
        take_part(row, sum);
        if (goes_on || range.x < from.y) {
            keep_piece(goes_on, sum);
        } else {
            take_row(row, sum);
        }
    }
}

void sum_tile(uint tile, uvec2 from, uvec2 to, uvec2 range) {
    if (any(greaterThan(from, to)) || to.x > csr.rows || to.y > csr.entries ||
        to.x + to.y - from.x - from.y > CAPACITY) {
        take_fault(BAD_OFFSETS);
        return;
    }
    visit_rows(tile, from, to, range);
    if (BURST > 0) {
        barrier();
        if (tile_with_terms != tile) return;
    }
    if (to.y > from.y) stage_terms(from.y, to.y);
    barrier();

    const bool has_long_rows = tile_with_long_rows == tile;
    if (has_long_rows) {
        sum_runs();
        forget_pieces();
        barrier();
    }
    sum_other_rows(from, to);
    barrier();
    if (has_long_rows) settle_split_rows(tile, uvec2(from.x, to.x));
}

// Row and entry where the tile starts, then where the next does.
uvec4 tile_bounds(uint tile) {
    const uint at = csr.first_cut + min(tile, csr.tiles - 1);
    return uvec4(cuts[at].start, cuts[at + 1].start);
}

uvec2 first_range(uvec4 bounds) {
    return row_range(min(bounds.x + gl_LocalInvocationIndex, csr.rows - 1));
}

// Bounds lead to offsets, offsets to indices and indices to x. The first two are read ahead.
struct Cursor {
    uvec4 bounds, next_bounds;
    uvec2 range;
};

Cursor start_tiles() {
    const uvec4 bounds = tile_bounds(gl_WorkGroupID.x);
    return Cursor(bounds, tile_bounds(gl_WorkGroupID.x + gl_NumWorkGroups.x), first_range(bounds));
}

// The workgroups stride through the tiles.
void sum_tiles(Cursor at) {
    const uint stride = gl_NumWorkGroups.x;
    [[dont_unroll]] for (uint tile = gl_WorkGroupID.x; tile < csr.tiles; tile += stride) {
        const Cursor next =
            Cursor(at.next_bounds, tile_bounds(tile + 2 * stride), first_range(at.next_bounds));
        sum_tile(tile, at.bounds.xy, at.bounds.zw, at.range);
        at = next;
    }
}
