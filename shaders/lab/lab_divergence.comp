// Every invocation does the same amount of work, on one of up to 32 branches.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "lab.glsl"

layout(push_constant) uniform Job { uint branches, neighbours, rounds; };
layout(binding = 0) writeonly buffer Results { uint results[]; };

uint work(uint bits, uint branch) {
    for (uint round = 0; round < rounds; round++) bits = (bits ^ bits >> 15) * (2 * branch + 3);
    return bits;
}

// Each has its own constant, so the compiler cannot fold them into one.
#define ONE(branch)                                                                                \
    case branch:                                                                                   \
        bits = work(bits, branch);                                                                 \
        break;
#define FOUR(first) ONE(first) ONE(first + 1) ONE(first + 2) ONE(first + 3)

void main() {
    uint i = wpl_thread_index(), bits = scramble(i);
    switch (i / neighbours % branches) {
        FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28)
    }
    results[i] = bits;
}
