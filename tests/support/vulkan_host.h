/* As much of a Vulkan application as the tests need to be the engine's host. */
#ifndef TESTS_VULKAN_HOST_H
#define TESTS_VULKAN_HOST_H

#include "gpu.h"

#include <warpline/vulkan.h>

#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)

/* A command buffer of the host's, and the engine's recording into it. */
typedef struct host_commands {
    wpl_vk_handles vk;
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence fence;
    wpl_stream *recording;
} host_commands;

host_commands host_commands_begin(wpl_device *device);
wpl_result host_commands_end(host_commands *commands);

/* Submits and waits. It may be called again. */
void host_commands_run(host_commands *commands);

/* Each frees the command buffer. */
wpl_result host_commands_retire(host_commands *commands);
void host_commands_abandon(host_commands *commands);

/* A VkDevice of the host's, on the fixture's validated instance and GPU, with its first queue
 * family. `wishes` may be NULL, for no feature and no extension. */
wpl_vk_handles host_device_create(const wpl_vk_wishes *wishes, wpl_device **guest);

/* A mapped buffer of the host's. */
typedef struct host_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
} host_buffer;

host_buffer host_buffer_create(const wpl_vk_handles *vk, VkDeviceSize size,
                               VkBufferUsageFlags usage);
void host_buffer_destroy(const wpl_vk_handles *vk, const host_buffer *buffer);

VkDeviceMemory host_memory(const wpl_vk_handles *vk, const VkMemoryRequirements *needs,
                           VkMemoryPropertyFlags flags);

#endif
