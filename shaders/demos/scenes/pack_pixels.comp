#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Colours { vec4 colours[]; };
layout(binding = 1) writeonly buffer Pixels { uint pixels[]; };

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i < pixels.length()) pixels[i] = packUnorm4x8(colours[i]);
}
