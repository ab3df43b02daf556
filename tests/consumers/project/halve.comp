#version 450
#extension GL_GOOGLE_include_directive : require
#include "warpline/grid.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };

void main() {
    if (wpl_thread_index() < values.length()) values[wpl_thread_index()] *= 0.5;
}
