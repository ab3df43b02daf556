/* wpl_sort checks its arguments and picks a method. Radix passes do the least work, but take six
 * launches or more, so small arrays are merged instead, as are short segments. */
#include "sort_job.h"

#include "tuning.h"

#include <inttypes.h>

/* The look-back keeps a count and a two-bit stage in one word. */
static const uint64_t MAX_COUNT = ((uint64_t)1 << 30) - 1;

static wpl_result check_order(wpl_stream *stream, const wpl_sort_desc *desc) {
    const uint32_t bits = 8 * wpl_type_size(desc->type);
    if (bits < 32 || desc->type == WPL_BOOL || desc->type == WPL_ADDRESS)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "keys are f32, u32, i32, f64, u64 or i64, not %s",
                               wpl_type_name(desc->type));
    const uint32_t end_bit = desc->end_bit ? desc->end_bit : bits;
    if (end_bit > bits || desc->begin_bit >= end_bit)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "begin_bit %u and end_bit %u are no range of a key's %u bits",
                               desc->begin_bit, desc->end_bit, bits);
    if (desc->segment_length && (desc->segment_offsets || desc->segment_count))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "give segment_length or segment_offsets, not both");
    return WPL_OK;
}

static wpl_result check_buffers(wpl_stream *stream, const wpl_sort_desc *desc) {
    const bool has_values = desc->values || desc->generate_indices;
    const bool has_offsets = desc->segment_offsets || desc->segment_count;
    const struct {
        const char *name;
        const wpl_buffer *buffer;
        uint64_t count, size;
    } arrays[] = {
        {"keys", desc->keys, desc->count, wpl_type_size(desc->type)},
        {"values", desc->values, has_values ? desc->count : 0, 4},
        {"count_from", desc->count_from, desc->count_from != NULL, 4},
        {"segment_offsets", desc->segment_offsets,
         has_offsets ? WPL_MIN(desc->segment_count, UINT64_MAX - 1) + 1 : 0, 4},
    };
    const size_t written = 2;
    for (size_t i = 0; i < WPL_COUNT(arrays); i++) {
        if (arrays[i].count == 0) continue;
        WPL_TRY(
            wpl_require(stream, arrays[i].name, arrays[i].buffer, arrays[i].count, arrays[i].size));
        for (size_t j = 0; j < WPL_MIN(i, written); j++)
            if (arrays[j].count &&
                wpl_buffers_overlap(arrays[i].buffer, arrays[i].count * arrays[i].size,
                                    arrays[j].buffer, arrays[j].count * arrays[j].size))
                return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "%s and %s overlap",
                                       arrays[j].name, arrays[i].name);
    }
    return WPL_OK;
}

static wpl_result check_count(const sort_job *job) {
    const uint64_t room = job->info->limits.storage_range - wpl_window_lead(job->desc->keys, 0);
    const uint64_t most = WPL_MIN(room / 4 / job->key_words, MAX_COUNT);
    if (job->desc->count <= most) return WPL_OK;
    return wpl_stream_fail(job->stream, WPL_ERROR_LIMIT,
                           "%" PRIu64 " keys are too many: one binding of %" PRIu64
                           " bytes allows at most %" PRIu64,
                           job->desc->count, job->info->limits.storage_range, most);
}

static void split_words(uint32_t words[2], uint64_t bits) {
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
}

static void describe_order(sort_job *job) {
    const wpl_sort_desc *desc = job->desc;
    const uint32_t bits = 32 * job->key_words;
    const bool is_signed = desc->type == WPL_I32 || desc->type == WPL_I64;
    job->float_keys = desc->type == WPL_F32 || desc->type == WPL_F64;
    job->bit_count = (desc->end_bit ? desc->end_bit : bits) - desc->begin_bit;
    job->push.begin_bit = desc->begin_bit;
    split_words(job->push.compared_bits, UINT64_MAX >> (64 - job->bit_count) << desc->begin_bit);
    split_words(job->push.flipped_bits,
                (desc->descending ? UINT64_MAX : 0) ^ (uint64_t)is_signed << (bits - 1));
}

static wpl_result sort(wpl_stream *stream, const wpl_sort_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(check_order(stream, desc));
    WPL_TRY(check_buffers(stream, desc));
    if (desc->count == 0) return WPL_OK;

    sort_job job = {.stream = stream, .device = wpl_stream_device(stream), .desc = desc};
    job.info = wpl_device_get_info(job.device);
    job.key_words = wpl_type_size(desc->type) / 4;
    WPL_TRY(check_count(&job));
    job.push = (sort_push){.capacity = (uint32_t)desc->count,
                           .counted = desc->count_from != NULL,
                           .generate_indices = desc->generate_indices,
                           .keys_at = wpl_window_lead(desc->keys, 0) / 4 / job.key_words,
                           .values_at = desc->values ? wpl_window_lead(desc->values, 0) / 4 : 0};
    describe_order(&job);

    if (desc->segment_length && desc->segment_length < desc->count)
        job.segments = wpl_divide_up(desc->count, desc->segment_length);
    if (desc->segment_offsets) job.segments = desc->segment_count;
    if (desc->segment_offsets && job.segments == 0) return WPL_OK;
    if (!job.segments &&
        desc->count * job.key_words <= wpl_knob_value(job.device, KNOB_sort_short_limit))
        return wpl_sort_short(&job);
    const bool merges = desc->count <= wpl_knob_value(job.device, KNOB_sort_merge_limit) ||
                        (job.segments && !wpl_sort_radix_suits_segments(&job));
    return merges ? wpl_sort_by_merging(&job) : wpl_sort_by_radix(&job);
}

wpl_result wpl_sort(wpl_stream *stream, const wpl_sort_desc *desc) {
    if (wpl_op_begin(stream, "sort") == WPL_OK) sort(stream, desc);
    return wpl_op_end(stream);
}
