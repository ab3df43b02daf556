/* Warpline as a guest in a Vulkan application. The rules of warpline.h hold here too. */
#ifndef WARPLINE_VULKAN_H
#define WARPLINE_VULKAN_H

#include "warpline.h"

#include <vulkan/vulkan_core.h>

/* A device and one compute-capable queue of it. */
typedef struct wpl_vk_handles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
} wpl_vk_handles;

typedef struct wpl_vk_host_desc {
    wpl_vk_handles handles;
    uint32_t api_version; /* the instance's VkApplicationInfo.apiVersion. Default: 1.1 */
    /* What the device was created with, which tells the engine the features and extensions that
     * it may use. Default: none. */
    const VkDeviceCreateInfo *device_create_info;
    bool debug_utils; /* the instance has VK_EXT_debug_utils, so labels can be set */
    /* Called around each use of the queue. Needed if another thread of yours may submit to it. */
    void (*lock_queue)(void *user);
    void (*unlock_queue)(void *user);
    void *user;
} wpl_vk_host_desc;

/* Runs the engine on the host's device, which must outlive it. Retire every recording before
 * wpl_device_close. Creating a buffer or image submits its first contents to the queue, without
 * waiting; recording never submits. */
WPL_API wpl_device *wpl_vk_adopt(const wpl_vk_host_desc *desc);

/* What would make the engine faster or more able on a GPU, ready for vkCreateDevice. */
typedef struct wpl_vk_wishes {
    const char *const *extensions;
    uint32_t extension_count;
    VkPhysicalDeviceFeatures2 *features; /* a chain for pNext; add your own to it */
} wpl_vk_wishes;

/* Reads the instance, physical device, entry point and api_version of `desc`. */
WPL_API wpl_vk_wishes *wpl_vk_wishes_create(const wpl_vk_host_desc *desc);
WPL_API void wpl_vk_wishes_destroy(wpl_vk_wishes *wishes);

/* wpl_device_open through your own loader or interposer. */
WPL_API wpl_device *wpl_vk_device_open(const wpl_device_desc *desc,
                                       PFN_vkGetInstanceProcAddr get_instance_proc_addr);

/* The device's handles, with the queue of its default stream. */
WPL_API wpl_vk_handles wpl_vk_get_handles(const wpl_device *device);

typedef struct wpl_vk_buffer {
    VkBuffer buffer;
    VkDeviceSize offset, size;
    VkBufferUsageFlags usage; /* as the VkBuffer was created */
    const char *label;
} wpl_vk_buffer;

/* Wraps the host's bytes without copying or owning them; cheap enough to redo each frame.
 * The VkBuffer must outlive the work recorded on it. */
WPL_API wpl_buffer *wpl_vk_wrap_buffer(wpl_device *device, const wpl_vk_buffer *buffer);

/* Where a buffer's bytes are. The engine's own serve as vertex, index and indirect data too. */
WPL_API wpl_vk_buffer wpl_vk_get_buffer(wpl_buffer *buffer);

/* The first mip level and layer of a single-sampled colour image. */
typedef struct wpl_vk_image {
    VkImage image;
    VkImageView view; /* default: the engine makes one */
    VkFormat format;
    uint32_t width, height;
    uint32_t depth; /* 0 for a 2D image */
    VkImageUsageFlags usage;
    const char *label;
} wpl_vk_image;

/* The engine works in VK_IMAGE_LAYOUT_GENERAL: see wpl_vk_acquire_image. */
WPL_API wpl_image *wpl_vk_wrap_image(wpl_device *device, const wpl_vk_image *image);
WPL_API wpl_vk_image wpl_vk_get_image(wpl_image *image);

/* How the host last used a resource, or will use it next. */
typedef struct wpl_vk_use {
    VkPipelineStageFlags stages; /* default: none, as when a semaphore or fence does the ordering */
    VkAccessFlags access;
    /* Images only. UNDEFINED discards the contents on acquire, and keeps GENERAL on release. */
    VkImageLayout layout;
    /* For an exclusive resource that another queue family holds or gets. The host records the
     * matching half of the transfer there, with the same layouts. */
    bool other_family;
    uint32_t family;
} wpl_vk_use;

/* Orders the engine's work from here on after the host's last use. */
WPL_API wpl_result wpl_vk_acquire_buffer(wpl_stream *stream, wpl_buffer *buffer, wpl_vk_use last);
WPL_API wpl_result wpl_vk_acquire_image(wpl_stream *stream, wpl_image *image, wpl_vk_use last);

/* Orders the host's next use after the engine's work so far. */
WPL_API wpl_result wpl_vk_release_buffer(wpl_stream *stream, wpl_buffer *buffer, wpl_vk_use next);
WPL_API wpl_result wpl_vk_release_image(wpl_stream *stream, wpl_image *image, wpl_vk_use next);

/* A stream that records straight into a primary command buffer of the host's, which is in the
 * recording state, outside a render pass, and for the adopted queue's family. It takes every call
 * that does not wait. It disturbs the compute pipeline, compute descriptor sets and push
 * constants; after wpl_replay, all bound state is undefined, as after any vkCmdExecuteCommands.
 * Your own commands may come between the calls. */
WPL_API wpl_stream *wpl_vk_begin(wpl_device *device, VkCommandBuffer commands);

/* Ends the recording, before vkEndCommandBuffer, and returns its first error. Submit the command
 * buffer in any order among others, as often as you like, or never. */
WPL_API wpl_result wpl_vk_end(wpl_stream *recording);

/* Says that the command buffer has run and will not run again. Delivers its downloads and timers,
 * returns what its kernels reported, and recycles its memory and the stream. */
WPL_API wpl_result wpl_vk_retire(wpl_stream *recording);

/* Recycles a recording, ended or not, whose command buffer will never run. */
WPL_API void wpl_vk_abandon(wpl_stream *recording);

/* On one of the engine's own streams: holds later work back until the host's semaphore is
 * signalled. `value` is for timeline semaphores, and 0 for binary ones. */
WPL_API wpl_result wpl_vk_wait_semaphore(wpl_stream *stream, VkSemaphore semaphore, uint64_t value);

/* Flushes, and signals the semaphore when all that is recorded so far is done. */
WPL_API wpl_result wpl_vk_signal_semaphore(wpl_stream *stream, VkSemaphore semaphore,
                                           uint64_t value);

#endif
