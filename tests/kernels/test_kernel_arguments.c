/* A launch's arguments: how they reach the kernel, and each way to get them wrong. */
#include "making.h"

static wpl_kernel *echo(void) {
    static wpl_kernel *kernel;
    if (!kernel)
        kernel =
            MAKE(.label = "echo",
                 .source = GLSL(
                     "struct Light { vec3 at; float unread; };"
                     "layout(set = 2, binding = 5) buffer Out { float seen[]; };"
                     "layout(binding = 1) buffer Idle { float idle[]; };"
                     "layout(binding = 0) uniform U { mat3 m; Light lights[3]; float w[2]; } u;"
                     "layout(push_constant) uniform P { float a; bool on; int pad; };"
                     "void main() { seen[0] = u.m[2][1]; seen[1] = u.lights[1].at.z;"
                     "              seen[2] = u.w[int(on)]; seen[3] = a; }"));
    return kernel;
}

static const float COUNTING[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

#define FLOATS(name, count) wpl_values(name, WPL_F32, COUNTING, count)
#define PUSHED wpl_f32("a", 0.5f), wpl_bool("on", true)
#define ECHO(...) WPL_LAUNCH(stream, echo(), wpl_groups(1), __VA_ARGS__)

static void assert_seen(wpl_buffer *seen, float m, float at, float w) {
    assert_memory_equal(download(seen), ((float[]){m, at, w, 0.5f}), 4 * sizeof(float));
}

TEST(values_are_padded_and_what_is_never_loaded_may_be_left_out) {
    wpl_buffer *seen = device_array(NULL, 16);
    assert_ok(ECHO(wpl_buf("seen", seen), FLOATS("m", 9), FLOATS("u.lights[1].at", 3),
                   FLOATS("w", 2), PUSHED, wpl_no_arg()));
    assert_seen(seen, 7, 2, 1);
    assert_ok(ECHO(wpl_buf("2:5", seen), FLOATS("u", 9 + 12 + 2), PUSHED, wpl_buf("idle", NULL)));
    assert_seen(seen, 7, 15, 22);
}

TEST(a_block_goes_whole_as_bytes_or_as_a_buffer) {
    wpl_buffer *seen = device_array(NULL, 16);
    const struct {
        float a;
        uint32_t on, pad, alignment;
    } push = {0.5f, 1, 0, 0};
    assert_ok(ECHO(wpl_buf("seen", seen), wpl_bytes("U", COUNTING, sizeof COUNTING),
                   wpl_bytes("P", &push, sizeof push)));
    assert_seen(seen, 9, 18, 28);
    assert_ok(wpl_fill(stream, seen, 0, WPL_WHOLE, 0));
    assert_ok(
        ECHO(wpl_buf("seen", seen), wpl_buf("u", device_array(COUNTING, sizeof COUNTING)), PUSHED));
    assert_seen(seen, 9, 18, 28);
}

#define assert_mistake(says, ...) assert_fails(ECHO(__VA_ARGS__), WPL_ERROR_ARGUMENT, says)

TEST(names_what_is_missing) {
    const wpl_arg seen = wpl_buf("seen", device_array(NULL, 16)), all = FLOATS("u", 23);
    assert_mistake("echo: 'Out' is missing; the kernel takes: m, lights, w, idle, Out, a, on, pad",
                   all, PUSHED);
    assert_mistake("'u' is missing", seen, PUSHED);
    assert_mistake("'on' is missing", seen, all, wpl_f32("a", 1));
    assert_mistake("'lights' is missing", seen, PUSHED, FLOATS("m", 9));
    assert_mistake("'lights[1]' is missing", seen, PUSHED, FLOATS("m", 9), FLOATS("lights[0]", 4));
    assert_mistake("'w[1]' is missing", seen, PUSHED, FLOATS("m", 9), FLOATS("lights", 12),
                   wpl_f32("w[0]", 1));
}

TEST(refuses_what_is_given_twice) {
    wpl_buffer *buffer = device_array(NULL, 128);
    assert_mistake("'Out' is given twice", wpl_buf("seen", buffer), wpl_buf("Out", buffer));
    assert_mistake("'P.a' is given twice", wpl_f32("a", 1), wpl_f32("P.a", 1));
    assert_mistake("'w' is given twice", wpl_f32("w[1]", 1), FLOATS("w", 2));
    assert_mistake("'m' is given twice", wpl_buf("u", buffer), FLOATS("m", 9));
    assert_mistake("'u' is given twice", FLOATS("m", 9), wpl_buf("u", buffer));
}

TEST(refuses_wrong_kinds_types_and_sizes) {
    assert_mistake("'seen' is a storage buffer; give it with wpl_buf", wpl_f32("seen", 1));
    assert_mistake("'u' is a uniform block", wpl_img("u", NULL));
    assert_mistake("'a' is a value", wpl_buf("a", NULL));
    assert_mistake("'a' is f32 in the kernel, but was given as u32", wpl_u32("a", 1));
    assert_mistake("'a' is f32 in the kernel, but was given as f64", wpl_f64("a", 1));
    assert_mistake("its member 'pad' is i32", FLOATS("P", 3));
    assert_mistake("'m' takes 9 values, but was given 12", FLOATS("m", 12));
    assert_mistake("'m' takes 9 values, but was given 1", wpl_f32("m", 1));
    assert_mistake("'P' is 12 bytes in the kernel, but was given 8", wpl_bytes("P", COUNTING, 8));
    assert_mistake("'a' is 4 bytes in the kernel, but was given 8", wpl_bytes("a", COUNTING, 8));
    assert_mistake("the data of 'm' is NULL", wpl_values("m", WPL_F32, NULL, 9));
    assert_mistake("there is no 'b'", wpl_f32("b", 1));
}

TEST(each_of_an_array_of_bindings_gets_its_own_buffer) {
    wpl_kernel *kernel = MAKE(.source = GLSL("layout(binding = 0) buffer B { float v[]; } b[2];"
                                             "void main() { b[0].v[0] = b[1].v[5]; }"));
    wpl_buffer *to = device_array(NULL, 4), *from = device_array(COUNTING, sizeof COUNTING);
    assert_ok(
        WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_buf("b[1]", from), wpl_buf("b[0]", to)));
    assert_true(*(float *)download(to) == 5);
}

