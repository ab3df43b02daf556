#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint add; };

void main() {
    if (gl_GlobalInvocationID.x < words.length()) words[gl_GlobalInvocationID.x] += add;
}
