#include "solver_support.h"

static wpl_spmv_desc product_of(const sparse *matrix, wpl_type type) {
    return (wpl_spmv_desc){
        .a = on_device(matrix, type),
        .x = unaligned_array(random_reals(type, matrix->columns, 4), type, matrix->columns),
        .y = unaligned_array(random_reals(type, matrix->rows, 5), type, matrix->rows)};
}

static void check_product(sparse matrix, wpl_type type, target where) {
    const wpl_spmv_desc desc = product_of(&matrix, type);
    wpl_stream *recorder = target_begin(where);
    wpl_spmv(recorder, &desc);
    assert_ok(target_run(where, recorder));
    const void *x = download(desc.x), *y = download(desc.y);
    for (uint32_t row = 0; row < matrix.rows; row++) {
        double magnitude;
        const double wanted = sparse_row_product(&matrix, row, x, type, &magnitude);
        if (!(fabs(real_at(y, type, row) - wanted) <= 8 * epsilon_of(type) * magnitude))
            fail_msg("row %u of %u is %g, not %g", row, matrix.rows, real_at(y, type, row), wanted);
    }
    assert_ok(wpl_spmv(stream, &desc));
    assert_memory_equal(download(desc.y), y, wpl_buffer_size(desc.y));
}

/* Runs of empty rows, and lengths on both sides of a short row's, a tile's and several tiles'. */
static sparse random_sparse(uint64_t seed) {
    const uint32_t longest[] = {1, 1, 4, 40, 70, 600, 5000};
    const uint32_t rows = 1 + random_u32(seed, 0) % (seed % 4 ? 40 : 3000),
                   kinds = 1 + (uint32_t)(seed % 7);
    uint32_t *offsets = host_array((rows + 1) * sizeof *offsets);
    offsets[0] = 0;
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t bound = longest[random_u32(seed + 1, row) % kinds];
        offsets[row + 1] =
            offsets[row] + random_u32(seed + 2, row) % (rows > 40 ? bound % 97 : bound);
    }
    sparse matrix = empty_sparse(rows, 1 + random_u32(seed, 1) % 500, offsets[rows]);
    matrix.offsets = offsets;
    for (uint32_t i = 0; i < matrix.entries; i++) {
        matrix.indices[i] = random_u32(seed + 3, i) % matrix.columns;
        matrix.values[i] = random_signed(seed + 4, i);
    }
    return matrix;
}

TEST(multiplies_random_matrices) {
    for (uint64_t seed = 0; seed < (on_hardware() ? 84U : 42U); seed++)
        check_product(random_sparse(seed), WPL_F32, ON_STREAM);
}

TEST(multiplies_regular_and_skewed_matrices_on_every_target) {
    for (sparse_pattern pattern = SPARSE_POISSON; pattern <= SPARSE_BAND; pattern++) {
        const uint32_t side = pattern == SPARSE_BAND ? 21 : on_hardware() ? 901 : 181;
        check_product(patterned(pattern, side), WPL_F32, (target)(pattern % TARGET_COUNT));
    }
}

TEST(multiplies_f64) {
    need_f64();
    check_product(patterned(SPARSE_POWER_LAW, 60), WPL_F64, ON_STREAM);
    check_product(random_sparse(0), WPL_F64, ON_STREAM);
}

TEST(keeps_a_nan_in_its_row) {
    const sparse matrix = patterned(SPARSE_BAND, 11);
    matrix.values[matrix.offsets[7]] = NAN;
    const wpl_spmv_desc desc = product_of(&matrix, WPL_F32);
    assert_ok(wpl_spmv(stream, &desc));
    const float *y = download(desc.y);
    for (uint32_t row = 0; row < matrix.rows; row++) assert_int_equal(isnan(y[row]) != 0, row == 7);
}

static void assert_malformed(const sparse *matrix, target where, const char *text) {
    const wpl_spmv_desc desc = product_of(matrix, WPL_F32);
    wpl_stream *recorder = target_begin(where);
    wpl_spmv(recorder, &desc);
    assert_fails(target_run(where, recorder), WPL_ERROR_KERNEL, text);
}

TEST(reports_an_index_out_of_range) {
    for (target where = 0; where < TARGET_COUNT; where++) {
        const sparse matrix = patterned(SPARSE_POISSON, 30);
        matrix.indices[1234] = where ? UINT32_MAX : matrix.columns;
        assert_malformed(&matrix, where, "spmv: the matrix is malformed: a.indices");
    }
}

TEST(reports_offsets_out_of_order) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        const sparse matrix = patterned(seed % 2 ? SPARSE_POWER_LAW : SPARSE_POISSON, 30);
        const uint32_t row = 2 + random_u32(seed, 0) % (matrix.rows - 3);
        switch (seed % 5) {
        case 0: matrix.offsets[0] = 1; break;
        case 1: matrix.offsets[matrix.rows]--; break;
        case 2: matrix.offsets[row] = matrix.offsets[row - 1] - 1; break;
        case 3: matrix.offsets[row] = UINT32_MAX - seed; break;
        default:
            for (uint32_t i = 1; i < matrix.rows; i++)
                matrix.offsets[i] = random_u32(seed, i) % matrix.entries;
        }
        assert_malformed(&matrix, ON_STREAM, "a.offsets must run from 0 to a.entries");
    }
}

TEST(takes_empty_matrices) {
    assert_ok(wpl_spmv(stream, &(wpl_spmv_desc){0}));
    sparse matrix = empty_sparse(2, 0, 0);
    matrix.offsets[1] = matrix.offsets[2] = 0;
    check_product(matrix, WPL_F32, ON_STREAM);
}

TEST(refuses_a_wrong_call) {
    const sparse matrix = patterned(SPARSE_POISSON, 3);
    const wpl_spmv_desc good = product_of(&matrix, WPL_F32);
    wpl_spmv_desc desc = good;
    assert_fails(wpl_spmv(stream, NULL), WPL_ERROR_ARGUMENT, "the description is NULL");
    desc.y = desc.x;
    assert_fails(wpl_spmv(stream, &desc), WPL_ERROR_ARGUMENT, "y overlaps x");
    desc = good, desc.a.entries++;
    assert_fails(wpl_spmv(stream, &desc), WPL_ERROR_ARGUMENT, "a.indices");
    desc = good, desc.a.columns = 0;
    assert_fails(wpl_spmv(stream, &desc), WPL_ERROR_ARGUMENT, "entries, but no rows or no columns");
    desc = good, desc.a.entries = 1ULL << 32;
    assert_fails(wpl_spmv(stream, &desc), WPL_ERROR_LIMIT, "this device binds at most");
    desc = good, desc.a.type = WPL_F16;
    assert_fails(wpl_spmv(stream, &desc), WPL_ERROR_ARGUMENT, "must be f32 or f64, not f16");
}

GPU_MAIN(GPU_TEST(multiplies_random_matrices),
         GPU_TEST(multiplies_regular_and_skewed_matrices_on_every_target), GPU_TEST(multiplies_f64),
         GPU_TEST(keeps_a_nan_in_its_row), GPU_TEST(reports_an_index_out_of_range),
         GPU_TEST(reports_offsets_out_of_order), GPU_TEST(takes_empty_matrices),
         GPU_TEST(refuses_a_wrong_call))
