// Solves T X = B in place for a lower triangle of at most BLOCK rows. An upper triangle is a lower
// one read backwards. An invocation keeps a slab of one column in registers. Slab by slab, its
// owners solve their small triangle, and those below subtract its share.
// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_common.glsl"

const uint STRIP = 32, SLAB = 16;
layout(local_size_x = STRIP, local_size_y_id = 0) in;
layout(constant_id = 1) const bool UNIT_DIAGONAL = true;
const uint BLOCK = gl_WorkGroupSize.y * SLAB;

layout(binding = 0) readonly buffer Factors { real factors[]; };
layout(binding = 1) buffer Values { real values[]; };

layout(push_constant) uniform Push {
    uvec4 t, b;
    uint rows, columns;
};

shared real band[BLOCK][SLAB]; // the columns of T that belong to one slab
shared real solved[SLAB][STRIP];

// The band is fetched a turn ahead. Rows past the end are the identity's.
const uint SHARE = SLAB * SLAB / STRIP;
real next_band[SHARE];

uvec2 band_place(uint i) {
    const uint cell = i * STRIP + gl_LocalInvocationID.x;
    return uvec2(gl_LocalInvocationID.y * SLAB + cell / SLAB, cell % SLAB);
}

void fetch_band(uint top) {
    [[unroll]] for (uint i = 0; i < SHARE; i++) {
        const uvec2 at = band_place(i) + uvec2(0, top);
        const bool stored = at.x < rows && at.y <= at.x;
        next_band[i] =
            stored ? factors[element(t, gl_WorkGroupID.z, at.x, at.y)] : real(at.x == at.y);
    }
}

void main() {
    const uint column = gl_GlobalInvocationID.x, own_top = gl_LocalInvocationID.y * SLAB;
    real x[SLAB];
    [[unroll]] for (uint i = 0; i < SLAB; i++) {
        const bool present = own_top + i < rows && column < columns;
        x[i] = present ? values[element(b, gl_WorkGroupID.z, own_top + i, column)] : 0;
    }
    fetch_band(0);

    [[dont_unroll]] for (uint top = 0; top < rows; top += SLAB) {
        [[unroll]] for (uint i = 0; i < SHARE; i++) band[band_place(i).x][band_place(i).y] =
            next_band[i];
        barrier();
        fetch_band(top + SLAB);
        if (own_top == top) {
            [[unroll]] for (uint i = 0; i < SLAB; i++) {
                [[unroll]] for (uint j = 0; j < SLAB; j++) {
                    if (j < i) x[i] -= band[own_top + i][j] * x[j];
                }
                if (!UNIT_DIAGONAL) x[i] = divide(x[i], divisor(band[own_top + i][i]));
            }
            [[unroll]] for (uint i = 0; i < SLAB; i++) solved[i][gl_LocalInvocationID.x] = x[i];
        }
        barrier();
        if (own_top > top) {
            real known[SLAB];
            [[unroll]] for (uint j = 0; j < SLAB; j++) known[j] = solved[j][gl_LocalInvocationID.x];
            [[unroll]] for (uint i = 0; i < SLAB; i++) {
                [[unroll]] for (uint j = 0; j < SLAB; j++) x[i] -= band[own_top + i][j] * known[j];
            }
        }
        barrier();
    }

    [[unroll]] for (uint i = 0; i < SLAB; i++) {
        const bool present = own_top + i < rows && column < columns;
        if (present) values[element(b, gl_WorkGroupID.z, own_top + i, column)] = x[i];
    }
}
