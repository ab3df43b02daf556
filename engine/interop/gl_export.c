/* Vulkan memory and semaphores that GL imports as file descriptors, which it then owns. */
#include "gl_bridge.h"

#include "core/types.h"

#define MEMORY_HANDLE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define SEMAPHORE_HANDLE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT

/* Mesa's llvmpipe refuses memory that has no room to read past the end of a buffer. */
enum { BUFFER_PADDING = 256 };

/* Instance functions that nothing else in the engine needs. */
#define ASK(device, function, ...)                                                                 \
    ((PFN_##function)(device)->instance.get_proc_addr((device)->instance.handle, #function))(      \
        (device)->physical, __VA_ARGS__)

bool wpl_gl_share_semaphore(wpl_gl *gl, wpl_gl_semaphore *semaphore) {
    wpl_device *device = gl->device;
    const VkPhysicalDeviceExternalSemaphoreInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .handleType = SEMAPHORE_HANDLE};
    VkExternalSemaphoreProperties answer = {.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    ASK(device, vkGetPhysicalDeviceExternalSemaphoreProperties, &question, &answer);
    if (!(answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT))
        return false;

    const VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = SEMAPHORE_HANDLE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &exported};
    if (WPL_CREATE(device, vkCreateSemaphore, &info, semaphore->vulkan) != WPL_OK) return false;
    const VkSemaphoreGetFdInfoKHR get = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                         .semaphore = semaphore->vulkan,
                                         .handleType = SEMAPHORE_HANDLE};
    int file = -1;
    if (WPL_VK(device, vkGetSemaphoreFdKHR, &get, &file) != WPL_OK) return false;
    gl->calls.glGenSemaphoresEXT(1, &semaphore->gl);
    gl->calls.glImportSemaphoreFdEXT(semaphore->gl, GL_HANDLE_TYPE_OPAQUE_FD_EXT, file);
    return true;
}

void wpl_gl_unshare_semaphore(wpl_gl *gl, wpl_gl_semaphore *semaphore) {
    if (semaphore->gl) gl->calls.glDeleteSemaphoresEXT(1, &semaphore->gl);
    gl->device->vk.vkDestroySemaphore(gl->device->handle, semaphore->vulkan, NULL);
}

static bool can_export(const VkExternalMemoryProperties *properties) {
    return properties->externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

static uint32_t choose_type(const wpl_device *device, uint32_t allowed) {
    VkPhysicalDeviceMemoryProperties types;
    device->instance.vkGetPhysicalDeviceMemoryProperties(device->physical, &types);
    /* Some type that every resource allows is device-local. */
    uint32_t type = 0;
    while (type + 1 < types.memoryTypeCount &&
           !(allowed >> type & 1 &&
             types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        type++;
    return type;
}

/* The allocation is always dedicated, since both sides must agree on that. */
static bool allocate(wpl_gl_resource *resource, const VkMemoryRequirements *needs,
                     bool with_address) {
    wpl_device *device = resource->gl->device;
    const VkMemoryAllocateFlagsInfo address = {.sType =
                                                   VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                               .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .pNext = with_address ? &address : NULL,
        .image = resource->shared.image,
        .buffer = resource->shared.buffer};
    const VkExportMemoryAllocateInfo exported = {.sType =
                                                     VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                 .pNext = &dedicated,
                                                 .handleTypes = MEMORY_HANDLE};
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = &exported,
                                       .allocationSize = needs->size,
                                       .memoryTypeIndex =
                                           choose_type(device, needs->memoryTypeBits)};
    return WPL_CREATE(device, vkAllocateMemory, &info, resource->shared.memory) == WPL_OK;
}

static bool import_into_gl(wpl_gl_resource *resource, VkDeviceSize size) {
    const wpl_gl_calls *calls = &resource->gl->calls;
    const VkMemoryGetFdInfoKHR get = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                      .memory = resource->shared.memory,
                                      .handleType = MEMORY_HANDLE};
    int file = -1;
    if (WPL_VK(resource->gl->device, vkGetMemoryFdKHR, &get, &file) != WPL_OK) return false;
    const GLint dedicated = true;
    GLuint *object = &resource->shared.memory_object;
    calls->glCreateMemoryObjectsEXT(1, object);
    calls->glMemoryObjectParameterivEXT(*object, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    calls->glImportMemoryFdEXT(*object, size, GL_HANDLE_TYPE_OPAQUE_FD_EXT, file);
    resource->own = wpl_gl_object_create(calls, &resource->shape, *object);
    return resource->own != 0;
}

/* GL assumes the layout of an image that has every usage its format allows. */
static VkImageUsageFlags full_usage(const wpl_device *device, VkFormat format) {
    VkFormatProperties properties;
    device->instance.vkGetPhysicalDeviceFormatProperties(device->physical, format, &properties);
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                              VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
        usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return usage;
}

static bool can_export_image(const wpl_device *device, const VkImageCreateInfo *image) {
    const VkPhysicalDeviceExternalImageFormatInfo external = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = MEMORY_HANDLE};
    const VkPhysicalDeviceImageFormatInfo2 question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &external,
        .format = image->format,
        .type = image->imageType,
        .usage = image->usage};
    VkExternalImageFormatProperties sharing = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 answer = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                       .pNext = &sharing};
    if (ASK(device, vkGetPhysicalDeviceImageFormatProperties2, &question, &answer) != VK_SUCCESS)
        return false;
    const VkExtent3D size = image->extent, most = answer.imageFormatProperties.maxExtent;
    return can_export(&sharing.externalMemoryProperties) && size.width && size.height &&
           size.width <= most.width && size.height <= most.height && size.depth <= most.depth;
}

