#include "solver_support.h"

static wpl_cg_desc system_of(const sparse *matrix, wpl_type type, double scale) {
    void *b = random_reals(type, matrix->rows, 4);
    for (uint32_t i = 0; i < matrix->rows; i++) real_set(b, type, i, scale * real_at(b, type, i));
    wpl_buffer *x = unaligned_array(NULL, type, matrix->rows);
    assert_ok(wpl_fill(stream, x, 0, WPL_WHOLE, UINT32_MAX));
    return (wpl_cg_desc){.a = on_device(matrix, type),
                         .b = unaligned_array(b, type, matrix->rows),
                         .x = x,
                         .report = unaligned_array(NULL, WPL_U32, 3)};
}

static wpl_result solve(const wpl_cg_desc *desc, target where) {
    wpl_stream *recorder = target_begin(where);
    wpl_cg(recorder, desc);
    return target_run(where, recorder);
}

static wpl_cg_report report_of(const wpl_cg_desc *desc) {
    return *(wpl_cg_report *)download(desc->report);
}

static double true_residual(const sparse *matrix, const wpl_cg_desc *desc) {
    return sparse_residual(matrix, download(desc->b), download(desc->x), desc->a.type);
}

/* The device computes its residual in the matrix's type, so the two differ by rounding. */
static wpl_cg_report assert_solved(const sparse *matrix, const wpl_cg_desc *desc, target where,
                                   double within) {
    assert_ok(solve(desc, where));
    const wpl_cg_report report = report_of(desc);
    assert_int_equal(report.outcome, WPL_CG_CONVERGED);
    assert_true(report.residual <= within);
    assert_true(fabs(true_residual(matrix, desc) - report.residual) <= within / 2);
    return report;
}

/* The textbook method in f64. */
static uint32_t iterations_on_host(const sparse *a, const void *b, wpl_type type,
                                   double tolerance) {
    const size_t n = a->rows;
    double *r = host_array(4 * n * sizeof *r), *p = r + n, *q = p + n, *diagonal = q + n;
    double bb = 0, rz = INFINITY;
    for (uint32_t i = 0; i < n; i++) {
        r[i] = real_at(b, type, i), p[i] = 0, bb += r[i] * r[i];
        for (uint32_t k = a->offsets[i]; k < a->offsets[i + 1]; k++)
            if (a->indices[k] == i) diagonal[i] = a->values[k];
    }
    for (uint32_t iteration = 0;; iteration++) {
        double rr = 0, next_rz = 0, pq = 0;
        for (size_t i = 0; i < n; i++) rr += r[i] * r[i], next_rz += r[i] * r[i] / diagonal[i];
        if (rr <= tolerance * tolerance * bb) return iteration;
        for (size_t i = 0; i < n; i++) p[i] = r[i] / diagonal[i] + next_rz / rz * p[i];
        rz = next_rz;
        for (uint32_t i = 0; i < n; i++)
            q[i] = sparse_row_product(a, i, p, WPL_F64, NULL), pq += p[i] * q[i];
        for (size_t i = 0; i < n; i++) r[i] -= rz / pq * q[i];
    }
}

/* D A D, with powers of two on D's diagonal, which the preconditioner undoes. */
static sparse badly_scaled(sparse matrix) {
    for (uint32_t row = 0; row < matrix.rows; row++)
        for (uint32_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; i++)
            matrix.values[i] = ldexp(matrix.values[i], (int)(row % 5 + matrix.indices[i] % 5));
    return matrix;
}

TEST(takes_the_textbooks_iterations_and_the_same_bits_on_every_target) {
    const sparse matrix = badly_scaled(patterned(SPARSE_POISSON, on_hardware() ? 71 : 23));
    const void *first = NULL;
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_cg_desc desc = system_of(&matrix, WPL_F32, 1);
        desc.tolerance = 1e-3, desc.max_iterations = on_hardware() ? 0 : 70;
        const uint32_t wanted = iterations_on_host(&matrix, download(desc.b), WPL_F32, 1e-3);
        assert_in_range(assert_solved(&matrix, &desc, where, 1e-3).iterations, wanted - 1,
                        wanted + 2);
        if (!first) first = download(desc.x);
        assert_memory_equal(download(desc.x), first, wpl_buffer_size(desc.x));
    }
}

