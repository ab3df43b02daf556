#include "recording.h"

#include <stdlib.h>

enum { POOL_DESCRIPTORS = 4 * WPL_MAX_BINDINGS };

wpl_recording *wpl_recording_create(wpl_device *device) {
    wpl_recording *recording = wpl_allocate(sizeof *recording);
    if (!recording) return NULL;
    recording->device = device;
    recording->stages = WPL_ALL_STAGES;
    wpl_recording_start(recording);
    return recording;
}

void wpl_recording_destroy(wpl_recording *recording) {
    if (!recording) return;
    const wpl_device *device = recording->device;
    device->vk.vkDestroyCommandPool(device->handle, recording->command_pool, NULL);
    device->vk.vkDestroyFence(device->handle, recording->fence, NULL);
    for (size_t i = 0; i < recording->descriptor_pools.count; i++)
        device->vk.vkDestroyDescriptorPool(device->handle, recording->descriptor_pools.items[i],
                                           NULL);
    wpl_recording_retire(recording, false);
    if (recording->receipt) wpl_release(&recording->receipt->resource.object);
    wpl_timings_free(device, &recording->timings);
    free(recording->descriptor_pools.items);
    free(recording->tasks.items);
    free(recording->held.items);
    free(recording);
}

void wpl_recording_start(wpl_recording *recording) {
    wpl_device *device = recording->device;
    while (recording->pools_used > 0)
        device->vk.vkResetDescriptorPool(
            device->handle, recording->descriptor_pools.items[--recording->pools_used], 0);
    recording->descriptors_left = 0;
    recording->id = ++device->last_recording;
    recording->bound = NULL;
    recording->host_writers = 0;
    recording->work = 0;
    recording->command_count = recording->staged_bytes = 0;
}

wpl_result wpl_recording_retire(wpl_recording *recording, bool ran) {
    wpl_profile_collect(recording->device, &recording->timings, ran);
    char first_message[WPL_MESSAGE_SIZE];
    wpl_result first = WPL_OK;
    for (size_t i = 0; i < recording->tasks.count; i++) {
        const wpl_result result = recording->tasks.items[i].finish(&recording->tasks.items[i], ran);
        if (result == WPL_OK || first != WPL_OK) continue;
        first = result;
        strcpy(first_message, wpl_last_error());
    }
    for (size_t i = 0; i < recording->held.count; i++) wpl_release(recording->held.items[i]);
    if (ran) {
        recording->device->stats.launches += recording->launches;
        recording->device->stats.barriers += recording->barriers;
    }
    recording->tasks.count = recording->held.count = 0;
    recording->launches = recording->barriers = 0;
    return first == WPL_OK ? WPL_OK : wpl_fail(first, "%s", first_message);
}

wpl_result wpl_recording_hold(wpl_recording *recording, wpl_object *object) {
    /* Where recordings take turns with an object, one may hold it twice, which does no harm. */
    if (atomic_load_explicit(&object->last_holder, memory_order_relaxed) == recording->id)
        return WPL_OK;
    WPL_TRY(WPL_RESERVE(recording->held, 1));
    atomic_store_explicit(&object->last_holder, recording->id, memory_order_relaxed);
    wpl_retain(object);
    recording->held.items[recording->held.count++] = object;
    return WPL_OK;
}

wpl_result wpl_recording_adopt(wpl_recording *recording, const wpl_command *command) {
    for (size_t i = 0; i < command->access_count; i++) {
        const wpl_access *access = &command->accesses[i];
        WPL_TRY(wpl_recording_hold(recording, &access->resource->object));
        if (access->writes && access->resource->host_reads)
            recording->host_writers |= 1U << access->stage;
    }
    if (command->kind == WPL_COMMAND_DISPATCH)
        WPL_TRY(wpl_recording_hold(recording, &command->as.dispatch.kernel->object));
    if (command->kind == WPL_COMMAND_REPLAY)
        WPL_TRY(wpl_recording_hold(recording, (wpl_object *)command->as.replay));
    for (size_t i = 0; i < command->task_count; i++)
        if (command->tasks[i].object)
            WPL_TRY(wpl_recording_hold(recording, command->tasks[i].object));
    recording->staged_bytes += command->staged_bytes;
    if (command->staged_bytes) recording->device->stats.staged_bytes += command->staged_bytes;
    return WPL_RESERVE(recording->tasks, command->task_count);
}

static wpl_result add_descriptor_pool(wpl_recording *recording) {
    VkDescriptorPoolSize sizes[WPL_PARAMETER_SAMPLER + 1];
    for (size_t kind = 0; kind < WPL_COUNT(sizes); kind++)
        sizes[kind] =
            (VkDescriptorPoolSize){wpl_descriptor_type((wpl_parameter_kind)kind), POOL_DESCRIPTORS};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = POOL_DESCRIPTORS,
                                             .poolSizeCount = WPL_COUNT(sizes),
                                             .pPoolSizes = sizes};
    VkDescriptorPool pool;
    WPL_TRY(WPL_RESERVE(recording->descriptor_pools, 1));
    WPL_TRY(WPL_VK(recording->device, vkCreateDescriptorPool, &info, NULL, &pool));
    recording->descriptor_pools.items[recording->descriptor_pools.count++] = pool;
    return WPL_OK;
}

wpl_result wpl_recording_allocate_set(wpl_recording *recording, VkDescriptorSetLayout layout,
                                      uint32_t descriptor_count, VkDescriptorSet *set) {
    if (descriptor_count > recording->descriptors_left) {
        if (recording->pools_used == recording->descriptor_pools.count)
            WPL_TRY(add_descriptor_pool(recording));
        recording->pools_used++;
        recording->descriptors_left = POOL_DESCRIPTORS;
    }
    recording->descriptors_left -= descriptor_count;
    const VkDescriptorSetAllocateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
        recording->descriptor_pools.items[recording->pools_used - 1], 1, &layout};
    return WPL_VK(recording->device, vkAllocateDescriptorSets, &info, set);
}

wpl_result wpl_recording_allocate_commands(wpl_recording *recording, uint32_t family,
                                           VkCommandBufferLevel level) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
    if (!recording->command_pool)
        WPL_TRY(WPL_CREATE(recording->device, vkCreateCommandPool, &pool, recording->command_pool));
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              recording->command_pool, level, 1};
    recording->bound = NULL;
    return WPL_VK(recording->device, vkAllocateCommandBuffers, &info, &recording->commands);
}
