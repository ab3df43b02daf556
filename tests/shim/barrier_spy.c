#include "barrier_spy.h"

#include "shim.h"
#include "spirv_bindings.h"
#include "support/gpu.h"

enum { MAX_OBJECTS = 4096, MAX_BINDINGS = 8 };

/* What the spy knows of a Vulkan object, whatever its type. */
typedef struct object {
    uint64_t handle;
    spirv_bindings bindings;                     /* of a shader module or pipeline */
    VkDescriptorBufferInfo ranges[MAX_BINDINGS]; /* of a descriptor set */
    uint64_t submission;                         /* of a fence */
    bool mapped;                                 /* of memory, and of a buffer in it */
    VkBuffer buffer;
} object;

static struct {
    object objects[MAX_OBJECTS];
    size_t object_count;
    object bound;
    spy_mischief mischief;
    uint32_t barriers_seen;
    bool in_receipt;
} spy;

/* Drivers reuse handles, so whatever notes a new object starts from `fresh`. */
#define KNOWN(handle) known((uint64_t)(handle))
#define FRESH(handle) fresh((uint64_t)(handle))

static object *known(uint64_t handle) {
    for (size_t i = 0; i < spy.object_count; i++)
        if (spy.objects[i].handle == handle) return &spy.objects[i];
    assert_true(spy.object_count < MAX_OBJECTS);
    spy.objects[spy.object_count] = (object){.handle = handle};
    return &spy.objects[spy.object_count++];
}

