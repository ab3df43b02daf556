/* A fixed number of conjugate-gradient iterations on a grid's Poisson matrix, held as a general
 * sparse one. Its diagonal is constant, so preconditioning with that changes nothing. */
#include "support/cpu.h"

#include <stdlib.h>

enum { STARTS, COLUMNS, VALUES, B, X, VECTORS };
enum { ITERATIONS = 32 };

static size_t unknowns(const workload_problem *p) { return p->size[0] * p->size[1]; }

static size_t entries(const workload_problem *p) {
    return 5 * unknowns(p) - 2 * (p->size[0] + p->size[1]);
}

static void describe(workload_problem *p) {
    const size_t n = unknowns(p);
    p->arrays[STARTS] = (workload_array){ARRAY_STRUCTURE, lgl_vector(n + 1), WPL_U32, NULL};
    p->arrays[COLUMNS] = (workload_array){ARRAY_STRUCTURE, lgl_vector(entries(p)), WPL_U32, NULL};
    p->arrays[VALUES] = (workload_array){ARRAY_STRUCTURE, lgl_vector(entries(p)), WPL_F32, NULL};
    p->arrays[B] = floats_in(lgl_vector(n));
    p->arrays[X] = floats_out(lgl_vector(n));
    p->arrays[VECTORS] = (workload_array){ARRAY_WORK, lgl_matrix(3, n), WPL_F32, NULL};
    p->flops = ITERATIONS * (2 * (double)entries(p) + 10 * (double)n);
    /* An iteration reads the matrix, and reads and writes x, r and p. */
    p->items = p->bytes = ITERATIONS * (8 * (double)entries(p) + (4 + 24) * (double)n);
}

static void fill(workload_problem *p) {
    const size_t width = p->size[1], n = unknowns(p);
    uint32_t entry = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t neighbours[] = {i - width, i - 1, i, i + 1, i + width};
        const bool exists[] = {i >= width, i % width > 0, true, i % width < width - 1,
                               i + width < n};
        for (int k = 0; k < 5; k++) {
            if (!exists[k]) continue;
            words_of(p, COLUMNS)[entry] = (uint32_t)neighbours[k];
            floats_of(p, VALUES)[entry++] = k == 2 ? 4 : -1;
        }
        words_of(p, STARTS)[i + 1] = entry;
    }
}

#define REAL float
#define SOLVE solve_in_floats
#include "support/cg_iteration.h"
#undef REAL
#undef SOLVE
#define REAL double
#define SOLVE solve_in_doubles
#include "support/cg_iteration.h" /* NOLINT(readability-duplicate-include) */

static bool reference(const workload_problem *p, double *x) {
    double *vectors = malloc(3 * unknowns(p) * sizeof *vectors);
    if (!vectors) return false;
    solve_in_doubles(p, x, vectors);
    free(vectors);
    return true;
}

static void on_cpu(workload_job *job) {
    solve_in_floats(job->problem, floats_of(job->problem, X), floats_of(job->problem, VECTORS));
}

static void release_legacy(workload_job *job) { lgl_sparse_destroy(job->state); }

static void load_legacy(workload_job *job) {
    const workload_problem *p = job->problem;
    release_legacy(job);
    job->state =
        lgl_sparse_create(job->gl, &(lgl_sparse_desc){unknowns(p), words_of(p, STARTS),
                                                      words_of(p, COLUMNS), floats_of(p, VALUES)});
}

static void on_legacy(workload_job *job) {
    lgl_cg(job->gl, &(lgl_cg_desc){.a = job->state,
                                   .b = job->textures[B],
                                   .x = job->textures[X],
                                   .iterations = ITERATIONS});
}

static void on_vulkan(workload_job *job) {
    const workload_problem *p = job->problem;
    const wpl_csr a = {
        unknowns(p),           unknowns(p),          entries(p), job->buffers[STARTS],
        job->buffers[COLUMNS], job->buffers[VALUES], WPL_F32};
    wpl_cg(job->stream, &(wpl_cg_desc){.a = a,
                                       .b = job->buffers[B],
                                       .x = job->buffers[X],
                                       .max_iterations = ITERATIONS,
                                       .allow_unconverged = true});
}

const workload_spec cg_workload = {
    .name = "cg",
    .title = "Conjugate gradients",
    .place = 11,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "GB/s",
    .software_size = 256,
    .gpu_size = 1536,
    .sweep_factor = 4,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .tolerance = 1e-3,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy, .load = load_legacy, .release = release_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/spmv.glsl",
    .vulkan_shader = "ops/cg_multiply.comp",
    .lesson = "The sparse product is a gather, which suits textures. The trouble is the two dot "
              "products of each iteration: each reads its vectors again and then shrinks them over "
              "several passes. A compute kernel adds up its share of a dot product while it still "
              "holds the values."};
