/* Arrays, launches and contexts of the legacy library, and the message for each misuse. */
#include "legacy.h"

static const char SAXPY[] = "uniform sampler2D x, y;\nuniform float a, unused;\n"
                            "vec4 gather(ivec2 at) { return a * texel(x, at) + texel(y, at); }";

static lgl_array *zeros(lgl_shape shape) {
    return lgl_array_create(gl, &(lgl_array_desc){.shape = shape});
}

TEST(any_shape_starts_as_zeros_and_keeps_its_values) {
    const lgl_shape shapes[] = {lgl_vector(0),
                                lgl_vector(1),
                                lgl_vector(255),
                                lgl_vector(257),
                                lgl_vector(4 * SIDE * SIDE),
                                lgl_matrix(0, 5),
                                lgl_matrix(7, 9),
                                lgl_matrix(SIDE, 4 * SIDE),
                                lgl_matrix(3, 1001),
                                lgl_matrix(3, 1000),
                                lgl_matrix(333, 5),
                                lgl_matrix(200, 8)};
    for (size_t i = 0; i < WPL_COUNT(shapes); i++) {
        const size_t count = shapes[i].rows * shapes[i].columns;
        const float *data = random_floats(i, count);
        lgl_array *array = zeros(shapes[i]);
        assert_memory_equal(contents(array), host_array(4 * count), 4 * count);
        assert_done(lgl_write(gl, array, data, count));
        assert_memory_equal(contents(array), data, 4 * count);
        assert_int_equal(lgl_array_get_info(array).folded, i >= 8);
        lgl_array_destroy(array);
    }
}

TEST(large_arrays_travel_in_chunks) {
    lgl_context *roomy = lgl_context_open(&(lgl_context_desc){.max_texture_size = 1024});
    const lgl_shape shapes[] = {lgl_vector(1200003), lgl_matrix(701, 999), lgl_matrix(200, 5000)};
    for (size_t i = 0; i < WPL_COUNT(shapes); i++) {
        const size_t count = shapes[i].rows * shapes[i].columns;
        float *data = random_floats(i, count), *back = host_array(4 * count);
        lgl_array *array = lgl_array_create(roomy, &(lgl_array_desc){shapes[i], .data = data});
        assert_done(lgl_read(roomy, array, back, count));
        assert_memory_equal(back, data, 4 * count);
    }
    lgl_context_close(roomy);
}

TEST_IN_BOTH_MODES(a_kernel_ping_pongs) {
    enum { COUNT = 1001 };
    const float *start = random_floats(1, COUNT);
    lgl_array *x = array_of(lgl_vector(COUNT), start), *next = zeros(lgl_vector(COUNT));
    lgl_kernel *saxpy = kernel_of(SAXPY);
    const uint64_t passes = lgl_pass_count(gl);
    for (int i = 0; i < 3; i++) {
        LGL_LAUNCH(gl, saxpy, lgl_into(next), lgl_in("x", x), lgl_in("y", x), lgl_f32("a", 1),
                   lgl_f32("unused", 0));
        lgl_swap(gl, x, next);
    }
    const float *end = contents(x);
    for (size_t i = 0; i < COUNT; i++) assert_near(end[i], 8 * start[i], 0);
    assert_int_equal(lgl_pass_count(gl) - passes, 3);
    lgl_kernel_destroy(saxpy);
}

TEST_IN_BOTH_MODES(several_targets_are_clipped_and_added_to) {
    lgl_kernel *kernel = lgl_kernel_create(
        gl,
        &(lgl_kernel_desc){
            .source = "\xef\xbb\xbfuniform mat4 m; uniform ivec2 shift; uniform float list[3];\r\n"
                      "void gather(ivec2 at, out vec4 results[OUTPUTS]) {\r\n"
                      "  results[0] = m[1] + list[1]; results[1] = vec4(at + shift, SEVEN, ONE); }",
            .defines = (const char *const[]){"SEVEN=7", "ONE", NULL},
            .outputs = 2});
    const float matrix[16] = {[4] = 1, 2, 3, 4}, list[] = {0, 10, 0};
    lgl_target target = {{zeros(lgl_matrix(3, 12)), zeros(lgl_matrix(3, 12))}, .add = true};
    for (int i = 0; i < 2; i++)
        LGL_LAUNCH(gl, kernel, lgl_clip(target, 1, 2, 1, 1), lgl_floats("m", matrix, 16),
                   lgl_ivec2("shift", 100, 200), lgl_floats("list", list, 3));
    const float first[36] = {[28] = 22, 24, 26, 28}, second[36] = {[28] = 202, 404, 14, 2};
    assert_memory_equal(contents(target.arrays[0]), first, sizeof first);
    assert_memory_equal(contents(target.arrays[1]), second, sizeof second);
}