TEST(stops_recording_once_it_has_converged) {
    const sparse matrix = patterned(SPARSE_POISSON, on_hardware() ? 601 : 20);
    const wpl_cg_desc desc = system_of(&matrix, WPL_F32, 1);
    assert_ok(wpl_wait(stream));
    const uint64_t before = wpl_device_get_stats(gpu).launches;
    const wpl_cg_report report =
        assert_solved(&matrix, &desc, ON_STREAM, on_hardware() ? 1e-4 : 2e-6);
    assert_true(wpl_device_get_stats(gpu).launches - before < 3 * report.iterations + 160);
}

TEST(solves_in_f64) {
    need_f64();
    const sparse matrix = patterned(SPARSE_POISSON, 13);
    const wpl_cg_desc desc = system_of(&matrix, WPL_F64, 1);
    assert_solved(&matrix, &desc, ON_STREAM, 1e-12);
}

TEST(solves_with_a_row_of_many_tiles_and_with_one_unknown) {
    const sparse matrices[] = {patterned(SPARSE_ARROW, on_hardware() ? 300 : 50),
                               patterned(SPARSE_POISSON, 1)};
    for (size_t i = 0; i < WPL_COUNT(matrices); i++) {
        const wpl_cg_desc desc = system_of(&matrices[i], WPL_F32, 1);
        assert_in_range(assert_solved(&matrices[i], &desc, ON_STREAM, 2e-6).iterations, 1, 12);
    }
}

TEST(does_not_mind_the_units) {
    const double scales[][2] = {{1, 1e-30}, {1, 1e30}, {0x1p-100, 1e-25}, {0x1p100, 1e25}};
    for (size_t i = 0; i < WPL_COUNT(scales); i++) {
        const sparse matrix = patterned(SPARSE_POISSON, 5);
        for (uint32_t k = 0; k < matrix.entries; k++) matrix.values[k] *= scales[i][0];
        const wpl_cg_desc desc = system_of(&matrix, WPL_F32, scales[i][1]);
        assert_solved(&matrix, &desc, ON_STREAM, 1e-6);
    }
}

TEST(starts_warm_and_answers_zero_with_zero) {
    const sparse matrix = patterned(SPARSE_POISSON, 6);
    wpl_cg_desc desc = system_of(&matrix, WPL_F32, 1);
    assert_solved(&matrix, &desc, ON_STREAM, 1e-6);
    desc.warm_start = true;
    assert_int_equal(assert_solved(&matrix, &desc, ON_STREAM, 1e-6).iterations, 0);
    assert_ok(wpl_fill(stream, desc.b, 0, WPL_WHOLE, 0));
    assert_ok(solve(&desc, ON_STREAM));
    assert_memory_equal(download(desc.x), download(desc.b), wpl_buffer_size(desc.x));
    assert_true(report_of(&desc).residual == 0);
}

TEST(reports_too_few_iterations) {
    const sparse matrix = patterned(SPARSE_POISSON, 12);
    wpl_cg_desc desc = system_of(&matrix, WPL_F32, 1);
    desc.max_iterations = 5;
    for (target where = 0; where < TARGET_COUNT; where++)
        assert_fails(solve(&desc, where), WPL_ERROR_KERNEL, "cg: no convergence in 5 iterations");
    desc.allow_unconverged = true;
    assert_ok(solve(&desc, ON_STREAM));
    const wpl_cg_report report = report_of(&desc);
    assert_int_equal(report.outcome, WPL_CG_ITERATION_LIMIT);
    assert_true(fabs(report.residual / true_residual(&matrix, &desc) - 1) < 1e-4);
}

