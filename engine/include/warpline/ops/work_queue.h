/* Work that kernels make for themselves, level by level, with no trip to the CPU. */
#ifndef WARPLINE_OPS_WORK_QUEUE_H
#define WARPLINE_OPS_WORK_QUEUE_H

#include "../warpline.h"

typedef struct wpl_work_desc {
    /* Includes "warpline/work_queue.glsl", takes an item, and may append items for the next level.
     */
    wpl_kernel *kernel;
    const wpl_arg *args; /* its other arguments, the same at each level; at most 32 */
    size_t arg_count;

    wpl_buffer *items; /* the first level's, laid out as in a std430 array */
    uint32_t count;
    uint32_t capacity;        /* the most items that one level may have */
    uint32_t max_levels;      /* counting the first; at most 1,024 */
    uint32_t items_per_group; /* default: one for each invocation */
} wpl_work_desc;

/* Runs the kernel on each level's items. Too many items in a level, or items left after the last,
 * are WPL_ERROR_KERNEL when the work is done, with the figures that would have sufficed so far. */
WPL_API wpl_result wpl_run_work(wpl_stream *stream, const wpl_work_desc *desc);

#endif
