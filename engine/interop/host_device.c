/* Running on a host's Vulkan device. */
#include "core/device.h"
#include "core/physical.h"

#include <stdlib.h>

static wpl_result borrow_instance(const wpl_vk_host_desc *desc, wpl_instance *instance) {
    WPL_TRY(wpl_check_given(desc, "desc"));
    if (!desc->handles.get_instance_proc_addr || !desc->handles.instance ||
        !desc->handles.physical_device)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'handles' needs get_instance_proc_addr, instance and physical_device");
    const uint32_t version = desc->api_version ? desc->api_version : VK_API_VERSION_1_1;
    if (version < VK_API_VERSION_1_1)
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "Warpline needs Vulkan 1.1: raise VkApplicationInfo.apiVersion");
    *instance = (wpl_instance){.get_proc_addr = desc->handles.get_instance_proc_addr,
                               .handle = desc->handles.instance,
                               .api_version = WPL_MIN(version, VK_API_VERSION_1_3),
                               .debug_utils = desc->debug_utils};
    wpl_instance_load(instance);
    return WPL_OK;
}

static wpl_result describe_host_gpu(const wpl_instance *instance, VkPhysicalDevice physical,
                                    wpl_offer *offer, wpl_device_info *info) {
    wpl_device_desc environment;
    WPL_TRY(wpl_complete_desc(NULL, &environment));
    WPL_TRY(wpl_offer_open(offer, instance, physical));
    wpl_describe(offer, environment.minimum_profile, info);
    if (info->usable) return WPL_OK;
    return wpl_fail(WPL_ERROR_NO_DEVICE, "%s has Vulkan %u.%u, and Warpline needs 1.1", info->name,
                    info->vulkan_major, info->vulkan_minor);
}

static void keep_to_enabled(const wpl_offer *offer, const VkDeviceCreateInfo *created,
                            wpl_device_info *info) {
    bool enabled[WPL_FEATURE_COUNT];
    wpl_features_enabled(created, enabled);
    for (size_t i = 0; i < WPL_FEATURE_COUNT; i++) info->has[i] = info->has[i] && enabled[i];
    if (!created || !wpl_lists(created->ppEnabledExtensionNames, created->enabledExtensionCount,
                               VK_NV_SHADER_SUBGROUP_PARTITIONED_EXTENSION_NAME))
        info->subgroup_operations &= ~(uint32_t)WPL_SUBGROUP_PARTITIONED;
    wpl_describe_matrices(offer, info);
    info->compute_queues = 1;
    info->transfer_queues = 0;
}

static wpl_result adopt(wpl_device *device, const wpl_vk_host_desc *desc) {
    device->adopted = true;
    WPL_TRY(borrow_instance(desc, &device->instance));
    const wpl_vk_handles *host = &desc->handles;
    if (!host->device || !host->queue)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'handles' needs device and queue");
    if (!desc->lock_queue != !desc->unlock_queue)
        return wpl_fail(WPL_ERROR_ARGUMENT, "give both lock_queue and unlock_queue, or neither");
    if (!wpl_compute_family(&device->instance, host->physical_device, host->queue_family)
             .queue_count)
        return wpl_fail(WPL_ERROR_ARGUMENT, "queue family %u cannot compute; give one that can",
                        host->queue_family);
    wpl_offer offer = {0};
    const wpl_result result =
        describe_host_gpu(&device->instance, host->physical_device, &offer, &device->info);
    if (result == WPL_OK) keep_to_enabled(&offer, desc->device_create_info, &device->info);
    free(offer.extensions);
    WPL_TRY(result);

    device->physical = host->physical_device;
    device->handle = host->device;
    device->queues[device->queue_count++] =
        (wpl_queue){.handle = host->queue, .family = host->queue_family};
    device->lock_queue = desc->lock_queue;
    device->unlock_queue = desc->unlock_queue;
    device->queue_user = desc->user;
    wpl_load_device_table(&device->instance, device->handle, &device->vk);
    return WPL_OK;
}

wpl_device *wpl_vk_adopt(const wpl_vk_host_desc *desc) {
    wpl_device *device = wpl_allocate(sizeof *device);
    if (device && adopt(device, desc) == WPL_OK) return wpl_device_start(device);
    wpl_device_close(device);
    return NULL;
}

wpl_vk_handles wpl_vk_get_handles(const wpl_device *device) {
    if (!device) return (wpl_vk_handles){0};
    return (wpl_vk_handles){
        device->instance.get_proc_addr, device->instance.handle, device->physical, device->handle,
        device->queues[0].handle,       device->queues[0].family};
}

typedef struct wishes {
    wpl_vk_wishes shown;
    wpl_feature_request request;
} wishes;

wpl_vk_wishes *wpl_vk_wishes_create(const wpl_vk_host_desc *desc) {
    wpl_instance instance;
    wpl_offer offer = {0};
    wpl_device_info info;
    wishes *made = NULL;
    if (borrow_instance(desc, &instance) == WPL_OK &&
        describe_host_gpu(&instance, desc->handles.physical_device, &offer, &info) == WPL_OK)
        made = wpl_allocate(sizeof *made);
    if (made) {
        /* Robustness would slow the host's own shaders, so that choice stays with the host. */
        info.has[WPL_FEATURE_ROBUST_ACCESS] = info.has[WPL_FEATURE_ROBUST_RANGES] =
            info.has[WPL_FEATURE_ROBUST_IMAGES] = false;
        wpl_features_request(&offer, &info, &made->request);
        made->shown = (wpl_vk_wishes){made->request.extensions, made->request.extension_count,
                                      made->request.features};
    }
    free(offer.extensions);
    return made ? &made->shown : NULL;
}

void wpl_vk_wishes_destroy(wpl_vk_wishes *shown) { free(shown); }
