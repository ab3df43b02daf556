/* Heat spreading over a plate whose border is held fixed. */
#include "support/cpu.h"

#include <stdlib.h>

enum { START, END, SPARE };
enum { ROWS, COLUMNS };
enum { STEPS = 32 }; /* even, so that ping-pong ends in the output */

static const float RATE = 0.2F; /* as in heat_rule.glsl */

static void describe(workload_problem *p) {
    const lgl_shape shape = lgl_matrix(p->size[ROWS], p->size[COLUMNS]);
    const double cells = (double)shape.rows * (double)shape.columns;
    p->arrays[START] = floats_in(shape);
    p->arrays[END] = floats_out(shape);
    p->arrays[SPARE] = (workload_array){ARRAY_WORK, shape, WPL_F32, NULL};
    p->items = STEPS * cells;
    p->flops = 7 * p->items;
    p->bytes = 8 * cells;
}

#define NEXT(u, i, width)                                                                          \
    ((u)[i] +                                                                                      \
     RATE * ((u)[(i)-1] + (u)[(i) + 1] + (u)[(i) - (width)] + (u)[(i) + (width)] - 4 * (u)[i]))

static bool reference(const workload_problem *p, double *grid) {
    const size_t rows = p->size[ROWS], width = p->size[COLUMNS];
    double *spare = malloc(rows * width * sizeof *spare);
    if (!spare) return false;
    PARALLEL_FOR (i, rows * width) grid[i] = spare[i] = floats_of(p, START)[i];
    for (int step = 0; step < STEPS && rows > 2; step++) {
        const double *from = step % 2 ? spare : grid;
        double *to = step % 2 ? grid : spare;
        PARALLEL_FOR (inner_row, rows - 2) {
            const size_t first = (size_t)(inner_row + 1) * width;
            for (size_t i = first + 1; i + 1 < first + width; i++) to[i] = NEXT(from, i, width);
        }
    }
    free(spare);
    return true;
}

CPU_KERNEL void step_row(const float *from, float *restrict to, ptrdiff_t width) {
    to[0] = from[0];
    for (ptrdiff_t i = 1; i + 1 < width; i++) to[i] = NEXT(from, i, width);
    to[width - 1] = from[width - 1];
}

static void on_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    const ptrdiff_t rows = (ptrdiff_t)p->size[ROWS], width = (ptrdiff_t)p->size[COLUMNS];
    const float *from = floats_of(p, START);
    for (int step = 0; step < STEPS; step++) {
        float *to = floats_of(p, step % 2 ? END : SPARE);
        PARALLEL_FOR (row, rows) {
            if (row == 0 || row == rows - 1)
                memcpy(to + row * width, from + row * width, (size_t)width * sizeof *to);
            else
                step_row(from + row * width, to + row * width, width);
        }
        from = to;
    }
}

static void on_legacy(workload_job *job) {
    lgl_heat(job->gl, job->textures[START], RATE, STEPS, job->textures[END]);
}

static void on_vulkan(workload_job *job) {
    const size_t *size = job->problem->size;
    wpl_stencil(job->stream,
                &(wpl_stencil_desc){.input = job->buffers[START],
                                    .output = job->buffers[END],
                                    .width = (uint32_t)size[COLUMNS],
                                    .height = (uint32_t)size[ROWS],
                                    .rule = workload_shader("demos/compare/heat_rule.glsl"),
                                    .steps = STEPS});
}

const workload_spec heat_workload = {
    .name = "heat",
    .title = "Heat stencil",
    .place = 12,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "Gcell/s",
    .software_size = 512,
    .gpu_size = 4096,
    .sweep_factor = 4,
    .describe = describe,
    .reference = reference,
    .tolerance = 1e-5,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/heat.glsl",
    .vulkan_shader = "ops/stencil.glsl",
    .lesson = "One step is a perfect gather, but the next needs the neighbours' new values, so the "
              "old model sends the whole grid through memory at every step. A workgroup keeps its "
              "tile on the chip and takes several steps before it writes anything back."};