static object *fresh(uint64_t handle) {
    object *found = known(handle);
    *found = (object){.handle = handle};
    return found;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical,
                                                 VkPhysicalDeviceProperties *properties) {
    shim.real.vkGetPhysicalDeviceProperties(physical, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *callbacks,
                                                      VkDeviceMemory *memory) {
    const VkResult result = shim.real.vkAllocateMemory(device, info, callbacks, memory);
    FRESH(*memory);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL map_memory(VkDevice device, VkDeviceMemory memory,
                                                 VkDeviceSize offset, VkDeviceSize size,
                                                 VkMemoryMapFlags flags, void **bytes) {
    KNOWN(memory)->mapped = true;
    return shim.real.vkMapMemory(device, memory, offset, size, flags, bytes);
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_memory(VkDevice device, VkBuffer buffer,
                                                  VkDeviceMemory memory, VkDeviceSize offset) {
    FRESH(buffer)->buffer = buffer;
    KNOWN(buffer)->mapped = KNOWN(memory)->mapped;
    return shim.real.vkBindBufferMemory(device, buffer, memory, offset);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_module(VkDevice device,
                                                    const VkShaderModuleCreateInfo *info,
                                                    const VkAllocationCallbacks *callbacks,
                                                    VkShaderModule *module) {
    const VkResult result = shim.real.vkCreateShaderModule(device, info, callbacks, module);
    FRESH(*module)->bindings = spirv_find_bindings(info->pCode, info->codeSize / 4);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkComputePipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *callbacks,
                                                       VkPipeline *pipelines) {
    const VkResult result =
        shim.real.vkCreateComputePipelines(device, cache, count, infos, callbacks, pipelines);
    for (uint32_t i = 0; i < count; i++)
        FRESH(pipelines[i])->bindings = KNOWN(infos[i].stage.module)->bindings;
    return result;
}

static void note_write(object *set, const VkWriteDescriptorSet *write) {
    assert_int_equal(write->descriptorType, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
    assert_true(write->dstBinding < MAX_BINDINGS && write->descriptorCount == 1);
    set->ranges[write->dstBinding] = *write->pBufferInfo;
}

static VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice device, uint32_t count,
                                              const VkWriteDescriptorSet *writes,
                                              uint32_t copy_count,
                                              const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < count; i++) note_write(KNOWN(writes[i].dstSet), &writes[i]);
    shim.real.vkUpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static VKAPI_ATTR void VKAPI_CALL push_set(VkCommandBuffer commands, VkPipelineBindPoint point,
                                           VkPipelineLayout layout, uint32_t set, uint32_t count,
                                           const VkWriteDescriptorSet *writes) {
    for (uint32_t i = 0; i < count; i++) note_write(&spy.bound, &writes[i]);
    shim.real.vkCmdPushDescriptorSetKHR(commands, point, layout, set, count, writes);
}

static VKAPI_ATTR void VKAPI_CALL bind_sets(VkCommandBuffer commands, VkPipelineBindPoint point,
                                            VkPipelineLayout layout, uint32_t first, uint32_t count,
                                            const VkDescriptorSet *sets, uint32_t offset_count,
                                            const uint32_t *offsets) {
    assert_true(first == 0 && count == 1 && offset_count == 0);
    memcpy(spy.bound.ranges, KNOWN(sets[0])->ranges, sizeof spy.bound.ranges);
    shim.real.vkCmdBindDescriptorSets(commands, point, layout, first, count, sets, 0, offsets);
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                                                VkPipeline pipeline) {
    spy.bound.bindings = KNOWN(pipeline)->bindings;
    shim.real.vkCmdBindPipeline(commands, point, pipeline);
}

static void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                           VkPipelineStageFlags to, const VkMemoryBarrier *memory) {
    model_add_barrier((model_barrier){from, to, memory->srcAccessMask, memory->dstAccessMask});
    shim.real.vkCmdPipelineBarrier(commands, from, to, 0, 1, memory, 0, NULL, 0, NULL);
}

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                          VkPipelineStageFlags to, VkDependencyFlags flags,
                                          uint32_t memory_count, const VkMemoryBarrier *memory,
                                          uint32_t buffer_count,
                                          const VkBufferMemoryBarrier *buffers,
                                          uint32_t image_count,
                                          const VkImageMemoryBarrier *images) {
    (void)buffers, (void)images;
    assert_true(flags == 0 && memory_count == 1 && buffer_count == 0 && image_count == 0);
    /* The engine follows its barrier to the host with a fill of its own and a second barrier, to
     * prove that the device was not lost. That receipt is no part of the work. */
    const bool ends_receipt = spy.in_receipt;
    spy.in_receipt = to == (VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT);
    if (spy.in_receipt) to = VK_PIPELINE_STAGE_HOST_BIT;
    if (ends_receipt)
        shim.real.vkCmdPipelineBarrier(commands, from, to, 0, 1, memory, 0, NULL, 0, NULL);
    else if (++spy.barriers_seen != spy.mischief.drop_barrier)
        record_barrier(commands, from, to, memory);
}

static void note_command(VkCommandBuffer commands, const model_access *accesses, size_t count) {
    const VkMemoryBarrier usual = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                   VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    if (model_judge().commands + 1 == spy.mischief.add_before_command)
        record_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, &usual);
    model_add_command(accesses, count);
}

static void note_dispatch(VkCommandBuffer commands, const model_access *arguments) {
    model_access accesses[2 * MAX_BINDINGS + 1];
    size_t count = 0;
    for (uint32_t binding = 0; binding < MAX_BINDINGS; binding++) {
        const VkDescriptorBufferInfo *range = &spy.bound.ranges[binding];
        model_access access = {range->buffer, range->offset, range->offset + range->range,
                               VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
        if (spy.bound.bindings.read >> binding & 1) accesses[count++] = access;
        access.kind = VK_ACCESS_SHADER_WRITE_BIT;
        if (spy.bound.bindings.written >> binding & 1) accesses[count++] = access;
    }
    if (arguments) accesses[count++] = *arguments;
    note_command(commands, accesses, count);
}

static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y,
                                           uint32_t z) {
    note_dispatch(commands, NULL);
    shim.real.vkCmdDispatch(commands, x, y, z);
}

static VKAPI_ATTR void VKAPI_CALL dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer,
                                                    VkDeviceSize offset) {
    note_dispatch(commands,
                  &(model_access){buffer, offset, offset + sizeof(VkDispatchIndirectCommand),
                                  VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                                  VK_ACCESS_INDIRECT_COMMAND_READ_BIT});
    shim.real.vkCmdDispatchIndirect(commands, buffer, offset);
}

