/* c = a x + b y: nothing but memory bandwidth. */
#include "support/cpu.h"

enum { X, Y, C };

static const float A = 1.5F, B = -0.75F;

static void describe(workload_problem *p) {
    p->arrays[X] = p->arrays[Y] = floats_in(lgl_vector(p->size[0]));
    p->arrays[C] = floats_out(lgl_vector(p->size[0]));
    p->flops = 3 * (double)p->size[0];
    p->items = p->bytes = 12 * (double)p->size[0];
}

static double value_at(const workload_problem *p, size_t i) {
    return (double)A * floats_of(p, X)[i] + (double)B * floats_of(p, Y)[i];
}

static void on_cpu(workload_job *job) {
    const float *x = floats_of(job->problem, X), *y = floats_of(job->problem, Y);
    float *c = floats_of(job->problem, C);
    PARALLEL_FOR (i, job->problem->size[0]) c[i] = A * x[i] + B * y[i];
}

static void on_legacy(workload_job *job) {
    lgl_axpby(job->gl, A, job->textures[X], B, job->textures[Y], job->textures[C]);
}

static void on_vulkan(workload_job *job) {
    wpl_axpby(job->stream, &(wpl_axpby_desc){.a = A,
                                             .b = B,
                                             .x = job->buffers[X],
                                             .y = job->buffers[Y],
                                             .output = job->buffers[C],
                                             .count = job->problem->size[0]});
}

const workload_spec axpby_workload = {
    .name = "axpby",
    .title = "Scaled vector sum",
    .place = 1,
    .size_meaning = "VALUES",
    .unit = "GB/s",
    .software_size = 1 << 22,
    .gpu_size = 1 << 26,
    .sweep_factor = 8,
    .describe = describe,
    .value_at = value_at,
    .tolerance = 1e-6,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/axpby.glsl",
    .vulkan_shader = "ops/axpby.comp",
    .lesson = "Nothing is missing here. Each output depends on the inputs at its own index, which "
              "is just what a fragment shader offers, so both kernels are limited by memory alone. "
              "Whatever separates them is the hardware that the rasterizer can reach."};
