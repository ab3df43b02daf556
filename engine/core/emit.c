/* From commands to Vulkan's. */
#include "graph.h"
#include "recording.h"

static const struct {
    VkPipelineStageFlags stage;
    VkAccessFlags reads, writes;
} stages[WPL_STAGE_COUNT] = {
    [WPL_STAGE_COMPUTE] = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT,
                           VK_ACCESS_SHADER_WRITE_BIT},
    [WPL_STAGE_TRANSFER] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                            VK_ACCESS_TRANSFER_WRITE_BIT},
    [WPL_STAGE_INDIRECT] = {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                            VK_ACCESS_INDIRECT_COMMAND_READ_BIT, 0},

};

wpl_scope wpl_scope_of(uint32_t stage_bits) {
    wpl_scope scope = {0, 0, 0};
    for (size_t i = 0; i < WPL_STAGE_COUNT; i++)
        if (stage_bits >> i & 1) {
            scope.stages |= stages[i].stage;
            scope.reads |= stages[i].reads;
            scope.writes |= stages[i].writes;
        }
    return scope;
}

static void emit_memory_barrier(const wpl_recording *recording, wpl_scope from, wpl_scope to) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, from.writes,
                                    to.reads | to.writes};
    recording->device->vk.vkCmdPipelineBarrier(recording->commands, from.stages, to.stages, 0, 1,
                                               &memory, 0, NULL, 0, NULL);
}

void wpl_emit_barrier(wpl_recording *recording, wpl_barrier barrier) {
    if (!(barrier.from & recording->stages)) return;
    emit_memory_barrier(recording, wpl_scope_of(barrier.from & recording->stages),
                        wpl_scope_of(barrier.to));
    recording->barriers++;
}

void wpl_emit_host_barrier(wpl_recording *recording) {
    const wpl_scope host = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT,
                            VK_ACCESS_HOST_WRITE_BIT};
    wpl_scope writers = wpl_scope_of(recording->host_writers & recording->stages);
    if (!writers.stages) return;
    if (recording->receipt) {
        const wpl_scope transfer = wpl_scope_of(1 << WPL_STAGE_TRANSFER);
        emit_memory_barrier(recording, writers,
                            (wpl_scope){host.stages | transfer.stages, host.reads, host.writes});
        *wpl_receipt_of(recording) = 0;
        recording->device->vk.vkCmdFillBuffer(recording->commands, recording->receipt->handle, 0,
                                              sizeof(uint32_t), 1);
        writers = transfer;
    }
    emit_memory_barrier(recording, writers, host);
}

static wpl_result bind_set(wpl_recording *recording, const wpl_program *program, uint32_t set,
                           VkWriteDescriptorSet *writes, uint32_t count) {
    const wpl_device *device = recording->device;
    if (set == 0 && program->pushes_first_set) {
        device->vk.vkCmdPushDescriptorSetKHR(recording->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                             program->layout, 0, count, writes);
        return WPL_OK;
    }
    VkDescriptorSet handle;
    WPL_TRY(wpl_recording_allocate_set(recording, program->set_layouts[set], count, &handle));
    for (uint32_t i = 0; i < count; i++) writes[i].dstSet = handle;
    device->vk.vkUpdateDescriptorSets(device->handle, count, writes, 0, NULL);
    device->vk.vkCmdBindDescriptorSets(recording->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                       program->layout, set, 1, &handle, 0, NULL);
    return WPL_OK;
}

static wpl_result bind_descriptors(wpl_recording *recording, const wpl_dispatch *dispatch) {
    const wpl_program *program = dispatch->program;
    VkWriteDescriptorSet writes[WPL_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->binding_count; i++) {
        const wpl_parameter *parameter = &program->info.parameters[i];
        if (parameter->reads || parameter->writes)
            writes[count++] =
                (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstBinding = parameter->binding,
                                       .dstArrayElement = parameter->array_index,
                                       .descriptorCount = 1,
                                       .descriptorType = wpl_descriptor_type(parameter->kind),
                                       .pImageInfo = &dispatch->descriptors[i].image,
                                       .pBufferInfo = &dispatch->descriptors[i].buffer};
        const bool ends_set = i + 1 == program->binding_count || parameter[1].set != parameter->set;
        if (!ends_set || count == 0) continue;
        WPL_TRY(bind_set(recording, program, parameter->set, writes, count));
        count = 0;
    }
    return WPL_OK;
}

static wpl_result emit_dispatch(wpl_recording *recording, const wpl_dispatch *dispatch) {
    const struct VolkDeviceTable *vk = &recording->device->vk;
    const wpl_program *program = dispatch->program;
    const size_t descriptor_bytes = program->binding_count * sizeof(wpl_descriptor);
    const bool same_program = recording->bound == program;
    if (!same_program)
        vk->vkCmdBindPipeline(recording->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                              program->pipeline);
    if (!same_program ||
        memcmp(recording->bound_descriptors, dispatch->descriptors, descriptor_bytes) != 0) {
        recording->bound = NULL;
        WPL_TRY(bind_descriptors(recording, dispatch));
        memcpy(recording->bound_descriptors, dispatch->descriptors, descriptor_bytes);
        recording->bound = program;
    }
    if (program->push_size)
        vk->vkCmdPushConstants(recording->commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               program->push_size, dispatch->values);
    if (dispatch->indirect)
        vk->vkCmdDispatchIndirect(recording->commands, dispatch->indirect,
                                  dispatch->indirect_offset);
    else
        vk->vkCmdDispatch(recording->commands, dispatch->groups[0], dispatch->groups[1],
                          dispatch->groups[2]);
    recording->launches++;
    return WPL_OK;
}

