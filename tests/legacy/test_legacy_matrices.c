/* The legacy operations on matrices: odd, thin and folded ones. */
#include "legacy.h"

static lgl_array *random_matrix(uint64_t seed, size_t rows, size_t columns) {
    return array_of(lgl_matrix(rows, columns), random_floats(seed, rows * columns));
}

static void assert_product(lgl_array *left, lgl_array *right, lgl_array *product,
                           double tolerance) {
    const lgl_shape shape = lgl_array_get_info(product).shape;
    const size_t depth = lgl_array_get_info(left).shape.columns;
    const float *a = contents(left), *b = contents(right), *c = contents(product);
    for (size_t i = 0; i < shape.rows * shape.columns; i++) {
        double sum = 0;
        for (size_t k = 0; k < depth; k++)
            sum +=
                (double)a[i / shape.columns * depth + k] * b[k * shape.columns + i % shape.columns];
        assert_near(c[i], sum, tolerance);
    }
}

TEST_IN_BOTH_MODES(multiplies) {
    static const size_t sizes[][3] = {{1, 1, 1},    {3, 2, 0},    {0, 2, 3},   {17, 9, 7},
                                      {64, 64, 64}, {3, 5, 1001}, {301, 6, 5}, {7, 777, 3}};
    for (size_t i = 0; i < WPL_COUNT(sizes); i++) {
        const size_t m = sizes[i][0], n = sizes[i][1], k = sizes[i][2];
        lgl_array *a = random_matrix(1, m, k), *b = random_matrix(2, k, n);
        lgl_array *c = array_of(lgl_matrix(m, n), NULL);
        assert_done(lgl_gemm(gl, a, b, c));
        assert_product(a, b, c, 1e-4);
    }
}

TEST_IN_BOTH_MODES(transposes) {
    static const size_t sizes[][2] = {{0, 3},    {1, 1},   {6, 6},    {13, 50},
                                      {3, 1001}, {333, 7}, {100, 101}};
    for (size_t i = 0; i < WPL_COUNT(sizes); i++) {
        const size_t rows = sizes[i][0], columns = sizes[i][1];
        lgl_array *matrix = random_matrix(i, rows, columns);
        lgl_array *out = rows == columns ? matrix : array_of(lgl_matrix(columns, rows), NULL);
        const float *before = contents(matrix);
        lgl_transpose(gl, matrix, out);
        const float *after = contents(out);
        for (size_t j = 0; j < rows * columns; j++)
            assert_near(after[j % columns * rows + j / columns], before[j], 0);
    }
}

TEST_IN_BOTH_MODES(solves_with_pivoting) {
    static const size_t sizes[][2] = {{1, 1}, {2, 3}, {4, 1}, {7, 5}, {33, 1}, {64, 9}};
    for (size_t i = 0; i < WPL_COUNT(sizes); i++) {
        const size_t n = sizes[i][0];
        float *values = random_floats(i, n * n);
        for (size_t j = 0; n > 1 && j < n; j++) values[j * n + j] = 0;
        lgl_array *a = array_of(lgl_matrix(n, n), values), *b = random_matrix(9, n, sizes[i][1]);
        lgl_array *x = array_of(lgl_matrix(n, sizes[i][1]), NULL);
        assert_done(lgl_solve(gl, a, b, x));
        assert_product(a, x, b, 1e-3);
        for (size_t j = 0; j < n; j++) values[j * n + n / 3] = 0;
        assert_refused(lgl_solve(gl, array_of(lgl_matrix(n, n), values), b, x), LGL_ERROR_NUMERIC,
                       "singular");
    }
}

enum { ROWS = 301 };

/* An arrow: a diagonal that varies widely, and a full first row and column. */
static lgl_sparse *arrow(float sign) {
    uint32_t starts[ROWS + 1] = {0}, columns[3 * ROWS], entry = 0;
    float values[3 * ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < ROWS; column++) {
            if (row > 0 && column > 0 && column != row) continue;
            columns[entry] = column;
            values[entry++] = column != row ? 0.25F : (row % 2 ? sign : 1) * (float)(ROWS - row);
        }
        starts[row + 1] = entry;
    }
    return lgl_sparse_create(gl, &(lgl_sparse_desc){ROWS, starts, columns, values});
}

