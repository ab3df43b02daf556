// Clears the head of the sort's state, and fetches a count that the device has made.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "sort_job.glsl"

layout(local_size_x = 128) in;

layout(binding = 1) readonly buffer Counts { uint counts[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    state.digit_starts[i] = 0;
    if (i < MAX_PASSES) state.tiles_begun[i] = 0;
    if (i > 0) return;
    state.count = job.counted ? min(counts[job.keys_at], job.capacity) : job.capacity;
    state.longest_segment = 0;
    state.offsets_descend = false;
    state.varying_bits[0] = state.varying_bits[1] = 0;
}
