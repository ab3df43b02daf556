/* C = A B in single precision. */
#include "support/cpu.h"

enum { A, B, C };
enum { M, N, K };

static void describe(workload_problem *p) {
    const double m = (double)p->size[M], n = (double)p->size[N], k = (double)p->size[K];
    p->arrays[A] = floats_in(lgl_matrix(p->size[M], p->size[K]));
    p->arrays[B] = floats_in(lgl_matrix(p->size[K], p->size[N]));
    p->arrays[C] = floats_out(lgl_matrix(p->size[M], p->size[N]));
    p->items = p->flops = 2 * m * n * k;
    p->bytes = 4 * (m * k + k * n + m * n);
}

static double value_at(const workload_problem *p, size_t index) {
    const float *row = floats_of(p, A) + index / p->size[N] * p->size[K];
    const float *column = floats_of(p, B) + index % p->size[N];
    double sum = 0;
    for (size_t k = 0; k < p->size[K]; k++) sum += (double)row[k] * column[k * p->size[N]];
    return sum;
}

enum { BLOCK_ROWS = 16, BLOCK_COLUMNS = 512 };

CPU_KERNEL void multiply_rows(const workload_problem *p, size_t first, size_t end) {
    const size_t n = p->size[N], depth = p->size[K];
    memset(floats_of(p, C) + first * n, 0, (end - first) * n * sizeof(float));
    for (size_t left = 0; left < n; left += BLOCK_COLUMNS) {
        const size_t right = left + BLOCK_COLUMNS < n ? left + BLOCK_COLUMNS : n;
        for (size_t k = 0; k < depth; k++) {
            for (size_t i = first; i < end; i++) {
                const float a = floats_of(p, A)[i * depth + k], *b = floats_of(p, B) + k * n;
                float *restrict c = floats_of(p, C) + i * n;
                for (size_t j = left; j < right; j++) c[j] += a * b[j];
            }
        }
    }
}

typedef void (*sgemm_fn)(int order, int a_form, int b_form, int m, int n, int k, float alpha,
                         const float *a, int lda, const float *b, int ldb, float beta, float *c,
                         int ldc);

static void on_cpu(workload_job *job) {
    enum { ROW_MAJOR = 101, AS_STORED = 111 };
    const workload_problem *p = job->problem;
    const int m = (int)p->size[M], n = (int)p->size[N], k = (int)p->size[K];
    const sgemm_fn sgemm = (sgemm_fn)cpu_lookup(CPU_OPENBLAS, "cblas_sgemm");
    if (sgemm) {
        sgemm(ROW_MAJOR, AS_STORED, AS_STORED, m, n, k, 1, floats_of(p, A), k, floats_of(p, B), n,
              0, floats_of(p, C), n);
        return;
    }
    PARALLEL_FOR (block, (m + BLOCK_ROWS - 1) / BLOCK_ROWS)
        multiply_rows(p, (size_t)block * BLOCK_ROWS,
                      clamped_index((block + 1) * BLOCK_ROWS, p->size[M] + 1));
}

static void on_legacy(workload_job *job) {
    lgl_gemm(job->gl, job->textures[A], job->textures[B], job->textures[C]);
}

static void on_vulkan(workload_job *job) {
    const size_t *size = job->problem->size;
    wpl_gemm(job->stream, &(wpl_gemm_desc){.m = size[M],
                                           .n = size[N],
                                           .k = size[K],
                                           .alpha = 1,
                                           .a.buffer = job->buffers[A],
                                           .b.buffer = job->buffers[B],
                                           .c.buffer = job->buffers[C]});
}

const workload_spec sgemm_workload = {
    .name = "sgemm",
    .title = "Matrix product",
    .place = 8,
    .size_meaning = "MxNxK",
    .unit = "GFLOP/s",
    .software_size = 512,
    .gpu_size = 4096,
    .sweep_factor = 2,
    .describe = describe,
    .value_at = value_at,
    .samples = 2048,
    .tolerance = 1e-4,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/gemm.glsl",
    .vulkan_shader = "ops/gemm_tiled.comp",
    .lesson = "A fragment can reuse a value only within its own outputs, and has at most eight "
              "render targets, so it gets about ten multiply-adds from a fetch and waits on the "
              "texture units. With shared memory a whole workgroup loads a tile once and every "
              "thread reads it from the chip, until arithmetic is the limit."};
