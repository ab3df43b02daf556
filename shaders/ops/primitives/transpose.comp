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

void main() {
    const uint rows = counted ? min(device_count, row_capacity) : row_capacity;
    const uint across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint down = (row_capacity + TILE_ROWS - 1) / TILE_ROWS;
    const uint group = wpl_group_index(), matrix = group / (across * down);
    const uint top = group % down * TILE_ROWS, left = group / down % across * TILE_COLUMNS;
    if (matrix >= batch || top >= rows) return;
    const uint base = matrix * rows * columns;

    Word loaded[STEPS];
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uint place = k * THREADS + gl_LocalInvocationIndex;
        const uint row = min(top + place / TILE_COLUMNS, rows - 1);
        const uint column = min(left + place % TILE_COLUMNS, columns - 1);
        loaded[k] = elements[input_lead + base + row * columns + column];
    }
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uint place = k * THREADS + gl_LocalInvocationIndex;
        tile[place / TILE_COLUMNS * STRIDE + place % TILE_COLUMNS] = loaded[k];
    }
    barrier();
    [[unroll]] for (uint k = 0; k < STEPS; k++) {
        const uint place = k * THREADS + gl_LocalInvocationIndex;
        const uint row = place % TILE_ROWS, column = place / TILE_ROWS;
        if (top + row < rows && left + column < columns)
            results[output_lead + base + (left + column) * rows + top + row] =
                tile[row * STRIDE + column];
    }
}
