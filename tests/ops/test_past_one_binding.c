/* Arrays that really are larger than one binding. They are made and checked on the device. */
#include "support/gpu.h"

#include <warpline/ops.h>

static uint32_t word_at(wpl_buffer *array, uint64_t index) {
    uint32_t word = 0;
    assert_ok(wpl_read(stream, array, index * sizeof word, &word, sizeof word));
    return word;
}

static uint32_t count_where(const char *condition, wpl_buffer *array, uint64_t count) {
    wpl_buffer *result = device_array(NULL, 4);
    wpl_reduce(stream,
               &(wpl_reduce_desc){.map = {.glsl = condition, .arrays = {{"x", array, WPL_U32}}},
                                  .output = result,
                                  .type = WPL_U32,
                                  .count = count});
    return word_at(result, 0);
}

TEST(are_split_or_refused) {
    enum { VALUES = 4 };
    /* Where no buffer can outgrow a binding, arrays past 2 GiB are split all the same. */
    const bool outgrows = gpu_info->limits.storage_range < gpu_info->limits.buffer_size / 2;
    const uint64_t piece = outgrows ? gpu_info->limits.storage_range : (uint64_t)1 << 31;
    const uint64_t count = (piece / 4 / VALUES + 12345) * VALUES;
    if (count * 4 > gpu_info->limits.buffer_size || count * 12 > gpu_info->memory) skip();
    wpl_buffer *x = device_array(NULL, count * 4), *y = device_array(NULL, count * 4);
    wpl_buffer *small = device_array(NULL, VALUES * sizeof(uint32_t));

    wpl_map(stream,
            &(wpl_map_desc){
                .expression = {.glsl = "i % 4"}, .output = x, .type = WPL_U32, .count = count});
    assert_int_equal(word_at(x, count - 1), 3);

    wpl_histogram(
        stream, &(wpl_histogram_desc){
                    .input = x, .type = WPL_U32, .output = small, .bins = VALUES, .count = count});
    for (uint32_t bin = 0; bin < VALUES; bin++)
        assert_int_equal(word_at(small, bin), count / VALUES);

    wpl_scan(stream, &(wpl_scan_desc){.input = x, .output = y, .type = WPL_U32, .count = count});
    assert_int_equal(count_where("x == i / 4 * 6 + i % 4 * (i % 4 + 1) / 2", y, count), count);

    wpl_select(stream, &(wpl_select_desc){.predicate = {.glsl = "i % 8192 != 0"},
                                          .indices = true,
                                          .output = y,
                                          .selected = small,
                                          .count = count});
    const uint64_t kept = count - (count + 8191) / 8192;
    assert_int_equal(word_at(small, 0), kept);
    assert_int_equal(count_where("x == i + i / 8191 + 1", y, kept), kept);

    if (!outgrows) return;
    assert_fails(wpl_transpose(stream,
                               &(wpl_transpose_desc){
                                   .input = x, .output = y, .rows = count / 2, .columns = 2}),
                 WPL_ERROR_LIMIT, "maxStorageBufferRange");
}

GPU_MAIN(GPU_TEST(are_split_or_refused))
