/* wpl_axpby, wpl_dot and wpl_nrm2 against OpenBLAS. */
#include "values.h"

#include <cblas.h>

static const uint64_t counts[] = {0, 1, 3, 511, 512, 4099, 70001};

static void check_axpby(wpl_type type, uint64_t count, uint64_t skipped) {
    /* The last value of y must stay as it is. */
    const values x = random_values(type, count, skipped, 1);
    const values y = random_values(type, count + 1, 4 - skipped, 2);
    assert_ok(wpl_axpby(stream, &(wpl_axpby_desc){1.5, -3, x.buffer, y.buffer, NULL, count, type}));
    cblas_daxpby((int)count, 1.5, x.host, 1, -3, y.host, 1);
    assert_values(&y, 4 * real_epsilon(type));
}

static void check_sums(wpl_type type, uint64_t count, uint64_t skipped) {
    const values x = random_values(type, count, skipped, 1), y = random_values(type, count, 0, 2);
    const values out = random_values(type, 2, skipped, 3);
    const double tolerance = 4 * real_epsilon(type) * sqrt((double)count);
    assert_ok(wpl_dot(stream, &(wpl_dot_desc){x.buffer, y.buffer, out.buffer, count, type}));
    out.host[0] = cblas_ddot((int)count, x.host, 1, y.host, 1);
    assert_values(&out, 8 * tolerance);
    assert_ok(wpl_nrm2(stream, &(wpl_nrm2_desc){x.buffer, out.buffer, count, type}));
    out.host[0] = cblas_dnrm2((int)count, x.host, 1);
    assert_values(&out, tolerance);
}

TEST(takes_any_count_and_start) {
    for (size_t i = 0; i < WPL_COUNT(counts); i++)
        for (uint64_t skipped = 0; skipped < 2; skipped++) {
            check_axpby(WPL_F32, counts[i], skipped);
            check_sums(WPL_F32, counts[i], skipped);
        }
}

TEST(records_into_every_target) {
    enum { COUNT = 20001 };
    const values x = random_values(WPL_F32, COUNT, 1, 1), y = random_values(WPL_F32, COUNT, 0, 2);
    const values out = random_values(WPL_F32, 2, 0, 3);
    for (target where = 0; where < TARGET_COUNT; where++) {
        assert_ok(wpl_wait(stream));
        wpl_stream *recorder = target_begin(where);
        wpl_axpby(recorder, &(wpl_axpby_desc){1, -0.5, x.buffer, y.buffer, NULL, COUNT, WPL_F32});
        wpl_dot(recorder, &(wpl_dot_desc){x.buffer, y.buffer, out.buffer, COUNT, WPL_F32});
        wpl_nrm2(recorder, &(wpl_nrm2_desc){y.buffer, slice_of(out.buffer, 4, 4), COUNT, WPL_F32});
        assert_ok(target_run(where, recorder));
        cblas_daxpby(COUNT, 1, x.host, 1, -0.5, y.host, 1);
        out.host[0] = cblas_ddot(COUNT, x.host, 1, y.host, 1);
        out.host[1] = cblas_dnrm2(COUNT, y.host, 1);
        assert_values(&out, 2e-3);
    }
}

TEST(works_in_f64) {
    need_feature(WPL_FEATURE_F64);
    check_axpby(WPL_F64, 4099, 0);
    check_sums(WPL_F64, 20001, 1);
}

TEST(axpby_leaves_unread_what_has_no_factor) {
    enum { COUNT = 1500 };
    const values x = random_values(WPL_F32, COUNT, 0, 1), y = random_values(WPL_F32, COUNT, 0, 2);
    const values out = random_values(WPL_F32, COUNT, 0, 3);
    poison(&y);
    assert_ok(
        wpl_axpby(stream, &(wpl_axpby_desc){2, 0, x.buffer, y.buffer, out.buffer, COUNT, WPL_F32}));
    assert_ok(wpl_axpby(stream, &(wpl_axpby_desc){.b = 4, .y = out.buffer, .count = COUNT}));
    cblas_daxpby(COUNT, 8, x.host, 1, 0, out.host, 1);
    assert_values(&out, 0);
    assert_values(&y, 0);
}

