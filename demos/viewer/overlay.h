/* Text over the picture, as one byte of coverage a texel. */
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include <stdint.h>

enum { OVERLAY_WIDTH = 256, OVERLAY_HEIGHT = 256 }; /* as in picture.frag */

typedef struct overlay {
    uint8_t ink[OVERLAY_HEIGHT][OVERLAY_WIDTH];
    uint32_t width, height; /* of the panel behind the text */
} overlay;

/* A tab moves to a second column. */
void overlay_draw(overlay *panel, const char *text);

#endif
