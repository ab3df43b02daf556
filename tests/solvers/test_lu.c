#include "solver_support.h"

#include <warpline/ops/solvers.h>

#include <f77blas.h>

typedef struct shape {
    uint32_t n, batches, columns;
    uint32_t padding; /* after each row and each batch, and before the first */
    bool transposed;
    wpl_type type;
    target where;
} shape;

/* Random values in every place, the padding too, and the same on the device. */
typedef struct stored {
    wpl_matrix at;
    uint32_t rows, columns;
    size_t count;
    void *values;
} stored;

static stored random_matrix(const shape *s, uint32_t columns, uint64_t seed) {
    stored m = {.at = {.offset = s->padding, .transposed = s->transposed},
                .rows = s->n,
                .columns = columns};
    m.at.row_stride = (s->transposed ? s->n : columns) + s->padding;
    m.at.batch_stride = m.at.row_stride * (s->transposed ? columns : s->n) + s->padding;
    m.count = m.at.offset + m.at.batch_stride * s->batches;
    m.values = random_reals(s->type, m.count, seed);
    m.at.buffer = s->padding ? unaligned_array(m.values, s->type, m.count)
                             : device_array(m.values, m.count * wpl_type_size(s->type));
    return m;
}

static size_t place(const stored *m, uint32_t batch, uint32_t row, uint32_t column) {
    return m->at.offset + batch * m->at.batch_stride +
           (m->at.transposed ? column * m->at.row_stride + row : row * m->at.row_stride + column);
}

static double *column_major(const stored *m, const void *values, wpl_type type, uint32_t batch) {
    double *copy = host_array((size_t)m->rows * m->columns * sizeof *copy);
    for (uint32_t j = 0; j < m->columns; j++)
        for (uint32_t i = 0; i < m->rows; i++)
            copy[(size_t)j * m->rows + i] = real_at(values, type, place(m, batch, i, j));
    return copy;
}

static void assert_padding_kept(const shape *s, const stored *m, void *result) {
    for (uint32_t batch = 0; batch < s->batches; batch++)
        for (uint32_t i = 0; i < m->rows; i++)
            for (uint32_t j = 0; j < m->columns; j++) {
                const size_t at = place(m, batch, i, j);
                real_set(result, s->type, at, real_at(m->values, s->type, at));
            }
    assert_memory_equal(result, m->values, m->count * wpl_type_size(s->type));
}

static double *product(const double *a, const double *b, blasint n, blasint columns) {
    double *c = host_array((size_t)n * (size_t)columns * sizeof *c), one = 1, zero = 0;
    dgemm_("N", "N", &n, &columns, &n, &one, (double *)a, &n, (double *)b, &n, &zero, c, &n);
    return c;
}

/* P A = L U to rounding, and no multiplier above 1, which is what partial pivoting means. */
static void assert_factors(const shape *s, const double *a, double *lu, const uint32_t *order) {
    const size_t n = s->n;
    double *lower = host_array(n * n * sizeof *lower);
    bool *seen = memset(host_array(n), 0, n);
    for (size_t i = 0; i < n * n; i++) {
        lower[i] = i % n > i / n ? lu[i] : i % n == i / n;
        if (i % n > i / n) lu[i] = 0;
        assert_true(fabs(lower[i]) <= 1 + 4 * epsilon_of(s->type));
    }
    for (size_t i = 0; i < n; i++) {
        assert_true(order[i] < n && !seen[order[i]]);
        seen[order[i]] = true;
    }
    const double *again = product(lower, lu, (blasint)n, (blasint)n);
    for (size_t i = 0; i < n * n; i++)
        if (!(fabs(again[i] - a[i - i % n + order[i % n]]) <= 4 * (double)n * epsilon_of(s->type)))
            fail_msg("n = %zu: L U is wrong at (%zu, %zu)", n, i % n, i / n);
}

static void assert_solution(const shape *s, const double *a, const double *b, const double *x) {
    const size_t n = s->n;
    const double *again = product(a, x, (blasint)n, (blasint)s->columns);
    for (size_t first = 0; first < n * s->columns; first += n) {
        double magnitude = 0;
        for (size_t i = first; i < first + n; i++) magnitude += fabs(x[i]);
        for (size_t i = first; i < first + n; i++)
            assert_true(fabs(again[i] - b[i]) <=
                        4 * sqrt((double)n) * epsilon_of(s->type) * magnitude);
    }
}

