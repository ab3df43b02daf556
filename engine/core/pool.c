#include "pool.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SMALLEST_STEP = 256, SPARE_SHARE = 8 /* spares may hold 1/8 of the device's memory */ };

/* Sizes round up by at most 1/32, or to the next 256 bytes. */
static size_t size_class(uint64_t size, uint64_t *capacity) {
    uint64_t step = SMALLEST_STEP;
    size_t doublings = 0;
    for (; size > 2 * WPL_CLASSES_PER_DOUBLING * step; step *= 2) doublings++;
    const uint64_t steps = wpl_divide_up(WPL_MAX(size, 1), step);
    *capacity = steps * step;
    return doublings * WPL_CLASSES_PER_DOUBLING + (size_t)steps - 1;
}

static wpl_buffer **spares_for(const wpl_buffer *buffer) {
    uint64_t capacity;
    return &buffer->resource.object.device->pool
                ->spares[buffer->memory][size_class(buffer->capacity, &capacity)];
}

static void destroy_buffer(wpl_device *device, wpl_buffer *buffer) {
    device->vk.vkDestroyBuffer(device->handle, buffer->handle, NULL);
    wpl_span_free(device, &device->pool->blocks, &buffer->span);
    free(buffer);
}

static wpl_buffer *pop(wpl_buffer **list) {
    wpl_buffer *buffer = *list;
    if (buffer) *list = buffer->next_spare;
    return buffer;
}

static void push(wpl_buffer **list, wpl_buffer *buffer) {
    buffer->next_spare = *list;
    *list = buffer;
}

/* Largest first, until `kept` bytes remain. The caller holds the lock. */
static void drop_spares(wpl_device *device, uint64_t kept) {
    struct wpl_pool *pool = device->pool;
    for (size_t size = WPL_SIZE_CLASSES; size-- > 0 && pool->spare_bytes > kept;)
        for (size_t memory = 0; memory < WPL_COUNT(pool->spares); memory++)
            while (pool->spare_bytes > kept && pool->spares[memory][size]) {
                wpl_buffer *buffer = pop(&pool->spares[memory][size]);
                pool->spare_bytes -= buffer->capacity;
                destroy_buffer(device, buffer);
            }
}

static void recycle(wpl_object *object) {
    wpl_buffer *buffer = (wpl_buffer *)object;
    wpl_device *device = object->device;
    struct wpl_pool *pool = device->pool;
    const uint64_t budget = device->info.memory / SPARE_SHARE;
    device->stats.buffer_memory -= buffer->capacity;
    if (buffer->capacity > budget) {
        destroy_buffer(device, buffer);
        return;
    }
    wpl_lock_acquire(&pool->lock);
    drop_spares(device, budget - buffer->capacity);
    pool->spare_bytes += buffer->capacity;
    push(spares_for(buffer), buffer);
    wpl_lock_release(&pool->lock);
}

wpl_result wpl_pool_span(wpl_device *device, wpl_memory_kind memory,
                         const VkMemoryRequirements *needs, wpl_span *span) {
    const wpl_result result = wpl_span_allocate(device, &device->pool->blocks, memory, needs, span);
    if (result != WPL_ERROR_MEMORY) return result;
    wpl_pool_trim(device);
    return wpl_span_allocate(device, &device->pool->blocks, memory, needs, span);
}

static wpl_result back_with_memory(wpl_device *device, wpl_buffer *buffer) {
    buffer->usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                    VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (device->info.has[WPL_FEATURE_BUFFER_ADDRESS])
        buffer->usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    uint32_t families[2];
    const uint32_t shared = wpl_shared_families(device, families);
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = WPL_MIN(buffer->capacity, device->info.limits.buffer_size),
        .usage = buffer->usage,
        .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = shared,
        .pQueueFamilyIndices = families};
    WPL_TRY(WPL_CREATE(device, vkCreateBuffer, &info, buffer->handle));
    buffer->resource.key = (uint64_t)buffer->handle;
    VkMemoryRequirements needs;
    device->vk.vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    needs.alignment = WPL_MAX(needs.alignment, SMALLEST_STEP);
    WPL_TRY(wpl_pool_span(device, buffer->memory, &needs, &buffer->span));
    return WPL_VK(device, vkBindBufferMemory, buffer->handle, buffer->span.memory,
                  buffer->span.offset);
}

