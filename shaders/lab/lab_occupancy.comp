// Coalesced reads, of which an invocation has only IN_FLIGHT under way at a time.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(constant_id = 1) const uint IN_FLIGHT = 1;

layout(push_constant) uniform Job { uint first, threads, reads, zero; };
layout(binding = 0) readonly buffer Data { uint data[]; };
layout(binding = 1) writeonly buffer Results { uint results[]; };

void main() {
    uint at = first + wpl_thread_index(), sum = 0;
    for (uint done = 0; done < reads; done += IN_FLIGHT) {
        [[unroll]] for (uint read = 0; read < IN_FLIGHT; read++) sum += data[at + read * threads];
        at += IN_FLIGHT * threads + (sum & zero); // the next address has to wait for the data
    }
    results[wpl_thread_index()] = sum;
}
