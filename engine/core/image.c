/* Between commands, images are always in VK_IMAGE_LAYOUT_GENERAL, so no layout is tracked. */
#include "pool.h"
#include "stream.h"
#include "types.h"

#include <stdlib.h>

static void destroy_image(wpl_object *object) {
    wpl_image *image = (wpl_image *)object;
    wpl_device *device = object->device;
    if (image->owns_view) device->vk.vkDestroyImageView(device->handle, image->view, NULL);
    if (image->span.block) device->vk.vkDestroyImage(device->handle, image->handle, NULL);
    device->stats.buffer_memory -= image->span.size;
    wpl_span_free(device, &device->pool->blocks, &image->span);
    free(image);
}

static wpl_result check_desc(const wpl_device *device, const wpl_image_desc *desc,
                             const char *label) {
    const wpl_limits *limits = &device->info.limits;
    const uint32_t most = desc->depth ? limits->image_size_3d : limits->image_size_2d;
    if (!wpl_format_get_info(desc->format))
        return wpl_fail(WPL_ERROR_ARGUMENT, "%s: the format is not one of wpl_format's", label);
    if (desc->width == 0 || desc->height == 0)
        return wpl_fail(WPL_ERROR_ARGUMENT, "%s: the width and height must be at least 1", label);
    if (desc->width > most || desc->height > most || desc->depth > most)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "%s: this device's images have at most %u texels a side "
                        "(maxImageDimension%s); use a buffer, or several images",
                        label, most, desc->depth ? "3D" : "2D");
    return WPL_OK;
}

/* Of the formats that every device can store to, or filter. */
static VkFormatFeatureFlags guaranteed_features(wpl_format format) {
    const wpl_format_info *info = wpl_format_get_info(format);
    const bool wide = wpl_type_size(info->stored) == 4 && info->texel_size == 4 * info->channels;
    const bool special = format == WPL_FORMAT_BGRA8 || format == WPL_FORMAT_SRGB8_A8 ||
                         format == WPL_FORMAT_RGBA16 || format == WPL_FORMAT_RGB10_A2;
    VkFormatFeatureFlags features = ~(VkFormatFeatureFlags)0;
    if (special || !(wide || info->channels == 4))
        features &= ~(VkFormatFeatureFlags)VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    if (wide) features &= ~(VkFormatFeatureFlags)VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    return features;
}

wpl_image *wpl_image_allocate(wpl_device *device, const wpl_image_desc *desc) {
    const char *label = desc->label ? desc->label : "an image";
    if (check_desc(device, desc, label) != WPL_OK) return NULL;
    VkFormatProperties format;
    device->instance.vkGetPhysicalDeviceFormatProperties(
        device->physical, wpl_format_to_vulkan(desc->format), &format);
    VkFormatFeatureFlags features = format.optimalTilingFeatures;
    if (device->info.minimum_profile) features &= guaranteed_features(desc->format);
    if (!(features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)) {
        wpl_fail(WPL_ERROR_UNSUPPORTED, "%s: this device has no %s images; try rgba32f", label,
                 wpl_format_get_info(desc->format)->name);
        return NULL;
    }
    wpl_image *image = wpl_allocate(sizeof *image);
    if (!image) return NULL;
    wpl_object_init(&image->resource.object, device, destroy_image, label);
    image->desc = *desc;
    image->desc.data = NULL;
    image->desc.label = image->resource.object.label;
    image->filters = features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    image->usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                   VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) image->usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    return image;
}

wpl_result wpl_image_create_view(wpl_image *image) {
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image->handle,
                                        .viewType = image->desc.depth ? VK_IMAGE_VIEW_TYPE_3D
                                                                      : VK_IMAGE_VIEW_TYPE_2D,
                                        .format = wpl_format_to_vulkan(image->desc.format),
                                        .subresourceRange = wpl_whole_image()};
    image->owns_view = true;
    return WPL_CREATE(image->resource.object.device, vkCreateImageView, &info, image->view);
}

