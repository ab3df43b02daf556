/* LU and its solve, on random matrices. tests/peers/solvers.cu has the same cases. */
#include "cli/bench.h"
#include "io/sparse.h"
#include "workloads/random.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MATRIX_SEED = 1, VECTOR_SEED = 2, SOFTWARE_SIDE = 100, SOFTWARE_BATCHES = 8 };

typedef struct lu_case {
    uint32_t n, batches;
    wpl_type type;
} lu_case;

static const lu_case cases[] = {{256, 1, WPL_F32},    {1024, 1, WPL_F32},   {3001, 1, WPL_F32},
                                {8192, 1, WPL_F32},   {4096, 1, WPL_F64},   {8, 1048576, WPL_F32},
                                {19, 65536, WPL_F32}, {32, 65536, WPL_F32}, {64, 16384, WPL_F32},
                                {200, 1024, WPL_F32}, {32, 65536, WPL_F64}};

typedef struct problem {
    lu_case size;
    wpl_buffer *a, *b, *factors, *permutation, *x;
} problem;

static wpl_buffer *random_buffer(bench *run, wpl_type type, uint64_t count, uint64_t seed) {
    void *values = malloc(count * wpl_type_size(type));
    if (!values) return NULL;
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)count; i++)
        real_set(values, type, (size_t)i, random_signed(seed, (uint64_t)i));
    wpl_buffer *buffer = wpl_buffer_create(
        run->device, &(wpl_buffer_desc){.size = count * wpl_type_size(type), .data = values});
    free(values);
    return buffer;
}

static void restore_matrix(wpl_stream *stream, void *context) {
    const problem *p = context;
    wpl_copy(stream, p->factors, 0, p->a, 0, wpl_buffer_size(p->a));
}

static void factor(wpl_stream *stream, void *context) {
    const problem *p = context;
    wpl_lu(stream, &(wpl_lu_desc){.n = p->size.n,
                                  .a = {.buffer = p->factors},
                                  .permutation = p->permutation,
                                  .batches = p->size.batches,
                                  .type = p->size.type});
}

static void restore_vector(wpl_stream *stream, void *context) {
    const problem *p = context;
    wpl_copy(stream, p->x, 0, p->b, 0, wpl_buffer_size(p->b));
}

static void solve(wpl_stream *stream, void *context) {
    const problem *p = context;
    wpl_lu_solve(stream, &(wpl_lu_solve_desc){.n = p->size.n,
                                              .lu = {.buffer = p->factors},
                                              .permutation = p->permutation,
                                              .b = {.buffer = p->x},
                                              .batches = p->size.batches,
                                              .type = p->size.type});
}

/* Each equation holds to the rounding of its terms, allowing for the growth of a random matrix.
 * That checks the factors and the solve at once. */
static bool solves_each_equation(const lu_case *size, const void *x) {
    const uint64_t n = size->n;
    const double slack = 4 * sqrt((double)n) * (size->type == WPL_F64 ? DBL_EPSILON : FLT_EPSILON);
    int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t equation = 0; equation < (int64_t)(n * size->batches); equation++) {
        const uint64_t row = (uint64_t)equation;
        double missed = random_signed(VECTOR_SEED, row), magnitude = 0;
        for (uint64_t j = 0; j < n; j++) {
            const double unknown = real_at(x, size->type, row - row % n + j);
            missed -= random_signed(MATRIX_SEED, row * n + j) * unknown;
            magnitude += fabs(unknown);
        }
        wrong += !(fabs(missed) <= slack * magnitude);
    }
    return wrong == 0;
}

static bool is_solved(bench *run, const problem *p) {
    const uint64_t bytes = wpl_buffer_size(p->x);
    void *x = malloc(bytes + 1);
    const bool right = x && wpl_read(run->stream, p->x, 0, x, bytes) == WPL_OK &&
                       solves_each_equation(&p->size, x);
    free(x);
    return right;
}

static void run_case(bench *run, lu_case size) {
    if (run->software && size.n > SOFTWARE_SIDE) size.n = SOFTWARE_SIDE + size.n / 100;
    if (run->software && size.batches > 1) size.batches = SOFTWARE_BATCHES;
    char names[2][64];
    for (int i = 0; i < 2; i++)
        snprintf(names[i], sizeof names[i], "lu/%s/%s/%u/x%u", i ? "solve" : "factor",
                 wpl_type_name(size.type), size.n, size.batches);
    if (!bench_wanted(run, names[0]) && !bench_wanted(run, names[1])) return;
    if (size.type == WPL_F64 && !wpl_device_get_info(run->device)->has[WPL_FEATURE_F64]) return;

    const uint64_t rows = (uint64_t)size.n * size.batches, bytes = rows * wpl_type_size(size.type);
    problem p = {
        .size = size,
        .a = random_buffer(run, size.type, rows * size.n, MATRIX_SEED),
        .b = random_buffer(run, size.type, rows, VECTOR_SEED),
        .factors = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = bytes * size.n}),
        .permutation =
            wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = rows * sizeof(uint32_t)}),
        .x = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = bytes})};
    const double seconds[] = {bench_device_time(run, restore_matrix, factor, &p),
                              bench_device_time(run, restore_vector, solve, &p)};
    const bool right = is_solved(run, &p);
    for (int i = 0; i < 2; i++)
        if (bench_wanted(run, names[i])) bench_report(run, names[i], seconds[i] * 1e6, "us", right);

    wpl_buffer *buffers[] = {p.a, p.b, p.factors, p.permutation, p.x};
    for (size_t i = 0; i < WPL_COUNT(buffers); i++) wpl_buffer_destroy(buffers[i]);
}

void solvers_bench(bench *run) {
    for (size_t i = 0; i < WPL_COUNT(cases); i++) run_case(run, cases[i]);
}