TEST_IN_BOTH_MODES(conjugate_gradients_converge_or_say_why_not) {
    const float *sides = random_floats(3, ROWS);
    lgl_array *b = array_of(lgl_vector(ROWS), sides), *x = array_of(lgl_vector(ROWS), NULL);
    lgl_sparse *a = arrow(1);
    for (int jacobi = 0; jacobi < 2; jacobi++) {
        assert_done(lgl_cg(gl, &(lgl_cg_desc){a, b, x, jacobi ? 8 : ROWS, 1e-6F, jacobi}));
        const float *solution = contents(x);
        for (size_t i = 1; i < ROWS; i++)
            assert_near(0.25 * solution[0] + (double)(ROWS - i) * solution[i], sides[i], 1e-4);
        lgl_spmv(gl, a, x, x);
        assert_near(*contents(x), *sides, 1e-4);
    }
    assert_refused(lgl_cg(gl, &(lgl_cg_desc){arrow(-1), b, x, 5, 1e-6F, false}), LGL_ERROR_NUMERIC,
                   "after 5 iterations");
    lgl_fill(gl, b, 0);
    assert_done(lgl_cg(gl, &(lgl_cg_desc){a, b, x, .iterations = 3}));
    assert_near(contents(x)[7], 0, 0);
    lgl_sparse_destroy(a);
}

static size_t clamped(size_t index, size_t less, size_t count) {
    return index < less ? 0 : index - less < count ? index - less : count - 1;
}

TEST_IN_BOTH_MODES(filters_in_the_order_of_its_weights) {
    enum { RADIUS = 5, TAPS = 2 * RADIUS + 1, HEIGHT = 9 };
    const float *weights = random_floats(4, TAPS);
    for (size_t width = 1; width < 30; width += 7) {
        lgl_array *image = random_matrix(5, HEIGHT, width);
        const float *before = contents(image);
        lgl_filter(gl, image, weights, RADIUS, image);
        const float *after = contents(image);
        for (size_t i = 0; i < HEIGHT * width; i++) {
            double sum = 0;
            for (size_t j = 0; j < TAPS * TAPS; j++)
                sum += weights[j / TAPS] * weights[j % TAPS] *
                       before[clamped(i / width + j / TAPS, RADIUS, HEIGHT) * width +
                              clamped(i % width + j % TAPS, RADIUS, width)];
            assert_near(after[i], sum, 1e-5);
        }
    }
}

TEST(wrong_calls_are_named) {
    const lgl_result wrong = LGL_ERROR_ARGUMENT, limit = LGL_ERROR_LIMIT;
    lgl_array *wide = random_matrix(1, 2, 3), *folded = random_matrix(1, SIDE + 1, 2);
    lgl_array *full = random_matrix(1, SIDE, SIDE), *sides = random_matrix(1, SIDE, 3 * SIDE + 1);
    const float one = 1;
    assert_refused(lgl_gemm(gl, wide, wide, wide), wrong,
                   "gemm: 'b' is a 2 x 3 matrix, and must be a 3 x 3");
    assert_refused(lgl_transpose(gl, wide, wide), wrong, "must be a 3 x 2 matrix");
    assert_refused(lgl_solve(gl, wide, wide, wide), wrong, "must be a 2 x 2 matrix");
    assert_refused(lgl_solve(gl, full, sides, sides), limit, "64 x 257 matrix is more than");
    assert_refused(lgl_heat(gl, folded, 1, 1, folded), limit,
                   "65 x 2, past the texture size of 64 x 256");
    assert_refused(lgl_filter(gl, wide, &one, -1, wide), limit, "'radius' is -1");
    assert_refused(lgl_mandelbrot(gl, &(lgl_mandelbrot_desc){wide, .iterations = 70000}), limit,
                   "1 to 16384");
    assert_refused(made(lgl_sparse_create(
                       gl, &(lgl_sparse_desc){1, (uint32_t[]){0, 1}, (uint32_t[]){1}, &one})),
                   wrong, "row 0 has column 1");
    assert_refused(
        made(lgl_sparse_create(gl, &(lgl_sparse_desc){1, .row_starts = (uint32_t[]){1, 0}})), wrong,
        "falls");
    assert_refused(
        made(lgl_sparse_create(gl, &(lgl_sparse_desc){1, .row_starts = (uint32_t[]){0, 70000}})),
        limit, "70000 entries");
}

LEGACY_MAIN(LEGACY_TEST(multiplies), LEGACY_TEST(transposes), LEGACY_TEST(solves_with_pivoting),
            LEGACY_TEST(conjugate_gradients_converge_or_say_why_not),
            LEGACY_TEST(filters_in_the_order_of_its_weights), LEGACY_TEST(wrong_calls_are_named))
