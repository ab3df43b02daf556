#include "grid.h"

#include "flame_judge.comp.h"
#include "flame_refine.comp.h"
#include "flame_step.comp.h"
#include "flame_transfer.comp.h"

#include <math.h>
#include <stdlib.h>

/* The size of a launch with no rows, and a count of 0: see Leaves in flame_grid.glsl. */
static const uint32_t NO_LEAVES[] = {64, 0, 1, 0};
static const double COURANT = 0.3;    /* finest cells in a step, at unit speed */
static const double PERIOD = 64;      /* of the flow, in seconds */
static const float TOLERANCE = 0.01F; /* of the second difference between cells */

static uint64_t tile_count(const flame_grid *grid) {
    return (uint64_t)grid->size * grid->size / (FLAME_BLOCK * FLAME_BLOCK);
}

static size_t level_start(const flame_grid *grid, int level) {
    const size_t side = grid->size >> level;
    return ((size_t)grid->size * grid->size - side * side) / 3 * 4;
}

static void swap(wpl_buffer *pair[2]) {
    wpl_buffer *first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

static void build_tree(wpl_stream *stream, flame_grid *grid) {
    const uint32_t tiles = grid->size / FLAME_BLOCK;
    wpl_write(stream, grid->leaves, 0, NO_LEAVES, sizeof NO_LEAVES);
    swap(grid->levels);
    WPL_LAUNCH(stream, grid->refine, wpl_threads2(tiles, tiles), wpl_buf("Leaves", grid->leaves),
               wpl_buf("wishes", grid->wishes), wpl_buf("levels", grid->levels[0]));
}

static void regrid(wpl_stream *stream, flame_grid *grid) {
    const wpl_grid each_leaf = wpl_indirect(grid->leaves, 0);
    const wpl_arg leaves = wpl_buf("Leaves", grid->leaves);
    WPL_LAUNCH(stream, grid->judge, each_leaf, leaves, wpl_buf("cells", grid->cells[0]),
               wpl_buf("wishes", grid->wishes), wpl_f32("tolerance", TOLERANCE));
    build_tree(stream, grid);
    swap(grid->cells);
    WPL_LAUNCH(stream, grid->transfer, each_leaf, leaves, wpl_buf("old_levels", grid->levels[1]),
               wpl_buf("before", grid->cells[1]), wpl_buf("after", grid->cells[0]));
}

wpl_kernel *flame_kernel(const flame_grid *grid, const scene_setup *setup,
                         const wpl_embedded_kernel *code) {
    return scene_kernel(
        setup, code,
        WPL_ARGS(wpl_i32("SIZE", (int32_t)grid->size), wpl_bool("UNIFORM", grid->uniform)));
}

void flame_grid_open(flame_grid *grid, const scene_setup *setup, bool uniform) {
    *grid = (flame_grid){.size = setup->size, .uniform = uniform, .supply = 1};
    if (grid->size % FLAME_ROOT != 0) {
        wpl_stream_fail(setup->stream, WPL_ERROR_ARGUMENT,
                        "the size must be a multiple of %d, not %u", FLAME_ROOT, grid->size);
        return;
    }
    const wpl_buffer_desc cells = {.size = level_start(grid, uniform ? 1 : FLAME_COARSEST + 1) *
                                           sizeof(flame_gas),
                                   .label = "gas"};
    const wpl_buffer_desc map = {.size = tile_count(grid) * sizeof(int32_t)};
    for (int i = 0; i < 2; i++) {
        grid->cells[i] = wpl_buffer_create(setup->device, &cells);
        grid->levels[i] = wpl_buffer_create(setup->device, &map);
    }
    grid->leaves =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = sizeof NO_LEAVES + map.size});
    grid->step = flame_kernel(grid, setup, &flame_step_kernel);
    if (uniform) return;

    grid->wishes = wpl_buffer_create(setup->device, &map);
    grid->judge = flame_kernel(grid, setup, &flame_judge_kernel);
    grid->refine = flame_kernel(grid, setup, &flame_refine_kernel);
    grid->transfer = flame_kernel(grid, setup, &flame_transfer_kernel);
    wpl_fill(setup->stream, grid->wishes, 0, WPL_WHOLE, FLAME_COARSEST);
    build_tree(setup->stream, grid);
}

