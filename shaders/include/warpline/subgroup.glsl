// The team: the lanes that do a workgroup's serial steps together. See workgroup.glsl.
//
// Vulkan says little about subgroups. They have 1 to 128 lanes, perhaps fewer than reported; they
// may be partly filled; and lanes have no set relation to gl_LocalInvocationIndex. So the team is
// found by asking: it is whatever runs beside invocation 0.
#ifndef WARPLINE_SUBGROUP_GLSL
#define WARPLINE_SUBGROUP_GLSL

#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

#ifdef WPL_EMULATED_SUBGROUP_SIZE
#include "warpline/subgroup_emulation.glsl"
#else
#define wpl_in_lead_subgroup() subgroupAny(gl_LocalInvocationIndex == 0)
#define wpl_lead_lanes() subgroupBallot(true)
#define wpl_lane() gl_SubgroupInvocationID
#endif

struct wpl_team {
    uint first_lane, size;
    uint rank; // below `size` for the members
};

// Call this in the lead subgroup. If its lanes have gaps between them, the first works alone.
wpl_team wpl_lead_team() {
    const uvec4 lanes = wpl_lead_lanes();
    const uint first = subgroupBallotFindLSB(lanes), count = subgroupBallotBitCount(lanes);
    const bool gapless = subgroupBallotFindMSB(lanes) - first + 1 == count;
    return wpl_team(first, gapless ? count : 1, wpl_lane() - first);
}

#endif
