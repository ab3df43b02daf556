#include "tour.h"

static uint64_t lost_at;
static bool owns_up;

static bool is_lost(void) { return shim.calls.vkQueueSubmit >= lost_at; }

/* A lost device runs nothing, and the specification lets it go on reporting success. */
static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *work, VkFence fence) {
    if (!is_lost()) return shim.real.vkQueueSubmit(queue, count, work, fence);
    return shim.real.vkQueueSubmit(queue, 0, NULL, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL fence_status(VkDevice device, VkFence fence) {
    const VkResult status = shim.real.vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
    return is_lost() && owns_up ? VK_ERROR_DEVICE_LOST : status;
}

static void assert_all_fails(wpl_device *device) {
    wpl_stream *own = wpl_device_stream(device);
    const char *says = "the device was lost";
    assert_fails(wpl_wait(own), WPL_ERROR_DEVICE_LOST, says);
    assert_fails(wpl_flush(own), WPL_ERROR_DEVICE_LOST, says);
    assert_fails(wpl_event_poll(wpl_mark(own)), WPL_ERROR_DEVICE_LOST, says);
    assert_fails(wpl_fill(own, NULL, 0, 0, 0), WPL_ERROR_DEVICE_LOST, says);
    assert_fails(created(wpl_buffer_create(device, &(wpl_buffer_desc){0})), WPL_ERROR_DEVICE_LOST,
                 says);
    assert_fails(created(wpl_graph_begin(device)), WPL_ERROR_DEVICE_LOST, says);
    assert_fails(created(wpl_stream_create(device, NULL)), WPL_ERROR_DEVICE_LOST, says);
}

TEST(a_loss_at_any_submission_is_reported_and_gives_no_stale_result) {
    shim_reset();
    wpl_device *device = tour_open(0);
    assert_ok(tour(device));
    wpl_device_close(device);
    const uint64_t submissions = shim.calls.vkQueueSubmit;
    for (uint64_t attempt = 0; attempt < 2 * submissions; attempt++) {
        lost_at = 1 + attempt / 2;
        owns_up = attempt % 2;
        shim_reset();
        shim.replaced.vkQueueSubmit = submit;
        shim.replaced.vkGetFenceStatus = fence_status;
        /* Unvalidated: to the layer, the work that vanished would be a misuse. */
        device = wpl_vk_device_open(NULL, shim_get_instance_proc_addr);
        assert_int_equal(tour(device), WPL_ERROR_DEVICE_LOST);
        assert_all_fails(device);
        wpl_device_close(device);
    }
}

GPU_MAIN(GPU_TEST(a_loss_at_any_submission_is_reported_and_gives_no_stale_result))
