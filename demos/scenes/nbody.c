/* Colliding galaxies: all-pairs gravity under the leapfrog integrator, which is symplectic, so the
 * energy wavers but does not drift. */
#include "nbody.h"

#include "cluster/ranks.h"
#include "viewer/scene_legacy.h"
#include "workloads/kernels/nbody_forces.h"

#include "nbody_splat.comp.h"
#include "nbody_spread.comp.h"

#include <math.h>
#include <stdlib.h>

enum { LEVELS = 8, SKY_STARS = 6000, TEXEL_BYTES = 16 }; /* the first two as in nbody_light.glsl */

static uint64_t state_bytes(const nbody *n) {
    return 4 * (uint64_t)n->count * wpl_type_size(n->type);
}

static void write_reals(const nbody *n, wpl_stream *stream, wpl_buffer *to, double *values) {
    /* Narrowed in place, since each float lands on a double that has been read already. */
    for (size_t i = 0; i < 4 * (size_t)n->count && n->type == WPL_F32; i++)
        memcpy((char *)values + i * sizeof(float), &(float){(float)values[i]}, sizeof(float));
    wpl_write(stream, to, 0, values, state_bytes(n));
}

static void start(const nbody *n, wpl_stream *stream) {
    const size_t count = n->count;
    double *values = malloc(8 * count * sizeof *values);
    star *stars = malloc(count * sizeof *stars);
    if (values && stars) {
        make_galaxies(n->count, n->softening, values, values + 4 * count, stars);
        write_reals(n, stream, n->bodies, values);
        write_reals(n, stream, n->velocities, values + 4 * count);
        wpl_write(stream, n->stars, 0, stars, count * sizeof *stars);
    } else {
        wpl_stream_fail(stream, WPL_ERROR_MEMORY, "out of host memory");
    }
    free(stars);
    free(values);
}

static void open_nbody(void *state, const scene_setup *setup) {
    nbody *n = state;
    n->count = setup->size;
    n->type = setup->f64 ? WPL_F64 : WPL_F32;
    /* Fewer, heavier bodies need softer forces, or they would stir the discs apart. */
    n->softening = fmin(0.05 + 8 / sqrt(n->count), 0.25);
    n->time_step = 0.025;
    const wpl_buffer_desc desc = {.size = state_bytes(n)};
    n->bodies = wpl_buffer_create(setup->device, &desc);
    n->velocities = wpl_buffer_create(setup->device, &desc);
    n->accelerations = wpl_buffer_create(setup->device, &desc);
    n->stars =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = n->count * sizeof(star)});
    n->splat = scene_kernel(setup, setup->f64 ? &nbody_splat_f64_kernel : &nbody_splat_f32_kernel,
                            NULL, 0);
    n->spread = scene_kernel(setup, &nbody_spread_kernel, NULL, 0);
    n->view = (orbit){.yaw = -0.35F, .pitch = 0.85F, .distance = 12, .min_pitch = -1.5F};
    start(n, setup->stream);
}

static void enter_legacy(void *state, wpl_stream *stream, lgl_context *gl) {
    nbody *n = state;
    const lgl_array_desc desc = {.shape = lgl_vector(4 * (size_t)n->count)};
    if (!n->legacy_bodies) {
        n->legacy_bodies = lgl_array_create(gl, &desc);
        n->legacy_velocities = lgl_array_create(gl, &desc);
        n->legacy_accelerations = lgl_array_create(gl, &desc);
    }
    scene_to_legacy(gl, n->legacy_bodies, stream, n->bodies);
    scene_to_legacy(gl, n->legacy_velocities, stream, n->velocities);
}

static void step_legacy(const nbody *n, const scene_frame *frame) {
    lgl_context *gl = frame->gl;
    const float dt = (float)n->time_step;
    lgl_axpby(gl, dt / 2, n->legacy_velocities, 1, n->legacy_bodies, n->legacy_bodies);
    lgl_nbody(gl, n->legacy_bodies, (float)n->softening, n->legacy_accelerations);
    lgl_axpby(gl, dt, n->legacy_accelerations, 1, n->legacy_velocities, n->legacy_velocities);
    lgl_axpby(gl, dt / 2, n->legacy_velocities, 1, n->legacy_bodies, n->legacy_bodies);
    scene_from_legacy(frame->stream, n->bodies, gl, n->legacy_bodies);
    scene_from_legacy(frame->stream, n->velocities, gl, n->legacy_velocities);
}

