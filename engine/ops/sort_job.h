/* What the methods of wpl_sort share. */
#ifndef WPL_OPS_SORT_JOB_H
#define WPL_OPS_SORT_JOB_H

#include <warpline/ops/sort.h>

enum {
    SORT_DIGIT_BITS = 8,
    SORT_DIGITS = 1 << SORT_DIGIT_BITS,
    SORT_MAX_PASSES = 8,
    SORT_START_WORDS = 4 * SORT_MAX_PASSES * SORT_DIGITS
};

/* The push block of shaders/ops/sort_job.glsl, which explains it. */
typedef struct sort_push {
    uint32_t flipped_bits[2], compared_bits[2];
    uint32_t begin_bit, capacity, counted, generate_indices;
    uint32_t keys_at, values_at, spare_values_at;
    uint32_t step, patience, run_bits, way_bits, row_length, segment_count, starts_at, look_back_at;
} sort_push;

/* The part of the state that comes before its `words`. */
typedef struct sort_state_head {
    uint32_t count, longest_segment, offsets_descend, varying_bits[2];
    uint32_t tiles_begun[SORT_MAX_PASSES], digit_starts[SORT_START_WORDS];
} sort_state_head;

typedef struct sort_job {
    wpl_stream *stream;
    wpl_device *device;
    const wpl_device_info *info;
    const wpl_sort_desc *desc;
    uint32_t key_words, bit_count;
    uint64_t segments; /* rows or by offsets; 0 for a whole array */
    bool float_keys;
    wpl_buffer *state, *spare_keys;
    sort_push push;
} sort_job;

uint64_t wpl_sort_state_size(const sort_job *job, uint64_t table_words, bool spare_side);

/* Makes the state, with `table_words` for the method, and the spare side if keys will go there. */
wpl_result wpl_sort_reserve(sort_job *job, uint64_t table_words, bool spare_side);

/* Clears the head of the state and sets its count. */
wpl_result wpl_sort_prepare(sort_job *job);

/* Copies and checks the offsets of push.segment_count segments. */
wpl_result wpl_sort_take_offsets(const sort_job *job, uint64_t first_segment);

/* A kernel that includes sort_keys.glsl, with the constants that it adds from id 3 on. */
typedef struct sort_kernel {
    const wpl_embedded_kernel *by_key_words[2];
    uint32_t group, subgroup_size;
    wpl_arg constants[5];
} sort_kernel;

wpl_result wpl_sort_launch(const sort_job *job, const sort_kernel *kernel, uint64_t groups);

uint32_t wpl_sort_log2_up(uint64_t value);

wpl_result wpl_sort_short(sort_job *job);
wpl_result wpl_sort_by_radix(sort_job *job);
bool wpl_sort_radix_suits_segments(const sort_job *job);
wpl_result wpl_sort_by_merging(sort_job *job);

#endif
