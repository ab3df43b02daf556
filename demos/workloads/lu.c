/* Solves A x = b for a dense A, by LU decomposition with partial pivoting. */
#include "support/cpu.h"

#include <math.h>

enum { A, B, X, FACTORS, PIVOTS };

static void describe(workload_problem *p) {
    const size_t n = p->size[0];
    p->arrays[A] = floats_in(lgl_matrix(n, n));
    p->arrays[B] = floats_in(lgl_matrix(n, 1));
    p->arrays[X] = floats_out(lgl_matrix(n, 1));
    p->arrays[FACTORS] = (workload_array){ARRAY_WORK, lgl_matrix(n, n), WPL_F32, NULL};
    p->arrays[PIVOTS] = (workload_array){ARRAY_WORK, lgl_vector(n), WPL_U32, NULL};
    p->bytes = 8 * (double)n * (double)n;
    p->items = p->flops = (2 * (double)n / 3 + 2) * (double)n * (double)n;
}

/* The backward error, |A x - b| / (|A| |x| + |b|), which does not depend on A's condition. */
static double error(const workload_problem *p) {
    const ptrdiff_t n = (ptrdiff_t)p->size[0];
    const float *x = floats_of(p, X);
    double residuals = 0, scales = 0;
#pragma omp parallel for reduction(+ : residuals, scales)
    for (ptrdiff_t i = 0; i < n; i++) {
        double residual = -floats_of(p, B)[i], scale = fabs(residual);
        for (ptrdiff_t j = 0; j < n; j++) {
            const double term = (double)floats_of(p, A)[i * n + j] * x[j];
            residual += term;
            scale += fabs(term);
        }
        residuals += fabs(residual);
        scales += scale;
    }
    return residuals / scales;
}

CPU_KERNEL void subtract_row(float *restrict row, const float *pivot_row, float factor,
                             size_t count) {
    for (size_t j = 0; j < count; j++) row[j] -= factor * pivot_row[j];
}

static void swap_floats(float *a, float *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void eliminate(float *a, float *x, size_t n) {
    for (size_t k = 0; k < n; k++) {
        size_t pivot = k;
        for (size_t i = k; i < n; i++)
            if (fabsf(a[i * n + k]) > fabsf(a[pivot * n + k])) pivot = i;
        swap_floats(a + k * n, a + pivot * n, n);
        swap_floats(x + k, x + pivot, 1);
        PARALLEL_FOR (below, n - k - 1) {
            const size_t i = k + 1 + (size_t)below;
            const float factor = a[i * n + k] / a[k * n + k];
            subtract_row(a + i * n + k, a + k * n + k, factor, n - k);
            x[i] -= factor * x[k];
        }
    }
    for (size_t i = n; i-- > 0;) {
        for (size_t j = i + 1; j < n; j++) x[i] -= a[i * n + j] * x[j];
        x[i] /= a[i * n + i];
    }
}

static void stage_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    memcpy(floats_of(p, FACTORS), floats_of(p, A), 4 * array_count(&p->arrays[A]));
    memcpy(floats_of(p, X), floats_of(p, B), 4 * p->size[0]);
}

typedef void (*sgetrf_fn)(const int *m, const int *n, float *a, const int *lda, void *pivots,
                          int *info);
typedef void (*sgetrs_fn)(const char *form, const int *n, const int *sides, const float *a,
                          const int *lda, const void *pivots, float *b, const int *ldb, int *info,
                          size_t form_length);

static void on_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    const sgetrf_fn sgetrf = (sgetrf_fn)cpu_lookup(CPU_OPENBLAS, "sgetrf_");
    const sgetrs_fn sgetrs = (sgetrs_fn)cpu_lookup(CPU_OPENBLAS, "sgetrs_");
    if (!sgetrf || !sgetrs) {
        eliminate(floats_of(p, FACTORS), floats_of(p, X), p->size[0]);
        return;
    }
    const int n = (int)p->size[0], one = 1;
    int info; /* LAPACK sees rows as columns, so it factors the transpose and solves with "T" */
    sgetrf(&n, &n, floats_of(p, FACTORS), &n, words_of(p, PIVOTS), &info);
    sgetrs("T", &n, &one, floats_of(p, FACTORS), &n, words_of(p, PIVOTS), floats_of(p, X), &n,
           &info, 1);
}

static void on_legacy(workload_job *job) {
    lgl_solve(job->gl, job->textures[A], job->textures[B], job->textures[X]);
}

static void stage_vulkan(workload_job *job) {
    wpl_buffer **buffers = job->buffers;
    wpl_copy(job->stream, buffers[FACTORS], 0, buffers[A], 0, wpl_buffer_size(buffers[A]));
    wpl_copy(job->stream, buffers[X], 0, buffers[B], 0, wpl_buffer_size(buffers[B]));
}

static void on_vulkan(workload_job *job) {
    wpl_buffer **buffers = job->buffers;
    const size_t n = job->problem->size[0];
    wpl_lu(job->stream,
           &(wpl_lu_desc){.n = n, .a.buffer = buffers[FACTORS], .permutation = buffers[PIVOTS]});
    wpl_lu_solve(job->stream, &(wpl_lu_solve_desc){.n = n,
                                                   .lu.buffer = buffers[FACTORS],
                                                   .permutation = buffers[PIVOTS],
                                                   .b.buffer = buffers[X]});
}

const workload_spec lu_workload = {
    .name = "lu",
    .title = "LU decomposition",
    .place = 9,
    .size_meaning = "ROWS",
    .unit = "GFLOP/s",
    .software_size = 256,
    .gpu_size = 2048,
    .sweep_factor = 2,
    .describe = describe,
    .error = error,
    .tolerance = 1e-5,
    .cpu = {.run = on_cpu, .stage = stage_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan, .stage = stage_vulkan},
    .legacy_shader = "legacy/lu.glsl",
    .vulkan_shader = "ops/lu_panel.glsl",
    .lesson = "Each column needs a search and then an update that depends on it, and the only way "
              "for fragments to wait for each other is the end of a pass: two passes a column, "
              "thousands in all. A workgroup has barriers, so it factors a whole panel in one "
              "launch and leaves the rest to the matrix product."};
