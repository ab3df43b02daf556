#version 450
// Keeps every word 0 or 1, so that any three are a safe size for an indirect launch.
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer To { uint to[]; };
layout(binding = 1) readonly buffer From { uint from[]; };
layout(binding = 2) buffer Both { uint both[]; };

void main() {
    const uint i = gl_LocalInvocationIndex;
    to[i] = from[i] ^ 1;
    both[i] ^= 1;
}
