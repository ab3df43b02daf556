/* What an enhancer should make, on the CPU in double precision, for its test and its benchmark. */
#ifndef SCENES_VIDEO_REFERENCE_H
#define SCENES_VIDEO_REFERENCE_H

#include "enhancer.h"

/* In levels: the rounding to a byte, and a little for single precision. */
#define REFERENCE_TOLERANCE 0.55

/* One sample of a plane of the result, straight from the definitions and so very slowly. */
double reference_sample(const enhancer *e, const uint8_t *frame, uint32_t index, int x, int y);

#endif
