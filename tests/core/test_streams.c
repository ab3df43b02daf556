#include "support/kernels.h"

TEST(only_dependent_launches_get_barriers) {
    enum { PARTS = 8, PART = 256 };
    wpl_buffer *source = device_array(NULL, PART), *whole = device_array(NULL, PARTS * PART);
    assert_words(stream, source, 0);
    assert_words(stream, whole, 0);
    const uint64_t before = wpl_device_get_stats(gpu).barriers;
    for (uint64_t i = 0; i < PARTS; i++)
        launch_mix(stream, slice_of(whole, i * PART, PART), source, 1);
    assert_ok(wpl_wait(stream));
    assert_int_equal(wpl_device_get_stats(gpu).barriers, before);
    for (uint64_t i = 0; i < PARTS; i++) launch_add(stream, whole, 1);
    assert_ok(wpl_wait(stream));
    assert_int_equal(wpl_device_get_stats(gpu).barriers, before + PARTS - 1);
    assert_words(stream, whole, 1 + PARTS);
}

TEST(a_stream_keeps_its_first_error) {
    wpl_buffer *words = device_array(NULL, 4);
    launch_add(stream, words, 1);
    wpl_fill(stream, words, 0, 8, 0);
    launch_add(stream, words, 10);
    wpl_copy(stream, words, 0, words, 0, 4);
    assert_fails(wpl_wait(stream), WPL_ERROR_ARGUMENT, "too few for 8");
    assert_words(stream, words, 1);
}

TEST(memory_stays_flat_over_many_launches) {
    const uint32_t count = gpu_info->kind == WPL_DEVICE_SOFTWARE ? 24000 : 40000;
    wpl_buffer *words = device_array(NULL, 4);
    wpl_kernel *add = test_kernel(gpu, "add_uniform");
    const uint64_t before = wpl_device_get_stats(gpu).buffer_memory;
    for (uint32_t i = 0; i < count; i++)
        WPL_LAUNCH(stream, add, wpl_groups(1), wpl_buf("words", words), wpl_u32("increment", i),
                   wpl_u32("factor", 2));
    assert_true(wpl_device_get_stats(gpu).buffer_memory < before + (21 << 18));
    assert_words(stream, words, count * (count - 1));
}

TEST(heavy_work_is_cut_into_submissions_for_the_watchdog) {
    wpl_buffer *words = device_array(NULL, 4);
    assert_words(stream, words, 0);
    const uint64_t before = wpl_device_get_stats(gpu).submits;
    for (int i = 0; i < 6; i++) {
        wpl_declare_work(stream, 0.4 * wpl_work_limit(gpu));
        launch_add(stream, words, 1);
    }
    assert_ok(wpl_wait(stream));
    assert_int_equal(wpl_device_get_stats(gpu).submits, before + 3);
    assert_words(stream, words, 6);
}

TEST(a_launch_takes_its_size_from_the_device) {
    wpl_buffer *grid = device_array((uint32_t[]){9, 1, 0, 0}, 16),
               *words = device_array(NULL, 1024);
    launch_add(stream, grid, 1);
    WPL_LAUNCH(stream, test_kernel(gpu, "add"), wpl_indirect(grid, 4), wpl_buf("words", words),
               wpl_u32("add", 5));
    wpl_fill(stream, grid, 0, WPL_WHOLE, 0);
    assert_words(stream, slice_of(words, 0, 512), 5);
    assert_words(stream, slice_of(words, 512, 512), 0);
    assert_fails(WPL_LAUNCH(stream, test_kernel(gpu, "stray"), wpl_indirect(grid, 2),
                            wpl_buf("words", words)),
                 WPL_ERROR_ARGUMENT, "multiple of 4");
}

static wpl_result explain(const uint32_t *words, size_t size, const char *kernel, void *user) {
    return wpl_fail(WPL_ERROR_KERNEL, "%s said %u of %zu, %s", kernel, words[0], size,
                    (char *)user);
}

TEST(a_status_block_becomes_the_streams_error) {
    wpl_buffer *state = device_array((uint32_t[]){0, 1}, 8);
    wpl_kernel *count_down = test_kernel(gpu, "count_down");
    const wpl_arg plain = wpl_status("Status", 4, NULL, NULL);
    WPL_LAUNCH(stream, count_down, wpl_groups(1), wpl_buf("State", state), plain);
    assert_ok(wpl_wait(stream));
    assert_ok(WPL_LAUNCH(stream, count_down, wpl_groups(1), wpl_buf("State", state), plain));
    assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL, "count_down: the kernel reported failure 42");
    WPL_LAUNCH(stream, count_down, wpl_groups(1), wpl_buf("State", state),
               wpl_status("Status", 12, explain, "alas"));
    assert_fails(wpl_event_wait(wpl_mark(stream)), WPL_ERROR_KERNEL,
                 "count_down said 42 of 12, alas");
}

