// Takes the segments' offsets into the sort's state, clamped, and finds the longest segment.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "sort_job.glsl"

layout(local_size_x = 128) in;

layout(binding = 1) readonly buffer Offsets { uint offsets[]; };
layout(binding = 2) writeonly buffer Status { bool offsets_descend; };

void main() {
    uint longest = 0;
    for (uint i = gl_GlobalInvocationID.x; i <= job.segment_count;
         i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uint begin = offsets[job.keys_at + i];
        uint end = offsets[job.keys_at + min(i + 1, job.segment_count)];
        state.words[i] = min(begin, key_count());
        if (end < begin)
            state.offsets_descend = offsets_descend = true;
        else
            longest = max(longest, min(end, key_count()) - min(begin, key_count()));
    }
    // Segments of a single run need nothing that depends on this.
    if (longest > 1u << job.run_bits) atomicMax(state.longest_segment, longest);
}
