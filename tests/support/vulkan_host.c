#include "vulkan_host.h"

host_commands host_commands_begin(wpl_device *device) {
    host_commands commands = {.vk = wpl_vk_get_handles(device)};
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = commands.vk.queue_family};
    assert_vulkan(vkCreateCommandPool(commands.vk.device, &pool, NULL, &commands.pool));
    const VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                NULL, commands.pool,
                                                VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    assert_vulkan(vkAllocateCommandBuffers(commands.vk.device, &buffer, &commands.buffer));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    assert_vulkan(vkCreateFence(commands.vk.device, &fence, NULL, &commands.fence));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_vulkan(vkBeginCommandBuffer(commands.buffer, &begin));
    commands.recording = wpl_vk_begin(device, commands.buffer);
    assert_ok(created(commands.recording));
    return commands;
}

wpl_result host_commands_end(host_commands *commands) {
    const wpl_result result = wpl_vk_end(commands->recording);
    assert_vulkan(vkEndCommandBuffer(commands->buffer));
    return result;
}

void host_commands_run(host_commands *commands) {
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands->buffer};
    assert_vulkan(vkQueueSubmit(commands->vk.queue, 1, &submit, commands->fence));
    assert_vulkan(vkWaitForFences(commands->vk.device, 1, &commands->fence, VK_TRUE, UINT64_MAX));
    assert_vulkan(vkResetFences(commands->vk.device, 1, &commands->fence));
}

static void free_commands(const host_commands *commands) {
    vkDestroyFence(commands->vk.device, commands->fence, NULL);
    vkDestroyCommandPool(commands->vk.device, commands->pool, NULL);
}

wpl_result host_commands_retire(host_commands *commands) {
    free_commands(commands);
    return wpl_vk_retire(commands->recording);
}

void host_commands_abandon(host_commands *commands) {
    free_commands(commands);
    wpl_vk_abandon(commands->recording);
}

wpl_vk_handles host_device_create(const wpl_vk_wishes *wishes, wpl_device **guest) {
    wpl_vk_handles vk = wpl_vk_get_handles(gpu);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = wishes ? wishes->features : NULL,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = wishes ? wishes->extension_count : 0,
                                     .ppEnabledExtensionNames = wishes ? wishes->extensions : NULL};
    assert_vulkan(vkCreateDevice(vk.physical_device, &info, NULL, &vk.device));
    vk.queue_family = 0;
    vkGetDeviceQueue(vk.device, 0, 0, &vk.queue);
    *guest = wpl_vk_adopt(&(wpl_vk_host_desc){.handles = vk, .device_create_info = &info});
    assert_ok(created(*guest));
    return vk;
}

VkDeviceMemory host_memory(const wpl_vk_handles *vk, const VkMemoryRequirements *needs,
                           VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(vk->physical_device, &types);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs->size, 0};
    while (!(needs->memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (types.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    assert_vulkan(vkAllocateMemory(vk->device, &info, NULL, &memory));
    return memory;
}

host_buffer host_buffer_create(const wpl_vk_handles *vk, VkDeviceSize size,
                               VkBufferUsageFlags usage) {
    host_buffer buffer;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    assert_vulkan(vkCreateBuffer(vk->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.handle, &needs);
    buffer.memory = host_memory(
        vk, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    assert_vulkan(vkBindBufferMemory(vk->device, buffer.handle, buffer.memory, 0));
    assert_vulkan(vkMapMemory(vk->device, buffer.memory, 0, size, 0, &buffer.bytes));
    return buffer;
}

void host_buffer_destroy(const wpl_vk_handles *vk, const host_buffer *buffer) {
    vkDestroyBuffer(vk->device, buffer->handle, NULL);
    vkFreeMemory(vk->device, buffer->memory, NULL);
}
