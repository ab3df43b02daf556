/* A Gaussian blur of 17 x 17 pixels, as one filter along the rows and one along the columns. */
#include "compare_filter.comp.h"
#include "support/cpu.h"

enum { IMAGE, BLURRED, HALFWAY };
enum { ROWS, COLUMNS };
enum {
    RADIUS = 8,
    TAPS = 2 * RADIUS + 1,
    TILE_WIDTH = 112,
    TILE_HEIGHT = 32
}; /* as in the kernel */

/* Row 16 of Pascal's triangle, over its sum. */
#define W(binomial) ((binomial) / 65536.0F)
static const float WEIGHTS[TAPS] = {W(1),    W(16),    W(120),   W(560),   W(1820), W(4368),
                                    W(8008), W(11440), W(12870), W(11440), W(8008), W(4368),
                                    W(1820), W(560),   W(120),   W(16),    W(1)};

static void describe(workload_problem *p) {
    const lgl_shape shape = lgl_matrix(p->size[ROWS], p->size[COLUMNS]);
    p->arrays[IMAGE] = floats_in(shape);
    p->arrays[BLURRED] = floats_out(shape);
    p->arrays[HALFWAY] = (workload_array){ARRAY_WORK, shape, WPL_F32, NULL};
    p->items = (double)shape.rows * (double)shape.columns;
    p->flops = 4 * TAPS * p->items;
    p->bytes = 8 * p->items;
}

static double value_at(const workload_problem *p, size_t index) {
    const size_t width = p->size[COLUMNS];
    const ptrdiff_t top = (ptrdiff_t)(index / width) - RADIUS,
                    left = (ptrdiff_t)(index % width) - RADIUS;
    double sum = 0;
    for (ptrdiff_t i = 0; i < TAPS; i++) {
        const float *row = floats_of(p, IMAGE) + clamped_index(top + i, p->size[ROWS]) * width;
        for (ptrdiff_t j = 0; j < TAPS; j++)
            sum += (double)WEIGHTS[i] * WEIGHTS[j] * row[clamped_index(left + j, width)];
    }
    return sum;
}

/* The weights are symmetric. */
CPU_KERNEL void weigh(const float *const lines[TAPS], float *restrict out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float sum = WEIGHTS[RADIUS] * lines[RADIUS][i];
        for (int tap = 0; tap < RADIUS; tap++)
            sum += WEIGHTS[tap] * (lines[tap][i] + lines[TAPS - 1 - tap][i]);
        out[i] = sum;
    }
}

/* The middle of a row at one go, and the pixels near its ends one by one. */
static void filter_row(const float *row, float *out, size_t width) {
    for (size_t x = 0, run; x < width; x += run) {
        const float *lines[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            lines[tap] = row + clamped_index((ptrdiff_t)x + tap - RADIUS, width);
        run = x == RADIUS && width > TAPS ? width - 2 * RADIUS : 1;
        weigh(lines, out + x, run);
    }
}

static void on_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    const size_t rows = p->size[ROWS], width = p->size[COLUMNS];
    float *halfway = floats_of(p, HALFWAY);
    PARALLEL_FOR (y, rows)
        filter_row(floats_of(p, IMAGE) + (size_t)y * width, halfway + (size_t)y * width, width);
    PARALLEL_FOR (y, rows) {
        const float *lines[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            lines[tap] = halfway + clamped_index(y + tap - RADIUS, rows) * width;
        weigh(lines, floats_of(p, BLURRED) + (size_t)y * width, width);
    }
}

static void on_legacy(workload_job *job) {
    lgl_filter(job->gl, job->textures[IMAGE], WEIGHTS, RADIUS, job->textures[BLURRED]);
}

static void on_vulkan(workload_job *job) {
    const size_t width = job->problem->size[COLUMNS], height = job->problem->size[ROWS];
    wpl_kernel *kernel = wpl_kernel_shared(
        wpl_stream_device(job->stream),
        &(wpl_kernel_desc){.embedded = &compare_filter_kernel, .unchecked = true});
    WPL_LAUNCH(job->stream, kernel,
               wpl_groups2((width + TILE_WIDTH - 1) / TILE_WIDTH,
                           (height + TILE_HEIGHT - 1) / TILE_HEIGHT),
               wpl_buf("image", job->buffers[IMAGE]), wpl_buf("blurred", job->buffers[BLURRED]),
               wpl_i32("width", (int32_t)width), wpl_i32("height", (int32_t)height),
               wpl_values("weights", WPL_F32, WEIGHTS, TAPS));
}

const workload_spec filter_workload = {
    .name = "filter",
    .title = "Separable image filter",
    .place = 15,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "Gpixel/s",
    .software_size = 1024,
    .gpu_size = 8192,
    .sweep_factor = 4,
    .describe = describe,
    .value_at = value_at,
    .samples = 1 << 16,
    .tolerance = 1e-5,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/filter.glsl",
    .vulkan_shader = "demos/compare/compare_filter.comp",
    .lesson =
        "The old filter writes the half-filtered image to memory and fetches each of its "
        "texels 17 times. With shared memory both directions happen in one launch, and each "
        "thread slides a window through its registers, so the image is read and written once."};
