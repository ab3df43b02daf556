/* Buffers and images that pass between a host and the engine. */
#include "core/pool.h"
#include "core/stream.h"
#include "core/types.h"

wpl_buffer *wpl_vk_wrap_buffer(wpl_device *device, const wpl_vk_buffer *buffer) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_given(buffer, "buffer") != WPL_OK)
        return NULL;
    if (!buffer->buffer || !buffer->usage || buffer->size > UINT64_MAX - 1 - buffer->offset) {
        wpl_fail(WPL_ERROR_ARGUMENT, "wrapping a buffer takes its handle, its usage and a size "
                                     "other than VK_WHOLE_SIZE");
        return NULL;
    }
    wpl_buffer *wrap =
        wpl_pool_take_view(device, NULL, buffer->label ? buffer->label : "the host's buffer");
    if (!wrap) return NULL;
    wrap->resource.key = (uint64_t)buffer->buffer;
    wrap->resource.streams = UINT64_MAX; /* through other wraps, any stream may have used it */
    wrap->handle = buffer->buffer;
    wrap->usage = buffer->usage;
    wrap->offset = buffer->offset;
    wrap->size = buffer->size;
    return wpl_hand_out(wrap);
}

wpl_vk_buffer wpl_vk_get_buffer(wpl_buffer *buffer) {
    if (!buffer || wpl_zero_now(buffer->owner) != WPL_OK) return (wpl_vk_buffer){0};
    buffer->owner->resource.streams = UINT64_MAX; /* it may come back wrapped */
    return (wpl_vk_buffer){buffer->handle, buffer->offset, buffer->size, buffer->usage,
                           buffer->resource.object.label};
}

wpl_image *wpl_vk_wrap_image(wpl_device *device, const wpl_vk_image *image) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_given(image, "image") != WPL_OK)
        return NULL;
    const wpl_image_desc desc = {image->width, image->height,
                                 image->depth, wpl_format_from_vulkan(image->format),
                                 NULL,         image->label ? image->label : "the host's image"};
    if (!image->image || !image->usage) {
        wpl_fail(WPL_ERROR_ARGUMENT, "wrapping an image takes its handle and its usage");
        return NULL;
    }
    wpl_image *wrap = wpl_image_allocate(device, &desc);
    if (!wrap) return NULL;
    wrap->resource.key = (uint64_t)image->image;
    wrap->resource.streams = UINT64_MAX;
    wrap->handle = image->image;
    wrap->view = image->view;
    wrap->usage = image->usage;
    const bool bindable = image->usage & (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    if (wrap->view || !bindable || wpl_image_create_view(wrap) == WPL_OK) return wpl_hand_out(wrap);
    wpl_release(&wrap->resource.object);
    return NULL;
}

wpl_vk_image wpl_vk_get_image(wpl_image *image) {
    if (!image) return (wpl_vk_image){0};
    image->resource.streams = UINT64_MAX;
    const wpl_image_desc *desc = &image->desc;
    return (wpl_vk_image){image->handle, image->view,  wpl_format_to_vulkan(desc->format),
                          desc->width,   desc->height, desc->depth,
                          image->usage,  desc->label};
}

static wpl_result check_handover(wpl_stream *stream, const void *resource, const char *name) {
    WPL_TRY(wpl_stream_error(stream));
    if (stream->target == WPL_TARGET_GRAPH)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "acquire and release go around a replay, not in a graph");
    return wpl_check_handle(resource, stream->device, name);
}

static wpl_result hand_over(wpl_stream *stream, wpl_access access, bool is_image, wpl_vk_use host,
                            bool acquires) {
    const uint32_t indirect = 1U << WPL_STAGE_INDIRECT;
    const bool feeds_launches =
        !is_image && (wpl_accessed_buffer(&access)->usage & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    const wpl_scope engine = wpl_scope_of(WPL_ALL_STAGES & ~(feeds_launches ? 0 : indirect));
    const uint32_t own_family = stream->device->queues[0].family;
    const bool moves = host.other_family && host.family != own_family;
    const uint32_t ours = moves ? own_family : VK_QUEUE_FAMILY_IGNORED;
    const uint32_t theirs = moves ? host.family : VK_QUEUE_FAMILY_IGNORED;
    /* The other family's half of a transfer carries the stages that are used there. Without
     * stages, ALL_COMMANDS chains with whatever semaphore does the ordering. */
    if (moves || !host.stages) {
        host.stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        host.access = 0;
    }
    const wpl_handover acquire = {is_image,
                                  host.stages,
                                  engine.stages,
                                  host.access,
                                  engine.reads | engine.writes,
                                  host.layout,
                                  VK_IMAGE_LAYOUT_GENERAL,
                                  theirs,
                                  ours};
    const wpl_handover release = {is_image,
                                  engine.stages,
                                  host.stages,
                                  engine.writes,
                                  host.access,
                                  VK_IMAGE_LAYOUT_GENERAL,
                                  host.layout ? host.layout : VK_IMAGE_LAYOUT_GENERAL,
                                  ours,
                                  theirs};
    if (access.begin == access.end) return WPL_OK;
    return wpl_record(stream, &(wpl_command){WPL_COMMAND_HANDOVER, &access, 1,
                                             .as.handover = acquires ? acquire : release});
}

static wpl_result hand_buffer(wpl_stream *stream, wpl_buffer *buffer, wpl_vk_use use,
                              bool acquires) {
    WPL_TRY(check_handover(stream, buffer, "buffer"));
    return hand_over(stream, wpl_buffer_access(buffer, 0, buffer->size, WPL_STAGE_COMPUTE, true),
                     false, use, acquires);
}

static wpl_result hand_image(wpl_stream *stream, wpl_image *image, wpl_vk_use use, bool acquires) {
    WPL_TRY(check_handover(stream, image, "image"));
    return hand_over(stream, wpl_image_access(image, WPL_STAGE_COMPUTE, true), true, use, acquires);
}

wpl_result wpl_vk_acquire_buffer(wpl_stream *stream, wpl_buffer *buffer, wpl_vk_use last) {
    return wpl_keep(stream, hand_buffer(stream, buffer, last, true));
}

wpl_result wpl_vk_release_buffer(wpl_stream *stream, wpl_buffer *buffer, wpl_vk_use next) {
    return wpl_keep(stream, hand_buffer(stream, buffer, next, false));
}

wpl_result wpl_vk_acquire_image(wpl_stream *stream, wpl_image *image, wpl_vk_use last) {
    return wpl_keep(stream, hand_image(stream, image, last, true));
}

wpl_result wpl_vk_release_image(wpl_stream *stream, wpl_image *image, wpl_vk_use next) {
    return wpl_keep(stream, hand_image(stream, image, next, false));
}
