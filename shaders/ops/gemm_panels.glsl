// What the products on the matrix units share. Each subgroup multiplies a panel of A's rows by a
// panel of B's columns, and keeps its sums in registers. All sizes are powers of two.

layout(constant_id = 9) const uint PANEL_M = 64;
layout(constant_id = 10) const uint PANEL_N = 64;
layout(constant_id = 11) const uint TILE_M = 128;
layout(constant_id = 12) const uint TILE_N = 256;

const uint PANELS_M = TILE_M / PANEL_M, PANELS_N = TILE_N / PANEL_N, SLAB = 2 * SHAPE_K;
const uint SUBGROUP = THREADS / (PANELS_M * PANELS_N);
const uint FRAGMENTS_M = PANEL_M / SHAPE_M, FRAGMENTS_N = PANEL_N / SHAPE_N;

// At the end, shared memory turns the sums into rows of C, a strip of each panel at a time.
const uint STRIP_PITCH = PANEL_N / PACK + 2, STRIP = SHAPE_M * STRIP_PITCH;
const uint STRIP_CHUNKS = PANELS_M * PANELS_N * STRIP;

uvec2 corner; // of the tile in C
uvec2 panel;  // the subgroup's first line of each operand, within the tile
sum_fragment sums[FRAGMENTS_M][FRAGMENTS_N];

void begin_panel() {
    const uvec2 tile = tile_of_group(uvec2(TILE_M, TILE_N));
    corner = uvec2(tile.x * TILE_M, tile.y * TILE_N);
    panel = uvec2(gl_SubgroupID % PANELS_M * PANEL_M, gl_SubgroupID / PANELS_M * PANEL_N);
    choose_led_slab(tile);
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) sums[i][j] = sum_fragment(0);
    }
}
