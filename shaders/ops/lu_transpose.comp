// Copies a panel to its workspace or, with BACK, the columns of L from there to the matrix.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_panel.glsl"

const uint SIDE = 32, SWEEP = 4;
layout(local_size_x = SIDE, local_size_y = SWEEP) in;
layout(constant_id = 0) const bool BACK = false;

layout(binding = 0) buffer Values { real values[]; };
layout(binding = 1) buffer Panel { real panel[]; };

shared real tile[SIDE][SIDE + 1];

// Row and column in the panel. Neighbours follow a column in the workspace, a row in the matrix.
uvec2 place(uint i, bool in_workspace) {
    const uvec2 local = uvec2(gl_LocalInvocationID.x, gl_LocalInvocationID.y + i * SWEEP);
    return gl_WorkGroupID.xy * SIDE + (in_workspace ? local : local.yx);
}

bool exists(uvec2 at) { return at.x < height && at.y < width; }
uint in_matrix(uvec2 at) { return element(a, batch_index, corner + at.x, corner + at.y); }

void main() {
    real held[SIDE / SWEEP];
    [[unroll]] for (uint i = 0; i < SIDE / SWEEP; i++) {
        const uvec2 at = min(place(i, BACK), uvec2(height, width) - 1);
        held[i] = BACK ? panel[lower_start(at.y) + at.x] : values[in_matrix(at)];
    }
    [[unroll]] for (uint i = 0; i < SIDE / SWEEP; i++) {
        tile[gl_LocalInvocationID.y + i * SWEEP][gl_LocalInvocationID.x] = held[i];
    }
    barrier();
    [[unroll]] for (uint i = 0; i < SIDE / SWEEP; i++) {
        const uvec2 at = place(i, !BACK);
        const real value = tile[gl_LocalInvocationID.x][gl_LocalInvocationID.y + i * SWEEP];
        if (exists(at) && BACK) values[in_matrix(at)] = value;
        if (at.y < width && !BACK) panel[column_start(at.y) + at.x] = exists(at) ? value : 0;
    }
}