static void check_shape(shape s) {
    const stored a = random_matrix(&s, s.n, s.n), b = random_matrix(&s, s.columns, 7);
    wpl_buffer *permutation = unaligned_array(NULL, WPL_U32, (size_t)s.n * s.batches);
    wpl_stream *recorder = target_begin(s.where);
    wpl_lu(recorder, &(wpl_lu_desc){s.n, a.at, permutation, s.batches, s.type, NULL});
    wpl_lu_solve(recorder,
                 &(wpl_lu_solve_desc){s.n, a.at, permutation, b.at, s.columns, s.batches, s.type});
    assert_ok(target_run(s.where, recorder));

    void *lu = download(a.at.buffer), *x = download(b.at.buffer);
    const uint32_t *order = download(permutation);
    for (uint32_t left = s.batches; left > 0; left -= 1 + left / 16) {
        const uint32_t batch = left - 1;
        const double *given = column_major(&a, a.values, s.type, batch);
        assert_factors(&s, given, column_major(&a, lu, s.type, batch), order + (size_t)batch * s.n);
        assert_solution(&s, given, column_major(&b, b.values, s.type, batch),
                        column_major(&b, x, s.type, batch));
    }
    assert_padding_kept(&s, &a, lu);
    assert_padding_kept(&s, &b, x);
}

TEST(factors_and_solves_awkward_sizes) {
    const uint32_t sizes[] = {1,  2,   3,   31,  32,  33,   64,   65,
                              97, 128, 131, 257, 600, 1031, 2111, 4203};
    for (uint32_t i = 0; i < WPL_COUNT(sizes) && (on_hardware() || sizes[i] < 140); i++)
        check_shape(
            (shape){.n = sizes[i], .batches = 1, .columns = 1, .padding = sizes[i] % 2 * 3});
}

TEST(solves_for_few_columns_in_turns_of_any_size) {
    for (uint32_t side = 8; side <= (gpu_info->minimum_profile ? 16 : 32); side *= 2) {
        wpl_set_tuned(gpu, "lu_column_side", side);
        check_shape((shape){.n = 75, .batches = 2, .columns = 3, .padding = 1, .transposed = true});
        check_shape((shape){.n = 96, .batches = 1, .columns = 2});
    }
    wpl_clear_tuned(gpu);
}

TEST(takes_batches_columns_and_either_order) {
    check_shape((shape){.n = 3, .batches = 37, .columns = 2, .padding = 1});
    check_shape((shape){.n = 19, .batches = 5, .columns = 41, .padding = 1, .transposed = true});
    check_shape((shape){.n = 29, .batches = 3, .columns = 8, .padding = 2, .transposed = true});
    check_shape((shape){.n = 71, .batches = 3, .columns = 35, .padding = 2});
    check_shape((shape){.n = 71, .batches = 2, .columns = 35, .padding = 2, .transposed = true});
    if (!on_hardware()) return;
    check_shape((shape){.n = 7, .batches = 70001, .columns = 9});
    check_shape((shape){.n = 13, .batches = 301, .columns = 1});
    check_shape((shape){.n = 150, .batches = 2501, .columns = 3, .padding = 1});
}

TEST(takes_more_batches_than_a_grid_has_workgroups) {
    if (!on_hardware()) skip(); /* minutes in software */
    check_shape((shape){.n = 2, .batches = 600001, .columns = 9});
}

TEST(works_in_a_graph_and_for_a_host) {
    for (target where = IN_GRAPH; where < TARGET_COUNT; where++) {
        check_shape((shape){.n = 20, .batches = 2, .columns = 1, .where = where});
        check_shape((shape){.n = 97, .batches = 1, .columns = 1, .padding = 3, .where = where});
    }
}