static model_access transfer(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                             VkAccessFlags kind) {
    return (model_access){buffer, offset, offset + size, VK_PIPELINE_STAGE_TRANSFER_BIT, kind};
}

static VKAPI_ATTR void VKAPI_CALL copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                       uint32_t count, const VkBufferCopy *region) {
    assert_int_equal(count, 1);
    const model_access accesses[] = {
        transfer(from, region->srcOffset, region->size, VK_ACCESS_TRANSFER_READ_BIT),
        transfer(to, region->dstOffset, region->size, VK_ACCESS_TRANSFER_WRITE_BIT)};
    note_command(commands, accesses, WPL_COUNT(accesses));
    shim.real.vkCmdCopyBuffer(commands, from, to, count, region);
}

static VKAPI_ATTR void VKAPI_CALL fill(VkCommandBuffer commands, VkBuffer buffer,
                                       VkDeviceSize offset, VkDeviceSize size, uint32_t word) {
    const model_access access = transfer(buffer, offset, size, VK_ACCESS_TRANSFER_WRITE_BIT);
    if (!spy.in_receipt) note_command(commands, &access, 1);
    shim.real.vkCmdFillBuffer(commands, buffer, offset, size, word);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *submits, VkFence fence) {
    static VkBuffer mapped[MAX_OBJECTS];
    size_t mapped_count = 0;
    for (const object *o = spy.objects; o < spy.objects + spy.object_count; o++)
        if (o->mapped && o->buffer) mapped[mapped_count++] = o->buffer;
    FRESH(fence)->submission = model_submit(mapped, mapped_count);
    return shim.real.vkQueueSubmit(queue, count, submits, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL never_ready(VkDevice device, VkFence fence) {
    (void)device, (void)fence;
    return VK_NOT_READY;
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice device, uint32_t count,
                                                      const VkFence *fences, VkBool32 all,
                                                      uint64_t timeout) {
    assert_int_equal(count, 1);
    const VkResult result = shim.real.vkWaitForFences(device, count, fences, all, timeout);
    if (result == VK_SUCCESS) model_finish(KNOWN(fences[0])->submission);
    return result;
}

void spy_restart(spy_mischief mischief) {
    model_reset();
    spy.mischief = mischief;
    spy.barriers_seen = 0;
    /* Descriptor sets come and go by the thousand, and none is in use now. */
    size_t kept = 0;
    for (size_t i = 0; i < spy.object_count; i++)
        if (!spy.objects[i].ranges[0].buffer) spy.objects[kept++] = spy.objects[i];
    spy.object_count = kept;
}

wpl_device *spy_open(const wpl_device_desc *desc) {
    memset(&spy, 0, sizeof spy);
    model_reset();
    shim_reset();
    shim.replaced.vkGetPhysicalDeviceProperties = get_properties;
    shim.replaced.vkAllocateMemory = allocate_memory;
    shim.replaced.vkMapMemory = map_memory;
    shim.replaced.vkBindBufferMemory = bind_memory;
    shim.replaced.vkCreateShaderModule = create_module;
    shim.replaced.vkCreateComputePipelines = create_pipelines;
    shim.replaced.vkUpdateDescriptorSets = update_sets;
    shim.replaced.vkCmdPushDescriptorSetKHR = push_set;
    shim.replaced.vkCmdBindDescriptorSets = bind_sets;
    shim.replaced.vkCmdBindPipeline = bind_pipeline;
    shim.replaced.vkCmdPipelineBarrier = barrier;
    shim.replaced.vkCmdDispatch = dispatch;
    shim.replaced.vkCmdDispatchIndirect = dispatch_indirect;
    shim.replaced.vkCmdCopyBuffer = copy;
    shim.replaced.vkCmdFillBuffer = fill;
    shim.replaced.vkQueueSubmit = submit;
    shim.replaced.vkGetFenceStatus = never_ready;
    shim.replaced.vkWaitForFences = wait_for_fences;
    return wpl_vk_device_open(desc, shim_get_instance_proc_addr);
}
