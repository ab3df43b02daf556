#version 450
// Opens or shuts the launches of a repeated graph: each reads its size from a gate.
// variant: iteration -DITERATION=1
// variant: indirect -DITERATION=0

const uint GROUP_SIZE = 64;
layout(local_size_x = GROUP_SIZE) in;

// Each gate has the size that its launch reads, and then the size that was captured.
struct Gate {
    uint groups[3], captured[3];
};
layout(binding = 0) buffer Gates {
    uint running, count;
    Gate gates[];
};

#if ITERATION

layout(binding = 1) readonly buffer Stop { uint stop[]; };
layout(binding = 2) writeonly buffer Progress { uint still_running; }; // for the host
layout(push_constant) uniform Push {
    uint stop_at, gate_count;
    bool first;
};

void main() {
    const bool runs = (first || running != 0) && stop[stop_at] == 0;
    for (uint gate = gl_LocalInvocationIndex; gate < gate_count; gate += GROUP_SIZE)
        for (uint axis = 0; axis < 3; axis++)
            gates[gate].groups[axis] = runs ? gates[gate].captured[axis] : 0;
    memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    count = (first ? 0 : count) + uint(runs);
    still_running = running = uint(runs);
}

#else // a launch that was indirect already gets its size just before it runs

layout(binding = 1) readonly buffer Source { uint source[]; };
layout(push_constant) uniform Push { uint source_at, gate; };

void main() {
    const uint axis = gl_LocalInvocationIndex;
    if (axis < 3) gates[gate].groups[axis] = running != 0 ? source[source_at + axis] : 0;
}

#endif
