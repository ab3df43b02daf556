/* Counts floats into 256 bins. */
#include "support/cpu.h"

enum { VALUES, COUNTS };
enum { BINS = 256 };

static void describe(workload_problem *p) {
    p->arrays[VALUES] = floats_in(lgl_vector(p->size[0]));
    p->arrays[COUNTS] = (workload_array){ARRAY_OUTPUT, lgl_vector(BINS), WPL_U32, NULL};
    p->flops = 2 * (double)p->size[0];
    p->items = p->bytes = 4 * (double)p->size[0];
}

static bool reference(const workload_problem *p, double *counts) {
    for (size_t i = 0; i < p->size[0]; i++)
        counts[(size_t)((floats_of(p, VALUES)[i] + 1.0) / 2 * BINS)]++;
    return true;
}

static void on_cpu(workload_job *job) {
    const float *values = floats_of(job->problem, VALUES);
    uint32_t parts[CPU_PARTS][BINS] = {{0}}, *counts = words_of(job->problem, COUNTS);
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, job->problem->size[0]);
        for (size_t i = range.start; i < range.end; i++)
            parts[part][(int)((values[i] + 1) * (BINS / 2.0F))]++;
    }
    memset(counts, 0, sizeof parts[0]);
    for (int i = 0; i < cpu_parts(job->problem->size[0]) * BINS; i++)
        counts[i % BINS] += parts[i / BINS][i % BINS];
}

static void on_legacy(workload_job *job) {
    lgl_histogram(job->gl, job->textures[VALUES], -1, 1, job->textures[COUNTS]);
}

static void on_vulkan(workload_job *job) {
    wpl_histogram(job->stream, &(wpl_histogram_desc){.input = job->buffers[VALUES],
                                                     .output = job->buffers[COUNTS],
                                                     .bins = BINS,
                                                     .low = -1,
                                                     .high = 1,
                                                     .count = job->problem->size[0]});
}

const workload_spec histogram_workload = {
    .name = "histogram",
    .title = "Histogram",
    .place = 6,
    .size_meaning = "VALUES",
    .unit = "GB/s",
    .software_size = 1 << 19,
    .gpu_size = 1 << 24,
    .sweep_factor = 8,
    .describe = describe,
    .reference = reference,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .scatters = true,
    .legacy_shader = "legacy/histogram.glsl",
    .vulkan_shader = "ops/primitives/histogram.comp",
    .lesson = "There were no atomics, so each value is drawn as a point and the blending unit does "
              "the adding: a whole primitive through the rasterizer for every count. A workgroup "
              "counts with atomics in shared memory, as fast as the values can be read."};
