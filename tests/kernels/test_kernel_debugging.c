/* Assertions, prints and bounds checks. */
#include "listening.h"
#include "support/targets.h"

#include "checked.comp.h"

#define DEBUGGED(text) GLSL("#include <warpline/debug.glsl>\n" text)

TEST(an_assertion_fails_the_stream_on_every_target) {
    wpl_kernel *kernel = MAKE(.embedded = &checked_kernel);
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_buffer *words = device_array((uint32_t[8]){[6] = 1}, 32);
        wpl_stream *recorder = target_begin(where);
        WPL_LAUNCH(recorder, kernel, wpl_threads(4), wpl_buf("words", device_array(NULL, 16)));
        assert_ok(target_run(where, recorder));
        recorder = target_begin(where);
        WPL_LAUNCH(recorder, kernel, wpl_threads(8), wpl_buf("words", words));
        assert_fails(target_run(where, recorder), WPL_ERROR_KERNEL,
                     "checked:9: assertion failed, in workgroup (1, 0, 0), invocation (2, 0, 0)");
    }
}

TEST(an_assertion_names_the_included_file_and_counts_the_rest) {
    const wpl_include check = {
        "check.glsl", "void check(uint i) {\n\n  if (i > 0) wpl_assert(i < 9); else return;\n}"};
    wpl_kernel *kernel =
        MAKE(.label = "k", .includes = &check, .include_count = 1,
             .source = DEBUGGED("#include \"check.glsl\"\n"
                                "layout(local_size_x = 2, local_size_y = 5) in;"
                                "void main() { check(gl_LocalInvocationIndex); }"));
    wpl_launch(stream, kernel, wpl_groups(1), NULL, 0);
    assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL,
                 "k: check.glsl:3: assertion failed, in workgroup (0, 0, 0), invocation (1, 4, 0)");
    wpl_launch(stream, kernel, wpl_groups(500), NULL, 0);
    assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL, "; 500 failures in all");
}

TEST(switched_off_they_leave_nothing) {
    wpl_kernel *kernel = MAKE(.embedded = &checked_kernel, .debug = WPL_DEBUG_OFF);
    assert_int_equal(wpl_kernel_get_info(kernel)->parameter_count, 1);
    wpl_buffer *words = device_array((uint32_t[4]){7}, 16);
    assert_ok(WPL_LAUNCH(stream, kernel, wpl_threads(4), wpl_buf("words", words)));
    assert_int_equal(*(uint32_t *)download(words), 8);
}

TEST(prints_in_order_and_cuts_a_flood_off) {
    wpl_kernel *kernel =
        MAKE(.label = "k", .on_message = listen_to,
             .source = DEBUGGED(
                 "layout(local_size_x = 2) in; layout(push_constant) uniform P { bool flood; };"
                 "void main() { int i = int(gl_GlobalInvocationID.x);"
                 "  if (flood) { wpl_print(\"%d\", i); return; }"
                 "  wpl_print(\"%d|%04x|%-3u|%5.1f|%u%%\\n\", -i, 255, 7u, 0.25 + i, i == 1);"
                 "  if (i == 0) wpl_print(\"\\\"%v3g\\\\ %d %f\", vec3(1, 2.5, 3), mat2(2)); }"));
    WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_bool("flood", false));
    assert_ok(wpl_wait(stream));
    assert_heard("0|00ff|7  |  0.2|0%\n\"1, 2.5, 3\\ 2, 0, 0, 2 %f\n-1|00ff|7  |  1.2|1%\n");
    WPL_LAUNCH(stream, kernel, wpl_threads(3000), wpl_bool("flood", true));
    assert_ok(wpl_wait(stream));
    assert_heard("k: 1976 more prints were cut off\n");
    assert_refused(WPL_ERROR_LIMIT, "at most 32 numbers", .on_message = listen_to,
                   .source = DEBUGGED("void main() { wpl_print(\"\", mat4(1), mat4(1), 1); }"));
}

TEST(prints_wide_and_narrow_numbers) {
    const bool *has = gpu_info->has;
    if (!has[WPL_FEATURE_F64] || !has[WPL_FEATURE_I64] || !has[WPL_FEATURE_F16] ||
        !has[WPL_FEATURE_I16])
        skip();
    wpl_kernel *kernel =
        MAKE(.on_message = listen_to,
             .source = DEBUGGED("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                                "void main() { wpl_print(\"%.12f %ld %g %d\", 0.1lf, -5000000000l, "
                                "1.5hf, -3s); }"));
    wpl_launch(stream, kernel, wpl_groups(1), NULL, 0);
    assert_ok(wpl_wait(stream));
    assert_heard("0.100000000000 -5000000000 1.5 -3\n");
}

TEST(bounds_checks_name_the_argument_and_spare_its_neighbours) {
    wpl_kernel *kernel =
        MAKE(.label = "k", .debug = WPL_DEBUG_BOUNDS, .unchecked = true,
             .source = GLSL("layout(binding = 0) buffer In { uint count; float data[]; } a;\n"
                            "layout(binding = 1) buffer Out { float y[]; };\n"
                            "layout(push_constant) uniform P { int from; uint to; uint slot; }; "
                            "shared float tile[4];\n"
                            "void main() { tile[slot] = a.data[from];\n"
                            "              if (to != 99) y[to] = tile[slot] + 1; }"));
    wpl_buffer *source = device_array(NULL, 20), *both = device_array(NULL, 512);
#define ACCESS(from, to, slot)                                                                     \
    (WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_buf("a", source), wpl_range("y", both, 0, 256), \
                wpl_i32("from", from), wpl_u32("to", to), wpl_u32("slot", slot)),                  \
     wpl_wait(stream))
    assert_ok(ACCESS(3, 63, 3));
    assert_ok(ACCESS(0, 99, 0));
    assert_fails(
        ACCESS(0, 64, 0), WPL_ERROR_KERNEL,
        "k:6: out-of-range write to 'y': y[64] with a length of 64, in workgroup (0, 0, 0)");
    assert_fails(ACCESS(4, 0, 0), WPL_ERROR_KERNEL,
                 "k:5: out-of-range read of 'a': data[4] with a length of 4");
    assert_fails(ACCESS(-1, 0, 0), WPL_ERROR_KERNEL, "data[-1]");
    assert_fails(ACCESS(0, 0, 4), WPL_ERROR_KERNEL, "write to 'tile': tile[4]");
#undef ACCESS
    const float *after = download(both);
    assert_true(after[63] == 1 && after[64] == 0);
}

GPU_MAIN(GPU_TEST(an_assertion_fails_the_stream_on_every_target),
         GPU_TEST(an_assertion_names_the_included_file_and_counts_the_rest),
         GPU_TEST(switched_off_they_leave_nothing), GPU_TEST(prints_in_order_and_cuts_a_flood_off),
         GPU_TEST(prints_wide_and_narrow_numbers),
         GPU_TEST(bounds_checks_name_the_argument_and_spare_its_neighbours))
