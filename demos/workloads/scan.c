/* The running sum of a vector. */
#include "support/cpu.h"

enum { VALUES, SUMS };

static void describe(workload_problem *p) {
    p->arrays[VALUES] = floats_in(lgl_vector(p->size[0]));
    p->arrays[SUMS] = floats_out(lgl_vector(p->size[0]));
    p->flops = (double)p->size[0];
    p->items = p->bytes = 8 * (double)p->size[0];
}

static bool reference(const workload_problem *p, double *sums) {
    double sum = 0;
    for (size_t i = 0; i < p->size[0]; i++) sums[i] = sum += floats_of(p, VALUES)[i];
    return true;
}

static void on_cpu(workload_job *job) {
    const size_t count = job->problem->size[0];
    const float *values = floats_of(job->problem, VALUES);
    float *sums = floats_of(job->problem, SUMS);
    double before[CPU_PARTS + 1];
    cpu_sum_parts(values, count, before);
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, count);
        double sum = before[part];
        for (size_t i = range.start; i < range.end; i++) sums[i] = (float)(sum += values[i]);
    }
}

static void on_legacy(workload_job *job) {
    lgl_scan(job->gl, job->textures[VALUES], job->textures[SUMS]);
}

static void on_vulkan(workload_job *job) {
    wpl_scan(job->stream, &(wpl_scan_desc){.input = job->buffers[VALUES],
                                           .output = job->buffers[SUMS],
                                           .count = job->problem->size[0]});
}

const workload_spec scan_workload = {
    .name = "scan",
    .title = "Prefix sum",
    .place = 3,
    .size_meaning = "VALUES",
    .unit = "GB/s",
    .software_size = 1 << 21,
    .gpu_size = 1 << 25,
    .sweep_factor = 8,
    .describe = describe,
    .reference = reference,
    .tolerance = 2e-5,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/scan.glsl",
    .vulkan_shader = "ops/primitives/scan.comp",
    .lesson = "With no way to hand a total to the next fragment, the old scan climbs a tree of "
              "textures and comes down again, reading the input twice. A workgroup scans its tile "
              "with subgroup operations and publishes its total in memory that others can read "
              "during the same launch, so the data need cross the bus only once each way."};
