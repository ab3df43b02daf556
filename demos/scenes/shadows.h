/* The state of the `shadows` scene, which its test traces again. */
#ifndef SCENES_SHADOWS_H
#define SCENES_SHADOWS_H

#include "viewer/scene.h"

enum { SHADOWS_SPHERES = 12 }; /* as in shadows.glsl */

typedef struct shadows {
    wpl_kernel *kernel;
    struct lgl_kernel *legacy_kernel;
    int32_t samples;
    float time;
    orbit view;
    camera seen;
    float spheres[SHADOWS_SPHERES][4], paints[SHADOWS_SPHERES][4], lamp[4];
} shadows;

#endif
