/* The legacy operations on vectors, at the sizes where texels, rows and levels begin and end. */
#include "legacy.h"

static const size_t COUNTS[] = {0,  1,  2,   5,   16,   17,   33,
                                64, 65, 255, 257, 1025, 4099, 4 * SIDE *SIDE};

/* Small whole numbers, so that sums are exact and keys repeat. */
static float *whole_numbers(uint64_t seed, size_t count) {
    float *values = random_floats(seed, count);
    for (size_t i = 0; i < count; i++) values[i] = rintf(20 * values[i]);
    return values;
}

static float reduced(lgl_reduction reduction, lgl_array *values) {
    lgl_array *out = array_of(lgl_vector(1), NULL);
    lgl_reduce(gl, reduction, values, out);
    return *contents(out);
}

TEST_IN_BOTH_MODES(reduces) {
    for (size_t trial = 0; trial < WPL_COUNT(COUNTS); trial++) {
        const size_t n = COUNTS[trial];
        float *values = whole_numbers(n, n), sum = 0, squares = 0, least = INFINITY,
              most = -INFINITY;
        for (size_t i = 0; i < n; i++) {
            sum += values[i];
            squares += values[i] * values[i];
            least = fminf(least, values[i]);
            most = fmaxf(most, values[i]);
        }
        lgl_array *x = array_of(lgl_vector(n), values), *dot = array_of(lgl_vector(1), NULL);
        lgl_dot(gl, x, x, dot);
        assert_near(*contents(dot), squares, 0);
        assert_near(reduced(LGL_SUM, x), sum, 0);
        assert_true(reduced(LGL_MIN, x) == least && reduced(LGL_MAX, x) == most);
        if (n == 0) continue;
        values[n / 2] = NAN;
        assert_true(isnan(reduced(LGL_MAX, array_of(lgl_vector(n), values))));
    }
}

TEST_IN_BOTH_MODES(scans_in_place) {
    for (size_t trial = 0; trial < WPL_COUNT(COUNTS); trial++) {
        const size_t n = COUNTS[trial];
        const float *values = whole_numbers(n, n);
        lgl_array *x = array_of(lgl_vector(n), values);
        lgl_scan(gl, x, x);
        const float *sums = contents(x);
        for (size_t i = 0; i < n; i++) assert_near(sums[i], (i ? sums[i - 1] : 0) + values[i], 0);
    }
}

TEST_IN_BOTH_MODES(compacts_none_some_or_all) {
    for (size_t trial = 0; trial < WPL_COUNT(COUNTS); trial++) {
        const size_t n = COUNTS[trial];
        for (int halves = 0; halves <= 2; halves++) {
            float *values = random_floats(n, n), *flags = host_array(4 * n),
                  *expected = host_array(4 * n);
            size_t kept = 0;
            for (size_t i = 0; i < n; i++) {
                flags[i] = 2 * random_unit(1, i) < (float)halves ? -0.5F : 0;
                if (flags[i] != 0) expected[kept++] = values[i];
            }
            lgl_array *out = array_of(lgl_vector(n), NULL), *count = array_of(lgl_vector(1), NULL);
            lgl_compact(gl, array_of(lgl_vector(n), values), array_of(lgl_vector(n), flags), out,
                        count);
            assert_near(*contents(count), kept, 0);
            assert_memory_equal(contents(out), expected, 4 * n);
        }
    }
}

static bool precedes(float a, float b) { return a < b || (isnan(b) && !isnan(a)); }

TEST_IN_BOTH_MODES(sorts_stably_with_nans_last) {
    static const float specials[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0F, 0, 1e-42F, -1e-42F};
    for (size_t trial = 0; trial < WPL_COUNT(COUNTS); trial++) {
        const size_t n = COUNTS[trial];
        float *keys = whole_numbers(n, n);
        for (size_t i = 1; i < n; i += 3)
            keys[i] = specials[random_u32(n, i) % WPL_COUNT(specials)];
        lgl_array *x = array_of(lgl_vector(n), keys), *order = array_of(lgl_vector(n), NULL);
        lgl_argsort(gl, x, order);
        lgl_sort(gl, x, x);
        const float *sorted = contents(x), *indices = contents(order);
        for (size_t i = 0; i < n; i++) {
            assert_true(indices[i] >= 0 && indices[i] < (float)n);
            const float key = keys[(size_t)indices[i]];
            assert_false(precedes(key, sorted[i]) || precedes(sorted[i], key));
            if (i == 0 || precedes(sorted[i - 1], key)) continue;
            assert_true(!precedes(key, sorted[i - 1]) && indices[i - 1] < indices[i]);
        }
    }
}

TEST(counts_values_into_bins) {
    for (size_t trial = 0; trial < WPL_COUNT(COUNTS); trial++) {
        const size_t n = COUNTS[trial];
        const size_t bins = 1 + trial * trial * 5;
        float *values = whole_numbers(n, n), *expected = host_array(4 * bins);
        if (n > 2) values[2] = NAN;
        for (size_t i = 0; i < n; i++) /* the last bin holds its upper edge */
            if (values[i] >= -3 && values[i] + 3 <= (float)bins)
                expected[(size_t)fminf(values[i] + 3, (float)bins - 1)]++;
        lgl_array *counts = array_of(lgl_vector(bins), NULL);
        lgl_histogram(gl, array_of(lgl_vector(n), values), -3, (float)bins - 3, counts);
        assert_memory_equal(contents(counts), expected, 4 * bins);
    }
}