static bool share_image(wpl_gl_resource *resource, const char *label) {
    wpl_device *device = resource->gl->device;
    const wpl_image_desc *desc = &resource->shape.image;
    const VkFormat format = wpl_format_to_vulkan(desc->format);
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = MEMORY_HANDLE};
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .pNext = &external,
                                    .imageType = desc->depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {desc->width, desc->height, WPL_MAX(desc->depth, 1)},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = full_usage(device, format)};
    if (!can_export_image(device, &info) ||
        WPL_CREATE(device, vkCreateImage, &info, resource->shared.image) != WPL_OK)
        return false;
    VkImage image = resource->shared.image;
    VkMemoryRequirements needs;
    device->vk.vkGetImageMemoryRequirements(device->handle, image, &needs);
    if (!allocate(resource, &needs, false) ||
        WPL_VK(device, vkBindImageMemory, image, resource->shared.memory, 0) != WPL_OK)
        return false;
    resource->image =
        wpl_vk_wrap_image(device, &(wpl_vk_image){image, VK_NULL_HANDLE, format, desc->width,
                                                  desc->height, desc->depth, info.usage, label});
    return resource->image && import_into_gl(resource, needs.size);
}

static bool share_buffer(wpl_gl_resource *resource, const char *label) {
    wpl_device *device = resource->gl->device;
    const bool with_address = device->info.has[WPL_FEATURE_BUFFER_ADDRESS];
    const VkPhysicalDeviceExternalBufferInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 (with_address ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0U),
        .handleType = MEMORY_HANDLE};
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    ASK(device, vkGetPhysicalDeviceExternalBufferProperties, &question, &answer);

    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = MEMORY_HANDLE};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = &external,
                                     .size = resource->shape.size + BUFFER_PADDING,
                                     .usage = question.usage};
    if (!can_export(&answer.externalMemoryProperties) ||
        WPL_CREATE(device, vkCreateBuffer, &info, resource->shared.buffer) != WPL_OK)
        return false;
    VkBuffer buffer = resource->shared.buffer;
    VkMemoryRequirements needs;
    device->vk.vkGetBufferMemoryRequirements(device->handle, buffer, &needs);
    if (!allocate(resource, &needs, with_address) ||
        WPL_VK(device, vkBindBufferMemory, buffer, resource->shared.memory, 0) != WPL_OK)
        return false;
    resource->buffer = wpl_vk_wrap_buffer(
        device, &(wpl_vk_buffer){buffer, 0, resource->shape.size, info.usage, label});
    return resource->buffer && import_into_gl(resource, needs.size);
}

bool wpl_gl_share_memory(wpl_gl_resource *resource, const char *label) {
    const uint64_t most = resource->gl->device->info.limits.buffer_size - BUFFER_PADDING;
    if (resource->shape.size > most) return false;
    return (wpl_gl_is_buffer(&resource->shape) ? share_buffer : share_image)(resource, label);
}

void wpl_gl_unshare_memory(wpl_gl_resource *resource) {
    const wpl_device *device = resource->gl->device;
    if (resource->shared.memory_object)
        resource->gl->calls.glDeleteMemoryObjectsEXT(1, &resource->shared.memory_object);
    device->vk.vkDestroyImage(device->handle, resource->shared.image, NULL);
    device->vk.vkDestroyBuffer(device->handle, resource->shared.buffer, NULL);
    device->vk.vkFreeMemory(device->handle, resource->shared.memory, NULL);
    memset(&resource->shared, 0, sizeof resource->shared);
}