static void check_against_lapack(blasint n) {
    const shape s = {.n = (uint32_t)n, .batches = 1, .transposed = true, .type = WPL_F64};
    const stored a = random_matrix(&s, s.n, 5), b = random_matrix(&s, 1, 6);
    wpl_buffer *permutation = device_array(NULL, s.n * sizeof(uint32_t));
    wpl_lu(stream,
           &(wpl_lu_desc){.n = s.n, .a = a.at, .permutation = permutation, .type = WPL_F64});
    assert_ok(wpl_lu_solve(
        stream, &(wpl_lu_solve_desc){
                    .n = s.n, .lu = a.at, .permutation = permutation, .b = b.at, .type = WPL_F64}));

    double *wanted_lu = a.values, *wanted_x = b.values;
    blasint *pivots = host_array(s.n * sizeof *pivots), one = 1, info = 0;
    dgesv_(&n, &one, wanted_lu, &n, pivots, wanted_x, &n, &info);
    const double *lu = download(a.at.buffer), *x = download(b.at.buffer);
    for (size_t i = 0; i < a.count; i++) assert_true(fabs(lu[i] - wanted_lu[i]) < 1e-9);
    for (size_t i = 0; i < b.count; i++) assert_true(fabs(x[i] - wanted_x[i]) < 1e-8);
}

TEST(gives_lapacks_factors_in_f64) {
    need_f64();
    check_against_lapack(4);
    check_against_lapack(67);
    if (!on_hardware()) return;
    check_against_lapack(31);
    check_against_lapack(59);
    check_against_lapack(1201);
}

TEST(gives_the_same_bits_when_pivots_tie) {
    const uint32_t n = on_hardware() ? 1500 : 97;
    float *signs = random_reals(WPL_F32, (size_t)n * n, 8);
    for (size_t i = 0; i < (size_t)n * n; i++) signs[i] = copysignf(1, signs[i]);
    const void *results[2];
    for (int i = 0; i < 2; i++) {
        const wpl_lu_desc desc = {.n = n,
                                  .a = {.buffer = device_array(signs, sizeof *signs * n * n)},
                                  .permutation = device_array(NULL, n * sizeof(uint32_t))};
        assert_ok(wpl_lu(stream, &desc));
        results[i] = download(desc.a.buffer);
    }
    assert_memory_equal(results[0], results[1], sizeof *signs * n * n);
}

/* Three random matrices, of which the second has `value` all down one column. */
static wpl_lu_desc spoiled(uint32_t n, uint32_t column, float value) {
    float *values = random_reals(WPL_F32, (size_t)3 * n * n, 9);
    for (uint32_t row = n; row < 2 * n; row++) values[row * n + column] = value;
    return (wpl_lu_desc){.n = n,
                         .a = {.buffer = device_array(values, sizeof *values * 3 * n * n)},
                         .permutation = device_array(NULL, sizeof(uint32_t) * 3 * n),
                         .batches = 3};
}

TEST(reports_a_singular_matrix) {
    const float values[] = {0, NAN, INFINITY};
    for (target where = 0; where < TARGET_COUNT; where++) {
        const wpl_lu_desc descs[] = {spoiled(20, 19, values[where]),
                                     spoiled(97, 40, values[where])};
        for (int i = 0; i < 2; i++) {
            wpl_stream *recorder = target_begin(where);
            wpl_lu(recorder, &descs[i]);
            assert_fails(target_run(where, recorder), WPL_ERROR_KERNEL,
                         i ? "singular: in column 40 of batch 1"
                           : "singular: in column 19 of batch 1");
        }
    }
}

TEST(sees_that_equal_rows_are_singular) {
    const float values[] = {41, 7, 0.3F, 1, 2, 5, 41, 7, 0.3F};
    wpl_lu(stream, &(wpl_lu_desc){.n = 3,
                                  .a = {.buffer = device_array(values, sizeof values)},
                                  .permutation = device_array(NULL, 12)});
    assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL, "singular: in column 2");
}

TEST(marks_singular_batches_if_asked) {
    for (uint32_t n = 20; n < 100; n += 77) {
        const uint32_t stale[] = {9, 9, 9}, wanted[] = {0, 6, 0};
        wpl_lu_desc desc = spoiled(n, 5, 0);
        desc.singular = unaligned_array(stale, WPL_U32, 3);
        assert_ok(wpl_lu(stream, &desc));
        assert_memory_equal(download(desc.singular), wanted, sizeof wanted);
    }
}

