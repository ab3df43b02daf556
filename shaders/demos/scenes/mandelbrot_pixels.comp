#version 450
// Every pixel by itself: what the adaptive kernel is checked and timed against.
#extension GL_GOOGLE_include_directive : require
#include "mandelbrot_escape.glsl"

layout(local_size_x = 8, local_size_y = 16) in;
layout(binding = 0) writeonly buffer Times { float escape_times[]; };

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, size))) escape_times[pixel.y * size.x + pixel.x] = escape_time(pixel);
}
