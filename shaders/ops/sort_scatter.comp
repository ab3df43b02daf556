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
#endif

layout(local_size_x_id = 0) in;
#include "sort_keys.glsl"
#include "warpline/grid.glsl"
#if !BALLOTS
#undef WPL_SUBGROUPS
#endif
#define WPL_TYPE uint
#include "warpline/workgroup.glsl"

const uint GROUP = gl_WorkGroupSize.x;
layout(constant_id = 3) const uint ITEMS = 16;
const uint TILE = GROUP * ITEMS;
const uint DIGITS_EACH = (DIGITS + GROUP - 1) / GROUP;
layout(constant_id = 6) const uint EXPERIMENT = 0;

struct Pass {
    bool sorts, copies; // or is skipped
    bool from_spare, generates_indices;
    uint first_stage;
};

uint digit_of(Pass pass, Key key) {
    uint shift = (job.begin_bit + job.step * DIGIT_BITS) % (KEY_WORDS * 32);
    return (shifted_down(comparable(key), shift) ^ digit_in(as_key(job.flipped_bits), job.step)) &
           digit_in(as_key(job.compared_bits), job.step);
}

#include "sort_look_back.glsl"
#include "sort_team.glsl"

shared uint claimed_tile;
shared uint places[TEAMS][DIGITS]; // a team's count of a digit, then its next place in `ordered`
shared Key ordered[TILE];
shared uint displacements[DIGITS]; // from a place in `ordered` to one in the output

// A pass in which all keys have the same digit is skipped. If that would leave the keys on the
// spare side, one such pass copies instead.
Pass plan_pass() {
    Key varying_bits = as_key(uvec2(state.varying_bits[0], state.varying_bits[1]));
    uint sorting = uint(job.generate_indices);
    [[unroll]] for (uint pass = 0; pass < PASSES; pass++) sorting |=
        uint(digit_in(varying_bits, pass) != 0) << pass;
    uint copying = bitCount(sorting) % 2 == 1 ? ~sorting & sorting + 1 : 0;
    uint now = 1u << job.step, earlier = now - 1;
    return Pass(
        (sorting & now) != 0, copying == now, bitCount((sorting | copying) & earlier) % 2 == 1,
        job.generate_indices && job.step == 0, bitCount(sorting & earlier) % 2 * RUNNING_COUNT);
}

// A team's keys are consecutive, and it takes them a lane each, so that equal digits keep order.
uint place_in_input(uint item) { return (team() * ITEMS + item) * LANES + lane(); }

Key my_keys[ITEMS];
uint my_values[ITEMS], my_places[ITEMS];

void load_keys(bool spare, uint first, uint size) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) my_keys[i] =
        place_in_input(i) < size ? load_key(spare, first + place_in_input(i)) : padding_key();
}

void load_values(bool spare, uint first, uint size) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++) my_values[i] =
        place_in_input(i) < size ? load_value(spare, first + place_in_input(i)) : 0;
}

void load_keys(Pass pass, uint first, uint size) {
    if (pass.from_spare)
        load_keys(true, first, size);
    else
        load_keys(false, first, size);
}

void load_values(Pass pass, uint first, uint size) {
    if (pass.generates_indices) [[unroll]]
        for (uint i = 0; i < ITEMS; i++) my_values[i] = first + place_in_input(i);
    else if (pass.from_spare)
        load_values(true, first, size);
    else
        load_values(false, first, size);
}

void copy_tile(Pass pass, uint first, uint size) {
    if (HAS_VALUES) load_values(pass, first, size);
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        if (place_in_input(i) >= size) break;
        store_key(!pass.from_spare, first + place_in_input(i), my_keys[i]);
        if (HAS_VALUES) store_value(!pass.from_spare, first + place_in_input(i), my_values[i]);
    }
}

uint own_counts[DIGITS_EACH], own_starts[DIGITS_EACH];