/* The length of (3, 4) times `scale`, with `rest` in all other places. */
static void check_length(wpl_type type, double scale, double rest, double wanted) {
    const values x = random_values(type, 20001, 0, 1), out = random_values(type, 1, 0, 2);
    for (uint64_t i = 0; i < x.count; i++)
        x.host[i] = i == 5 ? 3 * scale : i == 9000 ? -4 * scale : rest;
    upload(&x);
    assert_ok(wpl_nrm2(stream, &(wpl_nrm2_desc){x.buffer, out.buffer, x.count, type}));
    out.host[0] = wanted;
    assert_values(&out, isfinite(wanted) ? 4 * real_epsilon(type) * wanted : 0);
}

TEST(nrm2_neither_overflows_nor_underflows) {
    for (int exponent = -120; exponent <= 120; exponent += 6)
        check_length(WPL_F32, ldexp(1.3, exponent), 0, ldexp(6.5, exponent));
    check_length(WPL_F32, 1e30, 1e-30, 5e30);
    check_length(WPL_F32, 0, 0, 0);
    check_length(WPL_F32, INFINITY, 1, INFINITY);
    check_length(WPL_F32, NAN, 1e30, NAN);
    check_length(WPL_F32, NAN, 1e-30, NAN);
    for (int exponent = -1014; exponent <= 1014 && gpu_info->has[WPL_FEATURE_F64]; exponent += 338)
        check_length(WPL_F64, ldexp(1.25, exponent), 0, ldexp(6.25, exponent));
}

TEST(spans_several_bindings) {
    const uint64_t count = gpu_info->limits.storage_range / sizeof(float) + 1001;
    if (!gpu_info->minimum_profile) skip();
    wpl_buffer *x = device_array(NULL, count * sizeof(float));
    const values out = random_values(WPL_F32, 1, 0, 1);
    assert_ok(wpl_fill(stream, x, 0, WPL_WHOLE, 0x3f800000)); /* 1 */
    assert_ok(wpl_axpby(stream, &(wpl_axpby_desc){3, 5, x, x, NULL, count, WPL_F32}));
    assert_ok(wpl_nrm2(stream, &(wpl_nrm2_desc){x, out.buffer, count, WPL_F32}));
    out.host[0] = 8 * sqrt((double)count);
    assert_values(&out, 0.01);
}

TEST(names_each_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *shifted = slice_of(x, 4, WPL_WHOLE);
    assert_fails(wpl_axpby(stream, NULL), WPL_ERROR_ARGUMENT, "description is NULL");
    assert_fails(wpl_axpby(stream, &(wpl_axpby_desc){1, 1, x, shifted, NULL, 8, WPL_F32}),
                 WPL_ERROR_ARGUMENT, "overlaps x in part");
    assert_fails(wpl_axpby(stream, &(wpl_axpby_desc){1, 1, x, x, NULL, 17, WPL_F32}),
                 WPL_ERROR_ARGUMENT, "y");
    assert_fails(wpl_axpby(stream, &(wpl_axpby_desc){1, 1, x, x, NULL, 8, WPL_U32}),
                 WPL_ERROR_ARGUMENT, "f32 or f64, not u32");
    assert_fails(wpl_dot(stream, &(wpl_dot_desc){x, x, x, 8, WPL_F16}), WPL_ERROR_ARGUMENT,
                 "f32 or f64, not f16");
    assert_fails(wpl_nrm2(stream, &(wpl_nrm2_desc){x, shifted, 8, WPL_F32}), WPL_ERROR_ARGUMENT,
                 "output overlaps x");
    if (!gpu_info->has[WPL_FEATURE_F64])
        assert_fails(wpl_nrm2(stream, &(wpl_nrm2_desc){x, x, 0, WPL_F64}), WPL_ERROR_UNSUPPORTED,
                     "no f64");
}

GPU_MAIN(GPU_TEST(takes_any_count_and_start), GPU_TEST(records_into_every_target),
         GPU_TEST(works_in_f64), GPU_TEST(axpby_leaves_unread_what_has_no_factor),
         GPU_TEST(nrm2_neither_overflows_nor_underflows), GPU_TEST(spans_several_bindings),
         GPU_TEST(names_each_misuse))
