/* Frames as `video` keeps them: planes of bytes, each at a place where a binding may start. */
#ifndef SCENES_VIDEO_FRAMES_H
#define SCENES_VIDEO_FRAMES_H

#include "io/array.h"
#include "io/y4m_read.h"

enum { MAX_PLANES = 4 };

typedef struct plane {
    uint32_t size[2];
    uint64_t offset;
} plane;

typedef struct frame_layout {
    sampling sampled;
    plane planes[MAX_PLANES];
    uint64_t bytes;
} frame_layout;

frame_layout frame_layout_of(sampling sampled, uint32_t width, uint32_t height);

static inline size_t plane_samples(const plane *p) { return (size_t)p->size[0] * p->size[1]; }

/* The stream's next frame, unless it has ended. */
wpl_result frame_read(y4m_reader *reader, const frame_layout *layout, uint8_t *frame, bool *ended);

/* Returns 0 or an errno, so that any thread can call it. */
int frame_write(FILE *file, const frame_layout *layout, const uint8_t *frame);

/* A PNG or JPEG as planes of red, green, blue and, unless it is opaque, alpha. Free `frame`. */
wpl_result frame_load_picture(const char *path, frame_layout *layout, uint8_t **frame);
wpl_result frame_save_picture(const char *path, const frame_layout *layout, const uint8_t *frame);

#endif
