/* Hot reload, in launches and in graphs. */
#include "listening.h"

#define KERNEL_FILE "test_kernel_reload.comp"
#define INCLUDED_FILE "test_kernel_reload.glsl"

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void save_step(const char *text) { save(INCLUDED_FILE, text); }

static wpl_kernel *watched(const char *step) {
    save(KERNEL_FILE, GLSL("layout(binding = 0) buffer X { uint x[]; };"
                           "layout(binding = 1) buffer Y { uint y[]; };"
                           "layout(binding = 2) uniform U { uint u; };"
                           "layout(push_constant) uniform P { uint p, q; };\n"
                           "#define I gl_GlobalInvocationID.x\n#include \"" INCLUDED_FILE "\""));
    save_step(step);
    return MAKE(.path = KERNEL_FILE, .label = "k", .watch = true, .on_message = listen_to);
}

static wpl_result step(wpl_stream *recorder, wpl_kernel *kernel, wpl_buffer *x, wpl_buffer *y) {
    return WPL_LAUNCH(recorder, kernel, wpl_threads(4), wpl_buf("x", x), wpl_buf("y", y),
                      wpl_u32("u", 10), wpl_u32("p", 100));
}

static void assert_all(wpl_buffer *buffer, uint32_t value) {
    assert_memory_equal(download(buffer), ((uint32_t[]){value, value, value, value}), 16);
}

static void clean_up(void) {
    assert_heard("");
    remove(KERNEL_FILE);
    remove(INCLUDED_FILE);
}

TEST(the_next_launch_runs_the_new_code_or_keeps_the_old) {
    wpl_kernel *kernel = watched("void main() { x[I] += 1; }");
    wpl_buffer *x = device_array(NULL, 16);
    step(stream, kernel, x, NULL);
    assert_int_equal(wpl_kernel_reload(kernel), WPL_PENDING);
    save_step("void main() { x[I] += 2; }"); /* of the same size, and in the same second */
    step(stream, kernel, x, NULL);
    assert_all(x, 3);

    save_step("\nvoid main() { oops; }");
    step(stream, kernel, x, NULL);
    assert_heard(INCLUDED_FILE ":2: 'oops' : undeclared");
    step(stream, kernel, x, NULL);
    assert_heard("");
    remove(INCLUDED_FILE);
    assert_fails(wpl_kernel_reload(kernel), WPL_ERROR_COMPILE, "cannot find the include");

    save_step("void main() { x[I] += q; }");
    step(stream, kernel, x, NULL);
    assert_heard("k: 'q' is missing");
    step(stream, kernel, x, NULL);
    assert_all(x, 11);
    assert_fails(wpl_launch(stream, kernel, wpl_groups(1), NULL, 0), WPL_ERROR_ARGUMENT,
                 "'x' is missing");
    clean_up();
}

TEST(a_graph_follows_new_uses_and_sizes_and_keeps_its_values) {
    wpl_kernel *kernel = watched("void main() { x[I] += u + p; }");
    wpl_buffer *x = device_array(NULL, 16), *copy = device_array(NULL, 16);
    wpl_buffer *y = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 16});
    wpl_stream *capture = wpl_graph_begin(gpu);
    step(capture, kernel, x, y);
    wpl_copy(capture, copy, 0, x, 0, 16);
    wpl_graph *inner = wpl_graph_end(capture);
    assert_ok(wpl_graph_set(inner, wpl_u32("u", 20)));
    capture = wpl_graph_begin(gpu);
    wpl_replay(capture, inner);
    wpl_graph *graph = wpl_graph_end(capture);
    wpl_graph_destroy(inner);
    wpl_buffer_destroy(y);
    wpl_kernel_destroy(kernel);
    assert_ok(wpl_graph_set(graph, wpl_u32("p", 200)));
    wpl_replay(stream, graph);

    save_step("layout(local_size_x = 2) in; void main() { y[I] += u + p; x[I] += y[I] + "
              "gl_NumWorkGroups.x; }");
    wpl_replay(stream, graph);
    assert_all(copy, 220 + 222);
    assert_ok(wpl_graph_set(graph, wpl_u32("p", 0)));
    save_step("void main() { x[I] = q; }");
    wpl_replay(stream, graph);
    assert_heard("'q' is missing");
    assert_all(copy, 442 + 242);
    wpl_graph_destroy(graph);
    clean_up();
}

TEST(a_repeat_reloads_too_also_inside_a_graph) {
    wpl_kernel *kernel = watched("void main() { x[I] += 1; }");
    wpl_buffer *x = device_array(NULL, 16);
    const wpl_repeat_desc thrice = {.stop = device_array(NULL, 4), .max_iterations = 3};
    wpl_stream *capture = wpl_graph_begin(gpu);
    step(capture, kernel, x, NULL);
    wpl_graph *body = wpl_graph_end(capture);
    capture = wpl_graph_begin(gpu);
    wpl_repeat(capture, body, &thrice);
    wpl_graph *outer = wpl_graph_end(capture);
    save_step("void main() { x[I] += 2; }");
    wpl_repeat(stream, body, &thrice);
    wpl_replay(stream, outer);
    assert_all(x, 12);
    wpl_fill(stream, thrice.stop, 0, 4, 1);
    wpl_replay(stream, outer);
    assert_all(x, 12);
    clean_up();
}

TEST(refuses_to_watch_what_has_no_files) {
    assert_refused(WPL_ERROR_ARGUMENT, "has files to watch", .spirv = "", .watch = true);
    assert_fails(wpl_kernel_reload(REFLECT(.source = GLSL("void main() {}"))), WPL_ERROR_ARGUMENT,
                 "made with `watch`");
}

GPU_MAIN(GPU_TEST(the_next_launch_runs_the_new_code_or_keeps_the_old),
         GPU_TEST(a_graph_follows_new_uses_and_sizes_and_keeps_its_values),
         GPU_TEST(a_repeat_reloads_too_also_inside_a_graph),
         GPU_TEST(refuses_to_watch_what_has_no_files))
