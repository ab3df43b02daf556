/* A merge sort of segments. One launch sorts runs that fit in shared memory, which finishes short
 * segments; each further launch merges several runs of the longer ones into one. */
#include "sort_job.h"

#include "tuning.h"

#include "sort_merge.comp.h"
#include "sort_runs.comp.h"

enum {
    /* A merge has few enough workgroups to cost little when no segment needs it, and yet enough to
     * fill the device and to bound an invocation's loop. */
    MERGE_GROUPS_PER_UNIT = 16,
    MAX_KEYS_MERGED_EACH = 256,
    /* Offsets are copied to the state, in batches that keep it small beside the keys. */
    LEAST_BATCH = 1 << 17,
    KEYS_PER_BATCHED_OFFSET = 8,
    TINY_SEGMENT = 32
};

static uint32_t knob_bits(const sort_job *job, wpl_knob knob) {
    return wpl_sort_log2_up(wpl_knob_value(job->device, knob));
}

/* A small job leaves multiprocessors idle, so it trades work for a shorter wait. */
static bool is_small(const sort_job *job) {
    return job->desc->count <= wpl_knob_value(job->device, KNOB_sort_merge_limit);
}

/* With fewer keys each, more invocations read such a segment side by side. Its runs are as short,
 * so wider merges save launches too. */
static bool has_tiny_segments(const sort_job *job) {
    return job->desc->count <= job->segments * TINY_SEGMENT;
}

static uint32_t item_bits(const sort_job *job) {
    return knob_bits(job, is_small(job) || has_tiny_segments(job) ? KNOB_sort_small_run_items
                                                                  : KNOB_sort_run_items);
}

static uint32_t merge_rounds(const sort_push *push, uint64_t length) {
    const uint32_t bits = WPL_MAX(wpl_sort_log2_up(length), push->run_bits) - push->run_bits;
    return (uint32_t)wpl_divide_up(bits, push->way_bits);
}

/* Runs are as long as the typical segment, if they can be. A small job takes the shortest
 * that need no further round. */
static void choose_runs(sort_job *job, uint64_t typical_length) {
    sort_push *push = &job->push;
    const bool small = is_small(job);
    const uint32_t longest = knob_bits(job, KNOB_sort_run) - (job->key_words - 1);
    push->way_bits =
        knob_bits(job, small || has_tiny_segments(job) ? KNOB_sort_small_ways : KNOB_sort_ways);
    push->run_bits = small ? WPL_MIN(knob_bits(job, KNOB_sort_small_run), longest) : longest;
    const uint32_t merged_bits = small ? merge_rounds(push, typical_length) * push->way_bits : 0;
    const uint32_t wanted = WPL_MAX(wpl_sort_log2_up(typical_length), merged_bits) - merged_bits;
    push->run_bits = WPL_MAX(WPL_MIN(wanted, push->run_bits), item_bits(job));
}

static wpl_result sort_runs(const sort_job *job, uint64_t runs) {
    const uint32_t items = 1U << item_bits(job);
    const uint32_t lanes = (1U << job->push.run_bits) / items;
    const wpl_knob least = has_tiny_segments(job) ? KNOB_sort_tiny_group : KNOB_sort_run_group;
    const uint32_t group = WPL_MAX(lanes, (1U << knob_bits(job, least)) / job->key_words);
    const bool tracked =
        job->float_keys || job->desc->values || job->bit_count < 32 * job->key_words;
    const sort_kernel kernel = {
        {&sort_runs_32_kernel, &sort_runs_64_kernel},
        group,
        .constants = {wpl_u32("ITEMS", items), wpl_bool("TRACKED", tracked)}};
    return wpl_sort_launch(job, &kernel, wpl_divide_up(runs, group / lanes));
}

static wpl_result merge_runs(sort_job *job, uint32_t rounds) {
    const sort_kernel kernel = {{&sort_merge_32_kernel, &sort_merge_64_kernel},
                                wpl_knob_value(job->device, KNOB_sort_merge_group),
                                .constants = {wpl_u32("WAYS", 1U << job->push.way_bits)}};
    const uint64_t most = wpl_divide_up(job->desc->count, kernel.group);
    const uint64_t enough = WPL_MAX((uint64_t)wpl_compute_units(job->info) * MERGE_GROUPS_PER_UNIT,
                                    wpl_divide_up(most, MAX_KEYS_MERGED_EACH));
    for (job->push.step = 0; job->push.step < rounds; job->push.step++)
        WPL_TRY(wpl_sort_launch(job, &kernel, WPL_MIN(most, enough)));
    return WPL_OK;
}

static wpl_result sort_rows(sort_job *job) {
    const wpl_sort_desc *desc = job->desc;
    const uint64_t length =
        desc->segment_length ? WPL_MIN(desc->segment_length, desc->count) : desc->count;
    const uint64_t rows = wpl_divide_up(desc->count, length);
    job->push.row_length = (uint32_t)length;
    job->push.segment_count = (uint32_t)rows;
    choose_runs(job, length);
    const uint32_t rounds = merge_rounds(&job->push, length);
    WPL_TRY(wpl_sort_reserve(job, 1, rounds > 0));
    if (desc->count_from) WPL_TRY(wpl_sort_prepare(job));
    WPL_TRY(sort_runs(job, rows * wpl_divide_up(length, (uint64_t)1 << job->push.run_bits)));
    return merge_runs(job, rounds);
}

/* Only the device knows the lengths, so every round that one could need is launched. */
static wpl_result sort_segments(sort_job *job) {
    const uint64_t count = job->desc->count, segments = job->segments;
    const uint64_t batch = WPL_MIN(segments, LEAST_BATCH + count / KEYS_PER_BATCHED_OFFSET);
    choose_runs(job, wpl_divide_up(count, segments));
    const uint32_t rounds = merge_rounds(&job->push, count);
    const uint64_t later_runs =
        rounds ? wpl_divide_up(count, (uint64_t)1 << job->push.run_bits) : 0;
    WPL_TRY(wpl_sort_reserve(job, batch + 1, rounds > 0));
    for (uint64_t first = 0; first < segments; first += batch) {
        job->push.segment_count = (uint32_t)WPL_MIN(batch, segments - first);
        WPL_TRY(wpl_sort_prepare(job));
        WPL_TRY(wpl_sort_take_offsets(job, first));
        WPL_TRY(sort_runs(job, job->push.segment_count + later_runs));
        WPL_TRY(merge_runs(job, rounds));
    }
    return WPL_OK;
}

wpl_result wpl_sort_by_merging(sort_job *job) {
    return job->desc->segment_offsets ? sort_segments(job) : sort_rows(job);
}
