/* Escape times of the Mandelbrot set, one float a pixel: see mandelbrot_escape.glsl. */
#ifndef SCENES_MANDELBROT_ESCAPE_H
#define SCENES_MANDELBROT_ESCAPE_H

#include "viewer/scene_legacy.h"

/* Keeps an invocation under the loop cap of Mesa 22's software drivers. */
enum { ESCAPE_MAX_ITERATIONS = 8192 };

typedef struct escape_view {
    double centre[2], spacing;
    uint32_t width, height, iterations;
    bool show_tiles;
} escape_view;

typedef struct escape_tracer {
    wpl_kernel *pixels, *tiles;
    wpl_buffer *seed;
    lgl_kernel *legacy;
    float orbit[2 * (ESCAPE_MAX_ITERATIONS + 2)];
} escape_tracer;

void escape_open(escape_tracer *tracer, const scene_setup *setup);

void escape_open_legacy(escape_tracer *tracer, wpl_stream *stream, lgl_context *gl);

void escape_by_pixels(escape_tracer *tracer, wpl_stream *stream, const escape_view *view,
                      wpl_buffer *times);
void escape_by_tiles(escape_tracer *tracer, wpl_stream *stream, const escape_view *view,
                     wpl_buffer *times);

/* By pixels, since a fragment shader cannot make work for itself. */
void escape_on_legacy(escape_tracer *tracer, wpl_stream *stream, lgl_context *gl,
                      const escape_view *view, wpl_buffer *times);

/* The share of times whose whole parts differ. */
double escape_share_differing(const float *a, const float *b, size_t count);

#endif
