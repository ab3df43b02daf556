#version 450
#extension GL_GOOGLE_include_directive : require
#include "ocean_waves.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(constant_id = 0) const int SIZE = 16;
layout(binding = 0) restrict readonly buffer Waves { vec4 waves[]; };
layout(binding = 1) restrict writeonly buffer Fields { vec2 fields[]; };
layout(push_constant) uniform Clock { float side, time; };

void main() {
    const int index = int(wpl_thread_index());
    if (index >= SIZE * SIZE) return;
    const vec4 now = wave_now(waves[index], index, SIZE, side, time);
    fields[index] = now.xy;
    fields[SIZE * SIZE + index] = now.zw;
}
