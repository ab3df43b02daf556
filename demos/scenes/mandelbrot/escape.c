#include "escape.h"

#include "mandelbrot_pixels.comp.h"
#include "mandelbrot_tiles.comp.h"

/* As in the shaders. */
enum { SPLIT = 4, SMALLEST_TILE = 16, LARGEST_TILE = 256, ESCAPED = 256 };

/* Below this, a float's rounding would show. */
static const double DEEP_SPACING = 2e-6;

typedef struct parameters {
    float corner[2];
    int32_t size[2];
    float spacing;
    int32_t iterations, orbit_length, root_size;
    uint32_t show_tiles;
} parameters;

void escape_open(escape_tracer *tracer, const scene_setup *setup) {
    tracer->pixels = scene_kernel(setup, &mandelbrot_pixels_kernel, NULL, 0);
    tracer->tiles = scene_kernel(setup, &mandelbrot_tiles_kernel, NULL, 0);
    tracer->seed = wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = sizeof(int32_t[2])});
}

static int32_t trace_orbit(escape_tracer *tracer, const escape_view *view) {
    double x = 0, y = 0;
    size_t length = 1;
    for (; length <= view->iterations && x * x + y * y < ESCAPED; length++) {
        const double next_x = x * x - y * y + view->centre[0];
        y = 2 * x * y + view->centre[1];
        x = next_x;
        tracer->orbit[2 * length] = (float)x;
        tracer->orbit[2 * length + 1] = (float)y;
    }
    return (int32_t)length;
}

static parameters prepare(escape_tracer *tracer, const escape_view *view) {
    const bool deep = view->spacing < DEEP_SPACING;
    const double left = -0.5 * view->width * view->spacing,
                 top = 0.5 * view->height * view->spacing;
    /* Large tiles pay off only where there are enough of them to fill the GPU. */
    const bool vast = (uint64_t)view->width * view->height >= 1 << 26 && view->iterations <= 2048;
    return (parameters){
        {(float)(left + (deep ? 0 : view->centre[0])), (float)(top + (deep ? 0 : view->centre[1]))},
        {(int32_t)view->width, (int32_t)view->height},
        (float)view->spacing,
        (int32_t)view->iterations,
        deep ? trace_orbit(tracer, view) : 0,
        vast ? LARGEST_TILE : LARGEST_TILE / SPLIT,
        view->show_tiles};
}

static wpl_buffer *upload_orbit(const escape_tracer *tracer, wpl_stream *stream,
                                const parameters *push) {
    const uint64_t size = sizeof(float[2]) * (uint64_t)push->orbit_length;
    wpl_buffer *guide = wpl_scratch(stream, size);
    wpl_write(stream, guide, 0, tracer->orbit, size);
    return guide;
}

void escape_by_pixels(escape_tracer *tracer, wpl_stream *stream, const escape_view *view,
                      wpl_buffer *times) {
    const parameters push = prepare(tracer, view);
    wpl_op_begin(stream, "mandelbrot");
    wpl_buffer *guide = upload_orbit(tracer, stream, &push);
    WPL_LAUNCH(stream, tracer->pixels, wpl_threads2(view->width, view->height),
               wpl_buf("Times", times), wpl_buf("orbit", guide),
               wpl_bytes("View", &push, sizeof push));
    wpl_op_end(stream);
}

void escape_by_tiles(escape_tracer *tracer, wpl_stream *stream, const escape_view *view,
                     wpl_buffer *times) {
    const parameters push = prepare(tracer, view);
    wpl_op_begin(stream, "mandelbrot");
    wpl_buffer *guide = upload_orbit(tracer, stream, &push);
    wpl_run_work(stream, &(wpl_work_desc){tracer->tiles,
                                          WPL_ARGS(wpl_buf("Times", times), wpl_buf("orbit", guide),
                                                   wpl_bytes("View", &push, sizeof push)),
                                          .items = tracer->seed, .count = 1,
                                          .capacity = (view->width / SMALLEST_TILE + 1) *
                                                      (view->height / SMALLEST_TILE + 1),
                                          .max_levels = push.root_size == LARGEST_TILE ? 4 : 3,
                                          .items_per_group = 1});
    wpl_op_end(stream);
}

void escape_open_legacy(escape_tracer *tracer, wpl_stream *stream, lgl_context *gl) {
    if (!tracer->legacy)
        tracer->legacy = scene_legacy_kernel(stream, gl, "mandelbrot_escape.glsl", NULL);
}

void escape_on_legacy(escape_tracer *tracer, wpl_stream *stream, lgl_context *gl,
                      const escape_view *view, wpl_buffer *times) {
    const parameters push = prepare(tracer, view);

    lgl_begin(gl, "mandelbrot");
    lgl_array *guide = lgl_scratch(gl, lgl_vector(WPL_COUNT(tracer->orbit)));
    lgl_array *result = lgl_scratch(gl, lgl_matrix(view->height, view->width));
    lgl_write(gl, guide, tracer->orbit, WPL_COUNT(tracer->orbit));
    LGL_LAUNCH(gl, tracer->legacy, lgl_into(result), lgl_in("orbit", guide),
               lgl_floats("corner", push.corner, 2), lgl_f32("spacing", push.spacing),
               lgl_i32("iterations", push.iterations), lgl_i32("orbit_length", push.orbit_length));
    scene_from_legacy(stream, times, gl, result);
    lgl_end(gl);
}

double escape_share_differing(const float *a, const float *b, size_t count) {
    int64_t differing = 0;
#pragma omp parallel for reduction(+ : differing)
    for (int64_t i = 0; i < (int64_t)count; i++) differing += (int32_t)a[i] != (int32_t)b[i];
    return (double)differing / (double)count;
}
