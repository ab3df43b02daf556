#version 450
// Does `rounds` of needless work, and fails if that is 1.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int rounds = 1;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 1, rgba8) writeonly uniform image2D picture;
layout(binding = 2) buffer Status { uint failure; };

void main() {
    uint word = words[gl_GlobalInvocationID.x];
    for (int round = 0; round < rounds; round++) word = (word ^ word >> 15) * 747796405u + 1;
    words[gl_GlobalInvocationID.x] = word;
    if (gl_GlobalInvocationID.x != 0) return;
    imageStore(picture, ivec2(0), vec4(1));
    if (rounds == 1) failure = 1;
}
