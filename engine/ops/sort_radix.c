/* Onesweep (Adinets and Merrill, "Onesweep: A Faster Least Significant Digit Radix Sort for GPUs",
 * 2022): one reading of the keys counts every digit, and then each pass reads and writes them
 * once. The device itself drops the passes in which all keys have the same digit. */
#include "sort_job.h"

#include "tuning.h"

#include "sort_count.comp.h"
#include "sort_scatter.comp.h"

/* Bounds an invocation's loop, for the sake of watchdogs and software drivers. */
enum { MAX_KEYS_COUNTED_EACH = 2048 };

/* The most scratch memory that segments' tables may take. */
enum { TABLE_PERCENT = 15, FREE_TABLE_WORDS = 1 << 17 };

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

static uint64_t tile_count(const sort_job *job, uint32_t tile) {
    return wpl_divide_up(job->desc->count, tile) + job->segments;
}

/* Where they lie in the state's words, after the segments' offsets. */
typedef struct tables {
    uint64_t starts, look_back, end;
} tables;

static tables lay_out(const sort_job *job, uint64_t tiles) {
    const uint64_t starts = job->segments ? wpl_align_up(job->segments + 1, SORT_DIGITS) : 0;
    const uint64_t passes = job->key_words * 32 / SORT_DIGIT_BITS;
    const uint64_t look_back = starts + job->segments * passes * SORT_DIGITS;
    return (tables){starts, look_back, look_back + tiles * SORT_DIGITS};
}

/* Each segment costs a short tile and a table, so they must be long on average. */
bool wpl_sort_radix_suits_segments(const sort_job *job) {
    const wpl_sort_desc *desc = job->desc;
    if (desc->count / job->segments <= wpl_knob_value(job->device, KNOB_sort_merged_segment))
        return false;
    const uint32_t group = wpl_knob_value(job->device, KNOB_sort_group);
    const tables layout = lay_out(job, tile_count(job, group * keys_each(job, group)));
    const uint64_t data_words = desc->count * (job->key_words + (desc->values != NULL));
    return layout.end <= data_words * TABLE_PERCENT / 100 + FREE_TABLE_WORDS &&
           wpl_sort_state_size(job, layout.end, true) <= job->info->limits.storage_range;
}

static wpl_result prepare_segments(sort_job *job, tables layout) {
    job->push.segment_count = (uint32_t)job->segments;
    job->push.row_length = (uint32_t)job->desc->segment_length;
    job->push.starts_at = (uint32_t)layout.starts;
    job->push.look_back_at = (uint32_t)layout.look_back;
    WPL_TRY(wpl_fill(job->stream, job->state, sizeof(sort_state_head) + 4 * layout.starts,
                     4 * (layout.end - layout.starts), 0));
    return job->desc->segment_offsets ? wpl_sort_take_offsets(job, 0) : WPL_OK;
}

static wpl_result count_digits(const sort_job *job, uint32_t scatter_tile) {
    const uint32_t group = wpl_knob_value(job->device, KNOB_sort_count_group);
    const uint32_t items = wpl_knob_value(job->device, KNOB_sort_count_items);
    const sort_kernel count = {{&sort_count_32_kernel, &sort_count_64_kernel},
                               group,
                               .constants = {wpl_u32("ITEMS", items), wpl_u32("TILE", scatter_tile),
                                             wpl_bool("SEGMENTED", job->segments > 0)}};
    if (job->segments) return wpl_sort_launch(job, &count, tile_count(job, scatter_tile));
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
                      wpl_bool("SEGMENTED", job->segments > 0),
                      wpl_bool("TICKETS", wpl_knob_value(job->device, KNOB_sort_tickets))}};
    if (has_ballots(job->info, lanes)) {
        scatter.by_key_words[0] = &sort_scatter_ballots_32_kernel;
        scatter.by_key_words[1] = &sort_scatter_ballots_64_kernel;
        scatter.subgroup_size = lanes;
    }
    const uint64_t tiles = tile_count(job, group * items);
    job->push.patience = wpl_knob_value(job->device, KNOB_sort_patience);

    const tables layout = lay_out(job, tiles);
    WPL_TRY(wpl_sort_reserve(job, layout.end, true));
    WPL_TRY(wpl_sort_prepare(job));
    if (job->segments) WPL_TRY(prepare_segments(job, layout));
    WPL_TRY(count_digits(job, group * items));
    /* An even number, so that a spare pass can always bring the keys home. */
    const uint64_t passes = wpl_align_up(wpl_divide_up(job->bit_count, SORT_DIGIT_BITS), 2);
    for (job->push.step = 0; job->push.step < passes; job->push.step++)
        WPL_TRY(wpl_sort_launch(job, &scatter, tiles));
    return WPL_OK;
}
