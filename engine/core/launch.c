/* From a kernel, a grid and named arguments to one checked command. */
#include "stream.h"
#include "watch.h"

#include <inttypes.h>

/* A command under construction, with room for its parts. */
typedef struct launch {
    wpl_stream *stream;
    wpl_device *device;
    wpl_command command;
    wpl_access accesses[WPL_MAX_ACCESSES];
    wpl_descriptor descriptors[WPL_MAX_BINDINGS];
    wpl_engine_block blocks[WPL_MAX_BINDINGS];
    wpl_task tasks[WPL_MAX_BINDINGS];
} launch;

static void add_access(launch *work, wpl_access access) {
    work->accesses[work->command.access_count++] = access;
}

static wpl_result check_binding_range(const wpl_limits *limits, const wpl_parameter *parameter,
                                      const wpl_arg *arg, uint64_t start, uint64_t size) {
    const char *label = arg->as.range.buffer->resource.object.label;
    const bool uniform = parameter->kind == WPL_PARAMETER_UNIFORM_BUFFER;
    const uint32_t alignment = uniform ? limits->uniform_alignment : limits->storage_alignment;
    if (size < parameter->layout->size)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' (%s) has %" PRIu64 " bytes, and the block needs %u", arg->name, label,
                        size, parameter->layout->size);
    if (size > 0 && (start & (alignment - 1)))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' (%s) starts at byte %" PRIu64 ", but this device binds only at "
                        "multiples of %u; align it, or use wpl_window",
                        arg->name, label, start, alignment);
    if (!uniform && size > limits->storage_range)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "'%s' (%s) has %" PRIu64 " bytes, but this device binds at most %" PRIu64
                        " (maxStorageBufferRange); launch on one range of it at a time",
                        arg->name, label, size, limits->storage_range);
    return wpl_check_usage(arg->as.range.buffer, uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                         : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
}

static wpl_result bind_buffer(launch *work, const wpl_parameter *parameter, const wpl_arg *arg,
                              wpl_descriptor *descriptor) {
    wpl_buffer *buffer = arg->as.range.buffer;
    uint64_t size = arg->as.range.size;
    WPL_TRY(wpl_check_range(buffer, work->device, arg->name, arg->as.range.offset, &size));
    uint64_t start = buffer->offset + arg->as.range.offset;
    if (arg->kind == WPL_ARG_WINDOW && size > 0) {
        const uint32_t lead = wpl_window_lead(buffer, arg->as.range.offset);
        start -= lead;
        size += lead;
    }
    WPL_TRY(check_binding_range(&work->device->info.limits, parameter, arg, start, size));
    if (parameter->kind == WPL_PARAMETER_UNIFORM_BUFFER)
        size = WPL_MIN(size, work->device->info.limits.uniform_range);
    if (size == 0) {
        buffer = work->device->streams->nothing;
        start = 0;
        size = buffer->size;
    }
    descriptor->buffer = (VkDescriptorBufferInfo){buffer->handle, start, size};
    add_access(work, (wpl_access){&buffer->owner->resource, start, start + size, WPL_STAGE_COMPUTE,
                                  parameter->writes});
    return WPL_OK;
}

static wpl_result check_image(const wpl_parameter *parameter, const char *name,
                              const wpl_image *image) {
    const wpl_format_info *format = wpl_format_get_info(image->desc.format);
    const char *label = image->desc.label;
    const bool storage = parameter->kind == WPL_PARAMETER_STORAGE_IMAGE;
    const uint32_t dimensions = image->desc.depth ? 3 : 2;
    if (dimensions != parameter->dimensions)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' (%s) is a %uD image, and the kernel wants a %uD one", name, label,
                        dimensions, parameter->dimensions);
    if (storage && parameter->format != WPL_FORMAT_ANY && parameter->format != image->desc.format)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' (%s) is %s, and the kernel declares %s", name,
                        label, format->name, wpl_format_get_info(parameter->format)->name);
    if (format->seen != parameter->texel_type)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' (%s) is %s, and the kernel wants %s texels", name,
                        label, format->name, wpl_type_name(parameter->texel_type));
    if (image->usage & (storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT))
        return WPL_OK;
    if (image->span.block)
        return wpl_fail(
            WPL_ERROR_UNSUPPORTED,
            "'%s' (%s): this device cannot use %s as a storage image; try rgba8 or r32f", name,
            label, format->name);
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' (%s) must be created with VK_IMAGE_USAGE_%s_BIT",
                    name, label, storage ? "STORAGE" : "SAMPLED");
}