static wpl_result back_with_memory(wpl_device *device, wpl_image *image) {
    uint32_t families[2];
    const uint32_t shared = wpl_shared_families(device, families);
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = image->desc.depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = wpl_format_to_vulkan(image->desc.format),
        .extent = wpl_image_extent(image),
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = image->usage,
        .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = shared,
        .pQueueFamilyIndices = families};
    if (wpl_image_size(image) > device->info.limits.buffer_size)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "%s is larger than this device's largest allocation "
                        "(maxMemoryAllocationSize); use several images",
                        image->desc.label);
    WPL_TRY(WPL_CREATE(device, vkCreateImage, &info, image->handle));
    image->resource.key = (uint64_t)image->handle;
    wpl_name_object(device, VK_OBJECT_TYPE_IMAGE, image->resource.key, image->desc.label);

    VkMemoryRequirements needs;
    device->vk.vkGetImageMemoryRequirements(device->handle, image->handle, &needs);
    if (wpl_pool_span(device, WPL_MEMORY_IMAGE, &needs, &image->span) != WPL_OK) {
        device->vk.vkDestroyImage(device->handle, image->handle, NULL);
        return wpl_last_result();
    }
    device->stats.buffer_memory += image->span.size;
    return WPL_VK(device, vkBindImageMemory, image->handle, image->span.memory, image->span.offset);
}

static wpl_result give_contents(wpl_device *device, wpl_image *image, const void *data) {
    wpl_stream *setup = wpl_setup_begin(device);
    wpl_access access = wpl_image_access(image, WPL_STAGE_TRANSFER, true);
    const wpl_command start = {WPL_COMMAND_START_IMAGE, &access, .access_count = 1};
    wpl_keep(setup, wpl_record(setup, &start));
    if (data) wpl_write_image(setup, image, data, wpl_image_size(image));
    return wpl_setup_end(device);
}

wpl_image *wpl_image_create(wpl_device *device, const wpl_image_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_given(desc, "desc") != WPL_OK) return NULL;
    wpl_image *image = wpl_image_allocate(device, desc);
    if (!image) return NULL;
    if (back_with_memory(device, image) == WPL_OK && wpl_image_create_view(image) == WPL_OK &&
        give_contents(device, image, desc->data) == WPL_OK)
        return wpl_hand_out(image);
    wpl_release(&image->resource.object);
    return NULL;
}

void wpl_image_destroy(wpl_image *image) { wpl_take_back(image); }

wpl_image_desc wpl_image_get_desc(const wpl_image *image) {
    return image ? image->desc : (wpl_image_desc){0};
}

uint64_t wpl_image_size(const wpl_image *image) {
    if (!image) return 0;
    const VkExtent3D extent = wpl_image_extent(image);
    return (uint64_t)extent.width * extent.height * extent.depth *
           wpl_format_get_info(image->desc.format)->texel_size;
}

wpl_result wpl_samplers_open(wpl_device *device) {
    static const VkSamplerAddressMode modes[WPL_WRAP_COUNT] = {
        [WPL_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        [WPL_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [WPL_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [WPL_WRAP_ZERO] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
    for (size_t linear = 0; linear < 2; linear++)
        for (size_t wrap = 0; wrap < WPL_WRAP_COUNT; wrap++) {
            const VkFilter filter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
            const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                              .magFilter = filter,
                                              .minFilter = filter,
                                              .addressModeU = modes[wrap],
                                              .addressModeV = modes[wrap],
                                              .addressModeW = modes[wrap]};
            WPL_TRY(WPL_CREATE(device, vkCreateSampler, &info, device->samplers[linear][wrap]));
        }
    return WPL_OK;
}

void wpl_samplers_close(wpl_device *device) {
    for (size_t linear = 0; linear < 2; linear++)
        for (size_t wrap = 0; wrap < WPL_WRAP_COUNT; wrap++)
            device->vk.vkDestroySampler(device->handle, device->samplers[linear][wrap], NULL);
}
