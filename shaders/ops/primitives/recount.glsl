// What look_back.glsl does, for a small input: each workgroup adds up all that precedes its tile
// by itself. That is quicker than a further launch to clear a board and then a wait for posts.
//
// QUADS is 1, a State is a uint, and the operator commutes. The kernel also defines quad_total(),
// whose arrays are aligned.

void load_tile(uint start, bool whole);
State quad_total(uint at);

// One scan serves for the tile, in x, and for what precedes it, in y.
#define WPL_TYPE uvec2
#define WPL_COMBINE(a, b) uvec2(combine(a.x, b.x), combine(a.y, b.y))
#define WPL_IDENTITY uvec2(NOTHING)
#include "warpline/workgroup.glsl"

const uint IN_FLIGHT = 8;

State own_quad;
void set_quad_total(uint quad, State total) { own_quad = total; }
State before_quad(uint quad) { return own_quad; }
uint claim_tile() { return gl_WorkGroupID.x; }

// This invocation's share of IN_FLIGHT of the tiles before `end`. It counts back from there, so
// that the workgroups do not all ask for the same lines at once.
State recount(uint first, uint end) {
    State parts[IN_FLIGHT], sum = NOTHING;
    [[unroll]] for (uint k = 0; k < IN_FLIGHT; k++) {
        parts[k] = quad_total(striped(end - 1 - min(first + k, end - 1)));
    }
    [[unroll]] for (uint k = 0; k < IN_FLIGHT; k++) {
        if (first + k < end) sum = combine(sum, parts[k]);
    }
    return sum;
}

State scan_tile(uint tile, out State total) {
    State earlier = NOTHING;
    load_tile(tile * TILE, false);
    for (uint first = 0; first < tile; first += IN_FLIGHT)
        earlier = combine(earlier, recount(first, tile));
    uvec2 totals;
    own_quad = wpl_workgroup_exclusive_scan(uvec2(own_quad, earlier), totals).x;
    total = totals.x;
    return totals.y;
}
