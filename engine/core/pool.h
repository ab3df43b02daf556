/* Keeps released buffers, each with its VkBuffer, so that making one is popping a list.
 *
 * A buffer never shares a VkBuffer with another: plain robust access confines a stray write only to
 * the VkBuffer's memory. */
#ifndef WPL_POOL_H
#define WPL_POOL_H

#include "resource.h"

enum { WPL_CLASSES_PER_DOUBLING = 32, WPL_SIZE_CLASSES = 56 * WPL_CLASSES_PER_DOUBLING };

struct wpl_pool {
    wpl_blocks blocks;
    wpl_lock lock;
    wpl_buffer *spares[WPL_MEMORY_IMAGE][WPL_SIZE_CLASSES];
    wpl_buffer *spare_views;
    uint64_t spare_bytes;
    _Atomic uint64_t orphaned_bytes; /* lately destroyed by the user while work held them */
};

wpl_result wpl_pool_open(wpl_device *device);
void wpl_pool_close(wpl_device *device);
void wpl_pool_trim(wpl_device *device);

/* A buffer with one reference, which returns to the pool when the last is released. Never waits. */
wpl_buffer *wpl_pool_take(wpl_device *device, wpl_memory_kind memory, uint64_t size,
                          const char *label);

/* The same with no memory, for a slice of `owner`, or for a wrap if that is NULL. */
wpl_buffer *wpl_pool_take_view(wpl_device *device, wpl_buffer *owner, const char *label);

/* Trims the pool and tries again if memory is short. */
wpl_result wpl_pool_span(wpl_device *device, wpl_memory_kind memory,
                         const VkMemoryRequirements *needs, wpl_span *span);

#endif
