/* A breadth-first work queue. Two buffers take turns: a level reads one and appends to the other,
 * and a one-thread kernel between levels turns the count into an indirect launch. */
#include <warpline/ops.h>

#include "work_queue_advance.comp.h"

enum { MAX_LEVELS = 1024, MAX_USER_ARGS = 32 };

/* As in the shaders. */
enum { HEADER_SIZE = 32, OVERFLOW_PROBLEM = 1 };
enum { PROBLEM, PROBLEM_LEVEL, ITEMS, LIMIT, STATUS_WORDS };

static wpl_result explain(const uint32_t *words, size_t size, const char *kernel, void *user) {
    (void)size, (void)kernel, (void)user;
    if (words[PROBLEM] == OVERFLOW_PROBLEM)
        return wpl_fail(WPL_ERROR_KERNEL,
                        "work queue: level %u has %u items, but the capacity is %u; raise it",
                        words[PROBLEM_LEVEL], words[ITEMS], words[LIMIT]);
    return wpl_fail(WPL_ERROR_KERNEL,
                    "work queue: %u items are left after %u levels; raise max_levels", words[ITEMS],
                    words[PROBLEM_LEVEL]);
}

/* 0, with the stream failed, if the description is wrong. */
static uint32_t checked_item_size(wpl_stream *stream, const wpl_work_desc *desc) {
    wpl_target level = {0};
    if (!desc)
        wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    else if (!desc->kernel)
        wpl_launch(stream, NULL, wpl_groups(0), NULL, 0);
    else if (wpl_kernel_resolve(desc->kernel, "WplThisLevel", &level) != WPL_OK)
        wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                        "the kernel must include \"warpline/work_queue.glsl\"");
    else if (desc->max_levels == 0 || desc->max_levels > MAX_LEVELS)
        wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "max_levels must be from 1 to %d", MAX_LEVELS);
    else if (desc->count > desc->capacity)
        wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the count, %u, is more than the capacity, %u",
                        desc->count, desc->capacity);
    else if (desc->arg_count > MAX_USER_ARGS)
        wpl_stream_fail(stream, WPL_ERROR_LIMIT, "there are more than %d arguments", MAX_USER_ARGS);
    else
        return level.layout->members[1].stride;
    return 0;
}

static void run_levels(wpl_stream *stream, const wpl_work_desc *desc, uint32_t item_size) {
    const uint64_t size = HEADER_SIZE + (uint64_t)desc->capacity * item_size;
    wpl_buffer *first = wpl_scratch(stream, size);
    wpl_buffer *levels[] = {first, wpl_scratch(stream, size)};
    wpl_kernel *advance = wpl_kernel_shared(
        wpl_stream_device(stream), &(wpl_kernel_desc){.embedded = &work_queue_advance_kernel});
    const uint32_t items_per_group = desc->items_per_group
                                         ? desc->items_per_group
                                         : wpl_kernel_get_info(desc->kernel)->group_size[0];
    wpl_arg args[MAX_USER_ARGS + 2];
    for (size_t i = 0; i < desc->arg_count; i++) args[i + 2] = desc->args[i];

    wpl_copy(stream, first, HEADER_SIZE, desc->items, 0, (uint64_t)desc->count * item_size);
    for (uint32_t level = 0; level <= desc->max_levels; level++) {
        wpl_buffer *filled = levels[level % 2], *emptied = levels[1 - level % 2];
        WPL_LAUNCH(stream, advance, wpl_groups(1), wpl_range("Filled", filled, 0, HEADER_SIZE),
                   wpl_range("Emptied", emptied, 0, HEADER_SIZE),
                   wpl_status("Status", STATUS_WORDS * sizeof(uint32_t), explain, NULL),
                   wpl_u32("level", level), wpl_u32("max_levels", desc->max_levels),
                   wpl_u32("capacity", desc->capacity), wpl_u32("first_count", desc->count),
                   wpl_u32("items_per_group", items_per_group));
        args[0] = wpl_buf("WplThisLevel", filled);
        args[1] = wpl_buf("WplNextLevel", emptied);
        if (level < desc->max_levels)
            wpl_launch(stream, desc->kernel, wpl_indirect(filled, 0), args, desc->arg_count + 2);
    }
}

wpl_result wpl_run_work(wpl_stream *stream, const wpl_work_desc *desc) {
    wpl_op_begin(stream, "work");
    const uint32_t item_size = checked_item_size(stream, desc);
    if (item_size && desc->count > 0 &&
        wpl_require(stream, "items", desc->items, (uint64_t)desc->count * item_size, 1) == WPL_OK)
        run_levels(stream, desc, item_size);
    return wpl_op_end(stream);
}
