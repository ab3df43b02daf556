/* Colliding spheres in a round basin. shaders/demos/scenes/particles.glsl gives the units. */
#ifndef SCENES_PARTICLES_BASIN_H
#define SCENES_PARTICLES_BASIN_H

#include "viewer/scene.h"

/* The uniform block World. */
typedef struct basin_world {
    float stirrer[4], stirrer_velocity[3];
    float radius;
    int32_t grid[3];
    uint32_t count;
    float gravity;
} basin_world;

typedef struct basin {
    basin_world world;
    float depth; /* of the spheres at rest */
    wpl_kernel *pour, *bin, *gather, *collide;
    wpl_buffer *spheres;
    wpl_buffer *sorted; /* as they were before the last step, in their present order */
} basin;

/* Holds setup->size spheres. Failures go to the stream, here and below. */
void basin_open(basin *b, const scene_setup *setup);
void basin_close(basin *b);

/* Starts again, with the stirrer above the spheres. */
void basin_pour(basin *b, wpl_stream *stream);

/* One step, in which the stirrer moves toward `goal` as fast as the spheres can make way. */
void basin_step(basin *b, wpl_stream *stream, const float goal[3]);

static inline wpl_arg basin_world_arg(const basin *b) {
    return wpl_bytes("World", &b->world, sizeof b->world);
}

#endif