TEST(points_scatter_but_not_as_the_control) {
    lgl_kernel *kernel = lgl_kernel_create(
        gl,
        &(lgl_kernel_desc){
            .scatter = true,
            .source = "ivec2 scatter(int i, out vec4 v) { v = vec4(i); return ivec2(i % 3, 1); }"});
    const lgl_target target = {{zeros(lgl_matrix(2, 8))}, .add = true, .points = 6};
    assert_done(lgl_launch(gl, kernel, target, NULL, 0));
    const float sums[16] = {[8] = 3, 3, 3, 3, 5, 5, 5, 5};
    assert_memory_equal(contents(target.arrays[0]), sums, sizeof sums);
    if (!lgl_context_get_info(gl)->has_control) return;
    lgl_set_mode(gl, LGL_CONTROL);
    assert_refused(lgl_launch(gl, kernel, target, NULL, 0), LGL_ERROR_UNSUPPORTED,
                   "has no control");
}

TEST(a_timer_measures_what_lies_between_its_marks) {
    double seconds = -1;
    lgl_timer *timer = lgl_timer_create(gl);
    assert_refused(lgl_timer_stop(gl, timer), LGL_ERROR_ARGUMENT, "not been started");
    lgl_timer_start(gl, timer);
    assert_refused(lgl_timer_read(gl, timer, &seconds), LGL_ERROR_ARGUMENT, "not been stopped");
    lgl_array *x = zeros(lgl_vector(4096));
    lgl_axpby(gl, 1, x, 1, x, x);
    lgl_timer_stop(gl, timer);
    assert_done(lgl_timer_read(gl, timer, &seconds));
    assert_true(seconds > 0 && seconds < 600);
    lgl_timer_destroy(timer);
}

TEST(wrong_launches_are_named) {
    const lgl_result wrong = LGL_ERROR_ARGUMENT;
    lgl_kernel *saxpy = kernel_of(SAXPY);
    lgl_array *out = lgl_array_create(gl, &(lgl_array_desc){lgl_vector(8), .label = "sums"});
    const lgl_arg x = lgl_in("x", zeros(lgl_vector(8))), y = lgl_in("y", x.as.array),
                  a = lgl_f32("a", 1);
    const lgl_target to = lgl_into(out);
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, y), wrong, "test: the float 'a' has no argument");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, y, a, lgl_f32("b", 1)), wrong,
                   "no uniform 'b'; it has ");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, y, a, a), wrong, "'a' is given twice");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, y, lgl_i32("a", 1)), wrong,
                   "takes 1 float, not 1 int");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, lgl_f32("y", 1), a), wrong,
                   "takes 1 array, not 1 float");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, lgl_in("y", NULL), a), wrong, "'y' is NULL");
    assert_refused(LGL_LAUNCH(gl, saxpy, to, x, lgl_in("y", out), a), wrong,
                   "'y' (\"sums\") is also the target");
    assert_refused(LGL_LAUNCH(gl, saxpy, lgl_into(NULL), x, y, a), wrong, "array 0 is NULL");
    assert_refused(LGL_LAUNCH(gl, saxpy, ((lgl_target){.arrays = {out, out}}), x, y, a), wrong,
                   "one too many");
    assert_refused(LGL_LAUNCH(gl, saxpy, ((lgl_target){{out}, .points = 1}), x, y, a), wrong,
                   "for scatter");
    assert_refused(LGL_LAUNCH(gl, saxpy, lgl_clip(to, 1, 0, 2, 1), x, y, a), wrong,
                   "not inside the target's 2 x 1");
    assert_refused(LGL_LAUNCH(gl, NULL, to, x), wrong, "'kernel' is NULL");
}

