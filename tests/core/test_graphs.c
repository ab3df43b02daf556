#include "support/kernels.h"
#include "support/targets.h"

#include <warpline/ops.h>

static void launch_add_uniform(wpl_stream *recorder, wpl_buffer *words, uint32_t factor) {
    WPL_LAUNCH(recorder, test_kernel(gpu, "add_uniform"), wpl_threads(wpl_buffer_size(words) / 4),
               wpl_buf("words", words), wpl_u32("increment", 1), wpl_u32("factor", factor));
}

TEST(a_capture_runs_nothing_and_a_replay_runs_everywhere) {
    wpl_buffer *words = device_array(NULL, 512);
    wpl_stream *capture = wpl_graph_begin(gpu);
    for (int i = 0; i < 10; i++) launch_add(capture, words, 1);
    launch_add_uniform(capture, words, 100);
    wpl_graph *graph = wpl_graph_end(capture);
    assert_words(stream, words, 0);
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_stream *recorder = target_begin(where);
        assert_ok(wpl_graph_set(graph, wpl_u32("increment", 2)));
        wpl_replay(recorder, graph);
        assert_ok(target_run(where, recorder));
        assert_words(stream, words, 210 * (where + 1));
    }
    wpl_graph_destroy(graph);
}

TEST(each_replay_in_flight_has_its_own_values) {
    wpl_buffer *words = device_array(NULL, 512);
    wpl_stream *capture = wpl_graph_begin(gpu);
    for (uint32_t i = 0; i < 20; i++) launch_add_uniform(capture, words, 1 + i % 2);
    launch_add(capture, words, 0);
    wpl_op_begin(capture, "inner");
    launch_add(capture, words, 0);
    wpl_op_end(capture);
    wpl_graph *graph = wpl_graph_end(capture);
    uint32_t expected = 0;
    for (uint32_t i = 1; i <= 5; i++) {
        assert_ok(wpl_graph_set(graph, wpl_u32("increment", i)));
        if (i >= 3) assert_ok(wpl_graph_set(graph, wpl_u32("add", 1000 * i)));
        if (i == 5) assert_ok(wpl_graph_set(graph, wpl_u32("inner/add", 100000)));
        wpl_replay(stream, graph);
        expected += 30 * i + (i >= 3 ? 1000 * i : 0) + (i == 5 ? 100000 : 0);
    }
    wpl_graph_destroy(graph);
    assert_words(stream, words, expected);
}

TEST(a_graph_keeps_its_buffers_and_written_data) {
    wpl_buffer *total = device_array(NULL, 4),
               *step = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4});
    wpl_graph *graphs[2];
    for (uint32_t i = 0; i < 2; i++) {
        wpl_stream *capture = wpl_graph_begin(gpu);
        wpl_write(capture, step, 0, &(uint32_t){5 + i}, 4);
        launch_mix(capture, total, step, 0);
        graphs[i] = wpl_graph_end(capture);
    }
    wpl_buffer_destroy(step);
    for (size_t i = 0; i < 2; i++) {
        wpl_replay(stream, graphs[i]);
        wpl_graph_destroy(graphs[i]);
    }
    assert_words(stream, total, 5 * 3 + 6);
}

static wpl_result launch_count_down(wpl_stream *recorder, wpl_buffer *state) {
    return WPL_LAUNCH(recorder, test_kernel(gpu, "count_down"), wpl_groups(1),
                      wpl_buf("State", state), wpl_status("Status", 4, NULL, NULL));
}

TEST(a_status_belongs_to_one_replay) {
    wpl_buffer *state = device_array(NULL, 8);
    wpl_stream *capture = wpl_graph_begin(gpu);
    launch_count_down(capture, state);
    wpl_graph *graph = wpl_graph_end(capture);
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_stream *recorder = target_begin(where);
        wpl_replay(recorder, graph);
        assert_fails(target_run(where, recorder), WPL_ERROR_KERNEL, "failure 42");
        recorder = target_begin(where);
        wpl_fill(recorder, state, 4, 4, 1);
        wpl_replay(recorder, graph);
        assert_ok(target_run(where, recorder));
    }
    wpl_graph_destroy(graph);
}

static wpl_result capture_failing(void (*step)(wpl_stream *capture)) {
    wpl_stream *capture = wpl_graph_begin(gpu);
    step(capture);
    return created(wpl_graph_end(capture));
}

static void wait_in(wpl_stream *capture) { wpl_wait(capture); }

static void read_in(wpl_stream *capture) {
    wpl_read_async(capture, device_array(NULL, 4), 0, host_array(4), 4);
}

