/* The look-back operations depend on how workgroups happen to be scheduled for their speed, and
 * must not for their bits. Only a real GPU schedules freely, so there each runs 1,000 times. */
#include "support/kernels.h"

#include <warpline/ops.h>

static wpl_buffer *input, *output, *extra;
static uint64_t count;

static void scan_floats(void) {
    wpl_scan(stream, &(wpl_scan_desc){.input = input, .output = output, .count = count});
}

static void scan_in_place(void) {
    wpl_copy(stream, output, 0, input, 0, WPL_WHOLE);
    wpl_scan(stream, &(wpl_scan_desc){.input = output, .output = output, .count = count});
}

static void select_positive(void) {
    wpl_select(stream, &(wpl_select_desc){input, .predicate = {.glsl = "x > 0"}, .output = output,
                                          .selected = extra, .count = count});
}

static void sort_with_indices(void) {
    wpl_copy(stream, extra, 0, input, 0, WPL_WHOLE);
    wpl_sort(stream,
             &(wpl_sort_desc){extra, .count = count, .values = output, .generate_indices = true});
}

static void repeat_under_load(void (*operation)(void)) {
    if (gpu_info->kind == WPL_DEVICE_SOFTWARE) skip();
    enum { REPEATS = 1000, LOAD_BYTES = 8 << 20 };
    count = (1 << 20) + 12345;
    float *values = host_array(4 * count);
    for (uint64_t i = 0; i < count; i++) values[i] = random_signed(1, i);
    input = device_array(values, 4 * count);
    output = device_array(NULL, 4 * count);
    extra = device_array(NULL, 4 * count);
    wpl_stream *other = wpl_stream_create(gpu, NULL);
    wpl_buffer *load = device_array(NULL, LOAD_BYTES);

    operation();
    const void *first = download(output);
    for (uint32_t repeat = 0; repeat < REPEATS; repeat++) {
        wpl_fill(stream, output, 0, WPL_WHOLE, 0);
        for (uint32_t i = 0; i < repeat % 2 * 32; i++) launch_add(other, load, 1);
        wpl_flush(other);
        operation();
        assert_ok(wpl_read(stream, output, 0, values, 4 * count));
        if (memcmp(values, first, 4 * count) != 0) fail_msg("repeat %u differs", repeat);
    }
    assert_ok(wpl_wait(other));
    wpl_stream_destroy(other);
}

TEST(a_float_scan_repeats) { repeat_under_load(scan_floats); }

TEST(a_scan_in_place_repeats) { repeat_under_load(scan_in_place); }

TEST(a_select_repeats) { repeat_under_load(select_positive); }

TEST(a_sort_repeats) { repeat_under_load(sort_with_indices); }

TEST(an_array_past_4_gib_is_summed_or_refused) {
    const uint64_t words = (1ULL << 30) + 1000;
    wpl_buffer *large = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4 * words});
    if (4 * words > gpu_info->limits.buffer_size) {
        assert_fails(created(large), WPL_ERROR_LIMIT, "(maxMemoryAllocationSize); split the data");
        return;
    }
    if (!large) skip();
    wpl_buffer *sum = device_array(NULL, 4);
    wpl_fill(stream, large, 0, WPL_WHOLE, 3);
    wpl_reduce(stream, &(wpl_reduce_desc){large, .output = sum, .type = WPL_U32, .count = words});
    wpl_buffer_destroy(large);
    assert_words(stream, sum, (uint32_t)(3 * words));
}

GPU_MAIN_WITH_QUEUES(GPU_TEST(a_float_scan_repeats), GPU_TEST(a_scan_in_place_repeats),
                     GPU_TEST(a_select_repeats), GPU_TEST(a_sort_repeats),
                     GPU_TEST(an_array_past_4_gib_is_summed_or_refused))
