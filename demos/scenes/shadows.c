/* Ray-traced spheres with soft shadows: one gather kernel for both back ends. */
#include "shadows.h"

#include "viewer/scene_legacy.h"

#include "shadows.comp.h"

#include <math.h>

static const float TURN = 6.2831853F, RING_RADIUS = 3.1F;

static void place(shadows *s) {
    memcpy(s->spheres[0], (float[]){0, 1.35F, 0, 1.35F}, sizeof s->spheres[0]);
    memcpy(s->paints[0], (float[]){0.95F, 0.8F, 0.55F, 0.9F}, sizeof s->paints[0]);
    for (int i = 1; i < SHADOWS_SPHERES; i++) {
        const float around = TURN * (float)i / (SHADOWS_SPHERES - 1),
                    angle = around + 0.15F * s->time;
        const float radius = 0.52F + 0.12F * sinf(3 * around);
        const float hop = 0.9F * powf(0.5F + 0.5F * sinf(1.4F * s->time - 2 * around), 3);
        memcpy(
            s->spheres[i],
            (float[]){RING_RADIUS * cosf(angle), radius + hop, RING_RADIUS * sinf(angle), radius},
            sizeof s->spheres[i]);
        for (int channel = 0; channel < 3; channel++)
            s->paints[i][channel] =
                0.02F + 0.75F * powf(0.5F + 0.5F * cosf(around - TURN * (float)channel / 3), 2.5F);
        s->paints[i][3] = 0.04F;
    }
    const float swing = 3.3F + 0.12F * s->time;
    memcpy(s->lamp, (float[]){7.5F * cosf(swing), 6, -7.5F * sinf(swing), 1.3F}, sizeof s->lamp);
}

static void open_shadows(void *state, const scene_setup *setup) {
    shadows *s = state;
    s->kernel = scene_kernel(setup, &shadows_kernel, NULL, 0);
    s->samples = (int32_t)setup->size;
    s->view =
        (orbit){{0, 0.8F, 0}, .yaw = 0.2F, .pitch = 0.33F, .distance = 8.6F, .min_pitch = 0.02F};
}

static void enter_legacy(void *state, wpl_stream *stream, lgl_context *gl) {
    shadows *s = state;
    if (!s->legacy_kernel) s->legacy_kernel = scene_legacy_kernel(stream, gl, "shadows.glsl", NULL);
}

static void draw_legacy(const shadows *s, const scene_frame *frame, const float size[2]) {
    lgl_begin(frame->gl, "shadows");
    lgl_array *picture =
        lgl_scratch(frame->gl, lgl_matrix(frame->height, 4 * (size_t)frame->width));
    LGL_LAUNCH(
        frame->gl, s->legacy_kernel, lgl_into(picture), lgl_floats("camera", s->seen.right, 16),
        lgl_floats("spheres", s->spheres[0], 4 * SHADOWS_SPHERES),
        lgl_floats("paints", s->paints[0], 4 * SHADOWS_SPHERES), lgl_floats("lamp", s->lamp, 4),
        lgl_floats("size", size, 2), lgl_i32("samples", s->samples));
    scene_show_legacy(frame, picture);
    lgl_end(frame->gl);
}

static void draw_shadows(void *state, const scene_frame *frame) {
    shadows *s = state;
    const float size[] = {(float)frame->width, (float)frame->height};
    s->time += frame->seconds;
    s->seen = orbit_update(&s->view, frame);
    place(s);
    if (frame->gl) {
        draw_legacy(s, frame, size);
        return;
    }
    WPL_LAUNCH(frame->stream, s->kernel, wpl_threads2(frame->width, frame->height),
               wpl_buf("pixels", frame->pixels), wpl_values("camera", WPL_F32, &s->seen, 16),
               wpl_values("spheres", WPL_F32, s->spheres, 4 * SHADOWS_SPHERES),
               wpl_values("paints", WPL_F32, s->paints, 4 * SHADOWS_SPHERES),
               wpl_values("lamp", WPL_F32, s->lamp, 4), wpl_values("size", WPL_F32, size, 2),
               wpl_i32("samples", s->samples));
}

const scene shadows_scene = {
    .name = "shadows",
    .summary = "ray-traced spheres with soft shadows",
    .keys = "drag\tturn\nwheel\tzoom\n",
    .size_means = "rays along each side of a pixel",
    .sizes = {1, 1, 3},
    .min_size = 1,
    .max_size = 8,
    .state_size = sizeof(shadows),
    .open = open_shadows,
    .draw = draw_shadows,
    .enter_legacy = enter_legacy,
};
