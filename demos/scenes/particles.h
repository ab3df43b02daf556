/* The state of the `particles` scene, which its test looks into. */
#ifndef SCENES_PARTICLES_H
#define SCENES_PARTICLES_H

#include "particles/basin.h"

typedef struct particles {
    basin basin;
    wpl_kernel *splat, *shade;
    scene_scale scale;
    float steps_due, stirring_angle;
    orbit view;
    camera seen;
} particles;

#endif
