#include "support/trials.h"

#include <math.h>

/* Completes the descriptor with the trial's counts and an output, and runs it. */
static void check_result_of(trial *t, wpl_reduce_desc desc, uint64_t expected) {
    const wpl_type type = desc.op >= WPL_ARGMIN ? WPL_U32 : desc.type;
    desc.output = trial_array(t, NULL, 1, wpl_type_size(type));
    desc.count = t->capacity;
    desc.count_from = t->count_from;
    wpl_stream *recorder = target_begin(t->where);
    wpl_reduce(recorder, &desc);
    assert_ok(target_run(t->where, recorder));
    assert_elements(t, desc.output, &expected, 1, type);
}

static void check_reduction(wpl_type type, wpl_operator op) {
    const uint32_t size = wpl_type_size(type);
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(type, t.capacity, t.seed, true);
        uint64_t expected = model_identity(type, op);
        for (uint32_t i = 0; i < t.count; i++) expected = model_combine(type, op, expected, x[i]);
        const wpl_reduce_desc desc = {
            .input = trial_array(&t, x, t.capacity, size), .type = type, .op = op};
        check_result_of(&t, desc, expected);
    }
}

TEST(sums) {
    check_reduction(WPL_F32, WPL_SUM);
    check_reduction(WPL_I32, WPL_SUM);
    check_reduction(WPL_I64, WPL_SUM);
}

TEST(sums_doubles) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_reduction(WPL_F64, WPL_SUM);
}

TEST(finds_extremes_on_every_device) {
    check_reduction(WPL_F32, WPL_MINIMUM);
    check_reduction(WPL_U32, WPL_MAXIMUM);
    check_reduction(WPL_I64, WPL_MINIMUM);
    check_reduction(WPL_F64, WPL_MAXIMUM);
}

/* As NumPy's: the first NaN, or else the first of the extremes. */
static uint64_t model_index(wpl_type type, wpl_operator op, const uint64_t *x, uint32_t count) {
    uint64_t found = UINT32_MAX;
    double best = 0;
    for (uint32_t i = 0; i < count && !isnan(best); i++) {
        const double value = type == WPL_I32 ? (int32_t)x[i] : float_value(type, x[i]);
        if (i > 0 && (op == WPL_ARGMIN ? value >= best : value <= best)) continue;
        best = value;
        found = i;
    }
    return found;
}

static void check_index(wpl_type type, wpl_operator op, bool mapped) {
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(type, t.capacity, t.seed, true);
        const uint64_t expected = model_index(type, op, x, t.count);
        wpl_buffer *input = trial_array(&t, x, t.capacity, wpl_type_size(type));
        wpl_reduce_desc desc = {.input = mapped ? NULL : input, .type = type, .op = op};
        if (mapped) desc.map = (wpl_expression){.glsl = "x", .arrays = {{"x", input, type}}};
        check_result_of(&t, desc, expected);
    }
}

TEST(finds_the_first_extreme) {
    check_index(WPL_F32, WPL_ARGMAX, false);
    check_index(WPL_F64, WPL_ARGMIN, false);
    check_index(WPL_I32, WPL_ARGMIN, true);
}

TEST(orders_the_zeros_for_values_but_not_for_indices) {
    wpl_reduce_desc desc = {.input = device_array((const float[]){0.0F, -0.0F, 0.0F}, 12),
                            .output = device_array(NULL, 4),
                            .op = WPL_MINIMUM,
                            .count = 3};
    wpl_reduce(stream, &desc);
    assert_int_equal(*(uint32_t *)download(desc.output), 0x80000000);
    desc.input = slice_of(desc.input, 4, 8);
    desc.op = WPL_ARGMAX;
    desc.count = 2;
    wpl_reduce(stream, &desc);
    assert_int_equal(*(uint32_t *)download(desc.output), 0);
}

static void check_dot(wpl_type type) {
    const uint32_t size = wpl_type_size(type);
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(type, t.capacity, t.seed, false);
        const uint64_t *y = random_elements(type, t.capacity, ~t.seed, false);
        uint64_t expected = 0;
        for (uint32_t i = 0; i < t.count; i++) {
            const double real = float_value(WPL_F32, x[i]) * float_value(WPL_F32, y[i]);
            const uint64_t product = type == WPL_F32 ? float_bits(type, real) : x[i] * y[i];
            expected = model_combine(type, WPL_SUM, expected, product);
        }
        const wpl_reduce_desc desc = {.input = trial_array(&t, x, t.capacity, size),
                                      .times = trial_array(&t, y, t.capacity, size),
                                      .type = type};
        check_result_of(&t, desc, expected);
    }
}

