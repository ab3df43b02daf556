// Merges several sorted runs at once. A key's place is the number of keys that come before it,
// which a binary search in each run finds, so no invocation needs another.
// variant: 32 -DKEY_WORDS=1
// variant: 64 -DKEY_WORDS=2
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
#include "sort_keys.glsl"
#include "sort_segments.glsl"

layout(constant_id = 3) const uint WAYS = 4;

// The searches go in step, so that their loads overlap.
uint merged_place(bool spare, Range merged, uint run_bits, uint own, Key rank) {
    uint passed[WAYS], runs = (merged.size >> run_bits) + 1, place = 0;
    [[unroll]] for (uint way = 0; way < WAYS; way++) {
        passed[way] = min(way, runs) << run_bits;
        place -= min(passed[way], merged.size);
    }
    // Halving steps reach a run's last key, and one more step of 1 passes it.
    for (uint span = 1u << run_bits; span > 0; span /= 2) {
        uint step = max(span / 2, 1);
        Key probed[WAYS];
        [[unroll]] for (uint way = 0; way < WAYS; way++) {
            probed[way] = load_key(spare, merged.begin + min(passed[way] + step, merged.size) - 1);
        }
        [[unroll]] for (uint way = 0; way < WAYS; way++) {
            Key other = rank_of(probed[way]);
            bool before = passed[way] + step <= own ? !less(rank, other) : less(other, rank);
            passed[way] += before ? step : 0;
        }
    }
    [[unroll]] for (uint way = 0; way < WAYS; way++) place += min(passed[way], merged.size);
    return place;
}

void move(bool spare, Range whole, uint at) {
    uint run_bits = job.run_bits + job.step * job.way_bits;
    uint length = WAYS << min(run_bits, 31 - job.way_bits), skipped = (at - whole.begin) & -length;
    Range merged = Range(whole.begin + skipped, min(whole.size - skipped, length));
    Key key = load_key(spare, at);
    uint value = HAS_VALUES ? load_value(spare, at) : 0;
    uint place = merged_place(spare, merged, run_bits, at - merged.begin, rank_of(key));
    // Only overlapping segments, which are reported, can give a place outside.
    place = merged.begin + min(place, merged.size - 1);
    store_key(!spare, place, key);
    if (HAS_VALUES) store_value(!spare, place, value);
}

void main() {
    if (job.row_length == 0 && merge_rounds(state.longest_segment) <= job.step) return;
    for (uint at = gl_GlobalInvocationID.x; at < key_count();
         at += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        Range whole = segment_holding(at);
        uint rounds = merge_rounds(whole.size);
        if (rounds <= job.step) continue;
        if ((rounds - job.step) % 2 == 1)
            move(true, whole, at);
        else
            move(false, whole, at);
    }
}
