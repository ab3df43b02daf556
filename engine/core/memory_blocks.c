#include "memory_blocks.h"

#include <inttypes.h>
#include <stdlib.h>

/* Blocks start small, for a quick first result, and double. A span of over half the largest
 * gets a block to itself. */
static const uint64_t FIRST_BLOCK = 2 * WPL_MIB, LARGEST_BLOCK = 64 * WPL_MIB;

typedef struct gap {
    uint64_t begin, end;
} gap;

typedef struct wpl_block {
    struct wpl_block *next;
    wpl_memory_kind kind;
    uint32_t type;
    VkDeviceMemory memory;
    uint64_t size;
    uint8_t *mapped;
    size_t span_count;
    WPL_ARRAY(gap) gaps; /* in order; always has room for a freed span's */
} wpl_block;

static void remove_gap(wpl_block *block, gap *old) {
    const gap *end = block->gaps.items + block->gaps.count--;
    memmove(old, old + 1, (size_t)(end - old - 1) * sizeof *old);
}

static void insert_gap(wpl_block *block, gap *place, gap added) {
    const gap *end = block->gaps.items + block->gaps.count++;
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = added;
}

/* First fit. */
static bool cut(wpl_block *block, const VkMemoryRequirements *needs, wpl_span *span) {
    if (!(needs->memoryTypeBits >> block->type & 1) ||
        WPL_RESERVE(block->gaps, block->span_count + 2) != WPL_OK)
        return false;
    for (gap *room = block->gaps.items; room < block->gaps.items + block->gaps.count; room++) {
        const uint64_t begin = wpl_align_up(room->begin, needs->alignment);
        const gap after = {begin + needs->size, room->end};
        if (after.begin > after.end) continue;
        room->end = begin;
        if (after.begin < after.end) insert_gap(block, room + 1, after);
        if (room->begin == room->end) remove_gap(block, room);
        block->span_count++;
        *span = (wpl_span){block, block->memory, begin, needs->size,
                           block->mapped ? block->mapped + begin : NULL};
        return true;
    }
    return false;
}

static void mend(wpl_block *block, gap freed) {
    gap *first = block->gaps.items, *place = first;
    while (place < first + block->gaps.count && place->begin < freed.begin) place++;
    if (place < first + block->gaps.count && place->begin == freed.end) {
        freed.end = place->end;
        remove_gap(block, place);
    }
    if (place > first && place[-1].end == freed.begin)
        place[-1].end = freed.end;
    else
        insert_gap(block, place, freed);
    block->span_count--;
}

static void destroy_block(wpl_device *device, wpl_block *block) {
    device->vk.vkFreeMemory(device->handle, block->memory, NULL);
    device->stats.reserved_memory -= block->size;
    free(block->gaps.items);
    free(block);
}

static bool is_mapped(const wpl_device *device, wpl_memory_kind kind) {
    return kind == WPL_MEMORY_HOST || kind == WPL_MEMORY_UPLOAD ||
           (kind == WPL_MEMORY_DEVICE && device->info.unified_memory);
}

/* Of the types in `allowed`; -1 if none will do. The driver lists faster types first. */
static int best_type(const wpl_device *device, const wpl_blocks *blocks, wpl_memory_kind kind,
                     uint32_t allowed) {
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags ordinary =
        mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryPropertyFlags required = is_mapped(device, kind) ? mappable : 0;
    const VkMemoryPropertyFlags preferred = kind == WPL_MEMORY_HOST
                                                ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                                : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    int fallback = -1;
    for (uint32_t type = 0; type < blocks->types.memoryTypeCount; type++) {
        const VkMemoryPropertyFlags flags = blocks->types.memoryTypes[type].propertyFlags;
        if (!(allowed >> type & 1) || (flags & required) != required || (flags & ~ordinary))
            continue;
        if (flags & preferred) return (int)type;
        if (fallback < 0) fallback = (int)type;
    }
    return fallback;
}

