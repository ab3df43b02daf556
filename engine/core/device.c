/* A device's life. */
#include "device.h"

#include "kernel.h"
#include "physical.h"
#include "pool.h"
#include "profile.h"
#include "stream.h"
#include "table.h"
#include "tuned.h"

#include <stdlib.h>

enum { MAX_TRANSFER_QUEUES = 2, MAX_COMPUTE_QUEUES = WPL_MAX_QUEUES - MAX_TRANSFER_QUEUES };

wpl_result wpl_check_vulkan(wpl_device *device, VkResult result, const char *function) {
    if (result >= VK_SUCCESS) return WPL_OK;
    if (result == VK_ERROR_DEVICE_LOST) device->lost = true;
    return wpl_fail_vulkan(result, function);
}

wpl_result wpl_check_device(wpl_device *device) {
    if (!device) return wpl_fail_null("device");
    return device->lost ? wpl_fail_vulkan(VK_ERROR_DEVICE_LOST, "") : WPL_OK;
}

void wpl_name_object(const wpl_device *device, VkObjectType type, uint64_t handle,
                     const char *label) {
    if (!device->instance.debug_utils) return;
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, type, handle, label};
    device->instance.vkSetDebugUtilsObjectNameEXT(device->handle, &name);
}

uint32_t wpl_shared_families(const wpl_device *device, uint32_t families[2]) {
    families[0] = device->queues[0].family;
    families[1] = device->queues[device->queue_count - 1].family;
    return families[0] == families[1] ? 0 : 2;
}

static void get_queues(wpl_device *device, const VkDeviceQueueCreateInfo *from, bool transfers) {
    for (uint32_t i = 0; i < from->queueCount; i++) {
        wpl_queue *queue = &device->queues[device->queue_count++];
        queue->family = from->queueFamilyIndex;
        queue->transfers_only = transfers;
        device->vk.vkGetDeviceQueue(device->handle, queue->family, i, &queue->handle);
    }
}

/* Only a timeline semaphore can order two queues exactly, so without them there is one queue. */
static void count_queues(wpl_device_info *info, uint32_t wanted) {
    const bool several = info->has[WPL_FEATURE_TIMELINE_SEMAPHORES] && wanted > 1;
    wanted = WPL_MIN(wanted, MAX_COMPUTE_QUEUES);
    info->compute_queues = several ? WPL_MIN(info->compute_queues, wanted) : 1;
    info->transfer_queues = several ? WPL_MIN(info->transfer_queues, MAX_TRANSFER_QUEUES) : 0;
}

static wpl_result create_vulkan_device(wpl_device *device, const wpl_offer *offer) {
    static const float priorities[MAX_COMPUTE_QUEUES] = {0};
    const wpl_device_info *info = &device->info;
    const wpl_families families = wpl_choose_families(&device->instance, device->physical);
    const VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, families.compute.index,
         info->compute_queues, priorities},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, families.transfer.index,
         info->transfer_queues, priorities}};
    wpl_feature_request request;
    wpl_features_request(offer, info, &request);
    if (wpl_offers(offer, "VK_KHR_portability_subset"))
        request.extensions[request.extension_count++] = "VK_KHR_portability_subset";

    const VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .pNext = request.features,
                                       .queueCreateInfoCount = info->transfer_queues ? 2 : 1,
                                       .pQueueCreateInfos = queues,
                                       .enabledExtensionCount = request.extension_count,
                                       .ppEnabledExtensionNames = request.extensions};
    VkDevice handle;
    WPL_TRY(wpl_check_vulkan(
        device, device->instance.vkCreateDevice(device->physical, &create, NULL, &handle),
        "vkCreateDevice"));
    device->handle = handle;
    wpl_load_device_table(&device->instance, handle, &device->vk);
    get_queues(device, &queues[0], false);
    get_queues(device, &queues[1], true);
    return WPL_OK;
}

