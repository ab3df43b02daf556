#include "support/trials.h"

#include <math.h>

static double edge(const wpl_histogram_desc *desc, uint32_t index) {
    const volatile double along = index * ((desc->high - desc->low) / desc->bins);
    return float_value(
        desc->type, float_bits(desc->type, index == desc->bins ? desc->high : desc->low + along));
}

/* `bins` for a value that is in none. */
static uint32_t model_bin(const wpl_histogram_desc *desc, uint64_t bits) {
    if (desc->high == 0) {
        const double bin = (desc->type == WPL_I32 ? (int32_t)bits : (double)bits) - desc->low;
        return bin >= 0 && bin < desc->bins ? (uint32_t)bin : desc->bins;
    }
    const double value = float_value(desc->type, bits);
    if (!(value >= edge(desc, 0) && value <= edge(desc, desc->bins))) return desc->bins;
    uint32_t bin = 0;
    for (uint32_t step = 1U << 20; step > 0; step /= 2)
        if (bin + step < desc->bins && edge(desc, bin + step) <= value) bin += step;
    return bin;
}

/* Half are anything at all. The rest are in the range; floats are on or beside an edge. */
static uint64_t *random_values(const wpl_histogram_desc *desc, const trial *t) {
    uint64_t *x = random_elements(desc->type, t->capacity, t->seed, true);
    const uint64_t mask = UINT64_MAX >> (64 - 8 * wpl_type_size(desc->type));
    for (uint32_t i = 0; i < t->capacity; i += 2) {
        const uint32_t bin = random_u32(~t->seed, i) % (t->seed % 4 ? desc->bins + 1 : 2);
        x[i] = mask & (desc->high == 0 ? (uint64_t)((int64_t)desc->low + bin)
                                       : float_bits(desc->type, edge(desc, bin)) + i / 2 % 3 - 1);
    }
    return x;
}

static void check_histogram(wpl_histogram_desc desc) {
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_values(&desc, &t);
        uint64_t *expected = random_elements(WPL_U8, desc.bins + 1, t.seed, false);
        desc.input = trial_array(&t, x, t.capacity, wpl_type_size(desc.type));
        desc.output = trial_array(&t, expected, desc.bins, 4);
        desc.accumulate = t.seed % 5 == 0;
        desc.count = t.capacity;
        desc.count_from = t.count_from;
        if (!desc.accumulate) memset(expected, 0, desc.bins * sizeof *expected);
        for (uint32_t i = 0; i < t.count; i++) expected[model_bin(&desc, x[i])]++;
        wpl_stream *recorder = target_begin(t.where);
        wpl_histogram(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, desc.output, expected, desc.bins, WPL_U32);
    }
}

TEST(counts_bytes) {
    check_histogram((wpl_histogram_desc){.type = WPL_U8, .bins = 256});
    check_histogram((wpl_histogram_desc){.type = WPL_U8, .bins = 300, .low = 100});
}

TEST(counts_integers) {
    check_histogram((wpl_histogram_desc){.type = WPL_I32, .bins = 200, .low = -50});
    check_histogram((wpl_histogram_desc){.type = WPL_U32, .bins = 200, .low = UINT32_MAX - 50.0});
}

TEST(counts_in_more_bins_than_shared_memory_holds) {
    check_histogram((wpl_histogram_desc){.type = WPL_U32, .bins = 9001});
    check_histogram((wpl_histogram_desc){.type = WPL_U32, .bins = 70001});
}

TEST(puts_floats_on_the_right_side_of_each_edge) {
    check_histogram((wpl_histogram_desc){.bins = 97, .low = -33.3, .high = 70.1});
    check_histogram((wpl_histogram_desc){.bins = 200, .low = 1e6, .high = 1e6 + 1});
    check_histogram((wpl_histogram_desc){.bins = 2, .low = -3e38, .high = 3e38});
    check_histogram((wpl_histogram_desc){.bins = 10, .low = -1e-40, .high = 1e-40});
}

TEST(counts_doubles) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_histogram((wpl_histogram_desc){.type = WPL_F64, .bins = 1000, .low = 0, .high = 99.9});
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *y = device_array(NULL, 64);
#define REFUSED(code, text, ...)                                                                   \
    assert_fails(wpl_histogram(stream, &(wpl_histogram_desc){.input = x, __VA_ARGS__}),            \
                 WPL_ERROR_##code, text)
    REFUSED(ARGUMENT, "`bins` is 0", .output = y, .high = 1);
    REFUSED(ARGUMENT, "output", .output = y, .bins = 17, .high = 1);
    REFUSED(ARGUMENT, "input", .output = y, .bins = 4, .high = 1, .count = 17);
    REFUSED(LIMIT, "maxStorageBufferRange", .output = y, .bins = UINT32_MAX, .high = 1);
    REFUSED(ARGUMENT, "is i64; it must be", .output = y, .bins = 4, .type = WPL_I64);
    REFUSED(ARGUMENT, "range is [0, 0]", .output = y, .bins = 4);
    REFUSED(ARGUMENT, "finite", .output = y, .bins = 4, .high = 1e39);
    REFUSED(ARGUMENT, "finite", .output = y, .bins = 4, .low = NAN, .high = 1);
    REFUSED(ARGUMENT, "`high` stay 0", .output = y, .bins = 4, .type = WPL_U32, .high = 4);
    REFUSED(ARGUMENT, "a value of u8", .output = y, .bins = 4, .type = WPL_U8, .low = -1);
    REFUSED(ARGUMENT, "overlaps the input", .output = x, .bins = 4, .high = 1, .count = 4);
}

GPU_MAIN(GPU_TEST(counts_bytes), GPU_TEST(counts_integers),
         GPU_TEST(counts_in_more_bins_than_shared_memory_holds),
         GPU_TEST(puts_floats_on_the_right_side_of_each_edge), GPU_TEST(counts_doubles),
         GPU_TEST(refuses_misuse))
