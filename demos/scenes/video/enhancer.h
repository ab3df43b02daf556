/* Scales, denoises and sharpens a frame on the device, plane by plane. */
#ifndef SCENES_VIDEO_ENHANCER_H
#define SCENES_VIDEO_ENHANCER_H

#include "frames.h"
#include "viewer/scene.h"

typedef struct enhancer {
    frame_layout from, to;
    float noise;      /* the input's, in levels of 255; 0 leaves it in */
    float sharpening; /* the share of the fine detail that is added again */
    /* Each for a source of floats, and of bytes. */
    wpl_kernel *scale_down[2], *denoise[2];
    wpl_kernel *scale_across, *sharpen;
} enhancer;

/* Takes `noise` from the setup's size. Set `from` and `to` before recording. */
enhancer enhancer_create(const scene_setup *setup);

void enhancer_record(const enhancer *e, wpl_stream *stream, wpl_buffer *from, wpl_buffer *to);

#endif
