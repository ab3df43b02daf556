/* Colliding spheres, stirred by a ball that follows the mouse or else circles by itself. */
#include "particles.h"

#include "particles_shade.comp.h"
#include "particles_splat.comp.h"

#include <cglm/cglm.h>

static const float FOCAL_LENGTH = 1.2F; /* as in scene.glsl */
/* Deeper basins take more steps, so that all sizes move alike. */
static const float STEPS_A_SECOND_AND_LAYER = 18, LONGEST_FRAME = 1 / 30.0F;
static const float CIRCLING_RADIUS = 0.52F, CIRCLING_SPEED = 0.2F;
static const float CLEARANCE = 1; /* under the stirrer, so that it crushes no sphere */

static void open_particles(void *state, const scene_setup *setup) {
    particles *p = state;
    basin_open(&p->basin, setup);
    p->splat = scene_kernel(setup, &particles_splat_kernel, NULL, 0);
    p->shade = scene_kernel(setup, &particles_shade_kernel, NULL, 0);
    p->scale = setup->scale;
    const float radius = p->basin.world.radius;
    p->view = (orbit){
        {0, -0.07F * radius, 0}, .pitch = 0.55F, .distance = 2.25F * radius, .min_pitch = 0.08F};
    p->seen = orbit_update(&p->view, &(scene_frame){.height = 1});
}

/* Where the pointer's ray meets the level of the stirrer, kept inside the basin. */
static void point_at(particles *p, const scene_frame *frame, vec3 goal) {
    const basin_world *world = &p->basin.world;
    const float width = (float)frame->width, height = (float)frame->height;
    vec3 ray;
    glm_vec3_scale(p->seen.forward, FOCAL_LENGTH * height, ray);
    glm_vec3_muladds(p->seen.right, frame->pointer[0] - width / 2, ray);
    glm_vec3_muladds(p->seen.up, height / 2 - frame->pointer[1], ray);
    const float along = fabsf(goal[1] - p->seen.eye[1]) / fmaxf(-ray[1], 1);
    const float x = p->seen.eye[0] + along * ray[0], z = p->seen.eye[2] + along * ray[2];
    const float room = 0.9F * world->radius - world->stirrer[3];
    goal[0] = x * room / fmaxf(hypotf(x, z), room);
    goal[2] = z * room / fmaxf(hypotf(x, z), room);
    p->stirring_angle = atan2f(z, x);
}

static void circle(particles *p, vec3 goal) {
    const float radius = CIRCLING_RADIUS * p->basin.world.radius;
    p->stirring_angle = fmodf(p->stirring_angle + CIRCLING_SPEED / radius, 2 * GLM_PIf);
    goal[0] = radius * cosf(p->stirring_angle);
    goal[2] = radius * sinf(p->stirring_angle);
}

static void step_particles(void *state, const scene_frame *frame) {
    particles *p = state;
    if (scene_typed(frame, 'r')) basin_pour(&p->basin, frame->stream);
    p->steps_due +=
        STEPS_A_SECOND_AND_LAYER * p->basin.depth * fminf(frame->seconds, LONGEST_FRAME);
    const int steps = (int)p->steps_due;
    p->steps_due -= (float)steps;
    for (int step = 0; step < steps; step++) {
        vec3 goal = {0, p->basin.world.stirrer[3] + CLEARANCE, 0};
        if (frame->left_button)
            point_at(p, frame, goal);
        else
            circle(p, goal);
        basin_step(&p->basin, frame->stream, goal);
    }
}

static wpl_buffer *splat(const particles *p, wpl_stream *stream, const camera *from,
                         const float size[2], bool identifies) {
    const uint64_t bytes = 8 * (uint64_t)size[0] * (uint64_t)size[1];
    wpl_buffer *samples = wpl_scratch(stream, bytes);
    wpl_fill(stream, samples, 0, bytes, UINT32_MAX);
    for (int pass = 0; pass <= identifies; pass++)
        WPL_LAUNCH(stream, p->splat, wpl_threads(p->basin.world.count), basin_world_arg(&p->basin),
                   wpl_buf("spheres", p->basin.spheres), wpl_buf("samples", samples),
                   wpl_values("camera", WPL_F32, from, 16), wpl_values("size", WPL_F32, size, 2),
                   wpl_bool("identifies", pass == 1));
    return samples;
}

static void draw_particles(void *state, const scene_frame *frame) {
    particles *p = state;
    scene_frame turning = *frame;
    turning.left_button = frame->right_button;
    p->seen = orbit_update(&p->view, &turning);
    orbit lamp_place = {.yaw = -1.25F, .pitch = 0.62F, .distance = 3.2F * p->basin.world.radius};
    const camera lamp = orbit_update(&lamp_place, &(scene_frame){.height = 1});

    const uint32_t most_pixels_to_supersample = 1920 * 1200;
    const uint32_t across =
        p->scale != SCALE_SOFTWARE && frame->width * frame->height <= most_pixels_to_supersample
            ? 2
            : 1;
    const float size[] = {(float)(across * frame->width), (float)(across * frame->height)};
    const float lamp_side = (float)(256 << p->scale), lamp_size[] = {lamp_side, lamp_side};

    wpl_op_begin(frame->stream, "draw");
    wpl_buffer *samples = splat(p, frame->stream, &p->seen, size, true);
    wpl_buffer *lamp_samples = splat(p, frame->stream, &lamp, lamp_size, false);
    WPL_LAUNCH(frame->stream, p->shade, wpl_threads2(frame->width, frame->height),
               basin_world_arg(&p->basin), wpl_buf("spheres", p->basin.spheres),
               wpl_buf("samples", samples), wpl_buf("lamp_samples", lamp_samples),
               wpl_buf("pixels", frame->pixels), wpl_values("camera", WPL_F32, &p->seen, 16),
               wpl_values("lamp", WPL_F32, &lamp, 16), wpl_values("size", WPL_F32, size, 2),
               wpl_values("lamp_size", WPL_F32, lamp_size, 2),
               wpl_i32("samples_across", (int32_t)across));
    wpl_op_end(frame->stream);
}

const scene particles_scene = {
    .name = "particles",
    .summary = "colliding spheres, in a grid rebuilt by sort and scan",
    .keys = "drag\tstir\nright drag\tturn\nwheel\tzoom\nR\tstart again\n",
    .size_means = "spheres",
    .sizes = {1 << 12, 1 << 15, 1 << 18},
    .min_size = 1 << 8,
    .max_size = 1 << 23,
    .state_size = sizeof(particles),
    .open = open_particles,
    .step = step_particles,
    .draw = draw_particles,
};