static void emit_handover(const wpl_recording *recording, const wpl_handover *handover,
                          const wpl_access *access) {
    const bool is_image = handover->is_image;
    const VkBufferMemoryBarrier buffer = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                          NULL,
                                          handover->from_access,
                                          handover->to_access,
                                          handover->from_family,
                                          handover->to_family,
                                          is_image ? VK_NULL_HANDLE
                                                   : wpl_accessed_buffer(access)->handle,
                                          access->begin,
                                          access->end - access->begin};
    const VkImageMemoryBarrier image = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        NULL,
                                        handover->from_access,
                                        handover->to_access,
                                        handover->from_layout,
                                        handover->to_layout,
                                        handover->from_family,
                                        handover->to_family,
                                        is_image ? ((const wpl_image *)access->resource)->handle
                                                 : VK_NULL_HANDLE,
                                        wpl_whole_image()};
    recording->device->vk.vkCmdPipelineBarrier(recording->commands, handover->from_stages,
                                               handover->to_stages, 0, 0, NULL, !is_image, &buffer,
                                               is_image, &image);
}

static void change_layout(const wpl_recording *recording, const wpl_access *image,
                          VkImageLayout from, VkImageLayout to) {
    const wpl_scope transfer = wpl_scope_of(1 << WPL_STAGE_TRANSFER);
    const wpl_handover change = {true,
                                 transfer.stages,
                                 transfer.stages,
                                 transfer.writes,
                                 transfer.reads | transfer.writes,
                                 from,
                                 to,
                                 VK_QUEUE_FAMILY_IGNORED,
                                 VK_QUEUE_FAMILY_IGNORED};
    emit_handover(recording, &change, image);
}

/* The image is in a transfer layout for this one command, whose last access it is. */
static void emit_image_transfer(const wpl_recording *recording, const wpl_command *command) {
    const struct VolkDeviceTable *vk = &recording->device->vk;
    const wpl_access *texels = command->accesses, *access = texels + command->access_count - 1;
    const wpl_image *image = (const wpl_image *)access->resource;
    const bool starts = command->kind == WPL_COMMAND_START_IMAGE;
    const VkImageLayout layout = command->kind == WPL_COMMAND_COPY_FROM_IMAGE
                                     ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
                                     : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceRange whole = wpl_whole_image();
    const VkBufferImageCopy region = {.bufferOffset = texels->begin,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = wpl_image_extent(image)};
    change_layout(recording, access, starts ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_GENERAL,
                  layout);
    if (starts)
        vk->vkCmdClearColorImage(recording->commands, image->handle, layout,
                                 &(VkClearColorValue){{0}}, 1, &whole);
    else if (command->kind == WPL_COMMAND_COPY_TO_IMAGE)
        vk->vkCmdCopyBufferToImage(recording->commands, wpl_accessed_buffer(texels)->handle,
                                   image->handle, layout, 1, &region);
    else
        vk->vkCmdCopyImageToBuffer(recording->commands, image->handle, layout,
                                   wpl_accessed_buffer(texels)->handle, 1, &region);
    change_layout(recording, access, layout, VK_IMAGE_LAYOUT_GENERAL);
}

static wpl_result emit_replay(wpl_recording *recording, const wpl_baked_graph *baked) {
    for (size_t i = 0; i < baked->segments.count; i++) {
        const wpl_segment *segment = &baked->segments.items[i];
        if (!segment->commands || wpl_is_timed(recording)) {
            WPL_TRY(wpl_emit_nodes(recording, segment->nodes, segment->count));
            continue;
        }
        recording->device->vk.vkCmdExecuteCommands(recording->commands, 1, &segment->commands);
        recording->bound = NULL;
    }
    if (!wpl_is_timed(recording)) {
        recording->launches += baked->recording->launches;
        recording->barriers += baked->recording->barriers;
    }
    return WPL_OK;
}

wpl_result wpl_emit_nodes(wpl_recording *recording, const wpl_node *nodes, size_t count) {
    for (const wpl_node *node = nodes; node < nodes + count; node++) {
        wpl_emit_barrier(recording, node->barrier);
        WPL_TRY(wpl_emit(recording, &node->command));
    }
    return WPL_OK;
}

wpl_result wpl_emit_untimed(wpl_recording *recording, const wpl_command *command) {
    const struct VolkDeviceTable *vk = &recording->device->vk;
    const wpl_access *first = command->accesses;
    switch (command->kind) {
    case WPL_COMMAND_DISPATCH: return emit_dispatch(recording, &command->as.dispatch);
    case WPL_COMMAND_REPLAY: return emit_replay(recording, command->as.replay);
    case WPL_COMMAND_COPY:
        vk->vkCmdCopyBuffer(
            recording->commands, wpl_accessed_buffer(first)->handle,
            wpl_accessed_buffer(first + 1)->handle, 1,
            &(VkBufferCopy){first->begin, first[1].begin, first->end - first->begin});
        break;
    case WPL_COMMAND_FILL:
        vk->vkCmdFillBuffer(recording->commands, wpl_accessed_buffer(first)->handle, first->begin,
                            first->end - first->begin, command->as.word);
        break;
    case WPL_COMMAND_COPY_TO_IMAGE:
    case WPL_COMMAND_COPY_FROM_IMAGE:
    case WPL_COMMAND_START_IMAGE: emit_image_transfer(recording, command); break;
    case WPL_COMMAND_HANDOVER: emit_handover(recording, &command->as.handover, first); break;
    case WPL_COMMAND_TIMESTAMP:
        if (command->as.timestamp.resets)
            vk->vkCmdResetQueryPool(recording->commands, command->as.timestamp.pool, 0,
                                    command->as.timestamp.resets);
        vk->vkCmdWriteTimestamp(recording->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                command->as.timestamp.pool, command->as.timestamp.query);
        break;
    }
    return WPL_OK;
}
