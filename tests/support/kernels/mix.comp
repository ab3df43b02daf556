#version 450
#include "warpline/grid.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer To { uint to[]; };
layout(binding = 1) buffer From { uint from[]; };
layout(push_constant) uniform Push { uint count, to_at, from_at, add; };

void main() {
    const uint i = wpl_thread_index();
    if (i < count) to[to_at + i] = to[to_at + i] * 3 + from[from_at + i] + add;
}
