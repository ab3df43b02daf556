/* Buffers, and reading the canvas back. A larger renderer would pool its memory, as VMA does. */
#include "renderer_state.h"

#include <stdlib.h>

wpl_result renderer_allocate(renderer_state *s, const VkMemoryRequirements *needs,
                             VkMemoryPropertyFlags wanted, VkDeviceMemory *memory) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(s->outside.host.handles.physical_device, &offered);
    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        const VkMemoryPropertyFlags flags = offered.memoryTypes[type].propertyFlags;
        if (!(needs->memoryTypeBits >> type & 1) || (flags & wanted) != wanted) continue;
        const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                           .allocationSize = needs->size,
                                           .memoryTypeIndex = type};
        TRY_VK(vkAllocateMemory, s->device, &info, NULL, memory);
        return WPL_OK;
    }
    return wpl_fail(WPL_ERROR_UNSUPPORTED, "no memory type has the flags %#x", wanted);
}

static wpl_result create_buffer(renderer_state *s, VkDeviceSize size, VkBufferUsageFlags usage,
                                VkMemoryPropertyFlags wanted, owned_buffer *buffer) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    TRY_VK(vkCreateBuffer, s->device, &info, NULL, &buffer->handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(s->device, buffer->handle, &needs);
    WPL_TRY(renderer_allocate(s, &needs, wanted, &buffer->memory));
    TRY_VK(vkBindBufferMemory, s->device, buffer->handle, buffer->memory, 0);
    return WPL_OK;
}

void renderer_destroy_buffer(renderer_state *s, const owned_buffer *buffer) {
    vkDestroyBuffer(s->device, buffer->handle, NULL);
    vkFreeMemory(s->device, buffer->memory, NULL);
}

wpl_result renderer_create_buffer(renderer *r, VkDeviceSize size, VkBufferUsageFlags usage,
                                  wpl_vk_buffer *buffer) {
    renderer_state *s = state_of(r);
    if (s->buffer_count == MAX_OWNED_BUFFERS)
        return wpl_fail(WPL_ERROR_LIMIT, "the renderer holds %d buffers", MAX_OWNED_BUFFERS);
    owned_buffer *owned = &s->buffers[s->buffer_count++];
    WPL_TRY(create_buffer(s, size, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, owned));
    *buffer = (wpl_vk_buffer){.buffer = owned->handle, .size = size, .usage = usage};
    return WPL_OK;
}

static wpl_result copy_canvas(renderer_state *s, VkBuffer to) {
    VkCommandBuffer commands = s->slots[0].commands;
    TRY_VK(vkBeginCommandBuffer, commands,
           &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    const VkBufferImageCopy whole = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {s->outside.extent.width, s->outside.extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, s->canvas, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to, 1,
                           &whole);
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    TRY_VK(vkEndCommandBuffer, commands);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    TRY_VK(vkQueueSubmit, s->outside.host.handles.queue, 1, &submit, VK_NULL_HANDLE);
    TRY_VK(vkQueueWaitIdle, s->outside.host.handles.queue);
    return WPL_OK;
}

static wpl_result read_through(renderer_state *s, owned_buffer *staging, uint8_t *texels,
                               size_t size) {
    if (!texels) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for a picture");
    if (s->outside.frame == 0) return wpl_fail(WPL_ERROR_ARGUMENT, "no frame has been drawn");
    renderer_finish(&s->outside);
    WPL_TRY(create_buffer(
        s, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, staging));
    WPL_TRY(copy_canvas(s, staging->handle));
    void *mapped = NULL;
    TRY_VK(vkMapMemory, s->device, staging->memory, 0, size, 0, &mapped);
    memcpy(texels, mapped, size);
    return WPL_OK;
}

uint8_t *renderer_read_canvas(renderer *r) {
    const size_t size = (size_t)r->extent.width * r->extent.height * 4;
    uint8_t *texels = malloc(size);
    owned_buffer staging = {0};
    const wpl_result result = read_through(state_of(r), &staging, texels, size);
    renderer_destroy_buffer(state_of(r), &staging);
    if (result == WPL_OK) return texels;
    free(texels);
    return NULL;
}