TEST(multiplies_and_sums) {
    check_dot(WPL_F32);
    check_dot(WPL_I64);
}

TEST(keeps_the_order_for_a_custom_operator_over_an_expression) {
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_affine_maps(t.capacity, t.seed);
        uint64_t expected = AFFINE_IDENTITY;
        for (uint32_t i = 0; i < t.count; i++)
            expected = model_affine(expected, x[i] ^ (i + t.number) % 1000);
        const wpl_reduce_desc desc = {
            .map = {.glsl = "x ^ (i + shift) % 1000",
                    .arrays = {{"x", trial_array(&t, x, t.capacity, 4), WPL_U32}},
                    .values = {wpl_u32("shift", t.number)}},
            .custom = affine_operator,
            .type = WPL_U32};
        check_result_of(&t, desc, expected);
    }
}

/* Adding one value over and over is the worst case, since the errors of a serial run have one sign.
 * Pairwise summation promises an error of log2(count) roundings; this asks for 6. */
TEST(is_as_accurate_as_pairwise_summation) {
    const uint64_t most = gpu_info->kind == WPL_DEVICE_SOFTWARE ? 1 << 21 : 1 << 28;
    wpl_buffer *input = device_array(NULL, most * sizeof(float)), *output = device_array(NULL, 4);
    for (uint64_t count = most; count > 1000; count = count / 3 + 1) {
        const float value = 0.1F + random_unit(1, count);
        wpl_fill(stream, input, 0, count * sizeof(float), (uint32_t)float_bits(WPL_F32, value));
        assert_ok(wpl_sum(stream, output, input, count));
        const double exact = (double)value * (double)count;
        assert_true(fabs(*(float *)download(output) - exact) <= 6 * 0x1p-24 * exact);
    }
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *r = device_array(NULL, 8);
#define REFUSED(code, text, ...)                                                                   \
    assert_fails(wpl_reduce(stream, &(wpl_reduce_desc){__VA_ARGS__}), WPL_ERROR_##code, text)
    assert_fails(wpl_reduce(stream, NULL), WPL_ERROR_ARGUMENT, "reduce: the description is NULL");
    REFUSED(ARGUMENT, "input", .input = x, .output = r, .count = 17);
    REFUSED(ARGUMENT, "input", .input = slice_of(x, 2, 8), .output = r, .count = 1);
    REFUSED(ARGUMENT, "output", .input = x, .count = 16);
    REFUSED(ARGUMENT, "times", .input = x, .times = r, .output = r, .count = 16);
    REFUSED(ARGUMENT, "count_from", .input = x, .output = r, .count_from = slice_of(r, 0, 2));
    REFUSED(LIMIT, "2^32 - 1", .input = x, .output = r, .count = (uint64_t)1 << 32);
    REFUSED(ARGUMENT, "is u8; it must be", .input = x, .output = r, .type = WPL_U8);
    REFUSED(ARGUMENT, "no wpl_operator", .input = x, .output = r, .op = (wpl_operator)7);
    REFUSED(ARGUMENT, "plain sum", .input = x, .times = x, .output = r, .op = WPL_MINIMUM);
    REFUSED(ARGUMENT, "`input` or `map`", .input = x, .output = r, .map = {.glsl = "1"});
    REFUSED(ARGUMENT, "`identity`", .input = x, .output = r, .custom = {.glsl = "a * b"});
    REFUSED(ARGUMENT, "`op` or `custom`", .output = r, .op = WPL_MAXIMUM,
            .custom = affine_operator);
    REFUSED(COMPILE, "operator:1", .output = r, .custom = {.glsl = "a * c", .identity = "1"});
    if (!gpu_info->has[WPL_FEATURE_F64])
        REFUSED(UNSUPPORTED, "no f64 arithmetic", .input = x, .output = r, .type = WPL_F64);
}

GPU_MAIN(GPU_TEST(sums), GPU_TEST(sums_doubles), GPU_TEST(finds_extremes_on_every_device),
         GPU_TEST(finds_the_first_extreme),
         GPU_TEST(orders_the_zeros_for_values_but_not_for_indices), GPU_TEST(multiplies_and_sums),
         GPU_TEST(keeps_the_order_for_a_custom_operator_over_an_expression),
         GPU_TEST(is_as_accurate_as_pairwise_summation), GPU_TEST(refuses_misuse))
