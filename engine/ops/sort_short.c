/* An array that fits in shared memory takes little longer to sort than to launch a kernel, so what
 * counts is the longest chain of dependent instructions. See shaders/ops/sort_short.comp. */
#include "sort_job.h"

#include "tuning.h"

#include "sort_short.comp.h"

enum { KEYS_PLACED_BY_GROUP = 32 };

wpl_result wpl_sort_short(sort_job *job) {
    const uint32_t group = wpl_knob_value(job->device, KNOB_sort_short_group);
    const uint32_t limit = wpl_knob_value(job->device, KNOB_sort_short_limit) / job->key_words;
    const uint32_t items = (uint32_t)wpl_divide_up(limit, group);
    const sort_kernel kernel = {
        {&sort_short_32_kernel, &sort_short_64_kernel},
        group,
        .constants = {wpl_u32("ITEMS", items), wpl_u32("PLACED", KEYS_PLACED_BY_GROUP)}};
    /* The shortest runs that leave the second launch one search for each invocation. */
    const uint64_t run = wpl_divide_up(job->desc->count, group / KEYS_PLACED_BY_GROUP);
    job->push.run_bits = wpl_sort_log2_up(WPL_MAX(run, KEYS_PLACED_BY_GROUP));

    WPL_TRY(wpl_sort_reserve(job, 1, true));
    if (job->desc->count_from) WPL_TRY(wpl_sort_prepare(job));
    for (job->push.step = 0; job->push.step < 2; job->push.step++)
        WPL_TRY(
            wpl_sort_launch(job, &kernel, wpl_divide_up(job->desc->count, KEYS_PLACED_BY_GROUP)));
    return WPL_OK;
}
