/* The fixture of the legacy library's tests: one headless context on the tests' GPU, with textures
 * so small that a few thousand values wrap and fold. */
#ifndef TESTS_LEGACY_H
#define TESTS_LEGACY_H

#include "support/gpu.h"

#include <warpline/legacy_gl.h>

#include <math.h>

enum { SIDE = 64 };

static lgl_context *gl;

static int legacy_open(void **state) {
    if (gpu_open(state) != 0) return -1;
    gl = lgl_context_open(&(lgl_context_desc){.uuid = gpu_info->uuid, .max_texture_size = SIDE});
    if (!gl) print_error("%s\n", lgl_last_error());
    return gl ? 0 : -1;
}

static int legacy_after_test(void **state) {
    const bool failed = lgl_wait(gl) != LGL_OK;
    if (failed) print_error("left on the context: %s\n", lgl_last_error());
    lgl_clear_error(gl);
    lgl_set_mode(gl, LGL_FRAGMENT);
    return gpu_after_test(state) - failed;
}

#define LEGACY_TEST(name) cmocka_unit_test_teardown(name, legacy_after_test)

#define LEGACY_MAIN(...)                                                                           \
    int main(int argc, char **argv) {                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        if (argc > 1) cmocka_set_test_filter(argv[1]);                                             \
        const int failures = cmocka_run_group_tests(tests, legacy_open, NULL);                     \
        lgl_context_close(gl);                                                                     \
        return failures + gpu_close();                                                             \
    }

/* Runs the body as draw calls, and again as the control where there is one. */
#define TEST_IN_BOTH_MODES(name)                                                                   \
    static void name##_in_one_mode(void);                                                          \
    TEST(name) {                                                                                   \
        name##_in_one_mode();                                                                      \
        if (!lgl_context_get_info(gl)->has_control) return;                                        \
        assert_done(lgl_set_mode(gl, LGL_CONTROL));                                                \
        name##_in_one_mode();                                                                      \
    }                                                                                              \
    static void name##_in_one_mode(void)

#define assert_done(call) check_legacy(call, LGL_OK, "", __FILE__, __LINE__)
#define assert_refused(call, code, text) check_legacy(call, code, text, __FILE__, __LINE__)

static inline lgl_result made(const void *handle) { return handle ? LGL_OK : lgl_last_result(); }

static inline void check_legacy(lgl_result got, lgl_result wanted, const char *text,
                                const char *file, int line) {
    if (got != wanted || !strstr(lgl_last_error(), text)) {
        print_error("wanted %d \"%s\", got %d \"%s\"\n", wanted, text, got,
                    got ? lgl_last_error() : "");
        _fail(file, line);
    }
    lgl_clear_error(gl);
}

static inline float *random_floats(uint64_t seed, size_t count) {
    float *values = host_array(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = random_signed(seed, i);
    return values;
}

static inline lgl_kernel *kernel_of(const char *source) {
    return lgl_kernel_create(gl, &(lgl_kernel_desc){.source = source, .label = "test"});
}

/* With NaNs in all its padding, which no operation may let into a result; without data, all NaNs.
 * It lives until the context closes. */
static inline lgl_array *array_of(lgl_shape shape, const float *data) {
    static lgl_kernel *spoil;
    lgl_array *array = lgl_array_create(gl, &(lgl_array_desc){.shape = shape});
    lgl_fill(gl, array, NAN);
    if (data) lgl_write(gl, array, data, shape.rows * shape.columns);
    const lgl_array_info info = lgl_array_get_info(array);
    if (!data || info.folded || shape.columns % 4 == 0) return array;
    if (!spoil)
        spoil = kernel_of("uniform sampler2D data; uniform int columns; uniform bool vector;"
                          "vec4 gather(ivec2 at) { int x = vector ? texel_index(at) : at.x;"
                          "  return mix(vec4(uintBitsToFloat(0x7fc00000u)), texel(data, at),"
                          "             lessThan(4 * x + LANES, ivec4(columns))); }");
    lgl_array *spoiled = lgl_array_create(gl, &(lgl_array_desc){.shape = shape});
    LGL_LAUNCH(gl, spoil, lgl_into(spoiled), lgl_in("data", array),
               lgl_i32("columns", (int32_t)shape.columns), lgl_i32("vector", shape.vector));
    lgl_array_destroy(array);
    return spoiled;
}

static inline float *contents(lgl_array *array) {
    const lgl_shape shape = lgl_array_get_info(array).shape;
    float *values = host_array(shape.rows * shape.columns * sizeof *values);
    assert_done(lgl_read(gl, array, values, shape.rows * shape.columns));
    return values;
}

#define assert_near(got, wanted, tolerance)                                                        \
    do {                                                                                           \
        if (!(fabs((double)(got) - (double)(wanted)) <= (tolerance)))                              \
            fail_msg("%s is %.9g, not %.9g", #got, (double)(got), (double)(wanted));               \
    } while (0)

#endif
