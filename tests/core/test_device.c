#include "support/kernels.h"

#include <stdio.h>

TEST(lists_the_open_device) {
    wpl_device_info infos[16];
    uint32_t count = 0;
    assert_ok(wpl_device_list(NULL, 0, &count));
    assert_in_range(gpu_info->index, 0, count - 1);
    assert_ok(wpl_device_list(infos, WPL_COUNT(infos), &count));
    assert_string_equal(infos[gpu_info->index].name, gpu_info->name);
    assert_true(gpu_info->usable && gpu_info->memory > 0 && gpu_info->subgroup_size > 0);
    for (int feature = 0; feature < WPL_FEATURE_COUNT; feature++)
        assert_non_null(wpl_feature_name((wpl_feature)feature));
    assert_string_equal(wpl_feature_name(WPL_FEATURE_PUSH_DESCRIPTORS), "push_descriptors");
}

static wpl_device *open_named(const char *name) {
    wpl_device_desc desc = gpu_desc();
    desc.name = name;
    return wpl_device_open(&desc);
}

TEST(opens_several_by_index_and_by_name_in_any_case) {
    char index[16], part[6];
    snprintf(index, sizeof index, "%u", gpu_info->index);
    snprintf(part, sizeof part, "%.5s", gpu_info->name);
    part[1] ^= 'a' ^ 'A';
    wpl_device *devices[] = {open_named(index), open_named(part)};
    for (size_t i = 0; i < WPL_COUNT(devices); i++) {
        assert_ok(created(devices[i]));
        assert_string_equal(wpl_device_get_info(devices[i])->name, gpu_info->name);
        wpl_buffer *words = wpl_buffer_create(devices[i], &(wpl_buffer_desc){.size = 64});
        assert_fails(launch_add(stream, words, 1), WPL_ERROR_ARGUMENT, "belongs to another device");
        launch_add(wpl_device_stream(devices[i]), words, 7);
        assert_words(wpl_device_stream(devices[i]), words, 7);
    }
    wpl_device_close(devices[0]);
    wpl_device_close(devices[1]);
}

TEST(an_unknown_name_lists_the_choices) {
    assert_fails(created(open_named("no such card")), WPL_ERROR_NO_DEVICE, gpu_info->name);
    assert_fails(created(open_named("99")), WPL_ERROR_NO_DEVICE, "there is no device '99'");
}

TEST(a_failed_open_keeps_its_message_through_a_chain) {
    wpl_device *none = open_named("no such card");
    wpl_stream *no_stream = wpl_device_stream(none);
    wpl_buffer *words = wpl_buffer_create(none, &(wpl_buffer_desc){.size = 4});
    uint32_t word;
    launch_add(no_stream, words, 1);
    assert_fails(wpl_read(no_stream, words, 0, &word, 4), WPL_ERROR_NO_DEVICE, "no such card");
    wpl_device_close(none);
}

TEST(the_minimum_profile_is_vulkans_floor) {
    wpl_device_desc desc = gpu_desc();
    desc.minimum_profile = true;
    wpl_device *weak = wpl_device_open(&desc);
    assert_ok(created(weak));
    const wpl_device_info *info = wpl_device_get_info(weak);
    assert_int_equal(info->vulkan_minor, 1);
    assert_int_equal(info->limits.group_invocations, 128);
    assert_int_equal(info->subgroup_operations, WPL_SUBGROUP_BASIC);
    assert_false(info->has[WPL_FEATURE_F64] || info->has[WPL_FEATURE_PUSH_DESCRIPTORS]);

    wpl_stream *own = wpl_device_stream(weak);
    const uint32_t data[4] = {0};
    wpl_buffer *small =
        wpl_buffer_create(weak, &(wpl_buffer_desc){.size = sizeof data, .data = data});
    assert_int_equal(wpl_device_get_stats(weak).staged_bytes, sizeof data);
    assert_fails(launch_add(own, wpl_buffer_slice(small, 4, 4), 1), WPL_ERROR_ARGUMENT,
                 "only at multiples of 256");
    wpl_stream_clear_error(own);
    wpl_buffer *large = wpl_buffer_create(weak, &(wpl_buffer_desc){.size = (128 << 20) + 4});
    assert_fails(launch_add(own, large, 1), WPL_ERROR_LIMIT, "maxStorageBufferRange");
    wpl_stream_clear_error(own);
    assert_fails(launch_add(own, wpl_buffer_slice(large, 0, 65536 * 64 * 4), 1), WPL_ERROR_LIMIT,
                 "65535 (maxComputeWorkGroupCount); use larger workgroups");
    wpl_stream_clear_error(own);

    wpl_buffer *to = wpl_buffer_slice(large, 0, 65537 * 64 * 4 + 4);
    launch_mix(own, to, wpl_buffer_slice(large, 64 << 20, WPL_WHOLE), 5);
    assert_words(own, to, 5);
    wpl_device_close(weak);
}

TEST(closing_frees_all_that_was_left) {
    wpl_device *device = open_named(NULL);
    wpl_stream *other = wpl_stream_create(device, NULL), *capture = wpl_graph_begin(device);
    wpl_buffer *words = wpl_buffer_create(device, &(wpl_buffer_desc){.size = 256});
    assert_ok(launch_add(capture, wpl_buffer_slice(words, 0, 8), 1));
    assert_ok(wpl_replay(other, wpl_graph_end(capture)));
    assert_ok(launch_add(wpl_graph_begin(device), words, 1));
    assert_ok(wpl_timer_start(other, wpl_timer_create(device)));
    assert_ok(created(wpl_image_create(device, &(wpl_image_desc){.width = 3, .height = 3})));
    wpl_device_close(device);
}

TEST(tuned_values_override_the_fallback) {
    assert_int_equal(wpl_tuned(gpu, "tile", 4), 4);
    assert_ok(wpl_set_tuned(gpu, "tile", 9));
    assert_int_equal(wpl_tuned(gpu, "tile", 4), 9);
    assert_int_equal(wpl_tuned(gpu, "tiles", 4), 4);
}

GPU_MAIN(GPU_TEST(lists_the_open_device), GPU_TEST(opens_several_by_index_and_by_name_in_any_case),
         GPU_TEST(an_unknown_name_lists_the_choices),
         GPU_TEST(a_failed_open_keeps_its_message_through_a_chain),
         GPU_TEST(the_minimum_profile_is_vulkans_floor), GPU_TEST(closing_frees_all_that_was_left),
         GPU_TEST(tuned_values_override_the_fallback))
