#include "pool.h"
#include "stream.h"

#include <inttypes.h>

/* A loop that makes, uses and destroys buffers without ever waiting may get this far ahead. */
static const uint64_t MAX_ORPHANED_BYTES = 256 * WPL_MIB;

wpl_buffer *wpl_buffer_allocate(wpl_device *device, wpl_memory_kind memory, uint64_t size,
                                const char *label) {
    const uint64_t allowed = WPL_MAX(MAX_ORPHANED_BYTES, device->info.memory / 16);
    if (device->pool->orphaned_bytes > allowed) {
        device->pool->orphaned_bytes = 0;
        wpl_streams_drain(device);
    }
    wpl_buffer *buffer = wpl_pool_take(device, memory, size, label);
    if (buffer || wpl_last_result() != WPL_ERROR_MEMORY) return buffer;
    wpl_streams_drain(device);
    return wpl_pool_take(device, memory, size, label);
}

static wpl_result give_contents(wpl_buffer *buffer, const wpl_buffer_desc *desc) {
    wpl_device *device = buffer->resource.object.device;
    if (desc->size == 0 || (desc->uninitialized && !desc->data)) return WPL_OK;
    if (buffer->span.mapped && desc->data) {
        memcpy(buffer->span.mapped, desc->data, desc->size);
    } else if (buffer->span.mapped && (desc->mapped || device->adopted)) {
        memset(buffer->span.mapped, 0, desc->size);
    } else if (desc->data) {
        wpl_write(wpl_setup_begin(device), buffer, 0, desc->data, desc->size);
        return wpl_setup_end(device);
    } else {
        buffer->resource.needs_zeros = true;
        /* A guest's first use is likely in a host's recording, where nothing may be submitted. */
        if (device->adopted) return wpl_zero_now(buffer);
    }
    return WPL_OK;
}

wpl_buffer *wpl_buffer_create(wpl_device *device, const wpl_buffer_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_given(desc, "desc") != WPL_OK) return NULL;
    wpl_buffer *buffer = wpl_buffer_allocate(
        device, desc->mapped ? WPL_MEMORY_HOST : WPL_MEMORY_DEVICE, desc->size, desc->label);
    if (!buffer || give_contents(buffer, desc) == WPL_OK) return wpl_hand_out(buffer);
    wpl_release(&buffer->resource.object);
    return NULL;
}

void wpl_buffer_destroy(wpl_buffer *buffer) {
    if (buffer && buffer->capacity && buffer->resource.object.references > 1)
        buffer->resource.object.device->pool->orphaned_bytes += buffer->capacity;
    wpl_take_back(buffer);
}

wpl_result wpl_check_range(const wpl_buffer *buffer, const wpl_device *device, const char *name,
                           uint64_t offset, uint64_t *size) {
    WPL_TRY(wpl_check_handle(buffer, device, name));
    if (*size == WPL_WHOLE) *size = buffer->size - WPL_MIN(offset, buffer->size);
    if (offset <= buffer->size && *size <= buffer->size - offset) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "'%s' (%s) has %" PRIu64 " bytes, too few for %" PRIu64 " at offset %" PRIu64,
                    name, buffer->resource.object.label, buffer->size, *size, offset);
}

wpl_result wpl_check_usage(const wpl_buffer *buffer, VkBufferUsageFlagBits usage) {
    if (buffer->usage & usage) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "%s must be created with VK_BUFFER_USAGE_%s_BIT for this",
                    buffer->resource.object.label,
                    usage == VK_BUFFER_USAGE_STORAGE_BUFFER_BIT    ? "STORAGE_BUFFER"
                    : usage == VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT  ? "UNIFORM_BUFFER"
                    : usage == VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT ? "INDIRECT_BUFFER"
                    : usage == VK_BUFFER_USAGE_TRANSFER_SRC_BIT    ? "TRANSFER_SRC"
                    : usage == VK_BUFFER_USAGE_TRANSFER_DST_BIT    ? "TRANSFER_DST"
                                                                   : "SHADER_DEVICE_ADDRESS");
}

wpl_buffer *wpl_buffer_slice(wpl_buffer *buffer, uint64_t offset, uint64_t size) {
    wpl_device *device = buffer ? buffer->resource.object.device : NULL;
    if (wpl_check_range(buffer, device, "buffer", offset, &size) != WPL_OK) return NULL;
    wpl_buffer *slice = wpl_pool_take_view(device, buffer->owner, buffer->resource.object.label);
    if (!slice) return NULL;
    slice->handle = buffer->handle;
    slice->usage = buffer->usage;
    slice->offset = buffer->offset + offset;
    slice->size = size;
    return wpl_hand_out(slice);
}

uint64_t wpl_buffer_size(const wpl_buffer *buffer) { return buffer ? buffer->size : 0; }

void *wpl_buffer_map(wpl_buffer *buffer) {
    if (buffer && buffer->owner->resource.host_reads) return wpl_buffer_bytes(buffer);
    if (buffer)
        wpl_fail(WPL_ERROR_ARGUMENT, "%s is not mapped: create it with .mapped, or use wpl_read",
                 buffer->resource.object.label);
    else
        wpl_fail_null("buffer");
    return NULL;
}

uint32_t wpl_window_lead(const wpl_buffer *buffer, uint64_t offset) {
    enum { VECTOR_SIZE = 16 };
    if (!buffer) return 0;
    const uint32_t alignment = buffer->resource.object.device->info.limits.storage_alignment;
    return (uint32_t)(buffer->offset + offset) & (WPL_MAX(alignment, VECTOR_SIZE) - 1);
}

bool wpl_buffers_overlap(const wpl_buffer *a, uint64_t a_size, const wpl_buffer *b,
                         uint64_t b_size) {
    if (!a || !b || a->handle != b->handle) return false;
    return WPL_MAX(a->offset, b->offset) <
           WPL_MIN(a->offset + WPL_MIN(a_size, a->size), b->offset + WPL_MIN(b_size, b->size));
}

bool wpl_buffers_distance(const wpl_buffer *from, const wpl_buffer *to, int64_t *bytes) {
    if (!from || !to || from->handle != to->handle) return false;
    *bytes = (int64_t)to->offset - (int64_t)from->offset;
    return true;
}

bool wpl_buffers_coincide(const wpl_buffer *a, const wpl_buffer *b) {
    int64_t bytes;
    return wpl_buffers_distance(a, b, &bytes) && bytes == 0;
}
