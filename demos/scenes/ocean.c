/* A sea as the sum of size x size waves, by FFT (Tessendorf, "Simulating ocean water", 2001). */
#include "ocean.h"

#include "viewer/scene_legacy.h"
#include "workloads/random.h"

#include "ocean_draw.comp.h"
#include "ocean_evolve.comp.h"
#include "ocean_levels.comp.h"
#include "ocean_normals.comp.h"

#include <math.h>
#include <stdlib.h>

static const double TURN = 6.283185307179586, GRAVITY = 9.81;
static const double STEEPNESS = 0.026, PEAK_LENGTH = 52, WIND[] = {0.45, 0.893};
static const float LOWEST_EYE = 4;

/* A Pierson-Moskowitz spectrum, spread around the wind. Its random part depends on the wave alone,
 * so a larger size adds detail to the same sea. */
static void amplitude(int size, int x, int z, double result[2]) {
    result[0] = result[1] = 0;
    if ((x == 0 && z == 0) || 2 * abs(x) == size || 2 * abs(z) == size) return;
    const double number = sqrt(x * x + z * z), long_waves = OCEAN_SIDE / PEAK_LENGTH / number;
    const double downwind = (1 + (x * WIND[0] + z * WIND[1]) / number) / 2;
    const double spread = downwind * downwind * downwind * 16 / (5 * TURN);
    const double energy = STEEPNESS / 4 * spread * exp(-1.25 * long_waves * long_waves);
    const uint64_t wave = (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
    const double radius =
        sqrt(-energy * log(1.0 - random_unit(1, wave))) * OCEAN_SIDE / (TURN * number * number);
    result[0] = radius * cos(TURN * random_unit(2, wave));
    result[1] = radius * sin(TURN * random_unit(2, wave));
}

static int wave_number(uint32_t size, uint32_t bin) {
    return (int)((bin + size / 2) % size) - (int)size / 2;
}

/* A wave, and the conjugate of its opposite: together they keep the heights real. */
static void wave_pair(uint32_t size, uint32_t column, uint32_t row, double pair[4]) {
    const int x = wave_number(size, column), z = wave_number(size, row);
    amplitude((int)size, x, z, pair);
    amplitude((int)size, -x, -z, pair + 2);
    pair[3] = -pair[3];
}

void ocean_term(uint32_t size, uint32_t column, uint32_t row, double time, double term[2]) {
    double pair[4];
    wave_pair(size, column, row, pair);
    const double number = hypot(wave_number(size, column), wave_number(size, row));
    const double angle = sqrt(GRAVITY * TURN / OCEAN_SIDE * number) * time;
    term[0] = (pair[0] + pair[2]) * cos(angle) - (pair[1] - pair[3]) * sin(angle);
    term[1] = (pair[1] + pair[3]) * cos(angle) + (pair[0] - pair[2]) * sin(angle);
}

static wpl_buffer *make_waves(const scene_setup *setup) {
    const uint32_t size = setup->size, count = size * size;
    float(*waves)[4] = malloc(count * sizeof *waves);
    if (!waves) {
        wpl_stream_fail(setup->stream, WPL_ERROR_MEMORY, "out of host memory for the waves");
        return NULL;
    }
#pragma omp parallel for
    for (int i = 0; i < (int)count; i++) {
        double pair[4];
        wave_pair(size, (uint32_t)i % size, (uint32_t)i / size, pair);
        for (int part = 0; part < 4; part++) waves[i][part] = (float)pair[part];
    }
    wpl_buffer *buffer =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){count * sizeof *waves, .data = waves});
    free(waves);
    return buffer;
}

static void open_ocean(void *state, const scene_setup *setup) {
    static const int32_t march_steps[SCALE_COUNT] = {7, 20, 48}, rays[SCALE_COUNT] = {1, 1, 3};
    ocean *o = state;
    o->size = setup->size;
    if (o->size & (o->size - 1)) {
        wpl_stream_fail(setup->stream, WPL_ERROR_ARGUMENT,
                        "the ocean's size must be a power of two, not %u", o->size);
        return;
    }
    const uint64_t field_size = 2 * sizeof(float) * o->size * o->size;
    const wpl_buffer_desc with_levels = {.size = field_size * 4 / 3 / 8 * 8};
    o->waves = make_waves(setup);
    o->fields = wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = 2 * field_size});
    o->shifts = wpl_buffer_slice(o->fields, field_size, field_size);
    o->shapes = wpl_buffer_create(setup->device, &with_levels);
    o->shades = wpl_buffer_create(setup->device, &with_levels);

    const wpl_arg constants[] = {wpl_i32("SIZE", (int32_t)o->size),
                                 wpl_i32("MARCH_STEPS", march_steps[setup->scale]),
                                 wpl_i32("RAYS", rays[setup->scale])};
    o->evolve = scene_kernel(setup, &ocean_evolve_kernel, constants, 1);
    o->normals = scene_kernel(setup, &ocean_normals_kernel, constants, 1);
    o->levels = scene_kernel(setup, &ocean_levels_kernel, constants, 1);
    o->draw = scene_kernel(setup, &ocean_draw_kernel, constants, WPL_COUNT(constants));
    o->view = (orbit){{0, LOWEST_EYE, 0}, .pitch = 0.2F, .distance = 36, .min_pitch = 0.02F};
}

