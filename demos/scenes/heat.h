/* The state of the `heat` scene, which its test compares with the analytic solution. */
#ifndef SCENES_HEAT_H
#define SCENES_HEAT_H

#include "viewer/scene.h"

enum { HEAT_PENS = 5 }; /* the mouse, and those that wander; as in heat_pens.glsl */

/* Lengths are in widths of the grid. */
static const float HEAT_DIFFUSIVITY = 1.6e-4F, HEAT_PEN_WIDTH = 0.008F;

typedef struct heat {
    int32_t size[2];
    float time;
    bool pens_rest;
    float strokes[HEAT_PENS][4], inks[HEAT_PENS][4];
    wpl_buffer *grid;
    wpl_kernel *paint, *draw;
    struct lgl_kernel *legacy_paint;
    struct lgl_array *legacy_grid;
} heat;

#endif
