/* The sum of a vector. */
#include "support/cpu.h"

#include <math.h>

enum { VALUES, TOTAL };

static void describe(workload_problem *p) {
    p->arrays[VALUES] = floats_in(lgl_vector(p->size[0]));
    p->arrays[TOTAL] = floats_out(lgl_vector(1));
    p->flops = (double)p->size[0];
    p->items = p->bytes = 4 * (double)p->size[0];
}

/* Without cancellation, an error relative to the sum means something. */
static void fill(workload_problem *p) {
    float *values = floats_of(p, VALUES);
    PARALLEL_FOR (i, p->size[0]) values[i] = fabsf(values[i]);
}

static bool reference(const workload_problem *p, double *total) {
    const float *values = floats_of(p, VALUES);
    for (size_t i = 0; i < p->size[0]; i++) *total += values[i];
    return true;
}

static void on_cpu(workload_job *job) {
    double before[CPU_PARTS + 1];
    cpu_sum_parts(floats_of(job->problem, VALUES), job->problem->size[0], before);
    *floats_of(job->problem, TOTAL) = (float)before[CPU_PARTS];
}

static void on_legacy(workload_job *job) {
    lgl_reduce(job->gl, LGL_SUM, job->textures[VALUES], job->textures[TOTAL]);
}

static void on_vulkan(workload_job *job) {
    wpl_sum(job->stream, job->buffers[TOTAL], job->buffers[VALUES], job->problem->size[0]);
}

const workload_spec sum_workload = {
    .name = "sum",
    .title = "Reduction",
    .place = 2,
    .size_meaning = "VALUES",
    .unit = "GB/s",
    .software_size = 1 << 22,
    .gpu_size = 1 << 26,
    .sweep_factor = 8,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .tolerance = 2e-6,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/reduce.glsl",
    .vulkan_shader = "ops/primitives/reduce.comp",
    .lesson = "Fragments cannot pass values to each other, so every level of the tree is a pass "
              "that goes out to memory and back. A workgroup finishes its part of the tree on the "
              "chip, with subgroup operations and shared memory. The first pass reads nearly all "
              "the bytes either way, so the old model pays in launches more than in bandwidth."};
