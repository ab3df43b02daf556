// Finds where each tile starts, by a search that has several probes in flight.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "csr_matrix.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { Csr csr; };

const uint WAYS = 8;

uint offset_of(uint row) { return offsets[csr.first_offset + row]; }

uvec2 find_cut(uint position) {
    uint row = 0, after = min(position + 1, csr.rows);
    while (after - row > 1) {
        const uint step = (after - row + WAYS - 1) / WAYS;
        uint passed = 0;
        [[unroll]] for (uint way = 1; way < WAYS; way++) {
            const uint probe = min(row + way * step, after - 1);
            if (offset_of(probe) + probe <= position) passed++;
        }
        row = min(row + passed * step, after - 1);
        after = min(row + step, after);
    }
    const uint begin = offset_of(row);
    return uvec2(row, offset_of(row + 1) - begin <= csr.slack ? begin : position - row);
}

void main() {
    const uint tile = gl_GlobalInvocationID.x;
    if (tile > csr.tiles) return;
    uvec2 cut = uvec2(csr.rows, csr.entries);
    if (tile < csr.tiles) cut = find_cut(tile * csr.tile_length);

    // A cut out of range is a fault that csr_tile.glsl will see.
    if (tile == 0 && offset_of(0) != 0) cut = uvec2(~0u);
    if (tile == csr.tiles && offset_of(csr.rows) != csr.entries) cut = uvec2(~0u);
    cuts[csr.first_cut + tile] = Cut(cut, 0, 0);
    if (tile == 0) work_words[FAULT_WORD] = 0;
}
