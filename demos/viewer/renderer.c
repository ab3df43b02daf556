/* The frame loop. */
#include "renderer_state.h"

#include <stdlib.h>

static wpl_result create_slots(renderer_state *s) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = s->outside.host.handles.queue_family};
    TRY_VK(vkCreateCommandPool, s->device, &pool, NULL, &s->pool);
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = s->pool,
        .commandBufferCount = 1};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (frame_slot *slot = s->slots; slot < s->slots + WPL_COUNT(s->slots); slot++) {
        TRY_VK(vkAllocateCommandBuffers, s->device, &commands, &slot->commands);
        TRY_VK(vkCreateFence, s->device, &fence, NULL, &slot->done);
        TRY_VK(vkCreateSemaphore, s->device, &semaphore, NULL, &slot->acquired);
    }
    return WPL_OK;
}

renderer *renderer_open(const renderer_desc *desc) {
    renderer_state *s = calloc(1, sizeof *s);
    if (!s) {
        wpl_fail(WPL_ERROR_MEMORY, "out of memory for the renderer");
        return NULL;
    }
    s->frame_limit = desc->frame_limit ? desc->frame_limit : UINT64_MAX;
    if (renderer_open_device(s, desc) == WPL_OK && create_slots(s) == WPL_OK &&
        renderer_create_pass(s) == WPL_OK &&
        renderer_resize(s, (VkExtent2D){desc->width, desc->height}) == WPL_OK)
        return &s->outside;
    renderer_close(&s->outside);
    return NULL;
}

void renderer_finish(renderer *r) {
    renderer_state *s = state_of(r);
    s->failed |= renderer_check(vkDeviceWaitIdle(s->device), "vkDeviceWaitIdle") != WPL_OK;
}

bool renderer_close(renderer *r) {
    if (!r) return false;
    renderer_state *s = state_of(r);
    if (s->device) {
        renderer_finish(r);
        renderer_destroy_pipelines(s);
        for (uint32_t i = 0; i < s->buffer_count; i++) renderer_destroy_buffer(s, &s->buffers[i]);
        renderer_destroy_target(s);
        vkDestroyRenderPass(s->device, r->pass, NULL);
        for (size_t i = 0; i < WPL_COUNT(s->slots); i++) {
            vkDestroySemaphore(s->device, s->slots[i].acquired, NULL);
            vkDestroyFence(s->device, s->slots[i].done, NULL);
        }
        vkDestroyCommandPool(s->device, s->pool, NULL);
    }
    renderer_close_device(s);
    if (s->complained && !s->failed) wpl_fail(WPL_ERROR_DRIVER, "the validation layer complained");
    const bool fine = !s->failed && !s->complained;
    free(s);
    return fine;
}

/* Handles events, and sleeps while the window is minimized. False if the user has had enough. */
static bool poll_window(GLFWwindow *window, VkExtent2D *extent) {
    for (glfwPollEvents();; glfwWaitEvents()) {
        if (glfwWindowShouldClose(window) || glfwGetKey(window, GLFW_KEY_ESCAPE)) return false;
        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        *extent = (VkExtent2D){(uint32_t)width, (uint32_t)height};
        if (width > 0 && height > 0) return true;
    }
}

static wpl_result begin_commands(renderer_state *s, VkExtent2D extent) {
    renderer *r = &s->outside;
    if (s->swapchain_stale || extent.width != r->extent.width || extent.height != r->extent.height)
        WPL_TRY(renderer_resize(s, extent));
    r->slot = (uint32_t)(r->frame % RENDERER_FRAMES_IN_FLIGHT);
    r->commands = s->slots[r->slot].commands;
    TRY_VK(vkWaitForFences, s->device, 1, &s->slots[r->slot].done, VK_TRUE, UINT64_MAX);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY_VK(vkBeginCommandBuffer, r->commands, &begin);
    return WPL_OK;
}

bool renderer_begin_frame(renderer *r) {
    renderer_state *s = state_of(r);
    VkExtent2D extent = r->extent;
    if (s->failed || r->frame == s->frame_limit) return false;
    if (r->window && !poll_window(r->window, &extent)) return false;
    s->failed |= begin_commands(s, extent) != WPL_OK;
    return !s->failed;
}

void renderer_begin_pass(renderer *r, const float background[3]) {
    const VkClearValue clear = {.color.float32 = {background[0], background[1], background[2], 1}};
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = r->pass,
                                         .framebuffer = state_of(r)->framebuffer,
                                         .renderArea.extent = r->extent,
                                         .clearValueCount = 1,
                                         .pClearValues = &clear};
    const VkViewport viewport = {0, 0, (float)r->extent.width, (float)r->extent.height, 0, 1};
    vkCmdBeginRenderPass(r->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(r->commands, 0, 1, &viewport);
    vkCmdSetScissor(r->commands, 0, 1, &begin.renderArea);
}

/* A window that has changed is no failure: the next frame follows it. */
static wpl_result check_window(renderer_state *s, VkResult result, const char *function) {
    s->swapchain_stale |= result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR ? WPL_OK : renderer_check(result, function);
}

static wpl_result submit_and_present(renderer_state *s) {
    const frame_slot *slot = &s->slots[s->outside.slot];
    VkQueue queue = s->outside.host.handles.queue;
    uint32_t image = 0;
    bool shown = false;
    if (s->swapchain) {
        const VkResult result = vkAcquireNextImageKHR(s->device, s->swapchain, UINT64_MAX,
                                                      slot->acquired, VK_NULL_HANDLE, &image);
        WPL_TRY(check_window(s, result, "vkAcquireNextImageKHR"));
        shown = result >= VK_SUCCESS;
    }
    if (shown) renderer_copy_to_window(s, image);
    TRY_VK(vkEndCommandBuffer, slot->commands);

    const VkPipelineStageFlags copy_stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = shown,
                                 .pWaitSemaphores = &slot->acquired,
                                 .pWaitDstStageMask = &copy_stage,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &slot->commands,
                                 .signalSemaphoreCount = shown,
                                 .pSignalSemaphores = &s->presentable[image]};
    TRY_VK(vkResetFences, s->device, 1, &slot->done);
    TRY_VK(vkQueueSubmit, queue, 1, &submit, slot->done);
    if (!shown) return WPL_OK;
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &s->presentable[image],
                                      .swapchainCount = 1,
                                      .pSwapchains = &s->swapchain,
                                      .pImageIndices = &image};
    return check_window(s, vkQueuePresentKHR(queue, &present), "vkQueuePresentKHR");
}

void renderer_end_frame(renderer *r) {
    vkCmdEndRenderPass(r->commands);
    state_of(r)->failed |= submit_and_present(state_of(r)) != WPL_OK;
    r->frame++;
}
