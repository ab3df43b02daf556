#version 450
#extension GL_GOOGLE_include_directive : require
#include "heat_pens.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 0) buffer Grid { float grid[]; };
layout(push_constant) uniform Size {
    ivec2 size;
    int first_row;
};

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    const int index = at.y * size.x + at.x;
    if (all(lessThan(at, size))) grid[index] = painted(grid[index], at, size);
}