static wpl_buffer *create_buffer(wpl_device *device, wpl_memory_kind memory, uint64_t capacity) {
    wpl_buffer *buffer = wpl_allocate(sizeof *buffer);
    if (!buffer) return NULL;
    buffer->owner = buffer;
    buffer->memory = memory;
    buffer->capacity = capacity;
    buffer->resource.host_reads = memory == WPL_MEMORY_HOST;
    if (back_with_memory(device, buffer) == WPL_OK) return buffer;
    destroy_buffer(device, buffer);
    return NULL;
}

wpl_buffer *wpl_pool_take(wpl_device *device, wpl_memory_kind memory, uint64_t size,
                          const char *label) {
    if (size > device->info.limits.buffer_size || size >> 60) {
        wpl_fail(WPL_ERROR_LIMIT,
                 "%s: %" PRIu64 " bytes are more than this device's largest buffer, %" PRIu64
                 " (maxMemoryAllocationSize); split the data",
                 label ? label : "buffer", size, device->info.limits.buffer_size);
        return NULL;
    }
    struct wpl_pool *pool = device->pool;
    uint64_t capacity;
    wpl_buffer **spares = &pool->spares[memory][size_class(size, &capacity)];
    wpl_lock_acquire(&pool->lock);
    wpl_buffer *buffer = pop(spares);
    if (buffer) pool->spare_bytes -= capacity;
    wpl_lock_release(&pool->lock);
    if (!buffer) buffer = create_buffer(device, memory, capacity);
    if (!buffer) return NULL;

    wpl_object_init(&buffer->resource.object, device, recycle, label ? label : "a buffer");
    atomic_init(&buffer->resource.streams, 0);
    atomic_init(&buffer->resource.needs_zeros, false);
    buffer->size = size;
    if (label || buffer->named)
        wpl_name_object(device, VK_OBJECT_TYPE_BUFFER, buffer->resource.key, label ? label : "");
    buffer->named = label;
    device->stats.buffer_memory += capacity;
    return buffer;
}

static void recycle_view(wpl_object *object) {
    wpl_buffer *view = (wpl_buffer *)object;
    struct wpl_pool *pool = object->device->pool;
    if (view->owner != view) wpl_release(&view->owner->resource.object);
    wpl_lock_acquire(&pool->lock);
    push(&pool->spare_views, view);
    wpl_lock_release(&pool->lock);
}

wpl_buffer *wpl_pool_take_view(wpl_device *device, wpl_buffer *owner, const char *label) {
    wpl_lock_acquire(&device->pool->lock);
    wpl_buffer *view = pop(&device->pool->spare_views);
    wpl_lock_release(&device->pool->lock);
    if (!view) view = wpl_allocate(sizeof *view);
    if (!view) return NULL;
    wpl_object_init(&view->resource.object, device, recycle_view, label);
    view->owner = owner ? owner : view;
    if (owner) wpl_retain(&owner->resource.object);
    return view;
}

void wpl_pool_trim(wpl_device *device) {
    struct wpl_pool *pool = device->pool;
    wpl_lock_acquire(&pool->lock);
    drop_spares(device, 0);
    while (pool->spare_views) free(pop(&pool->spare_views));
    wpl_lock_release(&pool->lock);
    wpl_blocks_trim(device, &pool->blocks);
}

wpl_result wpl_pool_open(wpl_device *device) {
    device->pool = wpl_allocate(sizeof *device->pool);
    if (!device->pool) return WPL_ERROR_MEMORY;
    device->instance.vkGetPhysicalDeviceMemoryProperties(device->physical,
                                                         &device->pool->blocks.types);
    return WPL_OK;
}

void wpl_pool_close(wpl_device *device) {
    if (device->pool) wpl_pool_trim(device);
    free(device->pool);
}