TEST(a_timer_measures_its_span) {
    wpl_timer *timer = wpl_timer_create(gpu);
    double seconds = -1;
    assert_fails(wpl_timer_stop(stream, timer), WPL_ERROR_ARGUMENT, "not started");
    assert_fails(wpl_timer_read(timer, &seconds), WPL_ERROR_ARGUMENT, "not been stopped");
    wpl_timer_start(stream, timer);
    launch_add(stream, device_array(NULL, 1 << 20), 1);
    wpl_timer_stop(stream, timer);
    assert_ok(wpl_timer_read(timer, &seconds));
    assert_true(seconds > 0 && seconds < 600);
    wpl_timer_destroy(timer);
}

TEST(streams_that_share_a_buffer_keep_the_order_of_the_calls) {
    wpl_stream *copies = wpl_stream_create(gpu, &(wpl_stream_desc){.transfers_only = true});
    wpl_stream *streams[] = {stream, wpl_stream_create(gpu, NULL), wpl_stream_create(gpu, NULL)};
    wpl_buffer *total = device_array(NULL, 1 << 18), *step = device_array(NULL, 1 << 18);
    uint32_t expected = 0;
    for (uint32_t i = 0; i < 30; i++) {
        wpl_fill(copies, step, 0, WPL_WHOLE, i);
        launch_mix(streams[i % WPL_COUNT(streams)], total, step, 0);
        expected = expected * 3 + i;
    }
    assert_words(copies, total, expected);
    assert_fails(launch_add(copies, total, 1), WPL_ERROR_ARGUMENT, "for transfers only");
    wpl_stream_destroy(copies);
    wpl_stream_destroy(streams[1]);
    wpl_stream_destroy(streams[2]);
}

TEST(an_event_orders_streams_that_share_nothing) {
    wpl_stream *other = wpl_stream_create(gpu, NULL);
    wpl_buffer *slow = device_array(NULL, 1 << 20);
    for (int i = 0; i < 20; i++) launch_add(other, slow, 1);
    const wpl_event done = wpl_mark(other);
    assert_ok(wpl_after(stream, done));
    launch_add(stream, device_array(NULL, 4), 1);
    assert_ok(wpl_wait(stream));
    assert_ok(wpl_event_wait(done));
    assert_words(stream, slow, 20);
    wpl_stream_destroy(other);
}

TEST(the_number_of_streams_has_a_stated_limit) {
    wpl_stream *streams[62];
    for (size_t i = 0; i < WPL_COUNT(streams); i++)
        assert_ok(created(streams[i] = wpl_stream_create(gpu, NULL)));
    assert_fails(created(wpl_stream_create(gpu, NULL)), WPL_ERROR_LIMIT, "at most 62");
    for (size_t i = 0; i < WPL_COUNT(streams); i++) wpl_stream_destroy(streams[i]);
}

static wpl_result fill_table(void *data, uint64_t size, const void *key) {
    static uint32_t calls;
    const uint32_t word = *(const uint32_t *)key + 100 * ++calls;
    for (uint64_t at = 0; at < size; at += 4) memcpy((char *)data + at, &word, 4);
    return WPL_OK;
}

static wpl_result add_from_table(wpl_buffer *to, uint32_t key) {
    wpl_op_begin(stream, "lookup");
    wpl_require(stream, "to", to, 64, 4);
    wpl_buffer *copy = wpl_scratch(stream, 1 << 20);
    wpl_copy(stream, copy, 0, wpl_table(stream, 256, fill_table, &key, sizeof key), 0, 256);
    launch_mix(stream, to, copy, 0);
    return wpl_op_end(stream);
}

TEST(operations_reuse_scratch_and_tables) {
    wpl_buffer *results[] = {device_array(NULL, 256), device_array(NULL, 256),
                             device_array(NULL, 256)};
    const uint64_t before = wpl_device_get_stats(gpu).buffer_memory;
    for (uint32_t i = 0; i < 3; i++) assert_ok(add_from_table(results[i], i % 2));
    assert_true(wpl_device_get_stats(gpu).buffer_memory < before + (2 << 20));
    assert_words(stream, results[0], 100);
    assert_words(stream, results[1], 201);
    assert_words(stream, results[2], 100);
    assert_fails(add_from_table(device_array(NULL, 8), 0), WPL_ERROR_ARGUMENT,
                 "lookup: 'to' (a buffer) has 8 bytes, too few for 64 values of 4 bytes");
    assert_fails(created(wpl_scratch(stream, 4)), WPL_ERROR_ARGUMENT, "needs wpl_op_begin");
}

GPU_MAIN_WITH_QUEUES(GPU_TEST(only_dependent_launches_get_barriers),
                     GPU_TEST(a_stream_keeps_its_first_error),
                     GPU_TEST(memory_stays_flat_over_many_launches),
                     GPU_TEST(heavy_work_is_cut_into_submissions_for_the_watchdog),
                     GPU_TEST(a_launch_takes_its_size_from_the_device),
                     GPU_TEST(a_status_block_becomes_the_streams_error),
                     GPU_TEST(a_timer_measures_its_span),
                     GPU_TEST(streams_that_share_a_buffer_keep_the_order_of_the_calls),
                     GPU_TEST(an_event_orders_streams_that_share_nothing),
                     GPU_TEST(the_number_of_streams_has_a_stated_limit),
                     GPU_TEST(operations_reuse_scratch_and_tables))