static void assert_spectrum(const float *signal, const float *spectrum, const size_t shape[3]) {
    const size_t points = shape[0] * shape[1] * shape[2];
    for (size_t k = 0; k < points; k += 1 + points / 50) {
        double re = 0, im = 0;
        for (size_t j = 0; j < points; j++) {
            double turns = 0;
            for (size_t axis = 3, inner = 1; axis-- > 0; inner *= shape[axis])
                turns += (double)(j / inner * (k / inner) % shape[axis]) / (double)shape[axis];
            const double c = cos(2 * acos(-1) * turns), s = -sin(2 * acos(-1) * turns);
            re += signal[2 * j] * c - signal[2 * j + 1] * s;
            im += signal[2 * j] * s + signal[2 * j + 1] * c;
        }
        assert_near(spectrum[2 * k], re, 3e-6 * sqrt((double)points));
        assert_near(spectrum[2 * k + 1], im, 3e-6 * sqrt((double)points));
    }
}

TEST_IN_BOTH_MODES(transforms_any_shape_and_back) {
    static const size_t shapes[][3] = {{1, 1, 1}, {1, 1, 2048}, {4, 1, 16},
                                       {3, 3, 3}, {1, 17, 3},   {4, 1, 19}};
    for (size_t i = 0; i < WPL_COUNT(shapes); i++) {
        const size_t count = 2 * shapes[i][0] * shapes[i][1] * shapes[i][2];
        const float *signal = random_floats(i, count);
        lgl_array *out = array_of(lgl_vector(count), NULL);
        lgl_fft(gl, &(lgl_fft_desc){array_of(lgl_vector(count), signal), out, shapes[i], 3, false});
        assert_spectrum(signal, contents(out), shapes[i]);
        lgl_fft(gl, &(lgl_fft_desc){out, out, shapes[i], 3, true});
        const float *back = contents(out);
        for (size_t j = 0; j < count; j++) assert_near(back[j], signal[j], 5e-6);
    }
}

TEST(wrong_calls_are_named) {
    const lgl_result wrong = LGL_ERROR_ARGUMENT;
    lgl_array *one = array_of(lgl_vector(1), NULL), *six = array_of(lgl_vector(6), NULL);
    lgl_array *square = array_of(lgl_matrix(2, 2), NULL), *eight = array_of(lgl_vector(8), NULL);
    assert_refused(lgl_axpby(gl, 1, six, 1, one, six), wrong,
                   "axpby: 'y' is a vector of 1, and must be a vector of 6");
    assert_refused(lgl_reduce(gl, LGL_SUM, square, one), wrong,
                   "'values' is a 2 x 2 matrix, and must be a vector");
    assert_refused(lgl_reduce(gl, 9, six, one), wrong, "9 is no lgl_reduction");
    assert_refused(lgl_scan(gl, six, one), wrong, "scan: 'out' is a vector of 1");
    assert_refused(lgl_compact(gl, six, six, six, six), wrong, "'kept' is a vector of 6");
    assert_refused(lgl_sort(gl, NULL, six), wrong, "sort: 'keys' is NULL");
    assert_refused(lgl_histogram(gl, six, 1, 1, one), wrong, "the range from 1 to 1");
    assert_refused(lgl_histogram(gl, six, 0, 1, array_of(lgl_vector(0), NULL)), LGL_ERROR_LIMIT,
                   "0 bins");
    assert_refused(lgl_fft(gl, &(lgl_fft_desc){six, six, (size_t[]){4}, 1, false}), wrong,
                   "makes 4 complex numbers, and 'signal' holds 6 floats");
    assert_refused(lgl_nbody(gl, six, 1, six), wrong, "multiples of 4");
    assert_refused(lgl_nbody(gl, eight, 0, eight), wrong, "'softening' must be above 0");
}

TEST(counts_that_floats_cannot_hold_are_refused) {
    lgl_context *roomy = lgl_context_open(NULL);
    lgl_array *many =
        lgl_array_create(roomy, &(lgl_array_desc){.shape = lgl_vector(LGL_MAX_EXACT + 1)});
    lgl_array *one = lgl_array_create(roomy, &(lgl_array_desc){.shape = lgl_vector(1)});
    assert_refused(lgl_argsort(roomy, many, many), LGL_ERROR_LIMIT,
                   "16777217 keys are more than the 16777216");
    lgl_clear_error(roomy);
    assert_refused(lgl_histogram(roomy, many, 0, 1, one), LGL_ERROR_LIMIT, "floats count exactly");
    lgl_clear_error(roomy);
    assert_refused(lgl_compact(roomy, many, many, many, one), LGL_ERROR_LIMIT,
                   "floats count exactly");
    lgl_context_close(roomy);
}

LEGACY_MAIN(LEGACY_TEST(reduces), LEGACY_TEST(scans_in_place),
            LEGACY_TEST(compacts_none_some_or_all), LEGACY_TEST(sorts_stably_with_nans_last),
            LEGACY_TEST(counts_values_into_bins), LEGACY_TEST(transforms_any_shape_and_back),
            LEGACY_TEST(wrong_calls_are_named),
            LEGACY_TEST(counts_that_floats_cannot_hold_are_refused))