TEST(wrong_objects_are_named) {
    const lgl_result wrong = LGL_ERROR_ARGUMENT;
    float value;
    assert_refused(made(kernel_of("\n\nvec4 gather(ivec2 at) { return nothing; }")),
                   LGL_ERROR_COMPILE, "nothing");
    assert_true(strstr(lgl_last_error(), "0:3") || strstr(lgl_last_error(), "0(3)"));
    assert_refused(made(kernel_of("uniform uint u; vec4 gather(ivec2 at) { return vec4(u); }")),
                   LGL_ERROR_UNSUPPORTED, "'u' cannot be set");
    assert_refused(made(kernel_of(NULL)), wrong, "'source' is NULL");
    assert_refused(made(lgl_kernel_create(gl, &(lgl_kernel_desc){SAXPY, .outputs = 9})),
                   LGL_ERROR_LIMIT, "at most 8");
    assert_refused(made(zeros(lgl_vector(4 * SIDE * SIDE + 1))), LGL_ERROR_LIMIT,
                   "more than the 16384");
    assert_refused(made(zeros(lgl_matrix(65, 257))), LGL_ERROR_LIMIT, "more than 64 x 64 texels");
    assert_refused(made(zeros(lgl_matrix(SIZE_MAX, SIZE_MAX))), LGL_ERROR_LIMIT, "texels hold");
    assert_refused(lgl_read(gl, zeros(lgl_vector(2)), &value, 1), wrong,
                   "'count' is 1, and the array holds 2");
    assert_refused(lgl_write(gl, zeros(lgl_vector(2)), NULL, 2), wrong, "'data' is NULL");
    assert_refused(lgl_swap(gl, zeros(lgl_vector(2)), zeros(lgl_matrix(1, 2))), wrong,
                   "'b' is a 1 x 2 matrix, and must be a vector of 2");
    assert_refused(made(lgl_scratch(gl, lgl_vector(1))), wrong, "needs an open operation");
    assert_refused(lgl_end(gl), wrong, "without an lgl_begin");
    assert_refused(lgl_set_mode(gl, 7), wrong, "7 is no lgl_mode");
}

TEST(the_first_error_lasts_to_the_end_of_a_chain) {
    float value;
    lgl_array *huge = zeros(lgl_vector(SIZE_MAX)), *total = zeros(lgl_vector(1));
    lgl_reduce(gl, LGL_SUM, huge, total);
    assert_refused(lgl_read(gl, total, &value, 1), LGL_ERROR_LIMIT, "that a texture holds");
    lgl_context *none = lgl_context_open(&(lgl_context_desc){.name = "no such GPU"});
    assert_refused(lgl_wait(none), LGL_ERROR_NO_CONTEXT,
                   "no OpenGL device is named 'no such GPU'; there is ");
    assert_refused(made(lgl_context_open(&(lgl_context_desc){.max_texture_size = 3})),
                   LGL_ERROR_ARGUMENT, "at least 16");
}

TEST(two_contexts_take_turns) {
    const float *data = random_floats(2, 100);
    lgl_array *mine = array_of(lgl_vector(100), data);
    lgl_context *other =
        lgl_context_open(&(lgl_context_desc){.name = lgl_context_get_info(gl)->renderer});
    lgl_array *theirs = lgl_array_create(other, &(lgl_array_desc){lgl_vector(100), .data = data});
    assert_done(lgl_axpby(other, 1, theirs, 1, theirs, theirs));
    assert_refused(lgl_axpby(gl, 1, mine, 1, theirs, mine), LGL_ERROR_ARGUMENT, "another context");
    float doubled[100];
    assert_done(lgl_read(other, theirs, doubled, 100));
    assert_near(doubled[99], 2 * data[99], 0);
    lgl_context_close(other);
    assert_memory_equal(contents(mine), data, sizeof doubled);
}

LEGACY_MAIN(LEGACY_TEST(any_shape_starts_as_zeros_and_keeps_its_values),
            LEGACY_TEST(large_arrays_travel_in_chunks), LEGACY_TEST(a_kernel_ping_pongs),
            LEGACY_TEST(several_targets_are_clipped_and_added_to),
            LEGACY_TEST(points_scatter_but_not_as_the_control),
            LEGACY_TEST(a_timer_measures_what_lies_between_its_marks),
            LEGACY_TEST(wrong_launches_are_named), LEGACY_TEST(wrong_objects_are_named),
            LEGACY_TEST(the_first_error_lasts_to_the_end_of_a_chain),
            LEGACY_TEST(two_contexts_take_turns))
