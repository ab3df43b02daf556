/* Device memory: large blocks from the driver, cut into spans. */
#ifndef WPL_MEMORY_BLOCKS_H
#define WPL_MEMORY_BLOCKS_H

#include "device.h"

/* Whatever the host maps is coherent: Vulkan guarantees such a type, so nothing is ever flushed. */
typedef enum wpl_memory_kind {
    WPL_MEMORY_DEVICE,
    WPL_MEMORY_HOST,   /* cached where possible, since the host reads it */
    WPL_MEMORY_UPLOAD, /* on the device where possible; the host only writes it */
    WPL_MEMORY_IMAGE,  /* apart from buffers, so that bufferImageGranularity never matters */
    WPL_MEMORY_KIND_COUNT
} wpl_memory_kind;

typedef struct wpl_span {
    struct wpl_block *block; /* NULL for no span */
    VkDeviceMemory memory;
    uint64_t offset, size;
    uint8_t *mapped; /* NULL where the host cannot reach it */
} wpl_span;

typedef struct wpl_blocks {
    wpl_lock lock;
    VkPhysicalDeviceMemoryProperties types;
    struct wpl_block *first[WPL_MEMORY_KIND_COUNT];
} wpl_blocks;

wpl_result wpl_span_allocate(wpl_device *device, wpl_blocks *blocks, wpl_memory_kind kind,
                             const VkMemoryRequirements *needs, wpl_span *span);
void wpl_span_free(wpl_device *device, wpl_blocks *blocks, const wpl_span *span);

/* Frees the blocks that hold no span. */
void wpl_blocks_trim(wpl_device *device, wpl_blocks *blocks);

#endif
