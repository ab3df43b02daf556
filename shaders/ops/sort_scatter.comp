// One pass of Onesweep (Adinets and Merrill, 2022). A workgroup orders a tile by one digit in
// shared memory, learns from the tiles before it where each digit goes on, and writes it out.
// variant: 32 -DKEY_WORDS=1 -DBALLOTS=0
// variant: 64 -DKEY_WORDS=2 -DBALLOTS=0
// variant: ballots_32 -DKEY_WORDS=1 -DBALLOTS=1
// variant: ballots_64 -DKEY_WORDS=2 -DBALLOTS=1
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
#if BALLOTS
#extension GL_KHR_shader_subgroup_ballot : require
#else
#undef WPL_SUBGROUPS
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 3) const uint ITEMS = 16; // keys for each invocation: a multiple of CHUNK
const uint GROUP = gl_WorkGroupSize.x, TILE = GROUP * ITEMS;

#include "sort_keys.glsl"

#include "sort_pass.glsl"
#include "sort_team.glsl"
#include "sort_tiles.glsl"

// The way out: see sort_store.glsl.
layout(constant_id = 6) const uint SECTOR = 1; // keys that memory takes in one piece
const uint CHUNK = 32 / DIGIT_BITS;            // keys under way at once; their digits fill a word
const uint ROW = 32, ROW_STEP = ROW - (SECTOR - 1), CHUNK_STEP = CHUNK * (GROUP / ROW) * ROW_STEP;
const uint CHUNKS = (TILE + SECTOR - 1 + CHUNK_STEP - 1) / CHUNK_STEP;

// A team's count of a digit, then its next place in the tile, and at last the stored keys' digits.
const uint COUNTERS = TEAMS * DIGITS, STASHED = HAS_VALUES ? CHUNKS * GROUP : 0;
shared uint places[STASHED > COUNTERS ? STASHED : COUNTERS];

#include "sort_look_back.glsl"
#include "warpline/grid.glsl"
#define WPL_TYPE uint
#include "warpline/workgroup.glsl"

// Tiles are handed out as workgroups begin, for devices that may begin them in any order.
layout(constant_id = 5) const bool TICKETS = true;

shared Pass plan;
shared uint claimed_tile;

// Gaps keep keys 32 places apart, as evenly spaced input has them, out of one bank.
const uint BANKS = 32;
shared Key ordered[TILE + TILE / BANKS];
uint slot(uint place) { return place + place / BANKS; }

Key my_keys[ITEMS];
uint my_values[ITEMS], my_places[ITEMS];

// A team's keys are consecutive, and it takes them a lane each, so that equal digits keep order.
uint my_first(uint tile) { return tile_start(tile) + team() * ITEMS * LANES + lane(); }

void load_keys(bool spare, uint first, uint last) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        my_keys[i] = load_key(spare, min(first + i * LANES, last));
    }
}

void load_values(bool spare, uint first, uint last) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        my_values[i] = load_value(spare, min(first + i * LANES, last));
    }
}

// Here and below, a branch with constant arguments keeps the choice of side out of the loops.
void load_keys(Pass pass, uint tile, uint end) {
    uint first = my_first(tile);
    if (pass.from_spare)
        load_keys(true, first, end - 1);
    else
        load_keys(false, first, end - 1);
    if (end - tile_start(tile) >= TILE) return;
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        if (int(i * LANES) >= int(end - first)) my_keys[i] = padding_key();
    }
}

void load_values(Pass pass, uint tile, uint end) {
    uint first = my_first(tile);
    if (pass.generates_indices) {
        [[unroll]] for (uint i = 0; i < ITEMS; i++) my_values[i] = first + i * LANES;
    } else if (pass.from_spare) {
        load_values(true, first, end - 1);
    } else {
        load_values(false, first, end - 1);
    }
}

void copy_tile(Pass pass, uint first, uint end) {
    [[dont_unroll]] for (uint at = first + gl_LocalInvocationIndex; at < end; at += CHUNK * GROUP) {
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            my_keys[i] = load_key(pass.from_spare, min(at + i * GROUP, end - 1));
            if (HAS_VALUES)
                my_values[i] = load_value(pass.from_spare, min(at + i * GROUP, end - 1));
        }
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            if (at + i * GROUP >= end) break;
            store_key(!pass.from_spare, at + i * GROUP, my_keys[i]);
            if (HAS_VALUES) store_value(!pass.from_spare, at + i * GROUP, my_values[i]);
        }
    }
}

