#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(set = 1, binding = 0) uniform Step { uint increment, factor; };

void main() {
    if (gl_GlobalInvocationID.x < words.length())
        words[gl_GlobalInvocationID.x] += increment * factor;
}