TEST(does_not_trust_the_recurrence) {
    const sparse matrix = patterned(SPARSE_POISSON, 12);
    wpl_cg_desc desc = system_of(&matrix, WPL_F32, 1);
    desc.tolerance = 1e-10;
    assert_fails(solve(&desc, ON_STREAM), WPL_ERROR_KERNEL, "rounding holds the residual at");
    assert_int_equal(report_of(&desc).outcome, WPL_CG_STALLED);
    assert_true(report_of(&desc).residual > 1e-8 && true_residual(&matrix, &desc) < 1e-6);
}

static void assert_outcome(const sparse *matrix, double scale, wpl_cg_outcome outcome,
                           const char *text) {
    wpl_cg_desc desc = system_of(matrix, WPL_F32, scale);
    desc.allow_unconverged = true;
    assert_fails(solve(&desc, ON_STREAM), WPL_ERROR_KERNEL, text);
    assert_int_equal(report_of(&desc).outcome, outcome);
}

TEST(says_what_is_wrong_with_the_system) {
    const sparse matrix = patterned(SPARSE_POISSON, 8);
    assert_outcome(&matrix, INFINITY, WPL_CG_NOT_FINITE, "an infinity or a NaN");
    for (uint32_t i = 0; i < matrix.entries; i++) matrix.values[i] = fmin(matrix.values[i], 1);
    assert_outcome(&matrix, 1, WPL_CG_BREAKDOWN, "singular or not positive definite");
    matrix.values[1] = NAN;
    assert_outcome(&matrix, 1, WPL_CG_NOT_FINITE, "an infinity or a NaN");
    matrix.values[matrix.offsets[3] + 1] = matrix.values[matrix.offsets[5] + 1] = 0;
    assert_outcome(&matrix, 1, WPL_CG_BAD_DIAGONAL, "zero or negative in row 3");
    matrix.indices[9] = matrix.columns;
    assert_outcome(&matrix, 1, WPL_CG_MALFORMED, "cg: the matrix is malformed: a.indices");
}

TEST(refuses_a_wrong_call) {
    const sparse matrix = patterned(SPARSE_POISSON, 3);
    const wpl_cg_desc good = system_of(&matrix, WPL_F32, 1);
    wpl_cg_desc desc = good;
    assert_ok(wpl_cg(stream, &(wpl_cg_desc){0}));
    assert_fails(wpl_cg(stream, NULL), WPL_ERROR_ARGUMENT, "the description is NULL");
    desc.x = desc.b;
    assert_fails(wpl_cg(stream, &desc), WPL_ERROR_ARGUMENT, "x overlaps b");
    desc = good, desc.a.columns++;
    assert_fails(wpl_cg(stream, &desc), WPL_ERROR_ARGUMENT, "a must be square, not 9 x 10");
    desc = good, desc.tolerance = NAN;
    assert_fails(wpl_cg(stream, &desc), WPL_ERROR_ARGUMENT,
                 "the tolerance must be a finite number");
    desc = good, desc.report = device_array(NULL, 8);
    assert_fails(wpl_cg(stream, &desc), WPL_ERROR_ARGUMENT, "report");
    desc = good, desc.max_iterations = UINT32_MAX;
    assert_fails(solve(&desc, IN_GRAPH), WPL_ERROR_LIMIT, "max_iterations may be at most 100000");
}

GPU_MAIN(GPU_TEST(takes_the_textbooks_iterations_and_the_same_bits_on_every_target),
         GPU_TEST(stops_recording_once_it_has_converged), GPU_TEST(solves_in_f64),
         GPU_TEST(solves_with_a_row_of_many_tiles_and_with_one_unknown),
         GPU_TEST(does_not_mind_the_units), GPU_TEST(starts_warm_and_answers_zero_with_zero),
         GPU_TEST(reports_too_few_iterations), GPU_TEST(does_not_trust_the_recurrence),
         GPU_TEST(says_what_is_wrong_with_the_system), GPU_TEST(refuses_a_wrong_call))
