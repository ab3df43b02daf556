// One time step of one block, by finite volumes: what leaves a cell through a face enters the next.
// Between cells of one level the flux is second order, with van Leer's monotonized central limiter.
// Between levels both blocks compute the same first-order flux on the finer one's faces.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_grid.glsl"
#include "flame_physics.glsl"

layout(local_size_x = 128) in;

layout(binding = 1) readonly buffer Levels { int levels[]; };
layout(binding = 2) readonly buffer Before { Gas before[]; };
layout(binding = 3) writeonly buffer After { Gas after[]; };

layout(push_constant) uniform Push { float time, dt, wind, supply; };

const int THREADS = int(gl_WorkGroupSize.x), HALO = 2, SPAN = BLOCK + 2 * HALO, CORNERS = BLOCK + 1;
shared Gas tile[SPAN * SPAN];
shared float potentials[CORNERS * CORNERS];
shared Gas edge_fluxes[4][BLOCK];
shared bool edge_is_special[4][BLOCK];

const ivec2 OUTWARD[4] = {ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1)};
const int OUTSIDE = -1;

Leaf leaf;

float potential(ivec2 corner, int level) {
    return stream_function(vec2(corner << level) / SIZE - vec2(0.5, 0), time, wind);
}

int level_at(ivec2 cell) {
    return !in_domain(cell, leaf.level) ? OUTSIDE : UNIFORM ? 0 : levels[tile_of(cell, leaf.level)];
}

// The ends of a cell's face, ordered so that the potential's rise between them flows outwards.
ivec4 face_ends(ivec2 cell, ivec2 outward) {
    const ivec2 along = ivec2(outward.y, -outward.x);
    return (ivec4(outward - along, outward + along) + 1) / 2 + cell.xyxy;
}

Gas plain_flux(ivec2 cell, int level, ivec2 outward, Gas own, Gas other, float conductance) {
    const ivec4 ends = face_ends(cell, outward);
    const float flow = potential(ends.zw, level) - potential(ends.xy, level);
    return flow * (flow > 0 ? own : other) + conductance * (own - other);
}

// Out of a cell whose neighbour is of another level, or outside.
Gas special_flux(ivec2 cell, ivec2 outward, int other_level) {
    const Gas own = before[cell_index(cell, leaf.level)];
    if (other_level == OUTSIDE) {
        const float x = ((cell.x + 0.5) * (1 << leaf.level)) / SIZE - 0.5;
        const Gas entering = Gas(outward.y < 0 && abs(x) < NOZZLE ? supply : 0, 0, 0, 0);
        return plain_flux(cell, leaf.level, outward, own, entering, 0);
    }
    const int fine = min(leaf.level, other_level), parts = 1 << leaf.level - fine;
    const float conductance = DIFFUSIVITY * 2 / (1 + (1 << abs(leaf.level - other_level)));
    Gas flux = Gas(0);
    for (int part = 0; part < parts; part++) {
        const ivec2 inner = cell * parts + max(outward, 0) * (parts - 1) + abs(outward.yx) * part;
        const Gas other = before[cell_index(inner + outward >> other_level - fine, other_level)];
        flux += plain_flux(inner, fine, outward, own, other, conductance);
    }
    return flux;
}

void load_block() {
    const int self = int(gl_LocalInvocationIndex);
    // A halo of another level repeats the block's edge, which leaves that cell without a slope.
    [[unroll]] for (int turn = 0; turn < (SPAN * SPAN + THREADS - 1) / THREADS; turn++) {
        const int i = min(turn * THREADS + self, SPAN * SPAN - 1);
        const ivec2 local = ivec2(i % SPAN, i / SPAN) - HALO, cell = leaf.corner + local;
        const ivec2 source =
            level_at(cell) == leaf.level ? cell : leaf.corner + clamp(local, 0, BLOCK - 1);
        tile[i] = before[cell_index(source, leaf.level)];
    }
    for (int i = self; i < CORNERS * CORNERS; i += THREADS) {
        potentials[i] = potential(leaf.corner + ivec2(i % CORNERS, i / CORNERS), leaf.level);
    }
    if (self >= THREADS - 4 * BLOCK) {
        const int side = self / BLOCK % 4, along = self % BLOCK;
        const ivec2 outward = OUTWARD[side];
        const ivec2 cell = leaf.corner + max(outward, 0) * (BLOCK - 1) + abs(outward.yx) * along;
        const int other_level = level_at(cell + outward);
        edge_is_special[side][along] = other_level != leaf.level;
        if (other_level != leaf.level)
            edge_fluxes[side][along] = special_flux(cell, outward, other_level);
    }
}

Gas limited_slope(Gas behind, Gas ahead) {
    const Gas central = 0.5 * (behind + ahead);
    return clamp(central, min(2 * max(behind, ahead), 0), max(2 * min(behind, ahead), 0));
}

// `rate` is the time step over a cell's area.
Gas outflow(ivec2 local, int side, float rate) {
    const ivec2 outward = OUTWARD[side];
    const int along = local[1 - side / 2];
    const bool on_edge = local[side / 2] == side % 2 * (BLOCK - 1);
    if (on_edge && edge_is_special[side][along]) return edge_fluxes[side][along];

    const ivec4 ends = face_ends(local, outward);
    const float flow =
        potentials[ends.w * CORNERS + ends.z] - potentials[ends.y * CORNERS + ends.x];
    const int own = (local.y + HALO) * SPAN + local.x + HALO, step = outward.y * SPAN + outward.x;
    const int upwind = flow > 0 ? own : own + step, downwards = flow > 0 ? step : -step;
    const Gas source = tile[upwind], ahead = tile[upwind + downwards] - source;
    const Gas slope = limited_slope(source - tile[upwind - downwards], ahead);
    return flow * (source + 0.5 * (1 - abs(flow) * rate) * slope) -
           (flow > 0 ? DIFFUSIVITY : -DIFFUSIVITY) * ahead;
}

void main() {
    if (!UNIFORM && leaf_number() >= leaf_count) return;
    leaf = UNIFORM ? Leaf(ivec2(gl_WorkGroupID.xy) * BLOCK, 0) : unpack_leaf(leaves[leaf_number()]);
    load_block();
    barrier();

    const float side = float(SIZE >> leaf.level), rate = dt * side * side;
    for (int i = int(gl_LocalInvocationIndex); i < BLOCK * BLOCK; i += THREADS) {
        const ivec2 local = ivec2(i % BLOCK, i / BLOCK);
        Gas lost = Gas(0);
        [[unroll]] for (int face = 0; face < 4; face++) lost += outflow(local, face, rate);
        const Gas moved = tile[(local.y + HALO) * SPAN + local.x + HALO] - rate * lost;
        after[cell_index(leaf.corner + local, leaf.level)] = react(moved, dt);
    }
}
