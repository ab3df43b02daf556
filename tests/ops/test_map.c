#include "support/trials.h"

TEST(evaluates_an_expression_in_place) {
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(WPL_F32, t.capacity, t.seed, true);
        uint64_t *y = random_elements(WPL_F32, t.capacity, ~t.seed, false);
        wpl_buffer *output = trial_array(&t, y, t.capacity, 4);
        const wpl_map_desc desc = {
            .expression = {.glsl = "a * x + twice(y) // a comment\n + 0.5",
                           .functions = "float twice(float v) { return 2 * v; }",
                           .arrays = {{"x", trial_array(&t, x, t.capacity, 4), WPL_F32},
                                      {"y", output, WPL_F32}},
                           .values = {wpl_f32("a", (float)t.number)}},
            .output = output,
            .count = t.capacity,
            .count_from = t.count_from};
        for (uint32_t i = 0; i < t.count; i++)
            y[i] = float_bits(WPL_F32, t.number * float_value(WPL_F32, x[i]) +
                                           2 * float_value(WPL_F32, y[i]) + 0.5);
        wpl_stream *recorder = target_begin(t.where);
        wpl_map(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, output, y, t.capacity, WPL_F32);
    }
}

/* Under the minimum profile, that is more arrays than bindings. */
TEST(takes_eight_arrays_and_the_index) {
    static const char *const names[] = {"a", "b", "c", "d", "count", "first", "TILE", "results"};
    for (trial t = {0}; next_trial(&t);) {
        wpl_map_desc desc = {
            .expression = {.glsl =
                               "i + a + 2*b + 3*c + 4*d + 5*count + 6*first + 7*TILE + 8*results"},
            .output = trial_array(&t, NULL, t.capacity, 4),
            .type = WPL_U32,
            .count = t.capacity,
            .count_from = t.count_from};
        uint64_t *expected = host_array(t.capacity * sizeof *expected);
        for (uint32_t i = 0; i < t.count; i++) expected[i] = i;
        for (uint32_t k = 0; k < WPL_COUNT(names); k++) {
            const uint64_t *x = random_elements(WPL_U32, t.capacity, 8 * t.seed + k, false);
            desc.expression.arrays[k] =
                (wpl_named_array){names[k], trial_array(&t, x, t.capacity, 4), WPL_I32};
            for (uint32_t i = 0; i < t.count; i++)
                expected[i] = (uint32_t)(expected[i] + (k + 1) * x[i]);
        }
        wpl_stream *recorder = target_begin(t.where);
        wpl_map(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, desc.output, expected, t.count, WPL_U32);
    }
}

TEST(mixes_wide_and_narrow_types) {
    if (!gpu_info->has[WPL_FEATURE_F64] || !gpu_info->has[WPL_FEATURE_I64]) skip();
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(WPL_F32, t.capacity, t.seed, false);
        const uint64_t *n = random_elements(WPL_I64, t.capacity, t.seed, false);
        const wpl_map_desc desc = {
            .expression = {.glsl = "(on ? x : 0) + big + double(n >> 30)",
                           .arrays = {{"x", trial_array(&t, x, t.capacity, 4), WPL_F32},
                                      {"n", trial_array(&t, n, t.capacity, 8), WPL_I64}},
                           .values = {wpl_bool("on", true), wpl_f64("big", 1e12)}},
            .output = trial_array(&t, NULL, t.capacity, 8),
            .type = WPL_F64,
            .count = t.capacity,
            .count_from = t.count_from};
        uint64_t *expected = host_array(t.capacity * sizeof *expected);
        for (uint32_t i = 0; i < t.count; i++)
            expected[i] = float_bits(WPL_F64, float_value(WPL_F32, x[i]) + 1e12 +
                                                  (double)((int64_t)n[i] >> 30));
        wpl_stream *recorder = target_begin(t.where);
        wpl_map(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, desc.output, expected, t.count, WPL_F64);
    }
}

TEST(lets_a_graph_change_a_value) {
    wpl_buffer *output = device_array(NULL, 8);
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_map(capture, &(wpl_map_desc){.expression = {.glsl = "i + t", .values = {wpl_u32("t", 1)}},
                                     .output = output,
                                     .type = WPL_U32,
                                     .count = 2});
    wpl_graph *graph = wpl_graph_end(capture);
    assert_ok(wpl_graph_set(graph, wpl_u32("map/t", 40)));
    assert_ok(wpl_replay(stream, graph));
    wpl_graph_destroy(graph);
    assert_memory_equal(download(output), ((const uint32_t[]){40, 41}), 8);
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *y = device_array(NULL, 64);
#define REFUSED(code, text, ...)                                                                   \
    assert_fails(                                                                                  \
        wpl_map(stream, &(wpl_map_desc){.output = y, .count = 8, .expression = {__VA_ARGS__}}),    \
        WPL_ERROR_##code, text)
    REFUSED(ARGUMENT, "has no `glsl`", .glsl = NULL);
    REFUSED(COMPILE, "expression:1", .glsl = "x + z", .arrays = {{"x", x, WPL_F32}});
    assert_null(strstr(wpl_last_error(), "map: map:"));
    REFUSED(COMPILE, "functions:2", .glsl = "f()", .functions = "\nfloat f() { return z; }");
    REFUSED(ARGUMENT, "'2x' cannot name", .glsl = "1", .arrays = {{"2x", x, WPL_F32}});
    REFUSED(ARGUMENT, "'' cannot name", .glsl = "1", .arrays = {{NULL, x, WPL_F32}});
    REFUSED(ARGUMENT, "'i' already", .glsl = "1", .arrays = {{"i", x, WPL_F32}});
    REFUSED(ARGUMENT, "'x' already", .glsl = "1", .arrays = {{"x", x, WPL_F32}},
            .values = {wpl_f32("x", 1)});
    REFUSED(ARGUMENT, "type of x is f16", .glsl = "1", .arrays = {{"x", x, WPL_F16}});
    REFUSED(ARGUMENT, "short", .glsl = "1", .arrays = {{"short", slice_of(x, 0, 28), WPL_F32}});
    REFUSED(ARGUMENT, "must be one scalar", .glsl = "1", .values = {wpl_buf("x", x)});
    REFUSED(ARGUMENT, "overlaps x", .glsl = "1", .arrays = {{"x", slice_of(y, 4, 32), WPL_F32}});
    if (!gpu_info->has[WPL_FEATURE_I64])
        REFUSED(UNSUPPORTED, "no i64 arithmetic", .glsl = "1", .arrays = {{"x", x, WPL_I64}});
}

GPU_MAIN(GPU_TEST(evaluates_an_expression_in_place), GPU_TEST(takes_eight_arrays_and_the_index),
         GPU_TEST(mixes_wide_and_narrow_types), GPU_TEST(lets_a_graph_change_a_value),
         GPU_TEST(refuses_misuse))
