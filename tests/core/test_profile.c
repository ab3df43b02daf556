#include "support/kernels.h"
#include "support/targets.h"

#include <jansson.h>
#include <stdio.h>

static const wpl_profile_row *row_of(const wpl_profile_row *rows, uint32_t count,
                                     const char *label) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(rows[i].label, label) == 0) return &rows[i];
    fail_msg("no row for %s", label);
    return rows;
}

TEST(totals_count_each_launch_wherever_it_is_recorded) {
    wpl_profile_row rows[8];
    wpl_buffer *words = device_array(NULL, 4096);
    assert_words(stream, words, 0);
    assert_int_equal(wpl_profile_take(gpu, rows, WPL_COUNT(rows)), 0);
    assert_ok(wpl_profile_start(gpu, NULL));
    for (target where = 0; where < TARGET_COUNT; where++) {
        wpl_stream *recorder = target_begin(where);
        for (int i = 0; i < 70; i++) launch_add(recorder, words, 1);
        wpl_fill(recorder, words, 0, 4, 70 * (where + 1));
        assert_ok(target_run(where, recorder));
        const uint32_t count = wpl_profile_take(gpu, rows, WPL_COUNT(rows));
        const wpl_profile_row *add = row_of(rows, count, "add");
        assert_int_equal(count, 2);
        assert_int_equal(add->count, 70);
        assert_int_equal(row_of(rows, count, "fill")->count, 1);
        assert_true(rows[0].seconds >= rows[1].seconds && add->seconds > 0);
        assert_true(add->shortest * 69 <= add->seconds && add->seconds <= add->longest * 71);
    }
    assert_words(stream, words, 210);
}

static double start_of(json_t *events, const char *name, double *end) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *own;
        double start, length;
        if (json_unpack(json_array_get(events, i), "{ss sF sF}", "name", &own, "ts", &start, "dur",
                        &length) != 0 ||
            strcmp(own, name) != 0)
            continue;
        *end = start + length;
        return start;
    }
    fail_msg("no event %s", name);
    return 0;
}

TEST(a_trace_has_host_and_gpu_on_one_clock_and_keeps_labels_as_text) {
    const char *path = "test_profile_trace.json";
    wpl_device_desc desc = gpu_desc();
    desc.queue_count = 2;
    wpl_device *device = wpl_device_open(&desc);
    assert_fails(wpl_profile_start(device, "no/such/folder/trace.json"), WPL_ERROR_FILE,
                 "cannot write the trace");
    assert_ok(wpl_profile_start(device, path));
    wpl_stream *own = wpl_device_stream(device);
    wpl_stream *copies = wpl_stream_create(device, &(wpl_stream_desc){.transfers_only = true});
    wpl_kernel *odd =
        wpl_kernel_create(device, &(wpl_kernel_desc){.source = "#version 450\nvoid main() {}",
                                                     .label = "\"}\\\né\xC3"});
    assert_ok(wpl_launch(own, odd, wpl_groups(1), NULL, 0));
    assert_ok(wpl_wait(own));
    assert_words(copies, wpl_buffer_create(device, &(wpl_buffer_desc){.size = 64}), 0);
    wpl_device_close(device);

    json_t *events = json_load_file(path, 0, NULL);
    remove(path);
    assert_non_null(events);
    enum { SLACK_MICROSECONDS = 20000 }; /* a thread may be preempted between the two clocks */
    double launched = 0, finished = 0, read_end = 0, unused;
    start_of(events, "launch \"}\\\né\xEF\xBF\xBD", &launched);
    assert_true(start_of(events, "\"}\\\né\xEF\xBF\xBD", &finished) >
                launched - SLACK_MICROSECONDS);
    start_of(events, "read", &read_end);
    assert_true(finished < read_end);
    assert_true(start_of(events, "download", &unused) < read_end);
    json_decref(events);
}

GPU_MAIN_WITH_QUEUES(GPU_TEST(totals_count_each_launch_wherever_it_is_recorded),
                     GPU_TEST(a_trace_has_host_and_gpu_on_one_clock_and_keeps_labels_as_text))