const uint DIGITS_EACH = (DIGITS + GROUP - 1) / GROUP;
uint own_counts[DIGITS_EACH], own_starts[DIGITS_EACH];

// The tile's counts are published early, so that they are there when others look back.
void place_teams(Pass pass, uint tile) {
    uint carried = 0;
    [[unroll]] for (uint i = 0; i < DIGITS_EACH; i++) {
        uint digit = i * GROUP + gl_LocalInvocationIndex, before[TEAMS], count = 0, total;
        if (digit < DIGITS) {
            [[unroll]] for (uint team = 0; team < TEAMS; team++) {
                before[team] = count;
                count += places[team * DIGITS + digit];
            }
            publish(pass, tile, digit, OWN_COUNT | count);
        }
        own_counts[i] = count;
        own_starts[i] = carried + wpl_workgroup_exclusive_scan(count, total);
        carried += total;
        [[unroll]] for (uint team = 0; team < TEAMS; team++) {
            if (digit < DIGITS) places[team * DIGITS + digit] = own_starts[i] + before[team];
        }
    }
}

void order_keys(Pass pass) {
    [[unroll]] for (uint first = 0; first < ITEMS; first += BATCH) {
        uint digits[BATCH], peers[BATCH];
        [[unroll]] for (uint i = 0; i < BATCH; i++) digits[i] = digit_of(pass, my_keys[first + i]);
        match(digits, peers);
        [[unroll]] for (uint i = 0; i < BATCH; i++) {
            uint next = team() * DIGITS + digits[i];
            my_places[first + i] = slot(places[next] + bitCount(peers[i] & ((1u << lane()) - 1)));
            team_barrier();
            atomicAdd(places[next], 1);
            team_barrier();
        }
        [[unroll]] for (uint i = first; i < first + BATCH; i++) ordered[my_places[i]] = my_keys[i];
    }
}

#include "sort_store.glsl"

void sort_tile(uint tile, uint end) {
    Pass pass = plan;
    load_keys(pass, tile, end);
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        Key key = FLOAT_KEYS ? my_keys[i] ^ pass.zero : my_keys[i];
        atomicAdd(places[team() * DIGITS + digit_of(pass, key)], 1);
    }
    barrier();
    place_teams(pass, tile);
    barrier();

    // Reading the plan again here, and the end below, keeps compilers from holding every digit
    // and address in a register from its first use.
    pass = plan;
    order_keys(pass);
    [[unroll]] for (uint i = 0; i < DIGITS_EACH; i++) {
        if (i > 0) barrier();
        find_displacement(pass, tile, i * GROUP + gl_LocalInvocationIndex, own_starts[i],
                          own_counts[i]);
    }

    uint size = min(end - tile_start(tile), TILE);
    if (pass.from_spare)
        store_keys(pass, false, size);
    else
        store_keys(pass, true, size);
    if (!HAS_VALUES) return;

    load_values(pass, tile, span().end);
    barrier();
    [[unroll]] for (uint i = 0; i < ITEMS; i++) ordered[my_places[i]] = Key(my_values[i]);
    barrier();
    if (pass.from_spare)
        store_values(false, size);
    else
        store_values(true, size);
}

void main() {
    if (!SEGMENTED && wpl_group_index() * TILE >= job.capacity) return;
    if (gl_LocalInvocationIndex == 0) {
        claimed_tile = TICKETS ? atomicAdd(state.tiles_begun[job.step], 1) : wpl_group_index();
        plan = plan_pass();
        if (SEGMENTED) found_span = find_span(claimed_tile);
        silent_tiles = 0;
    }
    uint count = key_count();
    [[unroll]] for (uint i = 0; i < DIGITS; i += LANES) places[team() * DIGITS + i + lane()] = 0;
    barrier();

    uint tile = (TICKETS ? claimed_tile : wpl_group_index()) - span().first_tile;
    uint first = tile_start(tile), end = SEGMENTED ? span().end : count;
    if (first >= end) return;
    if (plan.copies)
        copy_tile(plan, first, min(first + TILE, end));
    else if (plan.sorts)
        sort_tile(tile, end);
}
