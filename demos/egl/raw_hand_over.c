#include "raw_hand_over.h"

#include "cli/cli.h"

#include <epoxy/gl.h>
#include <warpline/vulkan.h>

#define FIND(vk, name) ((PFN_##name)(vk)->get_instance_proc_addr((vk)->instance, #name))

typedef struct semaphore {
    VkSemaphore vulkan;
    GLuint gl;
} semaphore;

static bool share(const wpl_vk_handles *vk, semaphore *both) {
    const VkExternalSemaphoreHandleTypeFlagBits type =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                  NULL, type};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
    if (FIND(vk, vkCreateSemaphore)(vk->device, &info, NULL, &both->vulkan) != VK_SUCCESS)
        return false;
    const VkSemaphoreGetFdInfoKHR get = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL,
                                         both->vulkan, type};
    int file = -1;
    if (FIND(vk, vkGetSemaphoreFdKHR)(vk->device, &get, &file) != VK_SUCCESS) return false;
    glGenSemaphoresEXT(1, &both->gl);
    glImportSemaphoreFdEXT(both->gl, GL_HANDLE_TYPE_OPAQUE_FD_EXT, file);
    return true;
}

static bool go_round(const wpl_vk_handles *vk, const semaphore *there, const semaphore *back,
                     int trips) {
    const PFN_vkQueueSubmit submit = FIND(vk, vkQueueSubmit);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo pass_on = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .waitSemaphoreCount = 1,
                                  .pWaitSemaphores = &there->vulkan,
                                  .pWaitDstStageMask = &stage,
                                  .signalSemaphoreCount = 1,
                                  .pSignalSemaphores = &back->vulkan};
    for (int i = 0; i < trips; i++) {
        glSignalSemaphoreEXT(there->gl, 0, NULL, 0, NULL, NULL);
        glFlush();
        if (submit(vk->queue, 1, &pass_on, VK_NULL_HANDLE) != VK_SUCCESS) return false;
        glWaitSemaphoreEXT(back->gl, 0, NULL, 0, NULL, NULL);
    }
    glFinish();
    return true;
}

bool time_raw_hand_overs(wpl_device *device, int trips, double *seconds, size_t runs) {
    const wpl_vk_handles vk = wpl_vk_get_handles(device);
    semaphore pair[2] = {{0}};
    bool fine = share(&vk, &pair[0]) && share(&vk, &pair[1]);
    for (size_t run = 0; fine && run < runs; run++) {
        const double start = cli_now();
        fine = go_round(&vk, &pair[0], &pair[1], trips);
        seconds[run] = (cli_now() - start) / trips;
    }
    FIND(&vk, vkQueueWaitIdle)(vk.queue);
    for (size_t i = 0; i < WPL_COUNT(pair); i++) {
        glDeleteSemaphoresEXT(1, &pair[i].gl);
        FIND(&vk, vkDestroySemaphore)(vk.device, pair[i].vulkan, NULL);
    }
    return fine && glGetError() == GL_NO_ERROR;
}
