/* The pull of every body on every other, or on the first few. */
#include "kernels/nbody_forces.h"
#include "support/cpu.h"

#include <math.h>

enum { BODIES, PULLS };

static const float SOFTENING = 0.05F;

static size_t target_count(const workload_problem *p) {
    return p->size[1] < p->size[0] ? p->size[1] : p->size[0];
}

static void describe(workload_problem *p) {
    enum { FLOPS_PER_PAIR = 20 }; /* the customary count */
    p->arrays[BODIES] = floats_in(lgl_vector(4 * p->size[0]));
    p->arrays[PULLS] = floats_out(lgl_vector(4 * target_count(p)));
    p->items = (double)p->size[0] * (double)target_count(p);
    p->flops = FLOPS_PER_PAIR * p->items;
    p->bytes = 16 * (double)(p->size[0] + target_count(p));
}

static void fill(workload_problem *p) {
    float *bodies = floats_of(p, BODIES);
    for (size_t i = 0; i < p->size[0]; i++)
        bodies[4 * i + 3] = (1.5F + bodies[4 * i + 3]) / (float)p->size[0];
}

static double value_at(const workload_problem *p, size_t index) {
    const float *bodies = floats_of(p, BODIES), *target = bodies + index / 4 * 4;
    double pull = 0;
    for (const float *body = bodies; index % 4 < 3 && body < bodies + 4 * p->size[0]; body += 4) {
        double r[3], squared = (double)SOFTENING * SOFTENING;
        for (int axis = 0; axis < 3; axis++) {
            r[axis] = (double)body[axis] - target[axis];
            squared += r[axis] * r[axis];
        }
        pull += body[3] * r[index % 4] / (squared * sqrt(squared));
    }
    return pull;
}

CPU_KERNEL void attract_lanes(const workload_problem *p, size_t first) {
    const float *bodies = floats_of(p, BODIES);
    float at[3][CPU_LANES], pull[4][CPU_LANES] = {{0}};
    for (size_t i = 0; i < 3 * CPU_LANES; i++)
        at[i % 3][i / 3] =
            bodies[4 * clamped_index((ptrdiff_t)(first + i / 3), p->size[0]) + i % 3];
    for (const float *body = bodies; body < bodies + 4 * p->size[0]; body += 4) {
        for (size_t lane = 0; lane < CPU_LANES; lane++) {
            const float x = body[0] - at[0][lane], y = body[1] - at[1][lane],
                        z = body[2] - at[2][lane];
            const float squared = SOFTENING * SOFTENING + x * x + y * y + z * z;
            const float strength = body[3] / (squared * sqrtf(squared));
            pull[0][lane] += strength * x;
            pull[1][lane] += strength * y;
            pull[2][lane] += strength * z;
        }
    }
    for (size_t i = 0; i < 4 * CPU_LANES && first + i / 4 < target_count(p); i++)
        floats_of(p, PULLS)[4 * first + i] = pull[i % 4][i / 4];
}

static void on_cpu(workload_job *job) {
    PARALLEL_FOR (group, (target_count(job->problem) + CPU_LANES - 1) / CPU_LANES)
        attract_lanes(job->problem, (size_t)group * CPU_LANES);
}

static void on_legacy(workload_job *job) {
    lgl_nbody(job->gl, job->textures[BODIES], SOFTENING, job->textures[PULLS]);
}

static void on_vulkan(workload_job *job) {
    nbody_forces(job->stream,
                 &(nbody_forces_desc){.bodies = job->buffers[BODIES],
                                      .accelerations = job->buffers[PULLS],
                                      .count = (uint32_t)job->problem->size[0],
                                      .target_count = (uint32_t)target_count(job->problem),
                                      .softening = SOFTENING});
}

const workload_spec nbody_workload = {
    .name = "nbody",
    .title = "All-pairs gravity",
    .place = 13,
    .size_meaning = "BODIESxTARGETS",
    .unit = "Gpair/s",
    .software_size = 8192,
    .gpu_size = 1 << 16,
    .sweep_factor = 4,
    .describe = describe,
    .fill = fill,
    .value_at = value_at,
    .samples = 512,
    .tolerance = 2e-4,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/nbody.glsl",
    .vulkan_shader = "demos/nbody_forces.comp",
    .lesson = "This was the old model's best case: every fragment reads the same source at the "
              "same time, so the texture cache does the work of shared memory, and four render "
              "targets spread each fetch over four pairs. Shared memory makes those reads cheaper "
              "still, and leaves the arithmetic units little else to do."};
