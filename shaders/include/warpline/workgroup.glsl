// Reduce, scan and broadcast across a workgroup, for any type and any associative operator.
//
// The invocations put their values in shared memory, which is cut into at most 32 runs. One
// subgroup rakes through the runs, a lane to each, and scans their totals with shuffles (Merrill
// and Grimshaw, "Parallel Scan for Stream Architectures", 2009). That takes two barriers and
// assumes nothing about how subgroups are laid out.
//
// Include this file below the local_size declaration, once for each type and operator:
//
//     #define WPL_PREFIX lowest           // default: wpl_workgroup
//     #define WPL_TYPE vec3               // default: float
//     #define WPL_COMBINE(a, b) min(a, b) // default: a + b, where `a` comes first
//     #define WPL_IDENTITY vec3(1e30)     // default: zero
//     #include "warpline/workgroup.glsl"
//
//     T PREFIX_reduce(T value)
//     T PREFIX_inclusive_scan(T value [, out T total])
//     T PREFIX_exclusive_scan(T value [, out T total])
//     T PREFIX_broadcast(T value, uint from_index)
//
// Every invocation makes the call and gets the result. The order is gl_LocalInvocationIndex's.
// Calls may follow each other with no barrier between them, and each is itself a barrier.
// For a type that subgroupShuffle does not take, such as a struct, also define WPL_NO_SHUFFLE.
// With WPL_PAIRWISE, reduce combines as a tree, so that a float sum rounds less.
#ifndef WARPLINE_WORKGROUP_GLSL
#define WARPLINE_WORKGROUP_GLSL

#extension GL_EXT_control_flow_attributes : require

const uint wpl_group_size = gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z;
const uint wpl_run_length = (wpl_group_size + 31) / 32;
const uint wpl_run_count = (wpl_group_size + wpl_run_length - 1) / wpl_run_length;
const uint wpl_run_stride = wpl_run_length | 1; // odd, so that the lanes meet in no bank

// The last run may be short.
#define WPL_RUN_HAS(run, k)                                                                        \
    (wpl_group_size % wpl_run_length == 0 || (run)*wpl_run_length + (k) < wpl_group_size)

uint wpl_own_run() { return gl_LocalInvocationIndex / wpl_run_length; }
uint wpl_own_cell() {
    return wpl_own_run() * wpl_run_stride + gl_LocalInvocationIndex % wpl_run_length;
}

// The engine sets this to suit the device.
#ifndef WPL_SUBGROUPS
#define WPL_SUBGROUPS 0
#endif
#if WPL_SUBGROUPS
#include "warpline/subgroup.glsl"
#endif

#define WPL_PASTE(a, b) a##b
#define WPL_JOIN(a, b) WPL_PASTE(a, b)
#define WPL_NAME(suffix) WPL_JOIN(WPL_PREFIX, suffix)

#endif

#ifndef WPL_PREFIX
#define WPL_PREFIX wpl_workgroup
#endif
#ifndef WPL_TYPE
#define WPL_TYPE float
#endif
#ifndef WPL_COMBINE
#define WPL_COMBINE(a, b) ((a) + (b))
#endif
#ifndef WPL_IDENTITY
#define WPL_IDENTITY WPL_TYPE(0)
#endif

shared WPL_TYPE WPL_NAME(_cells)[wpl_run_count * wpl_run_stride];
// What comes before each run; the last entry is the workgroup's total.
shared WPL_TYPE WPL_NAME(_before)[wpl_run_count + 1];

// `precise` keeps the compiler from regrouping float operations.
WPL_TYPE WPL_NAME(_combine)(WPL_TYPE a, WPL_TYPE b) {
    precise WPL_TYPE combined = WPL_COMBINE(a, b);
    return combined;
}

#ifdef WPL_PAIRWISE
// A run's total by fours and sixteens, which keeps a float sum's rounding errors few. It is a
// choice because NVIDIA's compiler made the sort and the scan 1.6 times slower when they had it.
WPL_TYPE WPL_NAME(_reduce_run)(uint run) {
    WPL_TYPE total = WPL_IDENTITY, sixteen = WPL_IDENTITY, four = WPL_IDENTITY;
    [[unroll]] for (uint k = 0; k < wpl_run_length; k++) {
        if (WPL_RUN_HAS(run, k))
            four = WPL_NAME(_combine)(four, WPL_NAME(_cells)[run * wpl_run_stride + k]);
        const bool last = k + 1 == wpl_run_length;
        if (k % 4 == 3 || last) {
            sixteen = k % 16 < 4 ? four : WPL_NAME(_combine)(sixteen, four);
            four = WPL_IDENTITY;
        }
        if (k % 16 == 15 || last) total = k < 16 ? sixteen : WPL_NAME(_combine)(total, sixteen);
    }
    return total;
}
#endif