void flame_grid_close(flame_grid *grid) {
    wpl_buffer *buffers[] = {grid->cells[0],  grid->cells[1], grid->levels[0],
                             grid->levels[1], grid->wishes,   grid->leaves};
    wpl_kernel *kernels[] = {grid->step, grid->judge, grid->refine, grid->transfer};
    for (size_t i = 0; i < WPL_COUNT(buffers); i++) wpl_buffer_destroy(buffers[i]);
    for (size_t i = 0; i < WPL_COUNT(kernels); i++) wpl_kernel_destroy(kernels[i]);
}

double flame_time_step(const flame_grid *grid) { return COURANT / grid->size; }

void flame_advance(wpl_stream *stream, flame_grid *grid, uint32_t steps) {
    const uint32_t tiles = grid->size / FLAME_BLOCK;
    const wpl_grid blocks =
        grid->uniform ? wpl_groups2(tiles, tiles) : wpl_indirect(grid->leaves, 0);
    const double dt = flame_time_step(grid);
    for (uint32_t i = 0; i < steps; i++) {
        const double time = fmod(((double)grid->steps + 0.5) * dt, PERIOD);
        swap(grid->cells);
        WPL_LAUNCH(stream, grid->step, blocks, wpl_buf("Leaves", grid->leaves),
                   wpl_buf("levels", grid->levels[0]), wpl_buf("before", grid->cells[1]),
                   wpl_buf("after", grid->cells[0]), wpl_f32("time", (float)time),
                   wpl_f32("dt", (float)dt), wpl_f32("wind", grid->wind),
                   wpl_f32("supply", grid->supply));
        if (++grid->steps % FLAME_REGRID_STEPS == 0 && !grid->uniform) regrid(stream, grid);
    }
}

/* In place: the finest level's array comes first, and its dead cells take the coarse values. */
static double expand(const flame_grid *grid, flame_gas *cells, const int32_t *levels) {
    const size_t size = grid->size;
    size_t finest = 0;
    for (size_t y = 0; y < size; y++)
        for (size_t x = 0; x < size; x++) {
            const int level = levels[y / FLAME_BLOCK * (size / FLAME_BLOCK) + x / FLAME_BLOCK];
            cells[y * size + x] =
                cells[level_start(grid, level) + (y >> level) * (size >> level) + (x >> level)];
            finest += level == 0;
        }
    return (double)finest / (double)(size * size);
}

flame_gas *flame_download(wpl_stream *stream, const flame_grid *grid, double *finest_share) {
    const uint64_t cell_bytes = wpl_buffer_size(grid->cells[0]),
                   level_bytes = wpl_buffer_size(grid->levels[0]);
    flame_gas *cells = malloc(cell_bytes + 1);
    int32_t *levels = malloc(level_bytes + 1);
    if (cells && levels && wpl_read(stream, grid->cells[0], 0, cells, cell_bytes) == WPL_OK &&
        wpl_read(stream, grid->levels[0], 0, levels, level_bytes) == WPL_OK) {
        const double share = expand(grid, cells, levels);
        if (finest_share) *finest_share = share;
    } else {
        free(cells);
        cells = NULL;
    }
    free(levels);
    return cells;
}

double flame_temperature_error(const flame_gas *gas, const flame_gas *reference, size_t count) {
    double missed = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        const double wanted = reference[i].temperature, difference = gas[i].temperature - wanted;
        missed += difference * difference;
        total += wanted * wanted;
    }
    return sqrt(missed / total);
}
