// Sorts a short array in two launches of very little code, spread over the whole device. Each
// merges all the sorted runs in a window: first single keys, then the first launch's windows.
// A key's place is the number of keys before it, which a binary search in each run finds.
// variant: 32 -DKEY_WORDS=1
// variant: 64 -DKEY_WORDS=2
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
#include "sort_keys.glsl"

const uint GROUP = gl_WorkGroupSize.x;
layout(constant_id = 3) const uint ITEMS = 8;   // of the widest window, for each invocation
layout(constant_id = 4) const uint PLACED = 32; // keys, for each workgroup

shared Key ranks[GROUP * ITEMS];
shared uint places[PLACED];

// How many keys of a run come before the key at `own`.
uint count_before(uint own, Key rank, uint run, uint length) {
    uint passed = run;
    for (uint span = length; span > 0; span /= 2) {
        uint step = max(span / 2, 1);
        Key other = ranks[passed + step - 1];
        if (passed + step <= own ? !less(rank, other) : less(other, rank)) passed += step;
    }
    return passed - run;
}

void main() {
    bool second = job.step == 1;
    uint id = gl_LocalInvocationIndex, count = key_count(), first = gl_WorkGroupID.x * PLACED;
    if (first >= count) return;
    uint run_length = second ? 1u << job.run_bits : 1;
    uint window = second ? 0 : first & -(1u << job.run_bits);
    uint size = second ? count : min(count - window, 1u << job.run_bits);

    uint at = first + id % PLACED;
    bool moves = id < PLACED && at < count;
    Key key = moves ? load_key(second, at) : Key(0), loaded[ITEMS];
    uint value =
        HAS_VALUES && moves && (second || !job.generate_indices) ? load_value(second, at) : at;
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * GROUP + id;
        loaded[i] = place < size ? load_key(second, window + place) : padding_key();
    }
    [[unroll]] for (uint i = 0; i < ITEMS; i++) ranks[i * GROUP + id] = rank_of(loaded[i]);
    if (id < PLACED) places[id] = window;
    barrier();

    uint own = at - window, before = 0;
    for (uint run = id / PLACED * run_length; run < size; run += GROUP / PLACED * run_length)
        before += count_before(own, ranks[own], run, run_length);
    atomicAdd(places[id % PLACED], before);
    barrier();

    if (!moves) return;
    store_key(!second, places[id], key);
    if (HAS_VALUES) store_value(!second, places[id], value);
}
