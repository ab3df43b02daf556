/* The BLAS operations on vectors, which run at the speed of memory. */
#include "cli/bench.h"
#include "workloads/random.h"

#include <warpline/ops.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED_X = 1, SEED_Y = 2 };
static const float A = 1.5F, B = -0.75F;

typedef struct vectors {
    uint64_t count;
    float *host; /* room for one vector */
    wpl_buffer *x, *y, *out;
} vectors;

static void axpby(wpl_stream *stream, void *context) {
    const vectors *v = context;
    wpl_axpby(stream, &(wpl_axpby_desc){A, B, v->x, v->y, v->out, v->count, WPL_F32});
}

static void dot(wpl_stream *stream, void *context) {
    const vectors *v = context;
    wpl_dot(stream, &(wpl_dot_desc){v->x, v->y, v->out, v->count, WPL_F32});
}

static void nrm2(wpl_stream *stream, void *context) {
    const vectors *v = context;
    wpl_nrm2(stream, &(wpl_nrm2_desc){v->x, v->out, v->count, WPL_F32});
}

static bool axpby_is_right(wpl_stream *stream, const vectors *v) {
    if (wpl_read(stream, v->out, 0, v->host, v->count * sizeof(float)) != WPL_OK) return false;
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t i = 0; i < (int64_t)v->count; i++) {
        const float x = random_signed(SEED_X, (uint64_t)i), y = random_signed(SEED_Y, (uint64_t)i);
        wrong += !(fabsf(v->host[i] - (A * x + B * y)) <= 1e-6F);
    }
    return wrong == 0;
}

static double sum_of_products(uint64_t count, uint64_t other_seed) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int64_t i = 0; i < (int64_t)count; i++)
        sum += (double)random_signed(SEED_X, (uint64_t)i) * random_signed(other_seed, (uint64_t)i);
    return sum;
}

static bool result_is_near(wpl_stream *stream, const vectors *v, double wanted) {
    float got = NAN;
    wpl_read(stream, v->out, 0, &got, sizeof got);
    return fabs(got - wanted) <= 1e-5 * sqrt((double)v->count);
}

static bool dot_is_right(wpl_stream *stream, const vectors *v) {
    return result_is_near(stream, v, sum_of_products(v->count, SEED_Y));
}

static bool nrm2_is_right(wpl_stream *stream, const vectors *v) {
    return result_is_near(stream, v, sqrt(sum_of_products(v->count, SEED_X)));
}

static const struct {
    const char *name;
    bench_step step;
    bool (*is_right)(wpl_stream *, const vectors *);
    int arrays; /* that it reads or writes */
} operations[] = {{"axpby", axpby, axpby_is_right, 3},
                  {"dot", dot, dot_is_right, 2},
                  {"nrm2", nrm2, nrm2_is_right, 1}};

/* Random values after `skipped` others. */
static wpl_buffer *create_vector(bench *run, const vectors *v, uint64_t skipped, uint64_t seed) {
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)v->count; i++) v->host[i] = random_signed(seed, (uint64_t)i);
    const wpl_buffer_desc desc = {.size = (skipped + v->count) * sizeof(float)};
    wpl_buffer *whole = wpl_buffer_create(run->device, &desc);
    wpl_buffer *slice = wpl_buffer_slice(whole, skipped * sizeof(float), WPL_WHOLE);
    wpl_buffer_destroy(whole);
    wpl_write(run->stream, slice, 0, v->host, v->count * sizeof(float));
    return slice;
}

static void time_size(bench *run, int power, bool aligned) {
    vectors v = {.count = ((uint64_t)1 << power) - (aligned ? 0 : 3)};
    for (size_t i = 0; i < WPL_COUNT(operations); i++) {
        char name[64];
        snprintf(name, sizeof name, "blas/%s/%s2^%d", operations[i].name,
                 aligned ? "" : "unaligned/", power);
        if (!bench_wanted(run, name)) continue;
        if (!v.host && (v.host = malloc(v.count * sizeof(float)))) {
            v.x = create_vector(run, &v, aligned ? 0 : 1, SEED_X);
            v.y = create_vector(run, &v, aligned ? 0 : 2, SEED_Y);
            v.out =
                wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = v.count * sizeof(float)});
        }
        const double seconds = bench_device_time(run, NULL, operations[i].step, &v);
        bench_report(run, name, 4e-9 * operations[i].arrays * (double)v.count / seconds, "GB/s",
                     v.host && operations[i].is_right(run->stream, &v));
    }
    wpl_buffer_destroy(v.out);
    wpl_buffer_destroy(v.y);
    wpl_buffer_destroy(v.x);
    free(v.host);
}

void blas_bench(bench *run) {
    time_size(run, run->software ? 12 : 16, true);
    time_size(run, run->software ? 18 : 28, true);
    time_size(run, run->software ? 16 : 26, false);
}
