// Reads one small table, from the kind of memory that MEMORY names.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

const uint STORAGE = 0, UNIFORM = 1, TEXTURE = 2, SHARED = 3;
layout(constant_id = 1) const uint MEMORY = STORAGE;
const uint ENTRIES = 256;

layout(push_constant) uniform Job { uint addresses, reads; };
layout(binding = 0) readonly buffer InStorage { uvec4 in_storage[]; };
layout(binding = 1) uniform InUniform { uvec4 in_uniform[ENTRIES]; };
layout(binding = 2) uniform usampler2D in_texture;
layout(binding = 3) writeonly buffer Results { uint results[]; };

// With the length of in_uniform, older glslang gives it a stride too, which is invalid here.
shared uvec4 in_shared[ENTRIES + 1];

uvec4 entry(uint i) {
    switch (MEMORY) {
    case UNIFORM: return in_uniform[i];
    case TEXTURE: return texelFetch(in_texture, ivec2(i, 0), 0);
    case SHARED: return in_shared[i];
    default: return in_storage[i];
    }
}

void main() {
    if (MEMORY == SHARED) {
        for (uint i = gl_LocalInvocationID.x; i < ENTRIES; i += gl_WorkGroupSize.x)
            in_shared[i] = in_storage[i];
        barrier();
    }
    uint first = wpl_thread_index() % addresses, sum = 0;
    for (uint read = 0; read < reads; read++) {
        uvec4 words = entry((first + read * addresses) % ENTRIES);
        sum += words.x + words.y + words.z + words.w;
    }
    results[wpl_thread_index()] = sum;
}