#define assert_refused(call, text) assert_fails(call, WPL_ERROR_ARGUMENT, text)

TEST(refuses_a_wrong_factorization) {
    wpl_buffer *a = device_array(NULL, 64), *order = device_array(NULL, 16);
    assert_ok(wpl_lu(stream, &(wpl_lu_desc){0}));
    assert_refused(wpl_lu(stream, NULL), "the description is NULL");
    assert_refused(wpl_lu(stream, &(wpl_lu_desc){.type = WPL_I32}), "must be f32 or f64, not i32");
    assert_refused(wpl_lu(stream, &(wpl_lu_desc){.n = 5, .a = {.buffer = a}, .permutation = order}),
                   "lu: ");
    assert_refused(
        wpl_lu(stream, &(wpl_lu_desc){.n = 1ULL << 32, .a = {.buffer = a}, .permutation = order}),
        "lu: ");
    assert_refused(wpl_lu(stream, &(wpl_lu_desc){.n = 4, .a = {.buffer = a}}), "permutation");
    assert_refused(
        wpl_lu(stream,
               &(wpl_lu_desc){.n = 4, .a = {.buffer = a, .row_stride = 3}, .permutation = order}),
        "a.row_stride is 3");
    assert_refused(wpl_lu(stream, &(wpl_lu_desc){.n = 4, .a = {.buffer = a}, .permutation = a}),
                   "a overlaps permutation");
    assert_refused(
        wpl_lu(stream,
               &(wpl_lu_desc){.n = 4, .a = {.buffer = a}, .permutation = order, .singular = order}),
        "singular overlaps permutation");
    assert_refused(wpl_lu(stream, &(wpl_lu_desc){.n = 2,
                                                 .a = {.buffer = a, .batch_stride = 3},
                                                 .permutation = order,
                                                 .batches = 2}),
                   "the batches of a overlap");
}

TEST(refuses_a_wrong_solve) {
    wpl_buffer *a = device_array(NULL, 64), *order = device_array(NULL, 16);
    wpl_lu_solve_desc desc = {
        .n = 4, .lu = {.buffer = a}, .permutation = order, .b = {.buffer = a}};
    assert_refused(wpl_lu_solve(stream, NULL), "the description is NULL");
    assert_refused(wpl_lu_solve(stream, &desc), "b overlaps the factors");
    desc.b.buffer = order;
    assert_refused(wpl_lu_solve(stream, &desc), "b overlaps permutation");
    desc.lu.broadcast = true;
    assert_refused(wpl_lu_solve(stream, &desc), "lu cannot be broadcast");
}

TEST(solves_an_augmented_matrix_in_place) {
    const float augmented[] = {0, 2, 6, 4, 1, 11};
    wpl_buffer *buffer = device_array(augmented, sizeof augmented), *order = device_array(NULL, 8);
    const wpl_matrix a = {.buffer = buffer, .row_stride = 3},
                     b = {.buffer = buffer, .offset = 2, .row_stride = 3};
    wpl_lu(stream, &(wpl_lu_desc){.n = 2, .a = a, .permutation = order});
    assert_ok(
        wpl_lu_solve(stream, &(wpl_lu_solve_desc){.n = 2, .lu = a, .permutation = order, .b = b}));
    const float *result = download(buffer);
    assert_true(result[2] == 2 && result[5] == 3);
}

GPU_MAIN(GPU_TEST(factors_and_solves_awkward_sizes),
         GPU_TEST(solves_for_few_columns_in_turns_of_any_size),
         GPU_TEST(takes_batches_columns_and_either_order),
         GPU_TEST(takes_more_batches_than_a_grid_has_workgroups),
         GPU_TEST(works_in_a_graph_and_for_a_host), GPU_TEST(gives_lapacks_factors_in_f64),
         GPU_TEST(gives_the_same_bits_when_pivots_tie), GPU_TEST(reports_a_singular_matrix),
         GPU_TEST(sees_that_equal_rows_are_singular), GPU_TEST(marks_singular_batches_if_asked),
         GPU_TEST(refuses_a_wrong_factorization), GPU_TEST(refuses_a_wrong_solve),
         GPU_TEST(solves_an_augmented_matrix_in_place))