static wpl_result bind_texture(launch *work, const wpl_parameter *parameter, const wpl_arg *arg,
                               wpl_descriptor *descriptor) {
    wpl_image *image = arg->as.texture.image;
    bool linear = arg->as.texture.filter != WPL_FILTER_NEAREST;
    if ((size_t)arg->as.texture.wrap >= WPL_WRAP_COUNT)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s': the wrap is not one of wpl_wrap's", arg->name);
    if (parameter->kind != WPL_PARAMETER_SAMPLER) {
        WPL_TRY(wpl_check_handle(image, work->device, arg->name));
        WPL_TRY(check_image(parameter, arg->name, image));
        if (arg->as.texture.filter == WPL_FILTER_LINEAR && !image->filters)
            return wpl_fail(WPL_ERROR_UNSUPPORTED,
                            "'%s' (%s): this device cannot filter %s; try rgba16f or nearest",
                            arg->name, image->desc.label,
                            wpl_format_get_info(image->desc.format)->name);
        linear = linear && image->filters;
        descriptor->image.imageView = image->view;
        descriptor->image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
        add_access(work, wpl_image_access(image, WPL_STAGE_COMPUTE, parameter->writes));
    }
    descriptor->image.sampler = work->device->samplers[linear][arg->as.texture.wrap];
    return WPL_OK;
}

static wpl_result bind(launch *work, uint32_t index, const wpl_arg *arg) {
    wpl_dispatch *dispatch = &work->command.as.dispatch;
    const wpl_parameter *parameter = &dispatch->program->info.parameters[index];
    if (!parameter->reads && !parameter->writes) return WPL_OK;
    if (!arg) {
        work->blocks[dispatch->block_count++] =
            (wpl_engine_block){.binding = index, .size = parameter->layout->size};
        return WPL_OK;
    }
    if (arg->kind == WPL_ARG_STATUS) {
        const size_t size = WPL_MAX(arg->as.status.size, WPL_MAX(parameter->layout->size, 4));
        if (size > WPL_MIB)
            return wpl_fail(WPL_ERROR_LIMIT, "'%s': a status block has at most 1 MiB", arg->name);
        work->blocks[dispatch->block_count++] =
            (wpl_engine_block){index, true, size, arg->as.status.read, arg->as.status.user};
        return WPL_OK;
    }
    if (arg->kind == WPL_ARG_BUFFER || arg->kind == WPL_ARG_WINDOW)
        return bind_buffer(work, parameter, arg, &work->descriptors[index]);
    return bind_texture(work, parameter, arg, &work->descriptors[index]);
}

/* Reflection cannot follow a pointer, so the kernel is taken to write the whole range. */
static wpl_result pass_address(launch *work, const wpl_arg *arg, uint8_t *value) {
    const struct VolkDeviceTable *vk = &work->device->vk;
    wpl_buffer *buffer = arg->as.range.buffer;
    uint64_t size = arg->as.range.size;
    WPL_TRY(wpl_check_range(buffer, work->device, arg->name, arg->as.range.offset, &size));
    WPL_TRY(wpl_check_usage(buffer, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT));
    const PFN_vkGetBufferDeviceAddress get_address = work->device->info.vulkan_minor >= 2
                                                         ? vk->vkGetBufferDeviceAddress
                                                         : vk->vkGetBufferDeviceAddressKHR;
    const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                            buffer->handle};
    const uint64_t address =
        get_address(work->device->handle, &info) + buffer->offset + arg->as.range.offset;
    memcpy(value, &address, sizeof address);
    add_access(work,
               wpl_buffer_access(buffer, arg->as.range.offset, size, WPL_STAGE_COMPUTE, true));
    return WPL_OK;
}

