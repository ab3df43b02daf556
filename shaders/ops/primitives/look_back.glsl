// A prefix sum in one pass over memory, after Merrill and Garland, "Single-pass Parallel Prefix
// Scan with Decoupled Look-back" (2016), with two changes.
//
// The order is fixed, so floats give the same bits on every run. Tiles form blocks of WINDOW.
// Each tile publishes its own total, except that the last of a block publishes the total of all
// the input so far. What precedes a tile is then one unbroken row of at most WINDOW posts, which
// the workgroup reads at once and reduces.
//
// No workgroup depends on another's progress (Smith, Levien and Owens, "Decoupled Fallback",
// 2025). One that has polled a post `patience` times takes that tile's place, runs the very same
// code up to the publishing, and starts again.
//
// The kernel defines State, NOTHING, combine() and load_tile(). Its to_post() and from_post() turn
// a State into two words and a one-bit tag, as x, y and z, and back.

layout(constant_id = 5) const uint WINDOW = 1; // at most THREADS
// Tickets make sure that earlier tiles have started; most GPUs start workgroups in order anyway.
// Backwards, every look-back fails, which is for tests.
const uint BY_GROUP = 0, BY_TICKET = 1, BACKWARDS = 2;
layout(constant_id = 7) const uint ORDER = BY_TICKET;

#define WPL_TYPE State
#define WPL_COMBINE combine
#define WPL_IDENTITY NOTHING
#include "warpline/workgroup.glsl"

// Loads the tile that starts at this element, and calls set_quad_total() for each quad.
void load_tile(uint start, bool whole);

// Each post has a cache line to itself: writes to a line that many are polling queue up. Each of
// its words holds 16 bits of the operand and a mark of its own, so no fence is needed.
struct Line {
    uvec4 post;
    uvec4 padding[7];
};

// All zero at the start.
layout(binding = 10) volatile buffer Board {
    uint next_ticket, selected_count, header_padding[30];
    Line lines[];
};

const uint POSTED = 1u << 31, TAG_SHIFT = 16;
const uint NO_TILE = ~0u;

bool closes_block(uint tile) { return tile % WINDOW == WINDOW - 1; }

// A stand-in never replaces a post: working in place, it may have loaded the owner's results.
void publish(uint tile, State state, bool stand_in) {
    const uvec3 fields = to_post(state);
    const uvec4 post =
        POSTED | fields.z << TAG_SHIFT | fields.xxyy >> uvec4(0, 16, 0, 16) & 0xffffu;
    if (stand_in) {
        [[unroll]] for (uint k = 0; k < 4; k++) atomicCompSwap(lines[tile].post[k], 0, post[k]);
    } else {
        lines[tile].post = post;
    }
}

bool is_complete(uvec4 post) { return (post.x & post.y & post.z & post.w & POSTED) != 0; }

State state_of(uvec4 post) {
    return from_post(uvec3(post.xz & 0xffffu | post.yw << 16, post.x >> TAG_SHIFT & 1));
}

// The last try is atomic, so that it sees a stand-in's post whatever a device's caches do.
uvec4 await_post(uint tile) {
    uvec4 post = lines[tile].post;
    for (uint polls = 1; polls < given.patience && !is_complete(post); polls++)
        post = lines[tile].post;
    if (!is_complete(post)) {
        [[unroll]] for (uint k = 0; k < 4; k++) post[k] = atomicOr(lines[tile].post[k], 0);
    }
    return post;
}

shared uint first_missing;

// What precedes the tile, unless it sets first_missing.
State look_back(uint tile) {
    const uint source = max(tile / WINDOW * WINDOW, 1) - 1 + gl_LocalInvocationIndex;
    State state = NOTHING;
    if (source < tile) {
        const uvec4 post = await_post(source);
        if (!is_complete(post)) atomicMin(first_missing, source);
        state = state_of(post);
    }
    return wpl_workgroup_reduce(state);
}

// Invocations load quads side by side, but scan runs of them. The quads' totals cross over here.
const uint QUAD_STRIDE = QUADS | 1;
shared State quad_cells[THREADS * QUAD_STRIDE];

uint cell_of(uint quad) {
    const uint thread = gl_LocalInvocationIndex;
    return (quad * THREADS / QUADS + thread / QUADS) * QUAD_STRIDE + thread % QUADS;
}
void set_quad_total(uint quad, State total) { quad_cells[cell_of(quad)] = total; }

// What precedes the quad in its tile, after scan_tile().
State before_quad(uint quad) { return quad_cells[cell_of(quad)]; }

State scan_quad_totals() {
    const uint run = gl_LocalInvocationIndex * QUAD_STRIDE;
    State sum = NOTHING, total;
    [[unroll]] for (uint k = 0; k < QUADS; k++) sum = combine(sum, quad_cells[run + k]);
    sum = wpl_workgroup_exclusive_scan(sum, total);
    [[unroll]] for (uint k = 0; k < QUADS; k++) {
        const State next = combine(sum, quad_cells[run + k]);
        quad_cells[run + k] = sum;
        sum = next;
    }
    return total;
}

shared uint drawn_ticket;

// This workgroup's tile within the piece.
uint claim_tile() {
    const uint last = gl_NumWorkGroups.x - 1;
    if (ORDER == BY_GROUP || last == 0) return gl_WorkGroupID.x;
    if (gl_LocalInvocationIndex == 0) {
        drawn_ticket = atomicAdd(next_ticket, 1);
        if (drawn_ticket == last) atomicExchange(next_ticket, 0); // for the next launch
    }
    barrier();
    return ORDER == BACKWARDS ? last - drawn_ticket : drawn_ticket;
}

// Loads and scans a tile, and publishes its post. If a post that it needs is missing, it returns
// the first such tile instead of NO_TILE.
uint attempt_tile(uint tile, bool stand_in, out State before, out State total) {
    const uint start = tile * TILE - given.piece.first;
    if (gl_LocalInvocationIndex == 0) first_missing = NO_TILE;
    if (is_whole(start + TILE))
        load_tile(start, true);
    else
        load_tile(start, false);
    if (stand_in) memoryBarrierBuffer();
    barrier();
    total = scan_quad_totals();

    if (!closes_block(tile) && is_publisher()) publish(tile, total, stand_in);
    before = NOTHING;
    if (!stand_in || closes_block(tile)) before = look_back(tile);
    const uint missing = first_missing;
    if (missing == NO_TILE && closes_block(tile) && is_publisher())
        publish(tile, combine(before, total), stand_in);
    return missing;
}

// Leaves the piece's tile loaded and scanned, and returns what precedes it in the whole input.
// The first attempt stands outside the loop, where it compiles to faster code.
State scan_tile(uint tile_in_piece, out State total) {
    const uint own = given.piece.first / TILE + tile_in_piece;
    State before;
    uint tile = attempt_tile(own, false, before, total);
    while (tile != NO_TILE) {
        memoryBarrierBuffer();
        barrier();
        const uint missing = attempt_tile(tile, tile != own, before, total);
        // Back to what is missing, and from there forward, a block at a time.
        const uint next_closer = (tile + 1) / WINDOW * WINDOW + WINDOW - 1;
        tile = missing != NO_TILE || tile == own ? missing : min(next_closer, own);
    }
    return before;
}
