/* Buffers and images, as the recorder sees them. */
#ifndef WPL_RESOURCE_H
#define WPL_RESOURCE_H

#include "memory_blocks.h"

typedef struct wpl_resource {
    wpl_object object;
    uint64_t key;             /* the Vulkan handle: two wraps of one VkBuffer are one resource */
    _Atomic uint64_t streams; /* a bit for each queue stream that may have used it */
    atomic_bool needs_zeros;  /* new buffers are zeroed at their first use */
    bool host_reads;          /* writes to it must be made visible to the host */
} wpl_resource;

struct wpl_buffer {
    wpl_resource resource;
    wpl_buffer *owner; /* of the bytes: itself, unless it is a slice */
    VkBuffer handle;
    VkBufferUsageFlags usage;
    uint64_t offset, size; /* within the VkBuffer */

    /* For the pool. A slice or a wrap has no span. */
    wpl_span span;
    wpl_memory_kind memory;
    uint64_t capacity;
    bool named;
    wpl_buffer *next_spare;
};

struct wpl_image {
    wpl_resource resource;
    VkImage handle;
    VkImageView view;
    VkImageUsageFlags usage;
    wpl_image_desc desc;
    bool filters, owns_view;
    wpl_span span; /* none for a wrap */
};

/* A buffer of undefined contents whose one reference is the caller's. May wait for memory that
 * queued work holds, so call it with no stream locked. */
wpl_buffer *wpl_buffer_allocate(wpl_device *device, wpl_memory_kind memory, uint64_t size,
                                const char *label);

/* Checks a range of a buffer that the caller knows as `name`, and resolves WPL_WHOLE. */
wpl_result wpl_check_range(const wpl_buffer *buffer, const wpl_device *device, const char *name,
                           uint64_t offset, uint64_t *size);

/* Only a host's buffer can lack a usage. */
wpl_result wpl_check_usage(const wpl_buffer *buffer, VkBufferUsageFlagBits usage);

static inline uint8_t *wpl_buffer_bytes(const wpl_buffer *buffer) {
    return buffer->owner->span.mapped + buffer->offset;
}

/* An image with no Vulkan objects yet. Its usage is all that the format allows. */
wpl_image *wpl_image_allocate(wpl_device *device, const wpl_image_desc *desc);
wpl_result wpl_image_create_view(wpl_image *image);

static inline VkExtent3D wpl_image_extent(const wpl_image *image) {
    return (VkExtent3D){image->desc.width, image->desc.height, WPL_MAX(image->desc.depth, 1)};
}

static inline VkImageSubresourceRange wpl_whole_image(void) {
    return (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
}

wpl_result wpl_samplers_open(wpl_device *device);
void wpl_samplers_close(wpl_device *device);

#endif
