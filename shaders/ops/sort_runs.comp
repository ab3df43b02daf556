// Sorts short runs in shared memory. Each invocation orders a few keys in its registers; then
// runs merge in pairs, and each invocation finds its share of a merge by binary search (Merge
// Path: Odeh, Green, Mwassi, Shmueli and Birk, 2012).
// variant: 32 -DKEY_WORDS=1
// variant: 64 -DKEY_WORDS=2
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
#include "sort_keys.glsl"
#include "sort_segments.glsl"
#include "warpline/grid.glsl"

const uint GROUP = gl_WorkGroupSize.x;
layout(constant_id = 3) const uint ITEMS = 8;
// Ranks are sorted. Unless a rank tells all about its key, its place in the input goes with it.
layout(constant_id = 4) const bool TRACKED = true;

// A gap after every 32 words puts the invocations' first keys in different banks.
const uint BANKS = 32, SLOTS = GROUP * ITEMS + GROUP * ITEMS / BANKS + 1;
uint slot(uint place) { return place + place / BANKS; }

shared Key ranks[SLOTS];
shared uint origins[TRACKED ? SLOTS : 1];

Key my_ranks[ITEMS];
uint my_origins[ITEMS];

// Rows have equally many runs. Segments with offsets each have a first run, and the later ones
// come after all those: at most one begins in each aligned stretch of a run's length.
Range find_run(uint index, out Range whole) {
    uint length = 1u << job.run_bits, skipped = 0;
    if (job.row_length > 0) {
        uint runs_in_row = (job.row_length + length - 1) >> job.run_bits;
        whole = segment(index / runs_in_row);
        skipped = index % runs_in_row * length;
    } else if (index < job.segment_count) {
        whole = segment(index);
    } else {
        uint stretch = (index - job.segment_count) * length;
        whole = state.longest_segment > length ? segment_holding(stretch) : Range(0, 0);
        skipped =
            stretch == whole.begin ? whole.size : (stretch - whole.begin + length - 1) & -length;
    }
    return Range(whole.begin + skipped, min(whole.size - min(skipped, whole.size), length));
}

void order_neighbours(uint i) {
    bool swap = less(my_ranks[i + 1], my_ranks[i]);
    Key rank = my_ranks[i];
    uint origin = my_origins[i];
    my_ranks[i] = swap ? my_ranks[i + 1] : rank;
    my_ranks[i + 1] = swap ? rank : my_ranks[i + 1];
    my_origins[i] = swap ? my_origins[i + 1] : origin;
    my_origins[i + 1] = swap ? origin : my_origins[i + 1];
}

void share(uint first) {
    barrier();
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        ranks[slot(first) + i] = my_ranks[i];
        if (TRACKED) origins[slot(first) + i] = my_origins[i];
    }
    barrier();
}

// Takes what belongs at `first` in the merge of two sorted neighbours, each `width` long.
void merge(uint first, uint width) {
    uint begin = first & -(2 * width), middle = begin + width, end = middle + width;
    uint left = first >= middle ? first - width : begin, limit = min(first, middle);
    while (left < limit) {
        uint probe = (left + limit) / 2;
        bool passed = less(ranks[slot(middle + first - 1 - probe)], ranks[slot(probe)]);
        left = passed ? left : probe + 1;
        limit = passed ? probe : limit;
    }
    uint right = middle + first - left;
    Key left_rank = ranks[slot(left)], right_rank = ranks[slot(right)];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        bool from_right = left == middle || (right != end && less(right_rank, left_rank));
        uint taken = from_right ? right : left;
        my_ranks[i] = from_right ? right_rank : left_rank;
        if (TRACKED) my_origins[i] = origins[slot(taken)];
        Key next = ranks[slot(taken + 1)];
        left_rank = from_right ? left_rank : next;
        right_rank = from_right ? next : right_rank;
        left += uint(!from_right);
        right += uint(from_right);
    }
}

// Reads all that the run needs before writing any of it, as it may stay in place.
void store_run(Range run, bool spare, uint base, uint lane, uint lanes) {
    Key sorted_keys[ITEMS];
    uint sorted_values[ITEMS];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * lanes + lane;
        if (!TRACKED) {
            sorted_keys[i] = ranks[slot(base + place)] ^ as_key(job.flipped_bits);
        } else if (place < run.size) {
            uint origin = run.begin + origins[slot(base + place)] - base;
            sorted_keys[i] = load_key(false, origin);
            if (HAS_VALUES)
                sorted_values[i] = job.generate_indices ? origin : load_value(false, origin);
        }
    }
    if (TRACKED) {
        groupMemoryBarrier();
        barrier();
    }
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * lanes + lane;
        if (place >= run.size) break;
        store_key(spare, run.begin + place, sorted_keys[i]);
        if (HAS_VALUES) store_value(spare, run.begin + place, sorted_values[i]);
    }
}

void main() {
    uint length = 1u << job.run_bits, lanes = length / ITEMS;
    uint first = gl_LocalInvocationIndex * ITEMS, base = first & -length;
    uint lane = gl_LocalInvocationIndex & lanes - 1;
    uint first_run = wpl_group_index() * (GROUP * ITEMS >> job.run_bits);
    if (job.row_length == 0 && first_run >= job.segment_count && state.longest_segment <= length)
        return;
    Range whole, run = find_run(first_run + (first >> job.run_bits), whole);

    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * lanes + lane;
        my_ranks[i] =
            rank_of(place < run.size ? load_key(false, run.begin + place) : padding_key());
    }
    [[unroll]] for (uint i = 0; i < ITEMS; i++) ranks[slot(base + i * lanes + lane)] = my_ranks[i];
    barrier();
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        my_ranks[i] = ranks[slot(first) + i];
        my_origins[i] = first + i;
    }

    // Odd-even transposition: unlike the shorter networks, it is stable.
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        [[unroll]] for (uint i = round % 2; i + 1 < ITEMS; i += 2) order_neighbours(i);
    }
    share(first);
    for (uint width = ITEMS; width < length; width *= 2) {
        merge(first, width);
        share(first);
    }
    store_run(run, merge_rounds(whole.size) % 2 == 1, base, lane, lanes);
}
