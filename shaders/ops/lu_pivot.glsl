// The search for a pivot among a team of TEAM neighbouring invocations.
//
//     bool holds_pivot(uvec2 key)
//
// is true for exactly one invocation of each team, whose key is the greatest. The whole workgroup
// makes the call, and passes a barrier before the next. It calls begin_pivots() first.

shared uvec2 pivot_keys[gl_WorkGroupSize.x];

// Of equal keys, the one with the lower index wins.
bool is_beaten(uvec2 key, uint index, uint rival_index) {
#ifdef F64
    const uvec2 rival = pivot_keys[rival_index];
    if (rival.x == key.x && rival.y != key.y) return rival.y > key.y;
#endif
    return pivot_keys[rival_index].x + uint(rival_index < index) > key.x;
}

bool wins_by_scan(uvec2 key) {
    const uint self = gl_LocalInvocationIndex, first = self - self % TEAM;
    pivot_keys[self] = key;
    barrier();
    bool beaten = false;
    for (uint i = 0; i < TEAM; i++) {
        if (is_beaten(key, self, first + i)) beaten = true;
    }
    return !beaten;
}

#if WPL_SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

uint lane_rank, lane_count; // subgroups may be partly filled

void begin_pivots() {
    lane_rank = subgroupBallotExclusiveBitCount(subgroupBallot(true));
    lane_count = subgroupBallotBitCount(subgroupBallot(true));
}

// A lone subgroup finds its pivot without one.
bool pivots_pass_barrier() { return gl_NumSubgroups > 1; }

bool holds_pivot(uvec2 key) {
    if (TEAM < gl_WorkGroupSize.x) return wins_by_scan(key);

    uvec2 best = uvec2(subgroupMax(key.x), 0);
#ifdef F64
    best.y = subgroupMax(key.x == best.x ? key.y : 0);
#endif
    const bool leads = subgroupBallotExclusiveBitCount(subgroupBallot(key == best)) == 0;
    const bool candidate = leads && key == best;
    if (gl_NumSubgroups == 1) return candidate;

    if (candidate) pivot_keys[gl_SubgroupID] = best;
    barrier();
    bool beaten = is_beaten(best, gl_SubgroupID, min(lane_rank, gl_NumSubgroups - 1));
    if (lane_count < gl_NumSubgroups) {
        [[dont_unroll]] for (uint rival = lane_rank; rival < gl_NumSubgroups; rival += lane_count) {
            if (is_beaten(best, gl_SubgroupID, rival)) beaten = true;
        }
    }
    return !subgroupAny(beaten) && candidate;
}
#else
void begin_pivots() {}
bool pivots_pass_barrier() { return true; }
bool holds_pivot(uvec2 key) { return wins_by_scan(key); }
#endif