static void enter_legacy(void *state, wpl_stream *stream, lgl_context *gl) {
    ocean *o = state;
    if (o->legacy_waves) return;
    o->legacy_evolve =
        scene_legacy_kernel(stream, gl, "ocean_waves.glsl", &(lgl_kernel_desc){.outputs = 2});
    o->legacy_waves =
        lgl_array_create(gl, &(lgl_array_desc){.shape = lgl_vector(4 * (size_t)o->size * o->size)});
    scene_to_legacy(gl, o->legacy_waves, stream, o->waves);
}

static void sum_waves_legacy(const ocean *o, const scene_frame *frame) {
    lgl_context *gl = frame->gl;
    const size_t shape[] = {o->size, o->size};
    wpl_buffer *results[] = {o->fields, o->shifts};
    lgl_begin(gl, "ocean");
    lgl_target fields = lgl_into(lgl_scratch(gl, lgl_vector(2 * shape[0] * shape[1])));
    fields.arrays[1] = lgl_scratch(gl, lgl_vector(2 * shape[0] * shape[1]));
    LGL_LAUNCH(gl, o->legacy_evolve, fields, lgl_in("waves", o->legacy_waves),
               lgl_i32("size", (int32_t)o->size), lgl_f32("side", OCEAN_SIDE),
               lgl_f32("time", o->time));
    for (size_t i = 0; i < WPL_COUNT(results); i++) {
        lgl_fft(gl, &(lgl_fft_desc){fields.arrays[i], fields.arrays[i], shape, .axes = 2});
        scene_from_legacy(frame->stream, results[i], gl, fields.arrays[i]);
    }
    lgl_end(gl);
}

static void sum_waves(const ocean *o, const scene_frame *frame) {
    WPL_LAUNCH(frame->stream, o->evolve, wpl_threads((uint64_t)o->size * o->size),
               wpl_buf("waves", o->waves), wpl_buf("fields", o->fields),
               wpl_f32("side", OCEAN_SIDE), wpl_f32("time", o->time));
    wpl_fft(frame->stream, &(wpl_fft_desc){o->fields, .shape = {o->size, o->size}, .batches = 2});
}

static void step_ocean(void *state, const scene_frame *frame) {
    ocean *o = state;
    o->time += frame->seconds;
    (frame->gl ? sum_waves_legacy : sum_waves)(o, frame);
    WPL_LAUNCH(frame->stream, o->normals, wpl_threads2(o->size, o->size),
               wpl_buf("fields", o->fields), wpl_buf("shapes", o->shapes),
               wpl_buf("shades", o->shades), wpl_f32("side", OCEAN_SIDE),
               wpl_f32("seconds", frame->seconds));
}

static void draw_ocean(void *state, const scene_frame *frame) {
    ocean *o = state;
    for (int32_t level = 1; o->size >> level; level++)
        WPL_LAUNCH(frame->stream, o->levels, wpl_threads2(o->size >> level, o->size >> level),
                   wpl_buf("shapes", o->shapes), wpl_buf("shades", o->shades),
                   wpl_i32("level", level));
    const camera seen = orbit_update(&o->view, frame);
    const float size[] = {(float)frame->width, (float)frame->height};
    WPL_LAUNCH(frame->stream, o->draw, wpl_threads2(frame->width, frame->height),
               wpl_buf("pixels", frame->pixels), wpl_buf("shapes", o->shapes),
               wpl_buf("shades", o->shades), wpl_values("camera", WPL_F32, &seen, 16),
               wpl_values("size", WPL_F32, size, 2), wpl_f32("side", OCEAN_SIDE));
}

const scene ocean_scene = {
    .name = "ocean",
    .summary = "a sea of waves summed by FFT, with foam",
    .keys = "drag\tturn\nwheel\tzoom\n",
    .size_means = "waves along each side of the spectrum, a power of two",
    .sizes = {256, 512, 2048},
    .min_size = 32,
    .max_size = 4096,
    .state_size = sizeof(ocean),
    .open = open_ocean,
    .step = step_ocean,
    .draw = draw_ocean,
    .enter_legacy = enter_legacy,
};