TEST(each_misuse_of_a_graph_is_named) {
    assert_fails(capture_failing(wait_in), WPL_ERROR_ARGUMENT, "this is a graph's capture");
    assert_fails(capture_failing(read_in), WPL_ERROR_ARGUMENT, "a graph cannot read back");
    assert_fails(created(wpl_graph_end(stream)), WPL_ERROR_ARGUMENT, "not from wpl_graph_begin");
    wpl_buffer *words = device_array(NULL, 8);
    wpl_stream *capture = wpl_graph_begin(gpu);
    launch_add(capture, words, 1);
    wpl_copy(capture, words, 0, words, 5, 1);
    wpl_graph *graph = wpl_graph_end(capture);
    assert_fails(wpl_graph_set(graph, wpl_u32("sub", 1)), WPL_ERROR_ARGUMENT, "push value 'sub'");
    assert_fails(wpl_graph_set(graph, wpl_f32("add", 1)), WPL_ERROR_ARGUMENT, "add");
    assert_fails(wpl_graph_set(graph, wpl_buf("words", words)), WPL_ERROR_ARGUMENT,
                 "fixed at capture");
    assert_fails(wpl_repeat(stream, graph, &(wpl_repeat_desc){.stop = words, .max_iterations = 1}),
                 WPL_ERROR_ARGUMENT, "whole words");
    wpl_graph_destroy(graph);
}

TEST(a_repeat_stops_at_the_flag_or_the_maximum) {
    wpl_buffer *state = device_array(NULL, 8), *words = device_array(NULL, 256);
    wpl_buffer *copy = device_array(NULL, 256), *grid = device_array(NULL, 12);
    wpl_buffer *iterations = device_array(NULL, 4);
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_copy(capture, copy, 0, words, 0, WPL_WHOLE);
    wpl_fill(capture, grid, 0, WPL_WHOLE, 1);
    launch_count_down(capture, state);
    WPL_LAUNCH(capture, test_kernel(gpu, "add"), wpl_indirect(grid, 0), wpl_buf("words", words),
               wpl_u32("add", 0));
    wpl_graph *body = wpl_graph_end(capture);
    const uint32_t cases[][3] = {{5, 40, 5}, {50, 7, 7}, {0, 3, 0}, {4, 0, 0}, {37, 1U << 30, 37}};
    for (uint32_t i = 0; i < WPL_COUNT(cases) * TARGET_COUNT; i++) {
        const target where = i % TARGET_COUNT;
        const uint32_t *sizes = cases[i / TARGET_COUNT], ran = sizes[2];
        wpl_stream *recorder = target_begin(where);
        wpl_write(recorder, state, 0, (uint32_t[]){sizes[0] == 0, sizes[0]}, 8);
        wpl_fill(recorder, words, 0, WPL_WHOLE, 0);
        assert_ok(wpl_graph_set(body, wpl_u32("add", i)));
        wpl_repeat(recorder, body, &(wpl_repeat_desc){state, sizes[1], iterations});
        if (sizes[1] > 65536 && where != ON_STREAM) {
            assert_fails(target_run(where, recorder), WPL_ERROR_LIMIT, "at most 65536 iterations");
            continue;
        }
        assert_ok(target_run(where, recorder));
        assert_words(stream, iterations, ran);
        assert_words(stream, words, ran * i);
        if (ran > 0) assert_words(stream, copy, (ran - 1) * i);
    }
    wpl_graph_destroy(body);
}

static wpl_result split_words(target where, wpl_buffer *words, uint32_t capacity, uint32_t levels) {
    wpl_buffer *whole = device_array((uint32_t[]){0, (uint32_t)wpl_buffer_size(words) / 4}, 8);
    wpl_stream *recorder = target_begin(where);
    wpl_run_work(recorder,
                 &(wpl_work_desc){test_kernel(gpu, "split_range"),
                                  WPL_ARGS(wpl_buf("words", words)), .items = whole, .count = 1,
                                  .capacity = capacity, .max_levels = levels});
    return target_run(where, recorder);
}

TEST(a_work_queue_runs_all_its_work_or_says_why_not) {
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_buffer *words = device_array(NULL, 4 << 10);
        assert_ok(split_words(where, words, 1 << 10, 11 + where));
        assert_words(stream, words, 11);
        assert_fails(split_words(where, words, 500, 12), WPL_ERROR_KERNEL,
                     "level 9 has 512 items, but the capacity is 500");
        assert_fails(split_words(where, words, 1 << 10, 4), WPL_ERROR_KERNEL,
                     "16 items are left after 4 levels");
    }
    assert_fails(wpl_run_work(stream, &(wpl_work_desc){.kernel = test_kernel(gpu, "add")}),
                 WPL_ERROR_ARGUMENT, "must include");
}

TEST(a_failed_capture_explains_the_replay_of_its_null) {
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_wait(capture);
    assert_fails(wpl_replay(stream, wpl_graph_end(capture)), WPL_ERROR_ARGUMENT,
                 "needs one of the engine's own streams");
}

GPU_MAIN(GPU_TEST(a_capture_runs_nothing_and_a_replay_runs_everywhere),
         GPU_TEST(each_replay_in_flight_has_its_own_values),
         GPU_TEST(a_graph_keeps_its_buffers_and_written_data),
         GPU_TEST(a_status_belongs_to_one_replay), GPU_TEST(each_misuse_of_a_graph_is_named),
         GPU_TEST(a_failed_capture_explains_the_replay_of_its_null),
         GPU_TEST(a_repeat_stops_at_the_flag_or_the_maximum),
         GPU_TEST(a_work_queue_runs_all_its_work_or_says_why_not))
