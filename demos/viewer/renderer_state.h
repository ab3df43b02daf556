/* What the renderer's files share. */
#ifndef VIEWER_RENDERER_STATE_H
#define VIEWER_RENDERER_STATE_H

#include "renderer.h"

#include <stdatomic.h>

enum { MAX_SWAPCHAIN_IMAGES = 16, MAX_DEVICE_EXTENSIONS = 64, MAX_OWNED_BUFFERS = 32 };

#define CANVAS_FORMAT VK_FORMAT_R8G8B8A8_UNORM

#define TRY_VK(function, ...) WPL_TRY(renderer_check(function(__VA_ARGS__), #function))

typedef struct frame_slot {
    VkCommandBuffer commands;
    VkFence done;
    VkSemaphore acquired;
} frame_slot;

typedef struct owned_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
} owned_buffer;

typedef struct renderer_state {
    renderer outside; /* first, so that each is the other's address */
    uint64_t frame_limit;
    bool failed;
    atomic_bool complained;

    VkDevice device;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface;

    /* What outside.host.device_create_info points to. */
    wpl_vk_wishes *wishes;
    const char *extensions[MAX_DEVICE_EXTENSIONS];
    VkDeviceQueueCreateInfo queue_info;
    VkDeviceCreateInfo device_info;

    VkImage canvas;
    VkDeviceMemory canvas_memory;
    VkImageView canvas_view;
    VkFramebuffer framebuffer;

    VkSwapchainKHR swapchain;
    VkExtent2D swapchain_extent;
    bool swapchain_stale;
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore presentable[MAX_SWAPCHAIN_IMAGES];

    VkCommandPool pool;
    frame_slot slots[RENDERER_FRAMES_IN_FLIGHT];

    owned_buffer buffers[MAX_OWNED_BUFFERS];
    uint32_t buffer_count;
    renderer_pipeline *pipelines;
} renderer_state;

static inline renderer_state *state_of(renderer *r) { return (renderer_state *)r; }

/* renderer_device.c */
wpl_result renderer_check(VkResult result, const char *function);
wpl_result renderer_open_device(renderer_state *s, const renderer_desc *desc);
void renderer_close_device(renderer_state *s);

/* renderer_memory.c */
wpl_result renderer_allocate(renderer_state *s, const VkMemoryRequirements *needs,
                             VkMemoryPropertyFlags wanted, VkDeviceMemory *memory);
void renderer_destroy_buffer(renderer_state *s, const owned_buffer *buffer);

/* renderer_target.c */
wpl_result renderer_create_pass(renderer_state *s);
wpl_result renderer_resize(renderer_state *s, VkExtent2D extent);
void renderer_destroy_target(renderer_state *s);
void renderer_copy_to_window(renderer_state *s, uint32_t image);

/* renderer_pipeline.c */
void renderer_destroy_pipelines(renderer_state *s);

#endif
