/* All-pairs gravity, from few bodies to many. A spread of targets is checked in double precision.
 */
#include "cli/bench.h"
#include "io/reals.h"
#include "workloads/kernels/nbody_forces.h"
#include "workloads/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1, CHECKED_TARGETS = 257 };
static const double SOFTENING = 0.05;

static double body_value(uint64_t index) {
    return index % 4 == 3 ? random_unit(SEED, index) : random_signed(SEED, index);
}

static bool is_right(const nbody_forces_desc *desc, const void *accelerations) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int i = 0; i < CHECKED_TARGETS; i++) {
        const uint64_t target = (uint64_t)i * (desc->count - 1) / (CHECKED_TARGETS - 1);
        double wanted[3] = {0, 0, 0}, r[3];
        for (uint64_t source = 0; source < desc->count; source++) {
            for (uint64_t axis = 0; axis < 3; axis++)
                r[axis] = body_value(4 * source + axis) - body_value(4 * target + axis);
            const double square = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + SOFTENING * SOFTENING;
            const double pull = body_value(4 * source + 3) / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++) wanted[axis] += pull * r[axis];
        }
        /* An acceleration is about count / 4, and rounding errors add like a random walk. */
        const double tolerance = real_epsilon(desc->type) * desc->count * sqrt(desc->count);
        for (uint64_t axis = 0; axis < 3; axis++)
            wrong += !(fabs(real_at(accelerations, desc->type, 4 * target + axis) - wanted[axis]) <=
                       tolerance);
    }
    return wrong == 0;
}

static void forces(wpl_stream *stream, void *desc) { nbody_forces(stream, desc); }

static void time_count(bench *run, wpl_type type, uint32_t count) {
    char name[64];
    snprintf(name, sizeof name, "nbody/%s/%u", wpl_type_name(type), count);
    if (!bench_wanted(run, name)) return;
    const uint64_t size = 4 * (uint64_t)count * wpl_type_size(type);
    void *values = malloc(size);
    for (uint64_t i = 0; values && i < 4 * (uint64_t)count; i++)
        real_set(values, type, i, body_value(i));
    nbody_forces_desc desc = {
        .bodies = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = size, .data = values}),
        .accelerations = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = size}),
        .count = count,
        .softening = SOFTENING,
        .type = type};
    const double seconds = bench_device_time(run, NULL, forces, &desc);
    const bool read =
        values && wpl_read(run->stream, desc.accelerations, 0, values, size) == WPL_OK;
    bench_report(run, name, 1e-9 * count * count / seconds, "G pairs/s",
                 read && is_right(&desc, values));
    wpl_buffer_destroy(desc.accelerations);
    wpl_buffer_destroy(desc.bodies);
    free(values);
}

void nbody_bench(bench *run) {
    static const uint32_t counts[] = {1000, 4096, 20000, 70000, 1 << 18};
    for (size_t i = 0; i < (run->software ? 1 : WPL_COUNT(counts)); i++)
        time_count(run, WPL_F32, counts[i]);
    if (wpl_device_get_info(run->device)->has[WPL_FEATURE_F64])
        time_count(run, WPL_F64, run->software ? 1000 : 1 << 16);
}
