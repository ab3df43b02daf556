/* A workload's data on the host, and the check of its result. */
#include "cpu.h"

#include <math.h>
#include <stdlib.h>

static wpl_result describe(workload_problem *problem, const workload_spec *workload,
                           const size_t size[3]) {
    *problem = (workload_problem){.workload = workload};
    for (int i = 0; i < 3; i++) problem->size[i] = size[i] || !i ? size[i] : problem->size[i - 1];
    workload->describe(problem);
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        const lgl_shape shape = problem->arrays[i].shape;
        const double count = (double)shape.rows * (double)shape.columns;
        if (count > WORKLOAD_MAX_VALUES)
            return wpl_fail(
                WPL_ERROR_LIMIT,
                "its size is %s, which makes an array of %.0f values; the limit is 2^30",
                workload->size_meaning, count);
    }
    return WPL_OK;
}

wpl_result problem_check(const workload_spec *workload, const size_t size[3]) {
    workload_problem problem;
    return describe(&problem, workload, size);
}

wpl_result problem_create(workload_problem *problem, const workload_spec *workload,
                          const size_t size[3]) {
    if (describe(problem, workload, size) != WPL_OK) return WPL_ERROR_LIMIT;
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        problem->arrays[i].data = calloc(array_count(&problem->arrays[i]) + 1, sizeof(float));
        if (problem->arrays[i].data) continue;
        problem_destroy(problem);
        wpl_fail(WPL_ERROR_MEMORY, "out of host memory");
        return WPL_ERROR_MEMORY;
    }
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        if (problem->arrays[i].role != ARRAY_INPUT || problem->arrays[i].type != WPL_F32) continue;
        float *values = floats_of(problem, i);
        PARALLEL_FOR (j, array_count(&problem->arrays[i]))
            values[j] = random_signed((uint64_t)i + 1, (uint64_t)j);
    }
    if (workload->fill) workload->fill(problem);
    return WPL_OK;
}

void problem_destroy(workload_problem *problem) {
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) free(problem->arrays[i].data);
    free(problem->expected);
    *problem = (workload_problem){0};
}

static const workload_array *first_output(const workload_problem *problem) {
    const workload_array *array = problem->arrays;
    while (array->role != ARRAY_OUTPUT) array++;
    return array;
}

static double value_of(const workload_array *array, size_t index) {
    if (array->type == WPL_U32) return ((const uint32_t *)array->data)[index];
    return ((const float *)array->data)[index];
}

/* The ends are where kernels go wrong, so they are always among the samples. */
static size_t sampled_index(size_t sample, size_t samples, size_t count) {
    enum { ENDS = 8, SEED = 99 };
    if (samples == count || sample < ENDS) return sample;
    if (sample < 2 * ENDS) return count - 1 - (sample - ENDS);
    return (size_t)(random_u64(SEED, sample) % count);
}

static bool work_out_expected(workload_problem *problem, size_t samples) {
    const workload_spec *workload = problem->workload;
    const workload_array *output = first_output(problem);
    double *expected = calloc(samples + 1, sizeof *expected);
    if (!expected || (workload->reference && !workload->reference(problem, expected))) {
        free(expected);
        return false;
    }
    if (!workload->reference) {
        PARALLEL_FOR (i, samples) {
            const size_t index = sampled_index((size_t)i, samples, array_count(output));
            expected[i] =
                workload->value_at ? workload->value_at(problem, index) : value_of(output, index);
        }
    }
    problem->expected = expected;
    return true;
}

static double relative_difference(const workload_problem *problem, size_t samples) {
    const workload_array *output = first_output(problem);
    double differences[CPU_PARTS] = {0}, sizes[CPU_PARTS] = {0};
    PARALLEL_FOR (part, CPU_PARTS) {
        double difference = 0, size = 0;
        const cpu_range range = cpu_part(part, samples);
        for (size_t i = range.start; i < range.end; i++) {
            const size_t index = sampled_index(i, samples, array_count(output));
            const double expected = problem->expected ? problem->expected[i]
                                                      : problem->workload->value_at(problem, index);
            const double off = fabs(value_of(output, index) - expected);
            if (off > difference) difference = off;
            if (fabs(expected) > size) size = fabs(expected);
        }
        differences[part] = difference;
        sizes[part] = size;
    }
    for (int part = 1; part < CPU_PARTS; part++) {
        differences[0] = fmax(differences[0], differences[part]);
        sizes[0] = fmax(sizes[0], sizes[part]);
    }
    return sizes[0] > 0 ? differences[0] / sizes[0] : differences[0];
}

static bool is_finite(const workload_array *array) {
    const float *values = array->data;
    const ptrdiff_t count = array->type == WPL_F32 ? (ptrdiff_t)array_count(array) : 0;
    int strays = 0;
#pragma omp parallel for reduction(| : strays)
    for (ptrdiff_t i = 0; i < count; i++) strays |= !isfinite(values[i]);
    return !strays;
}

double problem_error(workload_problem *problem) {
    const workload_spec *workload = problem->workload;
    if (workload->error) return workload->error(problem);
    if (!is_finite(first_output(problem))) return NAN;
    const size_t count = array_count(first_output(problem));
    const size_t samples =
        workload->samples && workload->samples < count ? workload->samples : count;
    /* A value that is checked everywhere is cheaper to work out again than to keep. */
    const bool keeps = !workload->value_at || workload->samples;
    if (keeps && !problem->expected && !work_out_expected(problem, samples)) return NAN;
    return relative_difference(problem, samples);
}
