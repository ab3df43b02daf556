#version 450
// Several time steps of a user's stencil in one pass through memory, by overlapped tiling
// (Holewinski, Pouchet and Sadayappan, "High-performance code generation for stencil computations
// on GPU architectures", 2012). A workgroup loads a tile with a halo, which goes stale by one
// radius at each step, and stores what is left. Each thread keeps a patch of the tile in registers,
// and only the patch's rim goes through shared memory.
//
// engine/ops/stencil.c compiles this at run time, and defines the WPL_ macros. All names are
// prefixed, except those meant for the rule.
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

#include "warpline/grid.glsl"

layout(local_size_x = WPL_THREADS) in;

const ivec3 WPL_TILE = WPL_GROUP * WPL_PATCH;
const ivec3 WPL_CORE = max(WPL_PATCH - 2 * WPL_RADIUS, 0); // what no other thread reads
const int WPL_CELLS = WPL_PATCH.x * WPL_PATCH.y * WPL_PATCH.z;
const int WPL_RIM = WPL_CELLS - WPL_CORE.x * WPL_CORE.y * WPL_CORE.z;

// A run is one number, or a whole row of a patch where rows line up with vectors.
layout(binding = 0) restrict readonly buffer WplInput { WPL_RUN_TYPE wpl_input[]; };
layout(binding = 1) restrict writeonly buffer WplOutput { WPL_RUN_TYPE wpl_output[]; };
layout(binding = 2) restrict writeonly buffer WplStatus { uint wpl_overreach; };

layout(push_constant) uniform WplPass {
    ivec3 wpl_size;
    int wpl_steps;
    ivec3 wpl_halo;
    uint wpl_input_offset;
    uvec3 wpl_tiles;
    uint wpl_output_offset;
};

#if WPL_COMPONENTS == 1
#define wpl_component(value, index) value
#else
#define wpl_component(value, index) value[index]
#endif
#if WPL_RUN == 1
#define wpl_number(run, index) run
#else
#define wpl_number(run, index) run[index]
#endif

shared cell wpl_rims[WPL_RIM][WPL_THREADS];

const int WPL_NUMBERS = WPL_CELLS * WPL_COMPONENTS;
real wpl_next[WPL_NUMBERS];

// NVIDIA's compiler keeps this array in registers only if it is made of 32-bit words.
#if WPL_F64
uint wpl_low[WPL_NUMBERS], wpl_high[WPL_NUMBERS];
real wpl_get(int index) { return packDouble2x32(uvec2(wpl_low[index], wpl_high[index])); }
void wpl_set(int index, real number) {
    wpl_low[index] = unpackDouble2x32(number).x;
    wpl_high[index] = unpackDouble2x32(number).y;
}
#else
real wpl_patch[WPL_NUMBERS];
real wpl_get(int index) { return wpl_patch[index]; }
void wpl_set(int index, real number) { wpl_patch[index] = number; }
#endif

cell wpl_cell(int index) {
    cell value;
    [[unroll]] for (int i = 0; i < WPL_COMPONENTS; i++) {
        wpl_component(value, i) = wpl_get(index * WPL_COMPONENTS + i);
    }
    return value;
}

ivec3 wpl_current; // the cell of the patch that the rule is working on
int wpl_reach = 0; // the longest offset that the rule has asked for
ivec3 position;

