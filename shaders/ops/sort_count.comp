// One reading of the keys finds where each digit starts in every radix pass.
// variant: 32 -DKEY_WORDS=1
// variant: 64 -DKEY_WORDS=2
// subgroups: optional
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
#include "sort_keys.glsl"
#define WPL_TYPE uint
#include "warpline/workgroup.glsl"

const uint GROUP = gl_WorkGroupSize.x;
layout(constant_id = 3) const uint ITEMS = 4;
layout(constant_id = 4) const uint TILE = 2048; // of sort_scatter.comp

#include "sort_tiles.glsl"
#include "warpline/grid.glsl"

shared uint counts[PASSES * DIGITS];
// With the length of state.varying_bits, older glslang gives it a stride too, which is invalid.
shared uint varying_bits[KEY_WORDS + 2];

const Key NO_BITS = Key(0);

// Returns the bits in which the rank differs from `reference`.
Key tally(Key key, Key reference) {
    Key rank = rank_of(key);
    [[unroll]] for (uint pass = 0; pass < PASSES; pass++) {
        atomicAdd(counts[pass * DIGITS + digit_in(rank, pass)], 1);
    }
    return rank ^ reference;
}

// Of `sharers` workgroups that count a range together, this is number `share`.
Key tally_share(Range range, uint share, uint sharers) {
    Key reference = rank_of(load_key(false, 0)), differences = NO_BITS;
    uint end = range.begin + range.size, whole = end - range.size % (GROUP * ITEMS);
    for (uint first = range.begin + share * GROUP * ITEMS + gl_LocalInvocationIndex; first < whole;
         first += sharers * GROUP * ITEMS) {
        Key loaded[ITEMS];
        [[unroll]] for (uint i = 0; i < ITEMS; i++) loaded[i] = load_key(false, first + i * GROUP);
        [[unroll]] for (uint i = 0; i < ITEMS; i++) differences |= tally(loaded[i], reference);
    }
    for (uint at = whole + share * GROUP + gl_LocalInvocationIndex; at < end; at += sharers * GROUP)
        differences |= tally(load_key(false, at), reference);
    return differences;
}

Key tally_array() {
    uint look_back_words = (key_count() + TILE - 1) / TILE * DIGITS;
    for (uint i = gl_GlobalInvocationID.x; i < look_back_words; i += gl_NumWorkGroups.x * GROUP)
        state.words[i] = 0;
    return tally_share(Range(0, key_count()), gl_WorkGroupID.x, gl_NumWorkGroups.x);
}

// Segments take a workgroup for each tile. The host has cleared their tables.
Key tally_tile() {
    uint first = min(tile_start(wpl_group_index() - span().first_tile), span().end);
    return tally_share(Range(first, min(span().end - first, TILE)), 0, 1);
}

void add_start(uint pass_digit, uint start) {
    if (SEGMENTED)
        atomicAdd(state.words[segment_start_word(pass_digit)], start);
    else
        atomicAdd(state.digit_starts[start_part(gl_WorkGroupID.x % START_PARTS, pass_digit)],
                  start);
}

// A sum of scans is the scan of the sum, so no later step has to scan the totals. Each invocation
// takes a stretch of all the passes' counts, in which every pass sums to the same total.
void add_digit_starts() {
    const uint STRETCH = (PASSES * DIGITS + GROUP - 1) / GROUP;
    uint first = gl_LocalInvocationIndex * STRETCH, before[STRETCH], sum = 0;
    [[unroll]] for (uint i = 0; i < STRETCH; i++) {
        before[i] = sum;
        if (first + i < PASSES * DIGITS) sum += counts[first + i];
    }
    uint total, start = wpl_workgroup_exclusive_scan(sum, total);
    [[unroll]] for (uint i = 0; i < STRETCH; i++) {
        if (first + i < PASSES * DIGITS)
            add_start(first + i, start + before[i] - (first + i) / DIGITS * (total / PASSES));
    }
}

void main() {
    uint id = gl_LocalInvocationIndex;
    if (key_count() == 0) return;
    if (SEGMENTED && id == 0) found_span = find_span(wpl_group_index());
    for (uint i = id; i < counts.length(); i += GROUP) counts[i] = 0;
    if (id < KEY_WORDS) varying_bits[id] = 0;
    barrier();

    uvec2 differences = as_words(SEGMENTED ? tally_tile() : tally_array());
    [[unroll]] for (uint word = 0; word < KEY_WORDS; word++) {
        atomicOr(varying_bits[word], differences[word]);
    }
    barrier();

    if (id < KEY_WORDS) atomicOr(state.varying_bits[id], varying_bits[id]);
    add_digit_starts();
}
