/* The state of the `ocean` scene, and the check that its test and its benchmark share. */
#ifndef SCENES_OCEAN_H
#define SCENES_OCEAN_H

#include "viewer/scene.h"

enum { OCEAN_SIDE = 200 }; /* metres after which the sea repeats */

typedef struct ocean {
    uint32_t size;
    float time;
    wpl_buffer *waves;           /* amplitudes at time 0 */
    wpl_buffer *fields, *shifts; /* complex: the heights, and then the shifts, which is a slice */
    wpl_buffer *shapes, *shades; /* see ocean_surface.glsl */
    wpl_kernel *evolve, *normals, *levels, *draw;
    struct lgl_kernel *legacy_evolve;
    struct lgl_array *legacy_waves;
    orbit view;
} ocean;

/* The term for this column and row of the spectrum whose forward transform is the heights at
 * `time`, worked out on the host. */
void ocean_term(uint32_t size, uint32_t column, uint32_t row, double time, double term[2]);

#endif