// Returns a run's total. With `scan`, it leaves in each cell what came before it in the run.
WPL_TYPE WPL_NAME(_rake)(uint run, bool scan) {
#ifdef WPL_PAIRWISE
    if (!scan) return WPL_NAME(_reduce_run)(run);
#endif
    WPL_TYPE total = WPL_IDENTITY;
    [[unroll]] for (uint k = 0; k < wpl_run_length; k++) {
        if (WPL_RUN_HAS(run, k)) {
            const WPL_TYPE value = WPL_NAME(_cells)[run * wpl_run_stride + k];
            if (scan) WPL_NAME(_cells)[run * wpl_run_stride + k] = total;
            total = WPL_NAME(_combine)(total, value);
        }
    }
    return total;
}

#if WPL_SUBGROUPS && !defined(WPL_NO_SHUFFLE)

#ifdef WPL_EMULATED_SUBGROUP_SIZE
shared WPL_TYPE WPL_NAME(_lanes)[wpl_max_lanes];
WPL_TYPE WPL_NAME(_shuffle)(WPL_TYPE value, uint lane) {
    barrier();
    if (wpl_lane() < wpl_max_lanes) WPL_NAME(_lanes)[wpl_lane()] = value;
    barrier();
    return WPL_NAME(_lanes)[lane % wpl_max_lanes];
}
#else
WPL_TYPE WPL_NAME(_shuffle)(WPL_TYPE value, uint lane) { return subgroupShuffle(value, lane); }
#endif

void WPL_NAME(_scan_runs)(bool scan) {
    if (!wpl_in_lead_subgroup()) return;
    const wpl_team team = wpl_lead_team();
    WPL_TYPE carry = WPL_IDENTITY;
    if (team.rank == 0) WPL_NAME(_before)[0] = carry;
    for (uint first_run = 0; first_run < wpl_run_count; first_run += team.size) {
        const uint run = first_run + team.rank;
        const bool rakes = team.rank < team.size && run < wpl_run_count;
        WPL_TYPE through = WPL_IDENTITY;
        if (rakes) through = WPL_NAME(_rake)(run, scan);
        [[unroll]] for (uint step = 1; step < wpl_run_count; step *= 2) {
            const uint source = team.first_lane + max(team.rank, step) - step;
            const WPL_TYPE earlier = WPL_NAME(_shuffle)(through, source);
            if (team.rank >= step) through = WPL_NAME(_combine)(earlier, through);
        }
        through = WPL_NAME(_combine)(carry, through);
        if (rakes) WPL_NAME(_before)[run + 1] = through;
        carry = WPL_NAME(_shuffle)(through, team.first_lane + team.size - 1);
    }
}

#else

void WPL_NAME(_scan_runs)(bool scan) {
    const uint run = gl_LocalInvocationIndex;
    if (run < wpl_run_count) WPL_NAME(_before)[run + 1] = WPL_NAME(_rake)(run, scan);
    barrier();
    if (run != 0) return;
    WPL_TYPE done = WPL_IDENTITY, four = WPL_IDENTITY; // by fours, as in a run
    WPL_NAME(_before)[0] = done;
    [[dont_unroll]] for (uint next = 1; next <= wpl_run_count; next++) {
        four = WPL_NAME(_combine)(four, WPL_NAME(_before)[next]);
        WPL_NAME(_before)[next] = WPL_NAME(_combine)(done, four);
        if (next % 4 == 0) {
            done = WPL_NAME(_before)[next];
            four = WPL_IDENTITY;
        }
    }
}

#endif

WPL_TYPE WPL_NAME(_gather)(WPL_TYPE value, bool scan) {
    WPL_NAME(_cells)[wpl_own_cell()] = value;
    barrier();
    WPL_NAME(_scan_runs)(scan);
    barrier();
    return WPL_NAME(_before)[wpl_run_count];
}

WPL_TYPE WPL_NAME(_reduce)(WPL_TYPE value) { return WPL_NAME(_gather)(value, false); }

WPL_TYPE WPL_NAME(_exclusive_scan)(WPL_TYPE value, out WPL_TYPE total) {
    total = WPL_NAME(_gather)(value, true);
    return WPL_NAME(_combine)(WPL_NAME(_before)[wpl_own_run()], WPL_NAME(_cells)[wpl_own_cell()]);
}

WPL_TYPE WPL_NAME(_exclusive_scan)(WPL_TYPE value) {
    WPL_TYPE total;
    return WPL_NAME(_exclusive_scan)(value, total);
}

WPL_TYPE WPL_NAME(_inclusive_scan)(WPL_TYPE value, out WPL_TYPE total) {
    return WPL_NAME(_combine)(WPL_NAME(_exclusive_scan)(value, total), value);
}

WPL_TYPE WPL_NAME(_inclusive_scan)(WPL_TYPE value) {
    return WPL_NAME(_combine)(WPL_NAME(_exclusive_scan)(value), value);
}

WPL_TYPE WPL_NAME(_broadcast)(WPL_TYPE value, uint from_index) {
    barrier();
    if (gl_LocalInvocationIndex == from_index) WPL_NAME(_before)[0] = value;
    barrier();
    return WPL_NAME(_before)[0];
}

#undef WPL_PREFIX
#undef WPL_TYPE
#undef WPL_COMBINE
#undef WPL_IDENTITY
#undef WPL_NO_SHUFFLE
#undef WPL_PAIRWISE