// Publishes the tile's counts early, so that they are there by the time that others look back.
void place_teams(Pass pass, uint tile) {
    uint carried = 0;
    [[unroll]] for (uint i = 0; i < DIGITS_EACH; i++) {
        uint digit = i * GROUP + gl_LocalInvocationIndex, before[TEAMS], count = 0;
        if (digit < DIGITS) {
            [[unroll]] for (uint team = 0; team < TEAMS; team++) {
                before[team] = count;
                count += places[team][digit];
            }
            publish(pass, tile, digit, OWN_COUNT | count);
        }
        uint total, start = carried + wpl_workgroup_exclusive_scan(count, total);
        if (digit < DIGITS) [[unroll]]
            for (uint team = 0; team < TEAMS; team++) places[team][digit] = start + before[team];
        carried += total;
        own_counts[i] = count;
        own_starts[i] = start;
    }
}

uint take_place(uint digit) {
    if ((EXPERIMENT & 3) == 1) return atomicAdd(places[team()][digit], 1);
    uint peers = lanes_holding(digit), lanes_below = (1u << lane()) - 1;
#if BALLOTS
    if ((EXPERIMENT & 3) == 2) {
        uint leader = findMSB(peers), below = bitCount(peers & lanes_below), base = 0;
        if (leader == lane()) base = atomicAdd(places[team()][digit], below + 1);
        return subgroupShuffle(base, leader) + below;
    }
#endif
    uint place = places[team()][digit] + bitCount(peers & lanes_below);
    team_barrier();
    if (peers >> lane() == 1) places[team()][digit] = place + 1;
    if (BALLOTS == 1) team_barrier();
    return place;
}

void find_displacements(Pass pass, uint tile) {
    [[unroll]] for (uint i = 0; i < DIGITS_EACH; i++) {
        uint digit = i * GROUP + gl_LocalInvocationIndex;
        uint start = digit < DIGITS ? state.digit_starts[job.step * DIGITS + digit] : 0;
        start += count_in_earlier_tiles(pass, tile, digit, own_counts[i]);
        if (digit < DIGITS) displacements[digit] = start - own_starts[i];
        barrier();
    }
}

// The values follow the keys through `ordered`.
void store_tile(Pass pass, bool spare, uint size) {
    uint destinations[ITEMS];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * GROUP + gl_LocalInvocationIndex;
        Key key = ordered[place];
        destinations[i] = place + displacements[digit_of(pass, key)];
        if (place < size) store_key(spare, destinations[i], key);
    }
    if (!HAS_VALUES) return;
    barrier();
    [[unroll]] for (uint i = 0; i < ITEMS; i++) ordered[my_places[i]] = Key(my_values[i]);
    barrier();
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        uint place = i * GROUP + gl_LocalInvocationIndex;
        if (place < size) store_value(spare, destinations[i], as_words(ordered[place]).x);
    }
}

void main() {
    if (wpl_group_index() * TILE >= job.capacity) return;
    // Tiles are handed out as workgroups begin, so every earlier tile is already running.
    if (gl_LocalInvocationIndex == 0) {
        claimed_tile =
            (EXPERIMENT & 4) != 0 ? gl_WorkGroupID.x : atomicAdd(state.tiles_begun[job.step], 1);
        silent_tiles = 0;
    }
    Pass pass = plan_pass();
    uint count = key_count();
    if (!pass.sorts && !pass.copies) return;
    [[unroll]] for (uint i = 0; i < DIGITS / LANES; i++) places[team()][i * LANES + lane()] = 0;
    barrier();

    uint tile = claimed_tile, first = tile * TILE;
    if (first >= count) return;
    uint size = count - first;
    load_keys(pass, first, size);
    if (pass.copies) {
        copy_tile(pass, first, size);
        return;
    }
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        atomicAdd(places[team()][digit_of(pass, my_keys[i])], 1);
    barrier();
    place_teams(pass, tile);
    barrier();

    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        my_places[i] = take_place(digit_of(pass, my_keys[i]));
        ordered[my_places[i]] = my_keys[i];
    }
    if (HAS_VALUES) load_values(pass, first, size);
    find_displacements(pass, tile);
    if (pass.from_spare)
        store_tile(pass, false, size);
    else
        store_tile(pass, true, size);
}
