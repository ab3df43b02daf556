// Neighbouring invocations read shared words `stride` apart.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

const uint SPAN = 2048, READS = 16, GAP = 3; // the gap keeps reads from merging into wide ones

layout(push_constant) uniform Job { uint stride, rounds; };
layout(binding = 0) writeonly buffer Results { uint results[]; };

shared uint table[SPAN + READS * GAP];

void main() {
    for (uint i = gl_LocalInvocationID.x; i < table.length(); i += gl_WorkGroupSize.x)
        table[i] = scramble(i);
    barrier();
    uint sum = 0;
    [[dont_unroll]] for (uint round = 0; round < rounds; round++) {
        uint first = (wpl_thread_index() * stride + round) % SPAN;
        [[unroll]] for (uint read = 0; read < READS; read++) sum += table[first + read * GAP];
    }
    results[wpl_thread_index()] = sum;
}
