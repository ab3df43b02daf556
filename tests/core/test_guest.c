/* The engine on a host's device, and in its command buffers. */
#include "support/kernels.h"
#include "support/vulkan_host.h"

#include <warpline/ops.h>

static wpl_device *guest;
static wpl_vk_handles vk;

static void open_guest(const wpl_vk_wishes *wishes) { vk = host_device_create(wishes, &guest); }

static void close_guest(void) {
    wpl_device_close(guest);
    vkDestroyDevice(vk.device, NULL);
}

static wpl_buffer *guest_words(uint64_t count) {
    return wpl_buffer_create(guest, &(wpl_buffer_desc){.size = 4 * count});
}

static const wpl_vk_use host_reads = {.stages = VK_PIPELINE_STAGE_HOST_BIT,
                                      .access = VK_ACCESS_HOST_READ_BIT};

TEST(a_bare_device_sums_a_slice_of_the_hosts_buffer) {
    enum { FIRST = 3, COUNT = 5000 };
    open_guest(NULL);
    assert_false(wpl_device_get_info(guest)->has[WPL_FEATURE_PUSH_DESCRIPTORS]);
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const host_buffer memory = host_buffer_create(&vk, 4 * (FIRST + COUNT), usage);
    uint32_t *words = memory.bytes;
    for (uint32_t i = 0; i < FIRST + COUNT; i++) words[i] = i;
    wpl_buffer *input = wpl_vk_wrap_buffer(
        guest, &(wpl_vk_buffer){memory.handle, 4 * FIRST, 4 * COUNT, usage, NULL});
    wpl_buffer *sum =
        wpl_vk_wrap_buffer(guest, &(wpl_vk_buffer){memory.handle, 4, 4, usage, "sum"});

    host_commands commands = host_commands_begin(guest);
    const wpl_device_stats before = wpl_device_get_stats(guest);
    wpl_fill(commands.recording, sum, 0, 4, 77);
    wpl_reduce(commands.recording,
               &(wpl_reduce_desc){.input = input, .output = sum, .count = COUNT, .type = WPL_U32});
    wpl_vk_release_buffer(commands.recording, sum, host_reads);
    assert_ok(host_commands_end(&commands));
    host_commands_run(&commands);
    assert_ok(host_commands_retire(&commands));
    assert_int_equal(words[1], COUNT * FIRST + COUNT * (COUNT - 1) / 2);
    assert_int_equal(words[0] + words[2], 2);
    assert_int_equal(wpl_device_get_stats(guest).submits, before.submits);
    assert_int_equal(wpl_device_get_stats(guest).waits, before.waits);
    assert_fails(wpl_read(wpl_device_stream(guest), sum, 0, words, 4), WPL_ERROR_ARGUMENT,
                 "sum must be created with VK_BUFFER_USAGE_TRANSFER_SRC_BIT");
    host_buffer_destroy(&vk, &memory);
    close_guest();
}

TEST(wishes_give_a_guest_what_the_engine_would_take) {
    wpl_vk_wishes *wishes =
        wpl_vk_wishes_create(&(wpl_vk_host_desc){.handles = wpl_vk_get_handles(gpu)});
    assert_ok(created(wishes));
    open_guest(wishes);
    wpl_vk_wishes_destroy(wishes);
    const wpl_feature wanted[] = {WPL_FEATURE_F64, WPL_FEATURE_PUSH_DESCRIPTORS, WPL_FEATURE_F16};
    for (size_t i = 0; i < WPL_COUNT(wanted); i++)
        assert_int_equal(wpl_device_get_info(guest)->has[wanted[i]], gpu_info->has[wanted[i]]);
    wpl_buffer *words = guest_words(9);
    launch_add(wpl_device_stream(guest), words, 4);
    assert_words(wpl_device_stream(guest), words, 4);
    close_guest();
}

static void run_in_any_order(wpl_device *device) {
    enum { COUNT = 4 };
    wpl_buffer *total = wpl_buffer_create(device, &(wpl_buffer_desc){.size = 400});
    wpl_buffer *zeros = wpl_buffer_create(device, &(wpl_buffer_desc){.size = 400});
    host_commands commands[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) commands[i] = host_commands_begin(device);
    for (uint32_t i = 0; i < COUNT; i++) {
        launch_mix(commands[i].recording, total, zeros, i);
        assert_ok(host_commands_end(&commands[i]));
    }
    host_commands_abandon(&commands[0]);
    const uint32_t order[] = {3, 1, 1, 2};
    uint32_t expected = 0;
    for (size_t i = 0; i < WPL_COUNT(order); i++) {
        host_commands_run(&commands[order[i]]);
        expected = expected * 3 + order[i];
    }
    for (uint32_t i = 1; i < COUNT; i++) assert_ok(host_commands_retire(&commands[i]));
    assert_words(wpl_device_stream(device), total, expected);
}

