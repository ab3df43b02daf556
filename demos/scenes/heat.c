/* Heat that is painted onto a plate, and spreads by the stencil operation. */
#include "heat.h"

#include "cluster/slab.h"
#include "viewer/scene_legacy.h"

#include "heat_draw.comp.h"
#include "heat_paint.comp.h"

#include <math.h>

static const float MAX_RATE = 0.2F, LONGEST_FRAME = 0.1F;
static const float PEN_POWER = 26, MOUSE_POWER = 60; /* degrees a second */

/* The grid covers the picture, whatever its shape. */
typedef struct mapping {
    float corner[2], cells_per_pixel;
} mapping;

static mapping map_picture(const heat *h, const scene_frame *frame) {
    const float picture[] = {(float)frame->width, (float)frame->height};
    mapping map = {.cells_per_pixel =
                       fminf((float)h->size[0] / picture[0], (float)h->size[1] / picture[1])};
    for (int axis = 0; axis < 2; axis++)
        map.corner[axis] =
            ((float)h->size[axis] - 1 - (picture[axis] - 1) * map.cells_per_pixel) / 2;
    return map;
}

static void open_heat(void *state, const scene_setup *setup) {
    heat *h = state;
    h->size[0] = (int32_t)setup->size;
    h->size[1] = h->size[0] * 9 / 16;
    const uint64_t size = sizeof(float) * (uint64_t)h->size[0] * (uint64_t)h->size[1];
    h->grid = wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = size});
    h->paint = scene_kernel(setup, &heat_paint_kernel, NULL, 0);
    h->draw = scene_kernel(setup, &heat_draw_kernel, NULL, 0);
}

/* Hot and cold pens chase each other around a slowly turning figure. */
static void wander(const heat *h, int pen, float time, float place[2]) {
    const float turn = 1.5707963F * (float)pen + 0.55F * time,
                loop = 1.5707963F * (float)pen - 2.1F * time;
    place[0] = (float)h->size[0] * (0.5F + 0.29F * cosf(turn) + 0.1F * cosf(loop));
    place[1] = (float)h->size[1] * (0.5F + 0.23F * sinf(turn) + 0.17F * sinf(loop));
}

static void move_pens(heat *h, const scene_frame *frame, float seconds) {
    const mapping map = map_picture(h, frame);
    for (int axis = 0; axis < 2; axis++) {
        h->strokes[0][2 + axis] = map.corner[axis] + frame->pointer[axis] * map.cells_per_pixel;
        h->strokes[0][axis] = h->strokes[0][2 + axis] - frame->motion[axis] * map.cells_per_pixel;
    }
    h->inks[0][0] = MOUSE_POWER * seconds * (float)(frame->left_button - frame->right_button);
    for (int pen = 1; pen < HEAT_PENS; pen++) {
        wander(h, pen, h->time, h->strokes[pen]);
        wander(h, pen, h->time + seconds, h->strokes[pen] + 2);
        h->inks[pen][0] = h->pens_rest ? 0 : (pen % 2 ? PEN_POWER : -PEN_POWER) * seconds;
    }
    for (int pen = 0; pen < HEAT_PENS; pen++) h->inks[pen][1] = HEAT_PEN_WIDTH * (float)h->size[0];
    h->time += seconds;
}

static lgl_shape legacy_shape(const heat *h) {
    return lgl_matrix((size_t)h->size[1], (size_t)h->size[0]);
}

static void enter_legacy(void *state, wpl_stream *stream, lgl_context *gl) {
    heat *h = state;
    if (!h->legacy_grid) {
        h->legacy_paint = scene_legacy_kernel(stream, gl, "heat_pens.glsl", NULL);
        h->legacy_grid = lgl_array_create(gl, &(lgl_array_desc){.shape = legacy_shape(h)});
    }
    scene_to_legacy(gl, h->legacy_grid, stream, h->grid);
}

