// All-pairs gravity. Sources pass through shared memory a tile at a time (Nyland, Harris and Prins,
// "Fast N-body simulation with CUDA", 2007), and each thread pulls several targets towards every
// source that it reads. Where the targets alone cannot fill the GPU, LANES threads share them, and
// each takes its part of every tile; and workgroups along y take a part of the sources each.
// variant: f32 -Dreal=float -Dreal3=vec3 -Dreal4=vec4
// variant: f64 -Dreal=double -Dreal3=dvec3 -Dreal4=dvec4
#version 450
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint TARGETS = 4; // of one thread
layout(constant_id = 2) const uint LANES = 1;
layout(constant_id = 3) const uint UNROLL = 4; // divides TEAMS
const uint THREADS = gl_WorkGroupSize.x, TEAMS = THREADS / LANES;

layout(binding = 0) readonly buffer Sources { real4 sources[]; };
layout(binding = 1) readonly buffer Targets { real4 targets[]; };
layout(binding = 2) buffer Accelerations { real4 accelerations[]; };

layout(push_constant) uniform Push {
    uint first_source, source_count;
    uint first_target, target_count;
    uint first_acceleration;
    uint part_length; // the sources for each y of the grid, whose sums are target_count apart
    bool accumulate;  // earlier launches have summed other sources
    real softening_squared;
};

// The loop reads one source ahead, and so at the end a few places past the tile.
shared real4 tile[THREADS + LANES];

// Past the end, the last source again without its mass.
real4 source_at(uint index) {
    const real4 source = sources[first_source + min(index, source_count - 1)];
    return real4(source.xyz, index < source_count ? source.w : 0);
}

void pull(real4 source, real3 position, inout real3 sum) {
    const real3 r = source.xyz - position;
    const real inverse =
        inversesqrt(fma(r.x, r.x, fma(r.y, r.y, fma(r.z, r.z, softening_squared))));
    sum += r * (source.w * inverse * (inverse * inverse));
}

// Returns the total in lane 0.
real3 sum_over_lanes(real3 sum, uint lane) {
    const uint thread = gl_LocalInvocationIndex;
    if (LANES > 1) barrier();
    [[unroll]] for (uint reach = LANES / 2; reach > 0; reach /= 2) {
        if (lane >= reach && lane < 2 * reach) tile[thread] = real4(sum, 0);
        barrier();
        if (lane < reach) sum += tile[thread + reach * TEAMS].xyz;
    }
    return sum;
}

void main() {
    const uint thread = gl_LocalInvocationIndex, lane = thread / TEAMS;
    const uint first = gl_WorkGroupID.x * TEAMS * TARGETS + thread % TEAMS;
    real3 positions[TARGETS], sums[TARGETS];
    [[unroll]] for (uint t = 0; t < TARGETS; t++) {
        positions[t] = targets[first_target + min(first + t * TEAMS, target_count - 1)].xyz;
        sums[t] = real3(0);
    }

    const uint begin = gl_WorkGroupID.y * part_length, end = min(begin + part_length, source_count);
    real4 next = source_at(begin + thread);
    for (uint start = begin; start < end; start += THREADS) {
        barrier();
        tile[thread] = next;
        barrier();
        next = source_at(start + THREADS + thread);
        real4 ahead = tile[lane];
        [[dont_unroll]] for (uint run = lane; run < THREADS; run += UNROLL * LANES) {
            [[unroll]] for (uint i = 0; i < UNROLL; i++) {
                const real4 source = ahead;
                ahead = tile[run + (i + 1) * LANES];
                [[unroll]] for (uint t = 0; t < TARGETS; t++) pull(source, positions[t], sums[t]);
            }
        }
    }

    [[unroll]] for (uint t = 0; t < TARGETS; t++) {
        real3 sum = sum_over_lanes(sums[t], lane);
        const uint target = first + t * TEAMS;
        const uint at = first_acceleration + gl_WorkGroupID.y * target_count + target;
        if (lane == 0 && target < target_count) {
            if (accumulate) sum += accelerations[at].xyz;
            accelerations[at] = real4(sum, 0);
        }
    }
}
