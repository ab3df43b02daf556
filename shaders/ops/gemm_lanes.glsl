// For kernels in which LANES threads share one sum, each taking every LANES-th term.

layout(constant_id = 6) const uint LANES = 1;
const uint TEAMS = THREADS / LANES;

shared pack lane_sums[THREADS];

// Returns the total in lane 0. A team's lanes are `spacing` threads apart.
pack sum_over_lanes(pack sum, uint lane, uint spacing) {
    const uint thread = gl_LocalInvocationIndex;
    [[unroll]] for (uint reach = LANES / 2; reach > 0; reach /= 2) {
        if (lane >= reach && lane < 2 * reach) lane_sums[thread] = sum;
        barrier();
        if (lane < reach) sum += lane_sums[thread + reach * spacing];
    }
    return sum;
}
