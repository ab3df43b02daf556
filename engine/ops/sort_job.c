#include "sort_job.h"

#include "sort_offsets.comp.h"
#include "sort_prepare.comp.h"

#include <inttypes.h>

enum { OFFSETS_EACH = 4, LINE_BYTES = 128 };

uint32_t wpl_sort_log2_up(uint64_t value) {
    uint32_t bits = 0;
    while (((uint64_t)1 << bits) < value) bits++;
    return bits;
}

/* Vulkan promises only four storage buffers, so the spare values share the state's. */
uint64_t wpl_sort_state_size(const sort_job *job, uint64_t table_words, bool spare_side) {
    return wpl_align_up(sizeof(sort_state_head) + 4 * table_words, LINE_BYTES) +
           (spare_side && job->desc->values ? 4 * job->desc->count : 0);
}

wpl_result wpl_sort_reserve(sort_job *job, uint64_t table_words, bool spare_side) {
    const uint64_t count = job->desc->count;
    const uint64_t size = wpl_sort_state_size(job, table_words, spare_side);
    if (size > job->info->limits.storage_range)
        return wpl_stream_fail(job->stream, WPL_ERROR_LIMIT,
                               "%" PRIu64 " values and the sort's tables take %" PRIu64
                               " bytes, but one binding holds at most %" PRIu64,
                               count, size, job->info->limits.storage_range);
    job->push.spare_values_at =
        (uint32_t)((wpl_sort_state_size(job, table_words, false) - sizeof(sort_state_head)) / 4);
    job->state = wpl_scratch(job->stream, size);
    job->spare_keys =
        spare_side ? wpl_scratch(job->stream, count * 4 * job->key_words) : job->state;
    return wpl_stream_error(job->stream);
}

wpl_result wpl_sort_prepare(sort_job *job) {
    wpl_buffer *counts = job->desc->count_from ? job->desc->count_from : job->desc->keys;
    sort_push push = job->push;
    push.keys_at = wpl_window_lead(counts, 0) / 4;
    const wpl_kernel_desc prepare = {.embedded = &sort_prepare_kernel};
    return WPL_LAUNCH(job->stream, wpl_kernel_shared(job->device, &prepare),
                      wpl_threads(SORT_START_WORDS), wpl_buf("state", job->state),
                      wpl_window("counts", counts, 0, 4), wpl_bytes("job", &push, sizeof push));
}

static wpl_result report_descent(const uint32_t *words, size_t size, const char *kernel,
                                 void *user) {
    (void)words, (void)size, (void)kernel, (void)user;
    return wpl_fail(WPL_ERROR_KERNEL, "sort: segment_offsets must not descend");
}

wpl_result wpl_sort_take_offsets(const sort_job *job, uint64_t first_segment) {
    wpl_buffer *offsets = job->desc->segment_offsets;
    const uint64_t count = job->push.segment_count + (uint64_t)1;
    sort_push push = job->push;
    push.keys_at = wpl_window_lead(offsets, 4 * first_segment) / 4;
    const wpl_kernel_desc kernel = {.embedded = &sort_offsets_kernel};
    const uint64_t threads = WPL_MIN(wpl_divide_up(count, OFFSETS_EACH), 1 << 22);
    return WPL_LAUNCH(
        job->stream, wpl_kernel_shared(job->device, &kernel), wpl_threads(threads),
        wpl_buf("state", job->state), wpl_window("offsets", offsets, 4 * first_segment, 4 * count),
        wpl_status("Status", 4, report_descent, NULL), wpl_bytes("job", &push, sizeof push));
}

wpl_result wpl_sort_launch(const sort_job *job, const sort_kernel *kernel, uint64_t groups) {
    const wpl_sort_desc *desc = job->desc;
    const wpl_arg *own = kernel->constants;
    const wpl_arg constants[] = {wpl_u32("#0", kernel->group),
                                 wpl_bool("FLOAT_KEYS", job->float_keys),
                                 wpl_bool("HAS_VALUES", desc->values != NULL),
                                 own[0],
                                 own[1],
                                 own[2],
                                 own[3],
                                 own[4]};
    const wpl_kernel_desc specialized = {.embedded = kernel->by_key_words[job->key_words - 1],
                                         .constants = constants,
                                         .constant_count = WPL_COUNT(constants),
                                         .subgroup_size = kernel->subgroup_size,
                                         .unchecked = true};
    return WPL_LAUNCH(job->stream, wpl_kernel_shared(job->device, &specialized), wpl_groups(groups),
                      wpl_buf("state", job->state), wpl_buf("spare_keys", job->spare_keys),
                      wpl_window("keys", desc->keys, 0, desc->count * 4 * job->key_words),
                      desc->values ? wpl_window("values", desc->values, 0, desc->count * 4)
                                   : wpl_buf("values", job->state),
                      wpl_bytes("job", &job->push, sizeof job->push));
}
