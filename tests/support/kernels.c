#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

const char *test_kernel_path(const char *name) {
    static _Thread_local char path[1024];
    const char *moved = getenv("WARPLINE_TEST_KERNELS"); /* in a packed archive */
    snprintf(path, sizeof path, "%s/%s.comp", moved ? moved : TEST_KERNELS, name);
    return path;
}

wpl_kernel *test_kernel(wpl_device *device, const char *name) {
    return wpl_kernel_shared(device,
                             &(wpl_kernel_desc){.path = test_kernel_path(name), .label = name});
}

static uint32_t word_count(const wpl_buffer *words) {
    return (uint32_t)(wpl_buffer_size(words) / 4);
}

wpl_result launch_mix(wpl_stream *recorder, wpl_buffer *to, wpl_buffer *from, uint32_t add) {
    return WPL_LAUNCH(recorder, test_kernel(wpl_stream_device(recorder), "mix"),
                      wpl_threads(word_count(to)), wpl_window("to", to, 0, WPL_WHOLE),
                      wpl_window("from", from, 0, WPL_WHOLE), wpl_u32("count", word_count(to)),
                      wpl_u32("to_at", wpl_window_lead(to, 0) / 4),
                      wpl_u32("from_at", wpl_window_lead(from, 0) / 4), wpl_u32("add", add));
}

wpl_result launch_add(wpl_stream *recorder, wpl_buffer *words, uint32_t add) {
    return WPL_LAUNCH(recorder, test_kernel(wpl_stream_device(recorder), "add"),
                      wpl_threads(word_count(words)), wpl_buf("words", words), wpl_u32("add", add));
}

void assert_words(wpl_stream *recorder, wpl_buffer *words, uint32_t value) {
    uint32_t *got = host_array(wpl_buffer_size(words));
    assert_ok(wpl_read(recorder, words, 0, got, wpl_buffer_size(words)));
    for (uint32_t i = 0; i < word_count(words); i++)
        if (got[i] != value) fail_msg("word %u is %u, not %u", i, got[i], value);
}