static void advance_legacy(const heat *h, const scene_frame *frame, float kept, float rate,
                           uint32_t steps) {
    lgl_context *gl = frame->gl;
    lgl_begin(gl, "heat");
    lgl_array *painted = lgl_scratch(gl, legacy_shape(h));
    LGL_LAUNCH(gl, h->legacy_paint, lgl_into(painted), lgl_in("grid", h->legacy_grid),
               lgl_ints("size", h->size, 2), lgl_floats("strokes", h->strokes[0], 4 * HEAT_PENS),
               lgl_floats("inks", h->inks[0], 4 * HEAT_PENS), lgl_f32("kept", kept));
    lgl_heat(gl, painted, rate, steps, h->legacy_grid);
    scene_from_legacy(frame->stream, h->grid, gl, h->legacy_grid);
    lgl_end(gl);
}

static void advance(const heat *h, const scene_frame *frame, float kept, float rate,
                    uint32_t steps) {
    const uint32_t width = (uint32_t)h->size[0], height = (uint32_t)h->size[1];
    const row_span own = rows_of_rank(height, ranks.own);
    WPL_LAUNCH(frame->stream, h->paint, wpl_threads2(width, own.count), wpl_buf("grid", h->grid),
               wpl_i32("first_row", (int32_t)own.first), wpl_values("size", WPL_I32, h->size, 2),
               wpl_values("strokes", WPL_F32, h->strokes, 4 * HEAT_PENS),
               wpl_values("inks", WPL_F32, h->inks, 4 * HEAT_PENS), wpl_f32("kept", kept));
    const wpl_arg diffusion = wpl_f32("rate", rate);
    slab_stencil(frame->stream, &(wpl_stencil_desc){.input = h->grid,
                                                    .width = width,
                                                    .height = height,
                                                    .rule = scene_text("heat_rule.glsl"),
                                                    .args = &diffusion,
                                                    .arg_count = 1,
                                                    .steps = steps});
}

static void step_heat(void *state, const scene_frame *frame) {
    heat *h = state;
    const float seconds = fminf(frame->seconds, LONGEST_FRAME);
    h->pens_rest ^= scene_typed(frame, 'a');
    move_pens(h, frame, seconds);
    const float spread = HEAT_DIFFUSIVITY * seconds * (float)(h->size[0] * h->size[0]);
    const uint32_t steps = (uint32_t)(spread / MAX_RATE) + 1;
    const float kept = scene_typed(frame, 'c') ? 0 : 1;
    (frame->gl ? advance_legacy : advance)(h, frame, kept, spread / (float)steps, steps);
}

static void draw_heat(void *state, const scene_frame *frame) {
    const heat *h = state;
    const mapping map = map_picture(h, frame);
    const int32_t picture[] = {(int32_t)frame->width, (int32_t)frame->height};
    WPL_LAUNCH(frame->stream, h->draw, wpl_threads2(frame->width, frame->height),
               wpl_buf("pixels", frame->pixels), wpl_buf("grid", h->grid),
               wpl_values("size", WPL_I32, h->size, 2), wpl_values("picture", WPL_I32, picture, 2),
               wpl_values("corner", WPL_F32, map.corner, 2),
               wpl_f32("cells_per_pixel", map.cells_per_pixel));
}

static scene_arrays heat_arrays(void *state) {
    heat *h = state;
    return (scene_arrays){
        2,
        {{"temperature", WPL_F32, (uint32_t)h->size[1], (uint32_t)h->size[0], .buffer = h->grid},
         {"time", WPL_F32, 1, 1, .host = &h->time}}};
}

const scene heat_scene = {
    .name = "heat",
    .summary = "paint heat and cold, and watch them spread",
    .keys = "left\tpaint heat\nright\tpaint cold\na\twandering pens\nc\tclear\n",
    .size_means = "cells across the plate",
    .sizes = {320, 960, 2560},
    .min_size = 64,
    .max_size = 4096,
    .state_size = sizeof(heat),
    .open = open_heat,
    .step = step_heat,
    .draw = draw_heat,
    .enter_legacy = enter_legacy,
    .arrays = heat_arrays,
};
