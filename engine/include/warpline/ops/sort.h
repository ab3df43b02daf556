/* Stable radix sort. */
#ifndef WARPLINE_OPS_SORT_H
#define WARPLINE_OPS_SORT_H

#include "../warpline.h"

typedef struct wpl_sort_desc {
    wpl_buffer *keys;
    wpl_type type; /* F32, U32, I32, F64, U64 or I64, on every device */
    uint64_t count;
    /* Optional. Its first u32 when the sort runs is the count, clamped to `count`. */
    wpl_buffer *count_from;

    /* Optional. One 32-bit value for each key, which moves with it. */
    wpl_buffer *values;
    /* Does not read `values`, and leaves in it the index at which each key stood in `keys`. */
    bool generate_indices;

    bool descending;
    /* Compares only bits begin_bit to end_bit - 1, which is faster; an end_bit of 0 means the top.
     * They are the bits of the key's rank in its type: a u32's own, an i32's with the sign flipped,
     * and for floats such that the top bits alone give a coarse order. */
    uint32_t begin_bit, end_bit;

    /* Segments are sorted each on its own. Give neither of these, or one:
     * the length of equal rows, of which the last may be cut short by the count; */
    uint64_t segment_length;
    /* or segment_count + 1 ascending u32, where segment i is keys offsets[i] to offsets[i + 1] - 1.
     * Offsets are clamped to the count, and keys outside every segment stay where they are. */
    wpl_buffer *segment_offsets;
    uint64_t segment_count;
} wpl_sort_desc;

/* Sorts in place. Equal keys keep their order, descending too. The two zeros are equal, NaNs are
 * equal and come last in either direction, and every key keeps its bits. Nothing past the count is
 * written. Scratch memory is at most a copy of the keys and values, plus 15%, plus 1 MiB.
 *
 * WPL_ERROR_ARGUMENT: a buffer is missing, too short, misaligned or overlaps another, or the type,
 * bits or segments make no sense. WPL_ERROR_LIMIT: the keys are 2^30 or more, or do not fit in one
 * binding (limits.storage_range), or the values do not with 13% to spare. Offsets that descend
 * give WPL_ERROR_KERNEL once the sort has run. Nothing in `desc` need outlive the call. */
WPL_API wpl_result wpl_sort(wpl_stream *stream, const wpl_sort_desc *desc);

#endif
