#include "enhancer.h"

#include "video_denoise.comp.h"
#include "video_scale.comp.h"
#include "video_sharpen.comp.h"

#include <math.h>

enum { ACROSS, DOWN };
enum { LOBES = 3, COLOUR_PLANES = 3 };
static const double PI = 3.14159265358979323846;
static const float USUAL_SHARPENING = 1;

/* A plane between two stages. */
typedef struct stage {
    wpl_buffer *buffer;
    uint64_t offset;
    int32_t size[2];
    bool bytes;
} stage;

/* Result k lies at origin + k * ratio in the source. The key of a table, so it has no padding. */
typedef struct resampling {
    double origin, ratio;
    int32_t results, taps;
} resampling;

static wpl_kernel *stage_kernel(const scene_setup *setup, const wpl_embedded_kernel *code,
                                bool bytes, wpl_arg axis) {
    return scene_kernel(setup, code, WPL_ARGS(wpl_bool("BYTES", bytes), axis));
}

enhancer enhancer_create(const scene_setup *setup) {
    enhancer e = {.noise = (float)setup->size, .sharpening = USUAL_SHARPENING};
    for (int bytes = 0; bytes < 2; bytes++) {
        e.scale_down[bytes] =
            stage_kernel(setup, &video_scale_kernel, bytes, wpl_i32("AXIS", DOWN));
        e.denoise[bytes] = stage_kernel(setup, &video_denoise_kernel, bytes, wpl_no_arg());
    }
    e.scale_across = stage_kernel(setup, &video_scale_kernel, false, wpl_i32("AXIS", ACROSS));
    e.sharpen = stage_kernel(setup, &video_sharpen_kernel, false, wpl_no_arg());
    return e;
}

static double lanczos(double x) {
    if (fabs(x) >= LOBES) return 0;
    return x == 0 ? 1 : LOBES * sin(PI * x) * sin(PI * x / LOBES) / (PI * x * PI * x);
}

/* Shrinking widens the window, so that it removes the detail that would alias. */
static wpl_result fill_weights(void *data, uint64_t size, const void *key) {
    (void)size;
    const resampling *r = key;
    const double stretch = fmax(r->ratio, 1);
    float *table = data;
    for (int32_t k = 0; k < r->results; k++) {
        const double centre = r->origin + k * r->ratio, first = floor(centre - LOBES * stretch) + 1;
        double sum = 0;
        for (int32_t tap = 0; tap < r->taps; tap++)
            sum += lanczos((first + tap - centre) / stretch);
        table[k] = (float)first;
        for (int32_t tap = 0; tap < r->taps; tap++)
            table[(size_t)(tap + 1) * (size_t)r->results + (size_t)k] =
                (float)(lanczos((first + tap - centre) / stretch) / sum);
    }
    return WPL_OK;
}

/* The frames' edges coincide, and a coarse plane keeps its place among the pixels. */
static resampling resampling_of(const enhancer *e, uint32_t index, int axis) {
    const double ratio = (double)e->from.planes[0].size[axis] / e->to.planes[0].size[axis];
    const bool cosited = index > 0 && e->from.sampled.cosited[axis];
    const double site = cosited ? 0.5 / e->from.sampled.step[axis] : 0.5;
    return (resampling){site * (ratio - 1), ratio, (int32_t)e->to.planes[index].size[axis],
                        (int32_t)ceil(2 * LOBES * fmax(ratio, 1))};
}

static uint64_t samples_of(const stage *s) { return (uint64_t)s->size[0] * (uint64_t)s->size[1]; }

static wpl_arg plane_argument(const char *name, const stage *s) {
    const uint64_t words = s->bytes ? (samples_of(s) + 3) / 4 : samples_of(s);
    return wpl_range(name, s->buffer, s->offset, 4 * words);
}

static stage scratch_stage(wpl_stream *stream, int32_t width, int32_t height) {
    stage s = {.size = {width, height}};
    s.buffer = wpl_scratch(stream, samples_of(&s) * sizeof(float));
    return s;
}

static wpl_grid grid_of(const stage *s) {
    return wpl_threads2((uint64_t)s->size[0], (uint64_t)s->size[1]);
}

static stage scale(const enhancer *e, wpl_stream *stream, stage from, uint32_t index, int axis) {
    const resampling r = resampling_of(e, index, axis);
    const stage to = axis == DOWN ? scratch_stage(stream, from.size[0], r.results)
                                  : scratch_stage(stream, r.results, from.size[1]);
    const uint64_t table_size = (uint64_t)r.results * (uint64_t)(r.taps + 1) * sizeof(float);
    WPL_LAUNCH(stream, axis == DOWN ? e->scale_down[from.bytes] : e->scale_across, grid_of(&to),
               plane_argument("source", &from), plane_argument("result", &to),
               wpl_buf("table", wpl_table(stream, table_size, fill_weights, &r, sizeof r)),
               wpl_values("source_size", WPL_I32, from.size, 2),
               wpl_values("size", WPL_I32, to.size, 2), wpl_i32("taps", r.taps));
    return to;
}

static stage denoise(const enhancer *e, wpl_stream *stream, stage from, float noise) {
    if (noise == 0) return from;
    const stage to = scratch_stage(stream, from.size[0], from.size[1]);
    WPL_LAUNCH(stream, e->denoise[from.bytes], grid_of(&to), plane_argument("source", &from),
               plane_argument("result", &to), wpl_values("size", WPL_I32, to.size, 2),
               wpl_f32("noise", noise));
    return to;
}

static stage frame_stage(wpl_buffer *frame, const plane *p) {
    return (stage){frame, p->offset, {(int32_t)p->size[0], (int32_t)p->size[1]}, true};
}

/* Noise goes at the smaller of the two sizes: enlarging would smear it into blotches, and
 * shrinking averages part of it away. */
static void enhance_plane(const enhancer *e, wpl_stream *stream, uint32_t index, stage now,
                          stage result) {
    const double shrinkage =
        (double)plane_samples(e->from.planes) / (double)plane_samples(e->to.planes);
    const float noise = index < COLOUR_PLANES ? e->noise : 0;
    if (shrinkage <= 1) now = denoise(e, stream, now, noise);
    now = scale(e, stream, scale(e, stream, now, index, DOWN), index, ACROSS);
    if (shrinkage > 1) now = denoise(e, stream, now, noise / (float)sqrt(shrinkage));
    WPL_LAUNCH(stream, e->sharpen, wpl_threads((samples_of(&result) + 3) / 4),
               plane_argument("source", &now), plane_argument("result", &result),
               wpl_values("size", WPL_I32, result.size, 2), wpl_f32("amount", e->sharpening));
}

void enhancer_record(const enhancer *e, wpl_stream *stream, wpl_buffer *from, wpl_buffer *to) {
    for (uint32_t k = 0; k < e->from.sampled.planes; k++) {
        if (wpl_op_begin(stream, "enhance") == WPL_OK)
            enhance_plane(e, stream, k, frame_stage(from, &e->from.planes[k]),
                          frame_stage(to, &e->to.planes[k]));
        wpl_op_end(stream);
    }
}
