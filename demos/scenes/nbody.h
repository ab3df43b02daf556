/* The state of the `nbody` scene. The gravitational constant is 1. */
#ifndef SCENES_NBODY_H
#define SCENES_NBODY_H

#include "viewer/scene.h"

/* As Star in nbody_splat.comp. */
typedef struct star {
    float light[3]; /* its share of all light; 0 for dark matter */
    float reach;    /* the radius of the haze that it stands for; negative for a cloud of dust */
} star;

typedef struct nbody {
    uint32_t count;
    wpl_type type;
    double softening, time_step;
    wpl_buffer *bodies;                     /* x, y, z, mass */
    wpl_buffer *velocities, *accelerations; /* x, y, z, 0 */
    wpl_buffer *stars;
    wpl_buffer *halfway,
        *post; /* among several ranks: all places half a step on, and their way there */
    struct lgl_array *legacy_bodies, *legacy_velocities, *legacy_accelerations;
    wpl_kernel *splat, *spread;
    orbit view;
} nbody;

/* Two disc galaxies on their way to a close encounter: four values for each body in each array. */
void make_galaxies(uint32_t count, double softening, double *bodies, double *velocities,
                   star *stars);

/* values += time * rates. A rate's fourth value is 0, so the masses stay as they are. */
void nbody_advance(const nbody *n, wpl_stream *stream, wpl_buffer *values, wpl_buffer *rates,
                   double time);

void nbody_shared_step(nbody *n, wpl_stream *stream);

#endif