void nbody_advance(const nbody *n, wpl_stream *stream, wpl_buffer *values, wpl_buffer *rates,
                   double time) {
    wpl_axpby(stream, &(wpl_axpby_desc){.a = time,
                                        .x = rates,
                                        .b = 1,
                                        .y = values,
                                        .count = wpl_buffer_size(values) / wpl_type_size(n->type),
                                        .type = n->type});
}

static void step_nbody(void *state, const scene_frame *frame) {
    nbody *n = state;
    if (frame->gl) {
        step_legacy(n, frame);
        return;
    }
    if (ranks.count > 1) {
        nbody_shared_step(n, frame->stream);
        return;
    }
    nbody_advance(n, frame->stream, n->bodies, n->velocities, n->time_step / 2);
    nbody_forces(frame->stream, &(nbody_forces_desc){.bodies = n->bodies,
                                                     .accelerations = n->accelerations,
                                                     .count = n->count,
                                                     .softening = n->softening,
                                                     .type = n->type});
    nbody_advance(n, frame->stream, n->velocities, n->accelerations, n->time_step);
    nbody_advance(n, frame->stream, n->bodies, n->velocities, n->time_step / 2);
}

static uint32_t level_side(uint32_t pixels, uint32_t level) {
    return (pixels >> level) + (level ? 2 : 0);
}

static void draw_nbody(void *state, const scene_frame *frame) {
    nbody *n = state;
    wpl_stream *stream = frame->stream;
    const camera seen = orbit_update(&n->view, frame);
    const uint32_t size[] = {frame->width, frame->height};
    uint64_t haze_texels = 0;
    for (uint32_t level = 1; level < LEVELS; level++)
        haze_texels += (uint64_t)level_side(size[0], level) * level_side(size[1], level);

    wpl_op_begin(stream, "starlight");
    wpl_buffer *points = wpl_scratch(stream, (uint64_t)size[0] * size[1] * TEXEL_BYTES);
    wpl_buffer *haze = wpl_scratch(stream, haze_texels * TEXEL_BYTES);
    wpl_fill(stream, points, 0, WPL_WHOLE, 0);
    wpl_fill(stream, haze, 0, WPL_WHOLE, 0);
    WPL_LAUNCH(stream, n->splat, wpl_threads(n->count + SKY_STARS), wpl_buf("points", points),
               wpl_buf("haze", haze), wpl_buf("bodies", n->bodies), wpl_buf("stars", n->stars),
               wpl_values("camera", WPL_F32, &seen, 16), wpl_values("size", WPL_U32, size, 2),
               wpl_u32("count", n->count));
    for (uint32_t level = LEVELS; level-- > 0;)
        WPL_LAUNCH(stream, n->spread,
                   wpl_threads2(level_side(size[0], level), level_side(size[1], level)),
                   wpl_buf("points", points), wpl_buf("haze", haze),
                   wpl_buf("pixels", frame->pixels), wpl_values("camera", WPL_F32, &seen, 16),
                   wpl_values("size", WPL_U32, size, 2), wpl_u32("level", level));
    wpl_op_end(stream);
}

static scene_arrays nbody_arrays(void *state) {
    const nbody *n = state;
    return (scene_arrays){2,
                          {{"bodies", n->type, n->count, 4, .buffer = n->bodies},
                           {"velocities", n->type, n->count, 4, .buffer = n->velocities}}};
}

const scene nbody_scene = {
    .name = "nbody",
    .summary = "two galaxies collide under all-pairs gravity",
    .keys = "drag\tturn\nwheel\tzoom\n",
    .size_means = "bodies",
    .sizes = {4096, 24576, 131072},
    .min_size = 2,
    .max_size = 1 << 21,
    .has_f64 = true,
    .state_size = sizeof(nbody),
    .open = open_nbody,
    .step = step_nbody,
    .draw = draw_nbody,
    .enter_legacy = enter_legacy,
    .arrays = nbody_arrays,
};
