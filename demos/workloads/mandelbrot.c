/* Escape times over the whole Mandelbrot set. */
#include "compare_mandelbrot.comp.h"
#include "support/cpu.h"

#include <math.h>

enum { COUNTS };
enum { ROWS, COLUMNS };
enum { ITERATIONS = 256, SAMPLES = 1 << 14 };

static const float CORNER[2] = {-2, -1.25F};

static float spacing(const workload_problem *p) {
    return 2.5F / fmaxf((float)p->size[ROWS], (float)p->size[COLUMNS]);
}

static size_t sampled_pixel(const workload_problem *p, ptrdiff_t sample) {
    return (size_t)(random_u64(0, (uint64_t)sample) % (p->size[ROWS] * p->size[COLUMNS]));
}

static int escape_time(const workload_problem *p, size_t pixel) {
    const size_t row = pixel / p->size[COLUMNS], column = pixel % p->size[COLUMNS];
    const double cx = CORNER[0] + spacing(p) * (double)column,
                 cy = CORNER[1] + spacing(p) * (double)row;
    int count = 0;
    for (double x = 0, y = 0; count < ITERATIONS && x * x + y * y <= 4; count++) {
        const double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return count;
}

static void describe(workload_problem *p) {
    enum { FLOPS_PER_ITERATION = 8 };
    double iterations = 0;
    for (ptrdiff_t i = 0; i < SAMPLES; i++) iterations += escape_time(p, sampled_pixel(p, i));
    p->arrays[COUNTS] = floats_out(lgl_matrix(p->size[ROWS], p->size[COLUMNS]));
    p->items = (double)p->size[ROWS] * (double)p->size[COLUMNS];
    p->flops = FLOPS_PER_ITERATION * iterations / SAMPLES * p->items;
    p->bytes = 4 * p->items;
}

/* The share of pixels that differ. At the set's edge, rounding alone changes the count. */
static double error(const workload_problem *p) {
    const float *counts = floats_of(p, COUNTS);
    int different = 0;
#pragma omp parallel for reduction(+ : different)
    for (ptrdiff_t i = 0; i < SAMPLES; i++)
        different += counts[sampled_pixel(p, i)] != (float)escape_time(p, sampled_pixel(p, i));
    for (size_t i = 0; i < array_count(&p->arrays[COUNTS]); i++)
        if (!(counts[i] >= 1 && counts[i] <= ITERATIONS)) return 1;
    return (double)different / SAMPLES;
}

CPU_KERNEL void escape_lanes(const float cx[CPU_LANES], float cy, float counts[CPU_LANES]) {
    float x[CPU_LANES] = {0}, y[CPU_LANES] = {0}, so_far[CPU_LANES] = {0};
    for (int i = 0, alive = 1; i < ITERATIONS && alive; i++) {
        alive = 0;
        for (int lane = 0; lane < CPU_LANES; lane++) {
            const float xx = x[lane] * x[lane], yy = y[lane] * y[lane];
            const int inside = xx + yy <= 4; /* an orbit that has left never comes back */
            y[lane] = 2 * x[lane] * y[lane] + cy;
            x[lane] = xx - yy + cx[lane];
            so_far[lane] += (float)inside;
            alive |= inside;
        }
    }
    memcpy(counts, so_far, sizeof so_far);
}

static void on_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    const ptrdiff_t rows = (ptrdiff_t)p->size[ROWS];
    const size_t width = p->size[COLUMNS];
    const float step = spacing(p);
#pragma omp parallel for schedule(dynamic)
    for (ptrdiff_t row = 0; row < rows; row++) {
        for (size_t left = 0; left < width; left += CPU_LANES) {
            float cx[CPU_LANES], counts[CPU_LANES];
            for (size_t lane = 0; lane < CPU_LANES; lane++)
                cx[lane] = CORNER[0] + step * (float)(left + lane);
            escape_lanes(cx, CORNER[1] + step * (float)row, counts);
            memcpy(floats_of(p, COUNTS) + (size_t)row * width + left, counts,
                   (width - left < CPU_LANES ? width - left : CPU_LANES) * sizeof *counts);
        }
    }
}

static void on_legacy(workload_job *job) {
    lgl_mandelbrot(job->gl, &(lgl_mandelbrot_desc){job->textures[COUNTS],
                                                   {CORNER[0], CORNER[1]},
                                                   spacing(job->problem),
                                                   ITERATIONS});
}

static void on_vulkan(workload_job *job) {
    const size_t *size = job->problem->size;
    wpl_kernel *kernel = wpl_kernel_shared(
        wpl_stream_device(job->stream), &(wpl_kernel_desc){.embedded = &compare_mandelbrot_kernel});
    WPL_LAUNCH(job->stream, kernel, wpl_threads2(size[COLUMNS], size[ROWS]),
               wpl_buf("counts", job->buffers[COUNTS]), wpl_values("corner", WPL_F32, CORNER, 2),
               wpl_f32("spacing", spacing(job->problem)), wpl_u32("iterations", ITERATIONS),
               wpl_u32("width", (uint32_t)size[COLUMNS]), wpl_u32("height", (uint32_t)size[ROWS]));
}

const workload_spec mandelbrot_workload = {
    .name = "mandelbrot",
    .title = "Mandelbrot set",
    .place = 14,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "Gpixel/s",
    .software_size = 1024,
    .gpu_size = 8192,
    .sweep_factor = 4,
    .describe = describe,
    .error = error,
    .tolerance = 0.02,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/mandelbrot.glsl",
    .vulkan_shader = "demos/compare/compare_mandelbrot.comp",
    .lesson = "Pixels that need nothing from each other are what fragment shaders were built for, "
              "and the model costs next to nothing. The old kernel works on four pixels at once, "
              "as vector hardware wanted, and must mask those that finish early; today's lanes are "
              "scalar. What it could never do is start more work only where the picture needs it."};
