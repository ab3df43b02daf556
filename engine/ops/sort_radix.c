/* Onesweep (Adinets and Merrill, "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs",
 * 2022): one reading of the keys counts every digit, and then each pass reads and writes them
 * once. The device itself drops the passes in which all keys have the same digit. */
#include "sort_job.h"

#include "tuning.h"

#include "sort_count.comp.h"
#include "sort_scatter.comp.h"

/* Bounds an invocation's loop, for the sake of watchdogs and software drivers. */
enum { MAX_KEYS_COUNTED_EACH = 2048 };

static bool has_ballots(const wpl_device_info *info, uint32_t lanes) {
    const uint32_t needed = WPL_SUBGROUP_VOTE | WPL_SUBGROUP_BALLOT | WPL_SUBGROUP_SHUFFLE;
    return info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL] && info->subgroup_size_min <= lanes &&
           lanes <= info->subgroup_size_max && (info->subgroup_operations & needed) == needed;
}

static uint32_t keys_each(const sort_job *job, uint32_t group) {
    const uint32_t items = wpl_knob_value(job->device, KNOB_sort_items);
    const bool fills_device =
        job->desc->count * job->key_words / items / group >= 2 * wpl_compute_units(job->info);
    return (fills_device ? items : wpl_knob_value(job->device, KNOB_sort_few_items)) /
           job->key_words;
}

static wpl_result count_digits(const sort_job *job, uint32_t scatter_tile) {
    const uint32_t group = wpl_knob_value(job->device, KNOB_sort_count_group);
    const uint32_t items = wpl_knob_value(job->device, KNOB_sort_count_items);
    const sort_kernel count = {{&sort_count_32_kernel, &sort_count_64_kernel},
                               group,
                               .constants = {wpl_u32("ITEMS", items),

                                             wpl_u32("SCATTER_TILE", scatter_tile)}};
    const uint64_t resident = (uint64_t)wpl_compute_units(job->info) *
                              wpl_knob_value(job->device, KNOB_sort_count_groups_per_unit);
    const uint64_t invocations = wpl_divide_up(job->desc->count, group);
    const uint64_t fewest = wpl_divide_up(invocations, MAX_KEYS_COUNTED_EACH);
    return wpl_sort_launch(job, &count,
                           WPL_MIN(wpl_divide_up(invocations, items), WPL_MAX(resident, fewest)));
}

wpl_result wpl_sort_by_radix(sort_job *job) {
    const uint32_t group = wpl_knob_value(job->device, KNOB_sort_group);
    const uint32_t lanes = wpl_knob_value(job->device, KNOB_sort_lanes);
    const uint32_t items = keys_each(job, group);
    const uint32_t sector =
        wpl_knob_value(job->device, job->desc->values ? KNOB_sort_pair_sector : KNOB_sort_sector);
    sort_kernel scatter = {
        {&sort_scatter_32_kernel, &sort_scatter_64_kernel},
        group,
        .constants = {wpl_u32("ITEMS", items), wpl_u32("LANES", lanes), wpl_u32("SECTOR", sector),

                      wpl_bool("TICKETS", wpl_knob_value(job->device, KNOB_sort_tickets))}};
    if (has_ballots(job->info, lanes)) {
        scatter.by_key_words[0] = &sort_scatter_ballots_32_kernel;
        scatter.by_key_words[1] = &sort_scatter_ballots_64_kernel;
        scatter.subgroup_size = lanes;
    }
    const uint64_t tiles = wpl_divide_up(job->desc->count, (uint64_t)group * items);
    job->push.patience = wpl_knob_value(job->device, KNOB_sort_patience);

    WPL_TRY(wpl_sort_reserve(job, tiles * SORT_DIGITS, true));
    WPL_TRY(wpl_sort_prepare(job));
    WPL_TRY(count_digits(job, group * items));
    /* An even number, so that a spare pass can always bring the keys home. */
    const uint64_t passes = wpl_align_up(wpl_divide_up(job->bit_count, SORT_DIGIT_BITS), 2);
    for (job->push.step = 0; job->push.step < passes; job->push.step++)
        WPL_TRY(wpl_sort_launch(job, &scatter, tiles));
    return WPL_OK;
}