static wpl_result add_block(wpl_device *device, wpl_blocks *blocks, wpl_memory_kind kind,
                            uint32_t type, uint64_t size) {
    if (size > blocks->types.memoryHeaps[blocks->types.memoryTypes[type].heapIndex].size)
        return WPL_ERROR_MEMORY;
    const VkMemoryAllocateFlagsInfo addressable = {.sType =
                                                       VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                   .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        device->info.has[WPL_FEATURE_BUFFER_ADDRESS] ? &addressable : NULL, size, type};
    wpl_block *block = wpl_allocate(sizeof *block);
    if (!block) return WPL_ERROR_MEMORY;
    *block = (wpl_block){.next = blocks->first[kind], .kind = kind, .type = type, .size = size};
    device->stats.reserved_memory += size;

    wpl_result result = WPL_RESERVE(block->gaps, 3);
    if (result == WPL_OK) result = WPL_CREATE(device, vkAllocateMemory, &info, block->memory);
    if (result == WPL_OK && is_mapped(device, kind))
        result = WPL_VK(device, vkMapMemory, block->memory, 0, size, 0, (void **)&block->mapped);
    if (result != WPL_OK) {
        destroy_block(device, block);
        return result;
    }
    insert_gap(block, block->gaps.items, (gap){0, size});
    blocks->first[kind] = block;
    return WPL_OK;
}

static wpl_result allocate(wpl_device *device, wpl_blocks *blocks, wpl_memory_kind kind,
                           const VkMemoryRequirements *needs, wpl_span *span) {
    uint64_t size = FIRST_BLOCK;
    for (wpl_block *block = blocks->first[kind]; block; block = block->next) {
        if (cut(block, needs, span)) return WPL_OK;
        size = WPL_MIN(2 * size, LARGEST_BLOCK);
    }
    if (needs->size > size || needs->size > LARGEST_BLOCK / 2) size = needs->size;

    /* The window onto device memory can be small, so uploads fall back to the host's. */
    uint32_t allowed = needs->memoryTypeBits;
    for (int type; (type = best_type(device, blocks, kind, allowed)) >= 0;
         allowed &= ~(1U << type)) {
        const wpl_result result = add_block(device, blocks, kind, (uint32_t)type, size);
        if (result == WPL_OK && cut(blocks->first[kind], needs, span)) return WPL_OK;
        if (result != WPL_ERROR_MEMORY) WPL_TRY(result);
        if (kind != WPL_MEMORY_UPLOAD) break;
    }
    return wpl_fail(WPL_ERROR_MEMORY,
                    "out of %s memory: asked for %" PRIu64 " bytes with %" PRIu64 " in use",
                    kind == WPL_MEMORY_HOST ? "mapped host" : "device", needs->size,
                    (uint64_t)device->stats.buffer_memory);
}

wpl_result wpl_span_allocate(wpl_device *device, wpl_blocks *blocks, wpl_memory_kind kind,
                             const VkMemoryRequirements *needs, wpl_span *span) {
    wpl_lock_acquire(&blocks->lock);
    const wpl_result result = allocate(device, blocks, kind, needs, span);
    wpl_lock_release(&blocks->lock);
    return result;
}

/* Frees the empty blocks from `link` on. */
static void trim_from(wpl_device *device, wpl_block **link) {
    while (*link) {
        wpl_block *block = *link;
        if (block->span_count > 0) {
            link = &block->next;
        } else {
            *link = block->next;
            destroy_block(device, block);
        }
    }
}

void wpl_span_free(wpl_device *device, wpl_blocks *blocks, const wpl_span *span) {
    wpl_block *block = span->block;
    if (!block) return;
    wpl_lock_acquire(&blocks->lock);
    mend(block, (gap){span->offset, span->offset + span->size});
    if (block->span_count == 0) {
        /* The newest ordinary block stays, or one image made and destroyed in a loop would
         * allocate each time. */
        wpl_block **first = &blocks->first[block->kind];
        trim_from(device, (*first)->size <= LARGEST_BLOCK ? &(*first)->next : first);
    }
    wpl_lock_release(&blocks->lock);
}

void wpl_blocks_trim(wpl_device *device, wpl_blocks *blocks) {
    wpl_lock_acquire(&blocks->lock);
    for (size_t kind = 0; kind < WPL_MEMORY_KIND_COUNT; kind++)
        trim_from(device, &blocks->first[kind]);
    wpl_lock_release(&blocks->lock);
}