static wpl_result take_groups_from_buffer(launch *work, const wpl_grid *grid) {
    uint64_t size = sizeof(VkDispatchIndirectCommand);
    WPL_TRY(wpl_check_range(grid->buffer, work->device, "grid", grid->offset, &size));
    WPL_TRY(wpl_check_usage(grid->buffer, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT));
    const wpl_access access =
        wpl_buffer_access(grid->buffer, grid->offset, size, WPL_STAGE_INDIRECT, false);
    if (access.begin % sizeof(uint32_t) != 0)
        return wpl_fail(WPL_ERROR_ARGUMENT, "an indirect grid must start at a multiple of 4 bytes");
    work->command.as.dispatch.indirect = grid->buffer->handle;
    work->command.as.dispatch.indirect_offset = access.begin;
    add_access(work, access);
    return WPL_OK;
}

static wpl_result count_groups(launch *work, const wpl_grid *grid) {
    const wpl_kernel_info *info = &work->command.as.dispatch.program->info;
    const uint32_t *most = work->device->info.limits.group_count;
    uint64_t groups[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const bool as_given = grid->unit == WPL_GRID_GROUPS || grid->size[axis] <= 1;
        groups[axis] =
            as_given ? grid->size[axis] : wpl_divide_up(grid->size[axis], info->group_size[axis]);
        if (groups[axis] > UINT32_MAX || groups[axis] * info->group_size[axis] > 1ULL << 32)
            return wpl_fail(WPL_ERROR_LIMIT, "GLSL numbers at most 2^32 threads along an axis; "
                                             "give each thread more work, or split the launch");
    }
    if (info->folds_grid && groups[0] > most[0] && groups[1] == 1 && groups[2] == 1) {
        groups[1] = wpl_divide_up(groups[0], most[0]);
        groups[0] = wpl_divide_up(groups[0], groups[1]);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (groups[axis] > most[axis])
            return wpl_fail(WPL_ERROR_LIMIT,
                            "%" PRIu64 " workgroups along %c are more than this device's %u "
                            "(maxComputeWorkGroupCount); use larger workgroups, or a 1D launch "
                            "with wpl_thread_index() from <warpline/grid.glsl>",
                            groups[axis], "xyz"[axis], most[axis]);
        work->command.as.dispatch.groups[axis] = (uint32_t)groups[axis];
    }
    return WPL_OK;
}

static wpl_result read_status(const wpl_task *task, bool ran) {
    const uint32_t *words = task->from;
    if (!ran || words[0] == 0) return WPL_OK;
    if (task->read) return task->read(words, task->size, task->object->label, task->to);
    return wpl_fail(WPL_ERROR_KERNEL, "%s: the kernel reported failure %u", task->object->label,
                    words[0]);
}

wpl_task wpl_status_task(wpl_kernel *kernel, const wpl_engine_block *block, const void *words) {
    return (wpl_task){read_status, &kernel->object, words, block->user, block->size, block->read};
}

/* Gives each uniform and status block memory from the stream. A graph has its own way. */
static wpl_result place_blocks(launch *work, size_t *placed) {
    const wpl_dispatch *dispatch = &work->command.as.dispatch;
    for (; *placed < dispatch->block_count; ++*placed) {
        const wpl_engine_block *block = &dispatch->blocks[*placed];
        wpl_piece piece;
        WPL_TRY(wpl_take_piece(work->stream, block->is_status ? WPL_MEMORY_HOST : WPL_MEMORY_UPLOAD,
                               block->size, &piece));
        wpl_retain(&piece.buffer->resource.object); /* the next piece may start a new chunk */
        work->descriptors[block->binding].buffer =
            (VkDescriptorBufferInfo){piece.buffer->handle, piece.offset, block->size};
        add_access(work, wpl_buffer_access(piece.buffer, piece.offset, block->size,
                                           WPL_STAGE_COMPUTE, block->is_status));
        if (block->is_status) {
            memset(piece.bytes, 0, block->size);
            work->tasks[work->command.task_count++] =
                wpl_status_task(dispatch->kernel, block, piece.bytes);
        } else {
            memcpy(piece.bytes, dispatch->values + dispatch->program->value_offsets[block->binding],
                   block->size);
        }
    }
    return WPL_OK;
}

