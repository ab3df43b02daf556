// Reads two vectors and writes one, with any number of fused multiply-adds in between.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(constant_id = 1) const uint UNROLL = 1;
const uint TWO_TO_23 = 0x4b000000u; // from here on, adding 1 to a float adds 1 to its bits

layout(push_constant) uniform Job {
    uint count, steps;
    float factor, term;
};
layout(binding = 0) readonly buffer Data { uvec4 data[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

void main() {
    uint i = wpl_thread_index(), left = steps;
    if (i >= count) return;
    precise vec4 x = uintBitsToFloat((data[i] ^ data[count + i]) & 0xffff | TWO_TO_23);
    [[dont_unroll]] for (; left >= UNROLL; left -= UNROLL) {
        [[unroll]] for (uint step = 0; step < UNROLL; step++) x = fma(x, vec4(factor), vec4(term));
    }
    for (; left > 0; left--) x = fma(x, vec4(factor), vec4(term));
    results[i] = x;
}
