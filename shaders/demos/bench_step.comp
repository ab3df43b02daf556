#version 450
// A tiny kernel with the arguments of a typical one: to = from + increment.
// variant: push -DUNIFORM=0
// variant: uniform -DUNIFORM=1

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer From { uint from[]; };
layout(binding = 1) writeonly buffer To { uint to[]; };
#if UNIFORM
layout(binding = 2) uniform Step {
#else
layout(push_constant) uniform Step {
#endif
    uint count, increment;
};

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i < count) to[i] = from[i] + increment;
}
