#include "tour.h"

#include "support/kernels.h"

#include <warpline/ops.h>

enum { WORDS = 300, BYTES = 4 * WORDS };

wpl_device *tour_open(uint32_t queue_count) {
    wpl_device_desc desc = gpu_desc();
    desc.queue_count = queue_count;
    return wpl_vk_device_open(&desc, shim_get_instance_proc_addr);
}

static wpl_graph *capture_steps(wpl_device *device, wpl_buffer *words, wpl_buffer *state) {
    wpl_stream *capture = wpl_graph_begin(device);
    for (int i = 0; i < 8; i++)
        WPL_LAUNCH(capture, test_kernel(device, "add_uniform"), wpl_threads(WORDS),
                   wpl_buf("words", words), wpl_u32("increment", 0), wpl_u32("factor", 1));
    WPL_LAUNCH(capture, test_kernel(device, "count_down"), wpl_groups(1), wpl_buf("State", state),
               wpl_status("Status", 4, NULL, NULL));
    return wpl_graph_end(capture);
}

/* words = 0, then 1 + 3 * 8 * 2 each, and then their sum in the first. */
static wpl_result compute(wpl_device *device, wpl_stream *other, wpl_buffer *words,
                          wpl_timer *timer) {
    wpl_stream *own = wpl_device_stream(device);
    wpl_buffer *state =
        wpl_buffer_create(device, &(wpl_buffer_desc){8, .data = (uint32_t[]){0, 3}});
    wpl_graph *graph = capture_steps(device, words, state);
    wpl_result result = wpl_graph_set(graph, wpl_u32("increment", 2));
    if (result == WPL_OK) result = launch_add(other, words, 1);
    if (result == WPL_OK) {
        if (timer) wpl_timer_start(own, timer);
        wpl_replay(own, graph);
        wpl_repeat(own, graph, &(wpl_repeat_desc){.stop = state, .max_iterations = 4});
        wpl_buffer *rest = wpl_buffer_slice(words, 4, WPL_WHOLE);
        wpl_reduce(own, &(wpl_reduce_desc){
                            .input = rest, .output = state, .count = WORDS - 1, .type = WPL_U32});
        wpl_buffer_destroy(rest);
        result = wpl_copy(own, words, 0, state, 0, 4);
        if (timer) result = wpl_timer_stop(own, timer);
    }
    wpl_graph_destroy(graph);
    wpl_buffer_destroy(state);
    return result;
}

static wpl_result invert_twice(wpl_device *device, wpl_buffer *words) {
    wpl_stream *own = wpl_device_stream(device);
    wpl_image *image = wpl_image_create(device, &(wpl_image_desc){.width = WORDS / 2, .height = 2});
    wpl_copy_to_image(own, image, words, 0);
    for (int i = 0; i < 2; i++)
        WPL_LAUNCH(own, test_kernel(device, "invert_image"), wpl_threads2(WORDS / 2, 2),
                   wpl_img("picture", image));
    const wpl_result result = wpl_copy_from_image(own, words, 0, image);
    wpl_image_destroy(image);
    return result;
}

static wpl_result check(wpl_stream *copies, wpl_buffer *words) {
    uint32_t got[WORDS] = {0};
    const wpl_result result = wpl_read(copies, words, 0, got, BYTES);
    if (result != WPL_OK) return result;
    assert_int_equal(got[0], 49 * (WORDS - 1));
    for (size_t i = 1; i < WORDS; i++) assert_int_equal(got[i], 49);
    return WPL_OK;
}

wpl_result tour(wpl_device *device) {
    const bool timed = wpl_device_get_info(device)->timestamp_period > 0;
    wpl_stream *own = wpl_device_stream(device), *other = wpl_stream_create(device, NULL);
    wpl_stream *copies = wpl_stream_create(device, &(wpl_stream_desc){.transfers_only = true});
    wpl_timer *timer = timed ? wpl_timer_create(device) : NULL;
    wpl_buffer *words = wpl_buffer_create(device, &(wpl_buffer_desc){.size = BYTES});
    double seconds;

    wpl_result result = timed ? created(timer) : WPL_OK;
    if (result == WPL_OK) result = compute(device, other, words, timer);
    if (result == WPL_OK) result = invert_twice(device, words);
    if (result == WPL_OK) result = check(copies, words);
    if (result == WPL_OK && timed) result = wpl_timer_read(timer, &seconds);
    if (result == WPL_OK) result = wpl_wait(own);

    wpl_wait(own);
    wpl_stream_clear_error(own);
    wpl_buffer_destroy(words);
    wpl_timer_destroy(timer);
    wpl_stream_destroy(copies);
    wpl_stream_destroy(other);
    return result;
}
