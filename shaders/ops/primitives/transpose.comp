// Transpose: a tile crosses over in shared memory, so that both reads and writes run along rows
// (Ruetsch and Micikevicius, "Optimizing Matrix Transpose in CUDA", 2009).
//
// variant: 32
// variant: 64 -DWPL_WIDE=1
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "warpline/grid.glsl"
#include "words.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TILE_ROWS = 1;
layout(constant_id = 2) const uint TILE_COLUMNS = 1;
const uint THREADS = gl_WorkGroupSize.x;
const uint STEPS = TILE_ROWS * TILE_COLUMNS / THREADS;
const uint STRIDE = TILE_COLUMNS | 1; // odd, so that a column meets every bank

layout(binding = 0) readonly buffer Elements { Word elements[]; };
layout(binding = 1) writeonly buffer Results { Word results[]; };
layout(binding = 2) uniform Notes { uint device_count, unused; };
layout(push_constant) uniform Arguments {
    uint row_capacity, columns, batch;
    uint input_lead, output_lead;
    bool counted;
};

shared Word tile[TILE_ROWS * STRIDE];

// An invocation's place in the tile at each step, when it goes along lines of `length`.
uvec2 place_at(uint step, uint length) {
    const uint thread = gl_LocalInvocationIndex, skipped = step * THREADS;
    return uvec2(thread % length + skipped % length, thread / length + skipped / length);
}

// `left` is what the matrix has from the tile's corner on, as columns and rows. All sizes are
// powers of two, so that the steps are constant offsets.
void move_tile(uint from, uint to, uint rows, uvec2 left, bool whole) {
    Word loaded[STEPS];
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uvec2 at = place_at(k, TILE_COLUMNS);
        if (whole || all(lessThan(at, left))) loaded[k] = elements[from + at.y * columns + at.x];
    }
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uvec2 at = place_at(k, TILE_COLUMNS);
        tile[at.y * STRIDE + at.x] = loaded[k];
    }
    barrier();
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uvec2 at = place_at(k, TILE_ROWS).yx;
        if (whole || all(lessThan(at, left)))
            results[to + at.x * rows + at.y] = tile[at.y * STRIDE + at.x];
    }
}

void main() {
    const uint rows = counted ? min(device_count, row_capacity) : row_capacity;
    const uint across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint down = (row_capacity + TILE_ROWS - 1) / TILE_ROWS;
    const uint group = wpl_group_index(), line = group / down, matrix = line / across;
    const uint row = (group - line * down) * TILE_ROWS;
    const uint column = (line - matrix * across) * TILE_COLUMNS;
    if (matrix >= batch || row >= rows) return;

    const uint base = matrix * rows * columns;
    const uint from = input_lead + base + row * columns + column;
    const uint to = output_lead + base + column * rows + row;
    const uvec2 left = uvec2(columns - column, rows - row);
    if (left.x >= TILE_COLUMNS && left.y >= TILE_ROWS)
        move_tile(from, to, rows, left, true);
    else
        move_tile(from, to, rows, left, false);
}
