// Row i of the result is row permutation[i] of the source; without PERMUTE it is row i.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lu_common.glsl"

layout(local_size_x = 128) in;
layout(constant_id = 0) const bool PERMUTE = true;

layout(binding = 0) readonly buffer Source { real source[]; };
layout(binding = 1) writeonly buffer Result { real result[]; };
layout(binding = 2) readonly buffer Permutation { uint permutation[]; };

layout(push_constant) uniform Push {
    uvec4 from, to;
    uint n, columns, first_index;
};

void main() {
    const uint batch = gl_WorkGroupID.z, stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < n * columns; i += stride) {
        const uint row = i / columns, column = i % columns;
        const uint origin = PERMUTE ? min(permutation[first_index + batch * n + row], n - 1) : row;
        result[element(to, batch, row, column)] = source[element(from, batch, origin, column)];
    }
}