TEST(recordings_are_discarded_reordered_and_run_twice) {
    run_in_any_order(gpu);
    open_guest(NULL);
    run_in_any_order(guest);
    close_guest();
}

TEST(a_recording_sees_pending_work_and_delivers_at_retirement) {
    wpl_buffer *words = device_array(NULL, 4);
    wpl_timer *timer = wpl_timer_create(gpu);
    uint32_t word = 0;
    double seconds = -1;
    launch_add(stream, words, 8);
    host_commands commands = host_commands_begin(gpu);
    wpl_timer_start(commands.recording, timer);
    launch_add(commands.recording, words, 1);
    wpl_timer_stop(commands.recording, timer);
    wpl_read_async(commands.recording, words, 0, &word, 4);
    assert_ok(host_commands_end(&commands));
    host_commands_run(&commands);
    assert_int_equal(wpl_timer_read(timer, &seconds), WPL_PENDING);
    assert_ok(host_commands_retire(&commands));
    assert_int_equal(word, 9);
    assert_ok(wpl_timer_read(timer, &seconds));
    assert_true(seconds >= 0);
    wpl_timer_destroy(timer);
}

TEST(the_hosts_image_goes_through_a_kernel_and_back) {
    enum { SIDE = 5, SIZE = SIDE * SIDE * 4 };
    open_guest(NULL);
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                    .extent = {SIDE, SIDE, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage handle;
    VkMemoryRequirements needs;
    assert_vulkan(vkCreateImage(vk.device, &info, NULL, &handle));
    vkGetImageMemoryRequirements(vk.device, handle, &needs);
    VkDeviceMemory memory = host_memory(&vk, &needs, 0);
    assert_vulkan(vkBindImageMemory(vk.device, handle, memory, 0));
    wpl_image *image = wpl_vk_wrap_image(guest, &(wpl_vk_image){.image = handle,
                                                                .format = info.format,
                                                                .width = SIDE,
                                                                .height = SIDE,
                                                                .usage = info.usage});
    wpl_buffer *texels = guest_words(SIDE * SIDE);
    const wpl_vk_use copies_out = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                                   .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const wpl_vk_use copies_in = {VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  .access = VK_ACCESS_TRANSFER_WRITE_BIT};

    host_commands commands = host_commands_begin(guest);
    wpl_vk_acquire_image(commands.recording, image, (wpl_vk_use){0});
    wpl_write_image(commands.recording, image, memset(host_array(SIZE), 0x0F, SIZE), SIZE);
    WPL_LAUNCH(commands.recording, test_kernel(guest, "invert_image"), wpl_groups(1),
               wpl_img("picture", image));
    wpl_vk_release_image(commands.recording, image, copies_out);
    wpl_vk_release_buffer(commands.recording, texels, copies_in);
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = info.extent};
    vkCmdCopyImageToBuffer(commands.buffer, handle, copies_out.layout,
                           wpl_vk_get_buffer(texels).buffer, 1, &region);
    wpl_vk_acquire_buffer(commands.recording, texels, copies_in);
    launch_add(commands.recording, texels, 1);
    assert_ok(host_commands_end(&commands));
    host_commands_run(&commands);
    assert_ok(host_commands_retire(&commands));
    assert_words(wpl_device_stream(guest), texels, 0xF0F0F0F1);
    wpl_image_destroy(image);
    vkDestroyImage(vk.device, handle, NULL);
    vkFreeMemory(vk.device, memory, NULL);
    close_guest();
}

static VkSemaphore create_semaphore(VkDevice device, bool timeline) {
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        timeline ? &type : NULL, 0};
    VkSemaphore semaphore;
    assert_vulkan(vkCreateSemaphore(device, &info, NULL, &semaphore));
    return semaphore;
}