static wpl_result record_launch(launch *work) {
    size_t placed = 0;
    wpl_result result =
        work->stream->target == WPL_TARGET_GRAPH ? WPL_OK : place_blocks(work, &placed);
    if (result == WPL_OK) result = wpl_record(work->stream, &work->command);
    for (size_t i = work->command.access_count - placed; i < work->command.access_count; i++)
        wpl_release(&work->accesses[i].resource->object);
    return result;
}

static wpl_result build(launch *work, wpl_kernel *kernel, const wpl_program *program,
                        const wpl_call *call) {
    wpl_stream *stream = work->stream;
    work->command = (wpl_command){WPL_COMMAND_DISPATCH, work->accesses, .tasks = work->tasks};
    wpl_dispatch *dispatch = &work->command.as.dispatch;
    *dispatch = (wpl_dispatch){kernel,
                               program,
                               work->descriptors,
                               NULL,
                               .blocks = work->blocks,
                               .call = kernel->watch ? call : NULL};
    if (call->fixed_group_size && memcmp(call->fixed_group_size, program->info.group_size,
                                         sizeof program->info.group_size) != 0)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a repeat inside a graph keeps its workgroup size");
    WPL_TRY(WPL_RESERVE(stream->values, 2 * (size_t)program->value_size + 1));
    dispatch->values = stream->values.items;
    wpl_match match;
    WPL_TRY(wpl_match_arguments(program, call->args, call->count, &match, stream->values.items));

    memset(work->descriptors, 0, program->binding_count * sizeof *work->descriptors);
    for (uint32_t i = 0; i < program->binding_count; i++) WPL_TRY(bind(work, i, match.bindings[i]));
    for (uint32_t i = 0; i < match.address_count; i++)
        WPL_TRY(pass_address(work, match.addresses[i].arg,
                             dispatch->values + match.addresses[i].value_offset));
    return call->grid.unit == WPL_GRID_INDIRECT ? take_groups_from_buffer(work, &call->grid)
                                                : count_groups(work, &call->grid);
}

/* An edit that asks for more than the caller gives should not end a running program. */
static wpl_result build_with_earlier(launch *work, wpl_kernel *kernel, const wpl_call *call,
                                     wpl_result code) {
    char reason[WPL_MESSAGE_SIZE];
    strcpy(reason, wpl_last_error());
    const wpl_program *program = call->newest->earlier;
    while (program && build(work, kernel, program, call) != WPL_OK) program = program->earlier;
    wpl_fail(code, "%s", reason);
    if (!program) return code;
    wpl_watch_passed_over(kernel, call->newest);
    return WPL_OK;
}

wpl_result wpl_launch_call(wpl_stream *stream, wpl_kernel *kernel, const wpl_call *call) {
    launch work; /* too large to clear at each launch */
    work.stream = stream;
    work.device = stream->device;
    const wpl_result built = build(&work, kernel, call->newest, call);
    if (built != WPL_OK) WPL_TRY(build_with_earlier(&work, kernel, call, built));
    const wpl_dispatch *dispatch = &work.command.as.dispatch;
    const bool runs =
        dispatch->indirect || (dispatch->groups[0] && dispatch->groups[1] && dispatch->groups[2]);
    return runs ? record_launch(&work) : WPL_OK;
}

wpl_result wpl_launch(wpl_stream *stream, wpl_kernel *kernel, wpl_grid grid, const wpl_arg *args,
                      size_t arg_count) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_keep(stream, wpl_check_handle(kernel, stream->device, "kernel")));
    if (kernel->watch) wpl_kernel_refresh(kernel);
    const wpl_call call = {grid, args, arg_count, kernel->program, NULL};
    const double start = wpl_call_begin(stream->device);
    wpl_result result = arg_count ? wpl_check_given(args, "args") : WPL_OK;
    if (result == WPL_OK) result = wpl_launch_call(stream, kernel, &call);
    wpl_call_end(stream->device, "launch", kernel->object.label, start);
    if (result == WPL_OK) return WPL_OK;
    return wpl_keep(stream, wpl_fail(result, "%s: %s", kernel->object.label, wpl_last_error()));
}
