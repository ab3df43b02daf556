/* Property tests of the primitives. A trial is one seeded mix of a count, alignments, a count on
 * the device or not, a recording target and a piece length:
 *
 *     for (trial t = {0}; next_trial(&t);) {
 *         wpl_buffer *output = trial_array(&t, NULL, t.capacity, 4);
 *         wpl_stream *recorder = target_begin(t.where);
 *         ...
 *         assert_elements(&t, output, expected, t.count, 4);
 *     }
 *
 * On the host, every element is a uint64_t that holds its bits. */
#ifndef TESTS_TRIALS_H
#define TESTS_TRIALS_H

#include "targets.h"

#include <warpline/ops.h>

typedef struct trial {
    uint32_t number;
    uint64_t seed;
    uint32_t capacity, count;
    wpl_buffer *count_from;
    target where;
    uint32_t arrays; /* made so far */
    struct {
        wpl_buffer *whole, *slice;
        uint64_t start;
    } made[12];
} trial;

bool next_trial(trial *t);

/* `count` elements of `size` bytes between guard bytes; NULL `elements` gives guard bytes too. */
wpl_buffer *trial_array(trial *t, const uint64_t *elements, uint32_t count, uint32_t size);

/* The array starts with these elements, and the rest and all around it is guard bytes still.
 * Any NaN matches any other where `type` is a float. */
void assert_elements(const trial *t, wpl_buffer *array, const uint64_t *expected, uint32_t count,
                     wpl_type type);

/* Integers of the whole range, and floats that are small whole numbers, so that sums are exact.
 * With `special`, some are infinities, zeros of either sign and, for some seeds, NaNs. */
uint64_t *random_elements(wpl_type type, uint32_t count, uint64_t seed, bool special);

/* Values of `size` bytes, non-zero with a likelihood that depends on the seed. */
uint64_t *random_flags(uint32_t count, uint32_t size, uint64_t seed);

uint64_t float_bits(wpl_type type, double value);
double float_value(wpl_type type, uint64_t bits);

/* The model of WPL_SUM, WPL_MINIMUM and WPL_MAXIMUM. */
uint64_t model_identity(wpl_type type, wpl_operator op);
uint64_t model_combine(wpl_type type, wpl_operator op, uint64_t a, uint64_t b);

/* An operator on u32 whose order matters: it composes maps x -> m x + c of 16-bit numbers. */
extern const wpl_custom_operator affine_operator;
enum { AFFINE_IDENTITY = 1 << 16 };
uint64_t model_affine(uint64_t a, uint64_t b);
uint64_t *random_affine_maps(uint32_t count, uint64_t seed);

/* Makes every look-back fail and fall back, or undoes that. */
void force_fallback(bool forced);

#endif