TEST(a_stream_meets_the_hosts_binary_semaphores) {
    vk = wpl_vk_get_handles(gpu);
    VkSemaphore ready = create_semaphore(vk.device, false),
                done = create_semaphore(vk.device, false);
    wpl_buffer *words = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4, .mapped = true});
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo signal = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = &ready};
    const VkSubmitInfo wait = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .waitSemaphoreCount = 1,
                               .pWaitSemaphores = &done, .pWaitDstStageMask = &stage};
    assert_vulkan(vkQueueSubmit(vk.queue, 1, &signal, VK_NULL_HANDLE));
    wpl_vk_wait_semaphore(stream, ready, 0);
    launch_add(stream, words, 3);
    assert_ok(wpl_vk_signal_semaphore(stream, done, 0));
    assert_vulkan(vkQueueSubmit(vk.queue, 1, &wait, VK_NULL_HANDLE));
    assert_vulkan(vkQueueWaitIdle(vk.queue));
    assert_int_equal(*(uint32_t *)wpl_buffer_map(words), 3);
    wpl_buffer_destroy(words);
    vkDestroySemaphore(vk.device, ready, NULL);
    vkDestroySemaphore(vk.device, done, NULL);
}

TEST(a_stream_meets_the_hosts_timeline_semaphore) {
    if (!gpu_info->has[WPL_FEATURE_TIMELINE_SEMAPHORES] || gpu_info->vulkan_minor < 2) skip();
    vk = wpl_vk_get_handles(gpu);
    VkSemaphore timeline = create_semaphore(vk.device, true);
    wpl_buffer *words = device_array(NULL, 4);
    wpl_vk_wait_semaphore(stream, timeline, 5);
    launch_add(stream, words, 3);
    assert_ok(wpl_vk_signal_semaphore(stream, timeline, 6));
    assert_int_equal(wpl_event_poll(wpl_mark(stream)), WPL_PENDING);
    assert_vulkan(vkSignalSemaphore(
        vk.device,
        &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline, 5}));
    assert_words(stream, words, 3);
    uint64_t value;
    assert_vulkan(vkGetSemaphoreCounterValue(vk.device, timeline, &value));
    assert_int_equal(value, 6);
    vkDestroySemaphore(vk.device, timeline, NULL);
}

static void lock_queue(void *counts) { ((int *)counts)[0]++; }
static void unlock_queue(void *counts) { ((int *)counts)[1]++; }

TEST(each_submission_is_inside_the_hosts_lock) {
    int counts[2] = {0};
    wpl_vk_host_desc desc = {wpl_vk_get_handles(gpu), .lock_queue = lock_queue, .user = counts};
    assert_fails(created(wpl_vk_adopt(&desc)), WPL_ERROR_ARGUMENT,
                 "both lock_queue and unlock_queue");
    desc.unlock_queue = unlock_queue;
    guest = wpl_vk_adopt(&desc);
    assert_words(wpl_device_stream(guest), guest_words(3), 0);
    assert_int_equal(counts[0], wpl_device_get_stats(guest).submits);
    assert_int_equal(counts[1], counts[0]);
    assert_true(counts[0] > 0);
    wpl_device_close(guest);
}

TEST(each_misuse_of_a_recording_is_named) {
    host_commands commands = host_commands_begin(gpu);
    assert_fails(wpl_wait(commands.recording), WPL_ERROR_ARGUMENT, "this is a host's recording");
    wpl_stream_clear_error(commands.recording);
    assert_ok(host_commands_end(&commands));
    assert_fails(launch_add(commands.recording, device_array(NULL, 4), 1), WPL_ERROR_ARGUMENT,
                 "has ended");
    host_commands_abandon(&commands);
    assert_fails(wpl_vk_retire(commands.recording), WPL_ERROR_ARGUMENT, "is retired");
    assert_fails(wpl_vk_end(stream), WPL_ERROR_ARGUMENT, "not from wpl_vk_begin");
    assert_fails(created(wpl_vk_wrap_buffer(gpu, &(wpl_vk_buffer){0})), WPL_ERROR_ARGUMENT,
                 "its usage");
    assert_fails(created(wpl_vk_adopt(&(wpl_vk_host_desc){wpl_vk_get_handles(gpu),
                                                          .api_version = VK_API_VERSION_1_0})),
                 WPL_ERROR_UNSUPPORTED, "raise VkApplicationInfo.apiVersion");
}

GPU_MAIN(GPU_TEST(a_bare_device_sums_a_slice_of_the_hosts_buffer),
         GPU_TEST(wishes_give_a_guest_what_the_engine_would_take),
         GPU_TEST(recordings_are_discarded_reordered_and_run_twice),
         GPU_TEST(a_recording_sees_pending_work_and_delivers_at_retirement),
         GPU_TEST(the_hosts_image_goes_through_a_kernel_and_back),
         GPU_TEST(a_stream_meets_the_hosts_binary_semaphores),
         GPU_TEST(a_stream_meets_the_hosts_timeline_semaphore),
         GPU_TEST(each_submission_is_inside_the_hosts_lock),
         GPU_TEST(each_misuse_of_a_recording_is_named))
