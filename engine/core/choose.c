/* Listing the GPUs, and picking the best or a named one. */
#include "physical.h"

#include "error.h"
#include "util.h"

#include <stdio.h>
#include <stdlib.h>

wpl_result wpl_complete_desc(const wpl_device_desc *desc, wpl_device_desc *complete) {
    *complete = desc ? *desc : (wpl_device_desc){0};
    if (!complete->name) complete->name = getenv("WARPLINE_DEVICE");
    const char *limits = getenv("WARPLINE_LIMITS");
    if (!limits || !limits[0]) return WPL_OK;
    complete->minimum_profile = true;
    if (strcmp(limits, "minimum") == 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "WARPLINE_LIMITS is '%s'; set it to 'minimum' or unset it",
                    limits);
}

static wpl_result describe_all(const wpl_instance *instance, bool minimum_profile,
                               wpl_device_info *infos, uint32_t capacity, uint32_t *count) {
    VkPhysicalDevice devices[WPL_MAX_DEVICES];
    uint32_t found;
    WPL_TRY(wpl_physical_devices(instance, devices, &found));
    for (uint32_t i = 0; i < WPL_MIN(found, capacity); i++) {
        wpl_offer offer;
        const wpl_result result = wpl_offer_open(&offer, instance, devices[i]);
        if (result == WPL_OK) wpl_describe(&offer, minimum_profile, &infos[i]);
        infos[i].index = i;
        free(offer.extensions);
        WPL_TRY(result);
    }
    *count = found;
    return WPL_OK;
}

wpl_result wpl_device_list(wpl_device_info *infos, uint32_t capacity, uint32_t *count) {
    if (!count || (capacity && !infos))
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is NULL", count ? "infos" : "count");
    *count = 0;
    wpl_device_desc desc;
    WPL_TRY(wpl_complete_desc(NULL, &desc));
    wpl_instance instance = {0};
    wpl_result result = wpl_instance_create(&instance, &desc, NULL);
    if (result == WPL_OK)
        result = describe_all(&instance, desc.minimum_profile, infos, capacity, count);
    wpl_instance_destroy(&instance);
    return result;
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool contains_in_any_case(const char *text, const char *part) {
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && lower(text[i]) == lower(part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

/* A number of one or two digits is an index; a longer one, such as 4090, is part of a name. */
static bool answers_to(const char *name, uint32_t index, const char *device_name) {
    if (!name || !name[0]) return true;
    const size_t digits = strspn(name, "0123456789");
    if (!name[digits] && digits <= 2) return strtoul(name, NULL, 10) == index;
    return contains_in_any_case(device_name, name);
}

/* 0 for a device that the engine cannot use. */
static int rank(const wpl_instance *instance, VkPhysicalDevice physical,
                const VkPhysicalDeviceProperties *properties) {
    if (properties->apiVersion < VK_API_VERSION_1_1 ||
        !wpl_choose_families(instance, physical).compute.queue_count)
        return 0;
    switch (properties->deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

wpl_result wpl_choose_device(const wpl_instance *instance, const char *name,
                             VkPhysicalDevice *physical, uint32_t *index) {
    VkPhysicalDevice devices[WPL_MAX_DEVICES];
    uint32_t count;
    WPL_TRY(wpl_physical_devices(instance, devices, &count));

    char choices[WPL_MESSAGE_SIZE / 2] = "";
    VkPhysicalDeviceProperties best;
    int best_rank = -1;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        instance->vkGetPhysicalDeviceProperties(devices[i], &properties);
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "\n  %u: %s", i, properties.deviceName);
        const int own_rank = rank(instance, devices[i], &properties);
        if (own_rank <= best_rank || !answers_to(name, i, properties.deviceName)) continue;
        best_rank = own_rank;
        best = properties;
        *physical = devices[i];
        *index = i;
    }
    if (best_rank < 0)
        return wpl_fail(WPL_ERROR_NO_DEVICE, "there is no device '%s'; choose from:%s", name,
                        choices);
    if (best_rank == 0)
        return wpl_fail(WPL_ERROR_NO_DEVICE,
                        "%s has Vulkan %u.%u, and Warpline needs 1.1 with a compute queue. Update "
                        "its driver, or install Mesa's lavapipe to run on the CPU",
                        best.deviceName, VK_API_VERSION_MAJOR(best.apiVersion),
                        VK_API_VERSION_MINOR(best.apiVersion));
    return WPL_OK;
}