TEST(passes_buffers_by_address) {
    if (!gpu_info->has[WPL_FEATURE_BUFFER_ADDRESS]) skip();
    wpl_kernel *kernel =
        MAKE(.source = GLSL("#extension GL_EXT_buffer_reference : require\n"
                            "layout(buffer_reference) buffer Floats { float v[]; };"
                            "layout(constant_id = 0) const int AT = 3;"
                            "layout(push_constant) uniform P { Floats to; Floats from[2]; };"
                            "void main() { to.v[0] = from[1].v[AT]; }"));
    wpl_buffer *to = device_array(NULL, 4), *from = device_array(COUNTING, sizeof COUNTING);
    assert_ok(WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_buf("to", to),
                         wpl_range("from[1]", from, 16, 16)));
    assert_true(*(float *)download(to) == 7);
    assert_fails(WPL_LAUNCH(stream, kernel, wpl_groups(1), wpl_i32("AT", 1)), WPL_ERROR_ARGUMENT,
                 "'AT' is a specialization constant; give it in wpl_kernel_desc.constants");
}

GPU_MAIN(GPU_TEST(values_are_padded_and_what_is_never_loaded_may_be_left_out),
         GPU_TEST(a_block_goes_whole_as_bytes_or_as_a_buffer), GPU_TEST(names_what_is_missing),
         GPU_TEST(refuses_what_is_given_twice), GPU_TEST(refuses_wrong_kinds_types_and_sizes),
         GPU_TEST(each_of_an_array_of_bindings_gets_its_own_buffer),
         GPU_TEST(passes_buffers_by_address))
