/* Matrix products of many shapes, each checked in full by Freivalds' test: C w = A (B w). */
#include "cli/bench.h"
#include "io/reals.h"
#include "workloads/random.h"

#include <warpline/ops.h>

#include <stdio.h>
#include <stdlib.h>

enum { SEED_A = 1, SEED_B = 2, SEED_WEIGHTS = 3, SOFTWARE_SIDE = 96, SOFTWARE_BATCHES = 4 };

typedef struct gemm_case {
    const char *name;
    wpl_type type;
    uint64_t m, n, k, batches;
    bool a_transposed, b_transposed;
} gemm_case;

static const gemm_case cases[] = {
#define CASE(name, type, ...) {"gemm/" name, WPL_##type, __VA_ARGS__},
#include "gemm_cases.def"
#undef CASE
};

/* Random values on both sides. Each case takes as many as it needs from the start. */
typedef struct pool {
    wpl_type type;
    uint64_t count;
    void *values;
    wpl_buffer *buffer;
} pool;

static void empty_pool(pool *values) {
    free(values->values);
    wpl_buffer_destroy(values->buffer);
    *values = (pool){0};
}

static bool fill_pool(wpl_device *device, pool *values, wpl_type type, uint64_t count,
                      uint64_t seed) {
    if (values->buffer && values->type == type && values->count >= count) return true;
    empty_pool(values);
    void *array = malloc(count * wpl_type_size(type));
    if (!array) return false;
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)count; i++)
        real_set(array, type, (uint64_t)i, random_signed(seed, (uint64_t)i));
    const wpl_buffer_desc desc = {.size = count * wpl_type_size(type), .data = array};
    *values = (pool){type, count, array, wpl_buffer_create(device, &desc)};
    return values->buffer;
}

/* out = M x for each batch of a tight rows x columns matrix. */
static void apply(const gemm_case *shape, const void *matrix, bool transposed, uint64_t rows,
                  uint64_t columns, const double *x, double *out) {
    enum { BAND = 64 }; /* rows at a time, which suits the cache in either layout */
    const uint64_t bands = (rows + BAND - 1) / BAND;
#pragma omp parallel for
    for (int64_t job = 0; job < (int64_t)(shape->batches * bands); job++) {
        const uint64_t batch = (uint64_t)job / bands, top = (uint64_t)job % bands * BAND;
        for (uint64_t j = 0; j < columns; j += transposed ? 1 : BAND)
            for (uint64_t i = top; i < rows && i < top + BAND; i++)
                for (uint64_t at = j; at < columns && at < j + (transposed ? 1 : BAND); at++) {
                    const uint64_t index = transposed ? at * rows + i : i * columns + at;
                    out[batch * rows + i] +=
                        x[batch * columns + at] *
                        real_at(matrix, shape->type, batch * rows * columns + index);
                }
    }
}

static bool agree(const gemm_case *shape, const double *got, const double *wanted) {
    /* An element of C is about sqrt(k) / 3, and a row's rounding errors add like a random walk. */
    const double k = (double)shape->k;
    const double rounding =
        real_epsilon(shape->type) +
        real_epsilon(shape->type == WPL_F64 ? WPL_F64 : WPL_F32) * (sqrt(k) + 4);
    const double tolerance = 2 * rounding * sqrt(k * (double)shape->n);
    for (uint64_t i = 0; i < shape->batches * shape->m; i++)
        if (!(fabs(got[i] - wanted[i]) <= tolerance)) return false;
    return true;
}

static bool is_right(bench *run, const gemm_case *shape, const pool inputs[2], wpl_buffer *c) {
    const uint64_t m = shape->batches * shape->m, n = shape->batches * shape->n;
    const uint64_t k = shape->batches * shape->k;
    void *product = malloc(wpl_buffer_size(c));
    double *weights = calloc(n + k + 2 * m, sizeof *weights);
    bool right =
        product && weights && wpl_read(run->stream, c, 0, product, wpl_buffer_size(c)) == WPL_OK;
    if (right) {
        double *inner = weights + n, *wanted = inner + k, *got = wanted + m;
        for (uint64_t j = 0; j < n; j++) weights[j] = random_u32(SEED_WEIGHTS, j) % 2 ? 1 : -1;
        apply(shape, inputs[1].values, shape->b_transposed, shape->k, shape->n, weights, inner);
        apply(shape, inputs[0].values, shape->a_transposed, shape->m, shape->k, inner, wanted);
        apply(shape, product, false, shape->m, shape->n, weights, got);
        right = agree(shape, got, wanted);
    }
    free(weights);
    free(product);
    return right;
}

static void multiply(wpl_stream *stream, void *desc) { wpl_gemm(stream, desc); }

static void time_case(bench *run, const gemm_case *shape, pool inputs[2]) {
    const wpl_type type = shape->type;
    const uint64_t m = shape->m, n = shape->n, k = shape->k, batches = shape->batches;
    const bool ready = fill_pool(run->device, &inputs[0], type, batches * m * k, SEED_A) &&
                       fill_pool(run->device, &inputs[1], type, batches * k * n, SEED_B);
    wpl_buffer *c = wpl_buffer_create(
        run->device, &(wpl_buffer_desc){.size = batches * m * n * wpl_type_size(type)});
    wpl_gemm_desc desc = {.m = m,
                          .n = n,
                          .k = k,
                          .alpha = 1,
                          .a = {.buffer = inputs[0].buffer, .transposed = shape->a_transposed},
                          .b = {.buffer = inputs[1].buffer, .transposed = shape->b_transposed},
                          .c = {.buffer = c},
                          .batches = batches,
                          .type = type};
    wpl_fill(run->stream, c, 0, WPL_WHOLE, UINT32_MAX); /* NaNs in every type */
    const double seconds = bench_device_time(run, NULL, multiply, &desc);
    bench_report(run, shape->name, 2e-12 * (double)(batches * m * n * k) / seconds, "TFLOP/s",
                 ready && is_right(run, shape, inputs, c));
    wpl_buffer_destroy(c);
}

static uint64_t at_most(uint64_t value, uint64_t most) { return value < most ? value : most; }

void gemm_bench(bench *run) {
    const wpl_device_info *info = wpl_device_get_info(run->device);
    pool inputs[2] = {{0}};
    for (size_t i = 0; i < WPL_COUNT(cases); i++) {
        gemm_case shape = cases[i];
        if (!bench_wanted(run, shape.name)) continue;
        if (shape.type == WPL_F64 && !info->has[WPL_FEATURE_F64]) continue;
        if (shape.type == WPL_F16 && !info->has[WPL_FEATURE_STORAGE_16]) continue;
        char name[96];
        if (run->software) {
            shape.m = at_most(shape.m, SOFTWARE_SIDE + shape.m % 2);
            shape.n = at_most(shape.n, SOFTWARE_SIDE + shape.n % 2);
            shape.k = at_most(shape.k, SOFTWARE_SIDE + shape.k % 2);
            shape.batches = at_most(shape.batches, SOFTWARE_BATCHES);
            snprintf(name, sizeof name, "%s (shrunk)", shape.name);
            shape.name = name;
        }
        time_case(run, &shape, inputs);
    }
    empty_pool(&inputs[0]);
    empty_pool(&inputs[1]);
}
