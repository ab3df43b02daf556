/* A two-dimensional complex Fourier transform. */
#include "support/cpu.h"

#include <math.h>
#include <omp.h>

enum { SIGNAL, SPECTRUM, SPARE };
enum { ROWS, COLUMNS };

typedef struct number {
    double re, im;
} number;

static void describe(workload_problem *p) {
    const double points = (double)p->size[ROWS] * (double)p->size[COLUMNS];
    const lgl_shape shape = lgl_vector(2 * p->size[ROWS] * p->size[COLUMNS]);
    p->arrays[SIGNAL] = floats_in(shape);
    p->arrays[SPECTRUM] = floats_out(shape);
    p->arrays[SPARE] = (workload_array){ARRAY_WORK, shape, WPL_F32, NULL};
    p->items = p->flops = 5 * points * fmax(1, log2(points));
    p->bytes = 16 * points;
}

static number times(number a, number b) {
    return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static number root(size_t power, size_t order) {
    const double angle = -2 * acos(-1) * (double)power / (double)order;
    return (number){cos(angle), sin(angle)};
}

/* The polynomial whose coefficients are `count` complex floats, `stride` apart, at w. */
static number evaluate(const float *first, size_t count, size_t stride, number w) {
    number sum = {0, 0};
    for (size_t i = count; i-- > 0;) {
        sum = times(sum, w);
        sum.re += first[2 * i * stride];
        sum.im += first[2 * i * stride + 1];
    }
    return sum;
}

static double value_at(const workload_problem *p, size_t index) {
    const size_t rows = p->size[ROWS], columns = p->size[COLUMNS];
    const number down = root(index / 2 / columns, rows),
                 across = root(index / 2 % columns, columns);
    number sum = {0, 0};
    for (size_t row = rows; row-- > 0;) {
        const number line = evaluate(floats_of(p, SIGNAL) + 2 * row * columns, columns, 1, across);
        sum = times(sum, down);
        sum = (number){sum.re + line.re, sum.im + line.im};
    }
    return index % 2 ? sum.im : sum.re;
}

/* Without FFTW: one Stockham pass along an axis of `points`, whose neighbours are `inner` apart. */
static void merge(const float *from, float *to, size_t count, size_t points, size_t inner,
                  size_t span, size_t radix) {
    const size_t line = points * inner, block = span * inner;
    PARALLEL_FOR (k, span * radix) {
        const number w = root((size_t)k, span * radix);
        for (size_t group = 0; group < count; group += radix * block) {
            const size_t start = group / line * line;
            const size_t source = start + (group - start) / radix + (size_t)k % span * inner;
            for (size_t i = 0; i < inner; i++) {
                const number value = evaluate(from + 2 * (source + i), radix, line / radix, w);
                float *place = to + 2 * (group + (size_t)k * inner + i);
                place[0] = (float)value.re;
                place[1] = (float)value.im;
            }
        }
    }
}

static void transform_without_fftw(const workload_problem *p) {
    const size_t count = p->size[ROWS] * p->size[COLUMNS];
    int latest = SIGNAL;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const size_t points = p->size[axis], inner = axis == ROWS ? p->size[COLUMNS] : 1;
        for (size_t span = 1, radix; span < points; span *= radix) {
            for (radix = points / span % 4 ? 2 : 4; points / span % radix;) radix++;
            const int next = latest == SPECTRUM ? SPARE : SPECTRUM;
            merge(floats_of(p, latest), floats_of(p, next), count, points, inner, span, radix);
            latest = next;
        }
    }
    if (latest != SPECTRUM) memcpy(floats_of(p, SPECTRUM), floats_of(p, latest), 8 * count);
}

#define FFTW(name, type) ((type)cpu_lookup(CPU_FFTW, "fftwf_" #name))

static void plan_cpu(workload_job *job) {
    enum { FORWARD = -1, ESTIMATE = 1 << 6 };
    typedef void *(*plan_fn)(int rows, int columns, float *in, float *out, int sign,
                             unsigned flags);
    const workload_problem *p = job->problem;
    if (job->state || !FFTW(init_threads, int (*)(void))) return;
    FFTW(init_threads, int (*)(void))();
    FFTW(plan_with_nthreads, void (*)(int))(omp_get_max_threads());
    job->state =
        FFTW(plan_dft_2d, plan_fn)((int)p->size[ROWS], (int)p->size[COLUMNS], floats_of(p, SIGNAL),
                                   floats_of(p, SPECTRUM), FORWARD, ESTIMATE);
}

static void release_cpu(workload_job *job) { FFTW(destroy_plan, void (*)(void *))(job->state); }

static void on_cpu(workload_job *job) {
    if (job->state)
        FFTW(execute, void (*)(void *))(job->state);
    else
        transform_without_fftw(job->problem);
}

static void on_legacy(workload_job *job) {
    lgl_fft(job->gl, &(lgl_fft_desc){.signal = job->textures[SIGNAL],
                                     .out = job->textures[SPECTRUM],
                                     .shape = job->problem->size,
                                     .axes = 2});
}

static void on_vulkan(workload_job *job) {
    wpl_fft(job->stream,
            &(wpl_fft_desc){.input = job->buffers[SIGNAL],
                            .output = job->buffers[SPECTRUM],
                            .shape = {job->problem->size[ROWS], job->problem->size[COLUMNS]}});
}

const workload_spec fft_workload = {
    .name = "fft",
    .title = "Fourier transform",
    .place = 10,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "GFLOP/s",
    .software_size = 512,
    .gpu_size = 4096,
    .sweep_factor = 4,
    .describe = describe,
    .value_at = value_at,
    .samples = 48,
    .tolerance = 1e-5,
    .cpu = {.run = on_cpu, .load = plan_cpu, .release = release_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/fft.glsl",
    .vulkan_shader = "ops/fft/fft_pass.comp",
    .lesson = "Between two stages of butterflies the values change hands, and fragments can only "
              "do that through memory: one pass for every factor of four. Threads trade them in "
              "shared memory, so a whole row is transformed on the chip and each axis costs about "
              "one read and one write."};