static wpl_result open_own(wpl_device *device, const wpl_device_desc *given,
                           PFN_vkGetInstanceProcAddr get_proc_addr) {
    wpl_device_desc desc;
    uint32_t index = 0;
    WPL_TRY(wpl_complete_desc(given, &desc));
    WPL_TRY(wpl_instance_create(&device->instance, &desc, get_proc_addr));
    WPL_TRY(wpl_choose_device(&device->instance, desc.name, &device->physical, &index));

    wpl_offer offer;
    wpl_result result = wpl_offer_open(&offer, &device->instance, device->physical);
    if (result == WPL_OK) {
        wpl_describe(&offer, desc.minimum_profile, &device->info);
        device->info.index = index;
        count_queues(&device->info, desc.queue_count);
        result = create_vulkan_device(device, &offer);
    }
    free(offer.extensions);
    return result;
}

static wpl_result start(wpl_device *device) {
    device->instance.vkGetPhysicalDeviceProperties(device->physical, &device->properties);
    const uint32_t bits =
        wpl_compute_family(&device->instance, device->physical, device->queues[0].family)
            .timestamp_bits;
    device->timestamp_mask = bits ? UINT64_MAX >> (64 - bits) : 0;
    device->info.timestamp_period = bits ? device->properties.limits.timestampPeriod * 1e-9 : 0;

    for (wpl_queue *queue = device->queues; queue < device->queues + device->queue_count; queue++)
        queue->can_profile =
            !queue->transfers_only ||
            (device->info.has[WPL_FEATURE_HOST_QUERY_RESET] &&
             wpl_choose_families(&device->instance, device->physical).transfer.timestamp_bits >=
                 bits);

    WPL_TRY(wpl_profile_open(device));
    WPL_TRY(wpl_pool_open(device));
    WPL_TRY(wpl_samplers_open(device));
    WPL_TRY(wpl_tables_open(device));
    WPL_TRY(wpl_kernels_open(device));
    WPL_TRY(wpl_tuning_open(device));
    return wpl_streams_open(device);
}

wpl_device *wpl_device_start(wpl_device *device) {
    if (start(device) == WPL_OK) return device;
    wpl_device_close(device);
    return NULL;
}

wpl_device *wpl_vk_device_open(const wpl_device_desc *desc,
                               PFN_vkGetInstanceProcAddr get_instance_proc_addr) {
    wpl_device *device = wpl_allocate(sizeof *device);
    if (device && open_own(device, desc, get_instance_proc_addr) == WPL_OK)
        return wpl_device_start(device);
    wpl_device_close(device);
    return NULL;
}

wpl_device *wpl_device_open(const wpl_device_desc *desc) { return wpl_vk_device_open(desc, NULL); }

void wpl_device_close(wpl_device *device) {
    if (!device) return;
    if (device->handle) {
        wpl_streams_close(device);
        wpl_kernels_close(device);
        while (device->handles) wpl_take_back(device->handles);
        wpl_tables_close(device);
        wpl_samplers_close(device);
        wpl_pool_close(device);
        wpl_tuning_close(device);
        wpl_profile_close(device);
        if (!device->adopted) device->vk.vkDestroyDevice(device->handle, NULL);
    }
    if (!device->adopted) wpl_instance_destroy(&device->instance);
    free(device);
}

const wpl_device_info *wpl_device_get_info(const wpl_device *device) {
    return device ? &device->info : NULL;
}

wpl_device_stats wpl_device_get_stats(const wpl_device *device) {
    if (!device) return (wpl_device_stats){0};
    return (wpl_device_stats){device->stats.launches,     device->stats.barriers,
                              device->stats.submits,      device->stats.waits,
                              device->stats.staged_bytes, device->stats.reserved_memory,
                              device->stats.buffer_memory};
}

void wpl_device_trim(wpl_device *device) {
    if (!device) return;
    wpl_tables_trim(device, 0);
    wpl_pool_trim(device);
}
