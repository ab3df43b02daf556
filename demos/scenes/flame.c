/* A burning jet, on a grid that follows the flame front: see flame/grid.h. */
#include "flame/grid.h"

#include "flame_draw.comp.h"
#include "flame_glow.comp.h"

#include <math.h>

enum { SOURCES = 24, HAZE_WIDTH = 80, HAZE_HEIGHT = 45 }; /* as in flame_light.glsl */

static const double LONGEST_FRAME = 1.0 / 60; /* a slower device sees the flame in slow motion */
static const float STRONGEST_WIND = 0.45F, WIND_EASING = 0.08F;

typedef struct flame {
    flame_grid grid;
    double owed_steps;
    bool shows_blocks;
    wpl_kernel *glow_kernel, *draw_kernel;
    wpl_buffer *glow;
} flame;

static void open_flame(void *state, const scene_setup *setup) {
    flame *f = state;
    flame_grid_open(&f->grid, setup, false);
    f->glow_kernel = flame_kernel(&f->grid, setup, &flame_glow_kernel);
    f->draw_kernel = flame_kernel(&f->grid, setup, &flame_draw_kernel);
    const uint64_t colours = SOURCES * SOURCES + HAZE_WIDTH * HAZE_HEIGHT;
    f->glow =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = colours * 4 * sizeof(float)});
}

static void step_flame(void *state, const scene_frame *frame) {
    flame *f = state;
    if (scene_typed(frame, 'f')) f->grid.supply = 1 - f->grid.supply;
    const float side = fminf(fmaxf(2 * frame->pointer[0] / (float)frame->width - 1, -1), 1);
    f->grid.wind += WIND_EASING * ((frame->left_button ? STRONGEST_WIND * side : 0) - f->grid.wind);

    f->owed_steps += fmin(frame->seconds, LONGEST_FRAME) / flame_time_step(&f->grid);
    const uint32_t steps = (uint32_t)f->owed_steps;
    f->owed_steps -= steps;
    flame_advance(frame->stream, &f->grid, steps);
}

static void launch(const flame *f, const scene_frame *frame, wpl_kernel *kernel, wpl_grid grid,
                   bool gathers) {
    const float size[] = {(float)frame->width, (float)frame->height};
    WPL_LAUNCH(frame->stream, kernel, grid, wpl_buf("levels", f->grid.levels[0]),
               wpl_buf("cells", f->grid.cells[0]), wpl_buf("glow", f->glow),
               kernel == f->draw_kernel ? wpl_buf("pixels", frame->pixels) : wpl_no_arg(),
               wpl_values("size", WPL_F32, size, 2), wpl_bool("gathers", gathers),
               wpl_bool("shows_blocks", f->shows_blocks));
}

static void draw_flame(void *state, const scene_frame *frame) {
    flame *f = state;
    f->shows_blocks ^= scene_typed(frame, 'g');
    launch(f, frame, f->glow_kernel, wpl_threads2(SOURCES, SOURCES), true);
    launch(f, frame, f->glow_kernel, wpl_threads2(HAZE_WIDTH, HAZE_HEIGHT), false);
    launch(f, frame, f->draw_kernel, wpl_threads2(frame->width, frame->height), false);
}

const scene flame_scene = {
    .name = "flame",
    .summary = "a burning jet, on a grid that the GPU refines around the flame front",
    .keys = "G\tshow the grid\nF\tfuel off and on\ndrag\twind\n",
    .size_means = "finest cells along each side, a multiple of 128",
    .sizes = {256, 1024, 4096},
    .min_size = FLAME_ROOT,
    .max_size = 4096,
    .state_size = sizeof(flame),
    .open = open_flame,
    .step = step_flame,
    .draw = draw_flame,
};
