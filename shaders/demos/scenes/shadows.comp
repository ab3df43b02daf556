#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
#include "shadows.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Pixels { uint pixels[]; };

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, size))) pixels[at.y * int(size.x) + at.x] = pack_pixel(gather(at).rgb);
}
