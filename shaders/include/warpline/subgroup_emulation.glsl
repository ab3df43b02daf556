// Subgroups of any size, acted out in shared memory, for testing on hardware that lacks them.
//
// Define WPL_EMULATED_SUBGROUP_SIZE (1 to 128; a specialization constant will do) above the first
// include of workgroup.glsl. Invocation `index` then sits in seat WPL_EMULATED_SEAT(index), and
// each run of that many seats is a subgroup. Any distinct seats are allowed, with gaps too.
#ifndef WARPLINE_SUBGROUP_EMULATION_GLSL
#define WARPLINE_SUBGROUP_EMULATION_GLSL

#ifndef WPL_EMULATED_SEAT
#define WPL_EMULATED_SEAT(index) (wpl_group_size - 1 - (index))
#endif

const uint wpl_max_lanes = 128;

// Outside the lead subgroup, a lane that no team has.
uint wpl_emulated_lane(uint index) {
    const uint size = WPL_EMULATED_SUBGROUP_SIZE, seat = WPL_EMULATED_SEAT(index);
    return seat / size == WPL_EMULATED_SEAT(0u) / size ? seat % size : 2 * wpl_max_lanes;
}

uvec4 wpl_lead_lanes() {
    uvec4 lanes = uvec4(0);
    for (uint index = 0; index < wpl_group_size; index++) {
        const uint lane = wpl_emulated_lane(index);
        if (lane < wpl_max_lanes) lanes[lane / 32] |= 1u << lane % 32;
    }
    return lanes;
}

// The built-in forms look at no more bits than the real subgroup has lanes.
uint wpl_emulated_count(uvec4 lanes) {
    const ivec4 counts = bitCount(lanes);
    return counts.x + counts.y + counts.z + counts.w;
}

uint wpl_emulated_first(uvec4 lanes) {
    const uvec4 firsts = uvec4(findLSB(lanes)) | uvec4(0, 32, 64, 96);
    return min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
}

uint wpl_emulated_last(uvec4 lanes) {
    const ivec4 lasts = findMSB(lanes) | ivec4(0, 32, 64, 96);
    return max(max(lasts.x, lasts.y), max(lasts.z, lasts.w));
}

#define subgroupBallotBitCount wpl_emulated_count
#define subgroupBallotFindLSB wpl_emulated_first
#define subgroupBallotFindMSB wpl_emulated_last

// An emulated shuffle has barriers, so every invocation goes along with the team.
#define wpl_in_lead_subgroup() true
#define wpl_lane() wpl_emulated_lane(gl_LocalInvocationIndex)

#endif
