/* The primitives that only move memory, in GB/s read plus written: map and transpose. */
#include "cli/bench.h"
#include "workloads/random.h"

#include <warpline/ops.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct job {
    int64_t rows, columns;
    wpl_buffer *inputs[2], *output;
} job;

static void fused(wpl_stream *stream, void *context) {
    const job *work = context;
    wpl_map(stream, &(wpl_map_desc){.expression = {.glsl = "sqrt(abs(a * x + y)) * y",
                                                   .arrays = {{"x", work->inputs[0], WPL_F32},
                                                              {"y", work->inputs[1], WPL_F32}},
                                                   .values = {wpl_f32("a", 2)}},
                                    .output = work->output,
                                    .count = (uint64_t)work->columns});
}

static bool fused_is_right(const job *work, int64_t index, float got) {
    (void)work;
    const double x = random_signed(0, (uint64_t)index), y = random_signed(1, (uint64_t)index);
    return fabs(got - sqrt(fabs(2 * x + y)) * y) <= 1e-6;
}

static void transpose(wpl_stream *stream, void *context) {
    const job *work = context;
    wpl_transpose(stream, &(wpl_transpose_desc){.input = work->inputs[0],
                                                .output = work->output,
                                                .rows = (uint64_t)work->rows,
                                                .columns = (uint64_t)work->columns});
}

static bool transpose_is_right(const job *work, int64_t index, float got) {
    const int64_t source = index % work->rows * work->columns + index / work->rows;
    return got == random_signed(0, (uint64_t)source);
}

static void measure(bench *run, const char *name, job work, size_t inputs, bench_step step,
                    bool (*is_right)(const job *work, int64_t index, float got)) {
    if (!bench_wanted(run, name)) return;
    const int64_t count = work.rows * work.columns;
    const size_t bytes = (size_t)count * sizeof(float);
    float *values = malloc(bytes);
    if (!values) {
        bench_report(run, name, NAN, "GB/s", false);
        return;
    }
    for (size_t k = 0; k < inputs; k++) {
#pragma omp parallel for
        for (int64_t i = 0; i < count; i++) values[i] = random_signed(k, (uint64_t)i);
        work.inputs[k] =
            wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = bytes, .data = values});
    }
    work.output = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = bytes});
    const double seconds = bench_device_time(run, NULL, step, &work);
    int wrong = wpl_read(run->stream, work.output, 0, values, bytes) != WPL_OK;
#pragma omp parallel for reduction(| : wrong)
    for (int64_t i = 0; i < count; i++) wrong |= !is_right(&work, i, values[i]);
    bench_report(run, name, (double)((inputs + 1) * bytes) / seconds * 1e-9, "GB/s", !wrong);
    for (size_t k = 0; k < inputs; k++) wpl_buffer_destroy(work.inputs[k]);
    wpl_buffer_destroy(work.output);
    free(values);
}

void streaming_bench(bench *run) {
    static const int64_t large[][2] = {{16384, 16384}, {10007, 5003}, {20000003, 3}};
    static const int64_t small[][2] = {{512, 512}, {1009, 503}, {100003, 3}};
    const int power = run->software ? 18 : 28;
    char name[64];
    snprintf(name, sizeof name, "map/fused/2^%d", power);
    measure(run, name, (job){.rows = 1, .columns = (int64_t)1 << power}, 2, fused, fused_is_right);
    for (size_t k = 0; k < WPL_COUNT(large); k++) {
        const int64_t *shape = run->software ? small[k] : large[k];
        snprintf(name, sizeof name, "transpose/%" PRId64 "x%" PRId64, shape[0], shape[1]);
        measure(run, name, (job){.rows = shape[0], .columns = shape[1]}, 1, transpose,
                transpose_is_right);
    }
}