ivec3 wpl_unflatten(int index, ivec3 size) {
    return ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

int wpl_flatten(ivec3 place, ivec3 size) { return place.x + size.x * (place.y + size.y * place.z); }

bool wpl_inside(ivec3 place, ivec3 size) { return all(lessThan(uvec3(place), uvec3(size))); }

// Numbers the rim: a cell's index in the patch, less the core cells that come before it.
int wpl_rim_index(ivec3 place) {
    const ivec3 inner = place - WPL_RADIUS, before = clamp(inner, ivec3(0), WPL_CORE);
    const ivec3 level = ivec3(lessThan(uvec3(inner), uvec3(WPL_CORE)));
    const ivec3 passed = ivec3(before.x * level.y * level.z, before.y * level.z, before.z);
    return wpl_flatten(place, WPL_PATCH) - wpl_flatten(passed, WPL_CORE);
}

// With constant offsets, this comes down to a register or one read of shared memory.
cell at(ivec3 offset) {
    const ivec3 allowed = clamp(offset, -WPL_RADIUS, WPL_RADIUS);
    if (offset != allowed) wpl_reach = max(abs(offset.x), max(abs(offset.y), abs(offset.z)));
    const ivec3 place = wpl_current + allowed;
    if (wpl_inside(place, WPL_PATCH)) return wpl_cell(wpl_flatten(place, WPL_PATCH));

    // Threads on the tile's border read the wrong cell here, but only for results that are dropped.
    const ivec3 hops = (place + WPL_TILE) / WPL_PATCH - WPL_GROUP;
    const uint owner = gl_LocalInvocationID.x + uint(wpl_flatten(hops, WPL_GROUP) + WPL_THREADS);
    return wpl_rims[wpl_rim_index(place - hops * WPL_PATCH)][owner % WPL_THREADS];
}

cell at(int x, int y, int z) { return at(ivec3(x, y, z)); }
cell at(int x, int y) { return at(ivec3(x, y, 0)); }
cell at(ivec2 offset) { return at(ivec3(offset, 0)); }

#include "rule"

// Where the patch's cells lie in the grid: x from wpl_places[x].x, y from wpl_places[y].y, ...
ivec3 wpl_places[max(WPL_PATCH.x, max(WPL_PATCH.y, WPL_PATCH.z))];

void wpl_find_places(ivec3 corner) {
    // Beyond a fixed edge, any cell will do, as long as runs stay whole.
    const ivec3 last = wpl_size - ivec3(WPL_RUN > 1 ? WPL_PATCH.x : 1, 1, 1);
    if (WPL_PERIODIC)
        corner = (corner + (wpl_halo + wpl_size - 1) / wpl_size * wpl_size) % wpl_size;
    [[unroll]] for (int i = 0; i < wpl_places.length(); i++) {
        wpl_places[i] = WPL_PERIODIC ? corner : clamp(corner, ivec3(0), wpl_size - 1);
        if (WPL_RUN > 1)
            wpl_places[i].x = i == 0 ? min(wpl_places[0].x, last.x) : wpl_places[0].x + i;
        corner += 1;
        if (WPL_PERIODIC) corner -= wpl_size * ivec3(equal(corner, wpl_size));
    }
}

ivec3 wpl_place_of(int index) {
    const ivec3 local = wpl_unflatten(index, WPL_PATCH);
    return ivec3(wpl_places[local.x].x, wpl_places[local.y].y, wpl_places[local.z].z);
}

uint wpl_run_index(ivec3 place, int component) {
    return uint(wpl_flatten(place, wpl_size) * WPL_COMPONENTS + component) / WPL_RUN;
}

void wpl_load() {
    [[unroll]] for (int first = 0; first < WPL_NUMBERS; first += WPL_RUN) {
        const uint index =
            wpl_run_index(wpl_place_of(first / WPL_COMPONENTS), first % WPL_COMPONENTS);
        const WPL_RUN_TYPE run = wpl_input[wpl_input_offset + index];
        [[unroll]] for (int i = 0; i < WPL_RUN; i++) { wpl_set(first + i, wpl_number(run, i)); }
    }
}

void wpl_store(ivec3 corner, ivec3 first_kept) {
    const ivec3 kept = min(WPL_TILE - 2 * wpl_halo, wpl_size - first_kept);
    [[unroll]] for (int first = 0; first < WPL_NUMBERS; first += WPL_RUN) {
        WPL_RUN_TYPE run;
        [[unroll]] for (int i = 0; i < WPL_RUN; i++) { wpl_number(run, i) = wpl_get(first + i); }
        const ivec3 place = corner + wpl_unflatten(first / WPL_COMPONENTS, WPL_PATCH);
        if (wpl_inside(place - first_kept, kept))
            wpl_output[wpl_output_offset + wpl_run_index(place, first % WPL_COMPONENTS)] = run;
    }
}

bool wpl_is_fixed(ivec3 place) {
    return !WPL_PERIODIC && !wpl_inside(place - WPL_RADIUS, max(wpl_size - 2 * WPL_RADIUS, 0));
}

void wpl_update(int index, ivec3 corner, bool at_edge) {
    wpl_current = wpl_unflatten(index, WPL_PATCH);
    position = wpl_place_of(index);
    cell value = rule();
    if (at_edge && wpl_is_fixed(corner + wpl_current)) value = wpl_cell(index);
    [[unroll]] for (int i = 0; i < WPL_COMPONENTS; i++) {
        wpl_next[index * WPL_COMPONENTS + i] = wpl_component(value, i);
    }
}

// Drivers give up unrolling a loop around a long rule, and the patch then leaves the registers.
// So WPL_EACH_CELL holds WPL_UPDATE(0) WPL_UPDATE(1) and so on.
#define WPL_UPDATE(index) wpl_update(index, corner, at_edge);

// `at_edge` is the same for the whole workgroup, so the others skip the tests for fixed cells.
void wpl_step(ivec3 corner, bool at_edge) {
    [[unroll]] for (int i = 0; i < WPL_CELLS; i++) {
        const ivec3 local = wpl_unflatten(i, WPL_PATCH);
        if (!wpl_inside(local - WPL_RADIUS, WPL_CORE))
            wpl_rims[wpl_rim_index(local)][gl_LocalInvocationID.x] = wpl_cell(i);
    }
    barrier();
    WPL_EACH_CELL;
    [[unroll]] for (int i = 0; i < WPL_NUMBERS; i++) { wpl_set(i, wpl_next[i]); }
    barrier();
}

void main() {
    const uint tile = wpl_group_index(), row = tile / wpl_tiles.x;
    if (row / wpl_tiles.y >= wpl_tiles.z) return;
    const ivec3 first_kept =
        ivec3(tile % wpl_tiles.x, row % wpl_tiles.y, row / wpl_tiles.y) * (WPL_TILE - 2 * wpl_halo);
    const ivec3 tile_corner = first_kept - wpl_halo;
    const ivec3 corner =
        tile_corner + wpl_unflatten(int(gl_LocalInvocationID.x), WPL_GROUP) * WPL_PATCH;

    wpl_find_places(corner);
    wpl_load();
    if (wpl_is_fixed(tile_corner) || wpl_is_fixed(tile_corner + WPL_TILE - 1)) {
        for (int i = 0; i < wpl_steps; i++) wpl_step(corner, true);
    } else {
        for (int i = 0; i < wpl_steps; i++) wpl_step(corner, false);
    }
    wpl_store(corner, first_kept);
    if (wpl_reach != 0) wpl_overreach = wpl_reach;
}
