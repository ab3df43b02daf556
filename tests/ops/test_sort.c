#include "support/targets.h"

#include <math.h>
#include <stdlib.h>
#include <warpline/ops.h>

enum { GUARD = 3 }; /* elements on either side, which also misalign the arrays */

typedef enum pattern { RANDOM_BITS, FEW_VALUES, EDGE_VALUES, CONSTANT, ASCENDING } pattern;

/* A sort, with its arrays on the host. */
typedef struct trial {
    wpl_sort_desc desc;
    pattern pattern;
    uint64_t varying_bits; /* if not 0, the others are the same in all keys */
    bool pairs;
    const uint32_t *device_count, *offsets;
    uint64_t *bits;
    wpl_buffer *keys, *values; /* with their guards */
} trial;

static bool is_wide(const trial *t) { return wpl_type_size(t->desc.type) == 8; }

static uint64_t make_key(const trial *t, uint64_t i) {
    /* Zeros, denormals, infinities, NaNs and the ends of the integers, with either sign. */
    static const uint64_t narrow[] = {0,          1,          0x3f800000, 0x7f800000,
                                      0x7f800001, 0x7fc00000, INT32_MAX};
    static const uint64_t wide[] = {
        0, 1, 1ULL << 32, 0x7ffULL << 52, (0x7ffULL << 52) + 1, 0xfffULL << 51, INT64_MAX};
    const uint64_t seed = t->desc.count, random = random_u64(seed, i);
    uint64_t bits = random;
    if (t->pattern == FEW_VALUES) bits = random_u64(seed + 1, random % 5);
    if (t->pattern == CONSTANT) bits = random_u64(seed, 0);
    if (t->pattern == ASCENDING) bits = i;
    if (t->pattern == EDGE_VALUES && i % 4 != 0)
        bits = is_wide(t) ? wide[random % 7] | (random & 1ULL << 63)
                          : narrow[random % 7] | (random & 1U << 31);
    if (t->varying_bits) bits = (bits & t->varying_bits) | (random_u64(2, 0) & ~t->varying_bits);
    return is_wide(t) ? bits : (uint32_t)bits;
}

static double as_double(const trial *t, uint64_t bits) {
    const union {
        uint64_t bits;
        double wide;
        float narrow;
    } key = {bits};
    return is_wide(t) ? key.wide : key.narrow;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const trial *t, uint64_t a, uint64_t b) {
    const wpl_sort_desc *desc = &t->desc;
    const int direction = desc->descending ? -1 : 1;
    if (desc->type == WPL_F32 || desc->type == WPL_F64) {
        const double x = as_double(t, a), y = as_double(t, b);
        return isnan(x) || isnan(y) ? COMPARE(!isnan(y), !isnan(x)) : direction * COMPARE(x, y);
    }
    const uint64_t sign = desc->type == WPL_I32 ? 1U << 31 : desc->type == WPL_I64 ? 1ULL << 63 : 0;
    const uint64_t mask = desc->end_bit ? UINT64_MAX >> (64 - desc->end_bit) : UINT64_MAX;
    return direction *
           COMPARE(((a ^ sign) & mask) >> desc->begin_bit, ((b ^ sign) & mask) >> desc->begin_bit);
}

static const trial *compared;

static int compare_indices(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = compare_keys(compared, compared->bits[a], compared->bits[b]);
    return order ? order : COMPARE(a, b);
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint32_t first_value(uint64_t i) { return random_u32(7, i); }

static void upload(trial *t) {
    wpl_sort_desc *desc = &t->desc;
    const uint64_t total = desc->count + 2 * GUARD, size = wpl_type_size(desc->type);
    char *keys = host_array(total * size);
    uint32_t *values = host_array(total * 4);
    t->bits = host_array(total * 8);
    for (uint64_t i = 0; i < total; i++) {
        t->bits[i] = make_key(t, i);
        memcpy(keys + i * size, &t->bits[i], size);
        values[i] = first_value(i);
    }
    t->keys = device_array(keys, total * size);
    t->values = device_array(values, total * 4);
    desc->keys = slice_of(t->keys, GUARD * size, desc->count * size);
    if (t->pairs || desc->generate_indices)
        desc->values = slice_of(t->values, GUARD * 4, desc->count * 4);
    if (t->device_count)
        desc->count_from = slice_of(device_array((uint32_t[]){9, *t->device_count}, 8), 4, 4);
    if (t->offsets) {
        const uint64_t bytes = (desc->segment_count + 1) * 4;
        desc->segment_offsets = slice_of(device_array(NULL, bytes + 4), 4, bytes);
        assert_ok(wpl_write(stream, desc->segment_offsets, 0, t->offsets, bytes));
    }
}

/* Where each element must have come from, guards included. Marks those that took part. */
static uint32_t *expected_origins(const trial *t, bool *sorted) {
    const wpl_sort_desc *desc = &t->desc;
    const uint64_t count = least(t->device_count ? *t->device_count : UINT32_MAX, desc->count);
    const uint64_t length = desc->segment_length ? desc->segment_length : count + 1;
    const uint64_t segments = t->offsets ? desc->segment_count : count / length + 1;
    uint32_t *origins = host_array((desc->count + 2 * GUARD) * 4);
    for (uint32_t i = 0; i < desc->count + 2 * GUARD; i++) origins[i] = i;
    compared = t;
    for (uint64_t i = 0; i < segments; i++) {
        const uint64_t begin = least(t->offsets ? t->offsets[i] : i * length, count);
        const uint64_t end = least(t->offsets ? t->offsets[i + 1] : begin + length, count);
        qsort(origins + GUARD + begin, end - begin, 4, compare_indices);
        memset(sorted + GUARD + begin, true, end - begin);
    }
    compared = NULL;
    return origins;
}

static void verify(const trial *t) {
    const uint64_t total = t->desc.count + 2 * GUARD, size = wpl_type_size(t->desc.type);
    bool *sorted = host_array(total);
    const uint32_t *origins = expected_origins(t, sorted), *values = download(t->values);
    const char *keys = download(t->keys);
    for (uint64_t i = 0; i < total; i++) {
        uint32_t value = first_value(t->pairs ? origins[i] : i);
        if (t->desc.generate_indices && sorted[i]) value = origins[i] - GUARD;
        if (memcmp(keys + i * size, &t->bits[origins[i]], size) != 0 || values[i] != value)
            fail_msg("element %d of %d %s keys in pattern %d is wrong", (int)i - GUARD,
                     (int)t->desc.count, wpl_type_name(t->desc.type), t->pattern);
    }
}

static void check(trial t) {
    upload(&t);
    assert_ok(wpl_sort(stream, &t.desc));
    verify(&t);
}

/* Counts for one run, for merging and for radix passes. */
static uint64_t count_for(size_t method) {
    const uint64_t counts[][3] = {{77, 4001, 9001}, {77, 50001, 100003}};
    return counts[on_hardware()][method];
}

/* Each pairing of these is a set of pipelines, which software drivers are slow to build. */
static bool takes_values(wpl_type type) {
    return type == WPL_F32 || type == WPL_U64 || type == WPL_I64;
}

TEST(sorts_every_small_count) {
    for (uint64_t count = 0; count < 70; count++)
        check((trial){.desc = {.type = WPL_U32, .count = count}});
}

TEST(sorts_around_the_ends_of_tiles) {
    for (uint64_t tile = 128; tile <= (on_hardware() ? 1 << 18 : 1 << 13); tile *= 2)
        for (uint64_t count = tile - 1; count <= tile + 1; count++) {
            check((trial){.desc = {.type = WPL_U32, .count = count}});
            check((trial){.desc = {.type = WPL_F32, .count = count}, EDGE_VALUES, .pairs = true});
        }
}

TEST(sorts_every_type_both_ways) {
    for (wpl_type type = WPL_F32; type <= WPL_I64; type++)
        for (size_t i = 0; i < 6; i++)
            check((trial){.desc = {.type = type, .count = count_for(i / 2), .descending = i % 2},
                          EDGE_VALUES,
                          .pairs = takes_values(type)});
}

TEST(keeps_equal_keys_in_order) {
    for (pattern keys = FEW_VALUES; keys <= ASCENDING; keys++)
        for (size_t i = 0; i < 6; i++)
            check((trial){.desc = {.type = WPL_F32,
                                   .count = count_for(i / 2),
                                   .generate_indices = true,
                                   .descending = i % 2},
                          keys});
}

TEST(skips_any_set_of_passes) {
    for (uint64_t digits = 1; digits < 16; digits++) {
        uint64_t bits = 0;
        for (int i = 0; i < 4; i++) bits |= (digits >> i & 1) * 0x3c << 8 * i;
        check((trial){.desc = {.type = WPL_U32, .count = count_for(2)}, .varying_bits = bits});
        check((trial){
            .desc = {.type = WPL_U64, .count = count_for(2), .generate_indices = digits % 3 == 0},
            .varying_bits = bits << 16,
            .pairs = true});
    }
    check((trial){.desc = {.type = WPL_U32, .count = count_for(2)}, CONSTANT});
}

TEST(compares_a_range_of_bits) {
    const uint32_t ranges[][2] = {{0, 1}, {3, 12}, {5, 28}, {27, 38}, {31, 0}, {1, 64}, {63, 64}};
    for (size_t i = 0; i < 3 * WPL_COUNT(ranges); i++) {
        trial t = {.desc = {.type = WPL_I64,
                            .count = count_for(i % 3),
                            .descending = i % 2,
                            .begin_bit = ranges[i / 3][0],
                            .end_bit = ranges[i / 3][1]},
                   .pairs = true};
        check(t);
        t.desc.type = WPL_I32;
        t.pairs = false;
        if (t.desc.end_bit <= 32) check(t);
    }
}

TEST(orders_floats_coarsely_by_their_top_bits) {
    const float keys[] = {2.001F, NAN, -8, 2, 0.5F}, wanted[] = {-8, 0.5F, 2.001F, 2, NAN};
    wpl_buffer *buffer = device_array(keys, sizeof keys), *values = device_array(NULL, sizeof keys);
    assert_ok(wpl_sort(stream, &(wpl_sort_desc){buffer, WPL_F32, WPL_COUNT(keys), .values = values,
                                                .begin_bit = 16}));
    assert_memory_equal(download(buffer), wanted, sizeof wanted);
}

TEST(takes_its_count_from_the_device) {
    for (size_t method = 0; method < 3; method++) {
        const uint32_t capacity = (uint32_t)count_for(method);
        const uint32_t counts[] = {0, 1, capacity / 3, capacity, UINT32_MAX};
        for (size_t i = 0; i < WPL_COUNT(counts); i++)
            check((trial){.desc = {.type = WPL_F32, .count = capacity, .generate_indices = true},
                          .device_count = &counts[i]});
    }
}

TEST(sorts_rows) {
    const uint64_t lengths[] = {1, 2, 7, 256, 300, 1025, 5000, 20000};
    const uint32_t cut = 7777;
    for (size_t i = 0; i < WPL_COUNT(lengths); i++) {
        check((trial){.desc = {.type = WPL_U32, .count = 12001, .segment_length = lengths[i]}});
        check((trial){.desc = {.type = WPL_F32,
                               .count = 12001,
                               .segment_length = lengths[i],
                               .generate_indices = true},
                      EDGE_VALUES,
                      .device_count = &cut});
    }
}

/* Lengths of every order of magnitude below 2^bits, empty ones too, with keys left at both ends. */
static trial random_segments(wpl_type type, uint32_t segments, uint32_t bits) {
    uint32_t *offsets = host_array((segments + 1) * sizeof *offsets);
    offsets[0] = 5;
    for (uint32_t i = 0; i < segments; i++)
        offsets[i + 1] = offsets[i] + random_u32(3, i) % (2U << random_u32(4, i) % bits);
    return (trial){
        .desc = {.type = type, .count = offsets[segments] + 9, .segment_count = segments},
        EDGE_VALUES,
        .pairs = takes_values(type),
        .offsets = offsets};
}

TEST(sorts_segments_of_any_length) {
    check(random_segments(WPL_U32, 0, 1));
    check(random_segments(WPL_U32, 1, 9));
    check(random_segments(WPL_U32, 500, 6));
    check(random_segments(WPL_U64, 60, 13));
    trial cut = random_segments(WPL_F32, on_hardware() ? 400 : 40, on_hardware() ? 16 : 14);
    cut.device_count = &(uint32_t){(uint32_t)cut.desc.count * 2 / 3};
    cut.desc.generate_indices = cut.desc.descending = true;
    check(cut);
}

/* Long on average, which takes radix passes, with empty and short ones between. */
static trial long_segments(wpl_type type) {
    static const uint32_t offsets[] = {3, 3, 20011, 20012, 20012, 24576, 32768, 32790, 90001};
    return (trial){.desc = {.type = type, .count = 90100, .segment_count = WPL_COUNT(offsets) - 1},
                   EDGE_VALUES,
                   .pairs = takes_values(type),
                   .offsets = offsets};
}

TEST(sorts_long_segments) {
    check(long_segments(WPL_U32));
    check(long_segments(WPL_U64));
    trial t = long_segments(WPL_F32);
    t.desc.generate_indices = t.desc.descending = true;
    const uint32_t counts[] = {0, 2, 24576, 50000, UINT32_MAX};
    for (size_t i = 0; i < WPL_COUNT(counts); i++) {
        t.device_count = &counts[i];
        check(t);
    }
    t = long_segments(WPL_U32);
    t.varying_bits = 0xff00; /* one pass, and a copy */
    check(t);
    for (uint64_t length = 8191; length <= 8193; length++)
        check((trial){.desc = {.type = WPL_U32, .count = 90100, .segment_length = length}});
}

TEST(sorts_more_segments_than_one_batch) { check(random_segments(WPL_U32, 150000, 1)); }

TEST(sorts_large_arrays) {
    if (!on_hardware()) skip();
    check((trial){.desc = {.type = WPL_I32, .count = 5000011}});
    check((trial){.desc = {.type = WPL_F32, .count = 4000037}, EDGE_VALUES, .pairs = true});
    check((trial){.desc = {.type = WPL_F64, .count = 2500009, .generate_indices = true},
                  EDGE_VALUES});
}

TEST(records_in_a_graph_and_for_a_host) {
    for (target where = IN_GRAPH; where < TARGET_COUNT; where++) {
        trial trials[] = {
            {.desc = {.type = WPL_U32, .count = count_for(1)}},
            {.desc = {.type = WPL_F32, .count = count_for(2), .generate_indices = true},
             .device_count = &(uint32_t){7001}},
            random_segments(WPL_U32, 50, 12)};
        for (size_t i = 0; i < WPL_COUNT(trials); i++) upload(&trials[i]);
        wpl_stream *recorder = target_begin(where);
        for (size_t i = 0; i < WPL_COUNT(trials); i++) wpl_sort(recorder, &trials[i].desc);
        assert_ok(target_run(where, recorder));
        for (size_t i = 0; i < WPL_COUNT(trials); i++) verify(&trials[i]);
    }
}

TEST(replays_with_new_keys_and_a_new_count) {
    uint32_t count = 0;
    trial t = {.desc = {.type = WPL_U32, .count = count_for(2)}, .device_count = &count};
    upload(&t);
    const void *unsorted = download(t.keys);
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_sort(capture, &t.desc);
    wpl_graph *graph = wpl_graph_end(capture);
    for (count = (uint32_t)t.desc.count; count > 100; count /= 3) {
        wpl_write(stream, t.keys, 0, unsorted, wpl_buffer_size(t.keys));
        wpl_write(stream, t.desc.count_from, 0, &count, sizeof count);
        assert_ok(wpl_replay(stream, graph));
        verify(&t);
    }
    wpl_graph_destroy(graph);
}

/* A capture takes its scratch memory afresh, and need not be run. */
TEST(keeps_to_its_scratch_bound) {
    const uint64_t count = 9000001;
    const wpl_buffer_desc array = {.size = 4 * count + 4, .uninitialized = true};
    wpl_buffer *keys = wpl_buffer_create(gpu, &array), *other = wpl_buffer_create(gpu, &array);
    const wpl_sort_desc sorts[] = {
        {keys, WPL_U32, .count = count},
        {keys, WPL_F32, count, .values = other},
        {keys, WPL_U32, count, .segment_offsets = other, .segment_count = count},
        {keys, WPL_U32, count, .segment_length = 5000},
        {keys, WPL_U32, count, .segment_length = 50000}};
    for (size_t i = 0; i < WPL_COUNT(sorts); i++) {
        assert_ok(wpl_wait(stream));
        const uint64_t before = wpl_device_get_stats(gpu).buffer_memory;
        const uint64_t data = count * (sorts[i].values ? 8 : 4);
        wpl_stream *capture = wpl_graph_begin(gpu);
        assert_ok(wpl_sort(capture, &sorts[i]));
        assert_in_range(wpl_device_get_stats(gpu).buffer_memory - before, data,
                        data * 115 / 100 + (1 << 20));
        wpl_graph_destroy(wpl_graph_end(capture));
    }
    wpl_buffer_destroy(keys);
    wpl_buffer_destroy(other);
}

static void set_knob(const char *name, uint32_t value) {
    assert_ok(wpl_set_tuned(gpu, name, value));
}

TEST(counts_silent_tiles_itself) {
    for (uint32_t patience = 0; patience < 2; patience++) {
        set_knob("sort_patience", patience);
        check((trial){.desc = {.type = WPL_U32, .count = count_for(2) * 2}});
        check(long_segments(WPL_U32));
        check(
            (trial){.desc = {.type = WPL_F32, .count = count_for(2)}, EDGE_VALUES, .pairs = true});
    }
}

/* A software device has subgroups too narrow for the default team, so it needs asking. */
TEST(matches_digits_by_ballot_in_narrow_subgroups) {
    if (!gpu_info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL] || gpu_info->subgroup_size > 32) skip();
    set_knob("sort_lanes", gpu_info->subgroup_size);
    set_knob("sort_group", 16 * gpu_info->subgroup_size);
    set_knob("sort_tickets", 0);
    set_knob("sort_pair_sector", 8);
    set_knob("sort_items", 4);
    set_knob("sort_few_items", 4);
    check((trial){.desc = {.type = WPL_U32, .count = count_for(2)}, .pairs = true});
    check((trial){.desc = {.type = WPL_U32, .count = count_for(2)}, FEW_VALUES, .pairs = true});
}

TEST(names_each_misuse) {
    wpl_buffer *keys = device_array(NULL, 400), *other = device_array(NULL, 400);
    const struct {
        wpl_sort_desc desc;
        const char *message;
    } misuses[] = {
        {{NULL, WPL_U32, .count = 1}, "keys"},
        {{keys, WPL_U32, .count = 101}, "keys"},
        {{slice_of(keys, 4, 80), WPL_U64, .count = 10}, "keys"},
        {{keys, WPL_F16, .count = 10}, "keys are f32, u32, i32, f64, u64 or i64, not f16"},
        {{keys, WPL_U32, 10, .end_bit = 33}, "end_bit 33 are no range of a key's 32 bits"},
        {{keys, WPL_U32, 10, .begin_bit = 8, .end_bit = 8}, "begin_bit 8 and end_bit 8"},
        {{keys, WPL_U32, 10, .generate_indices = true}, "values"},
        {{keys, WPL_U32, 10, .values = slice_of(other, 0, 36)}, "values"},
        {{keys, WPL_U32, 10, .values = slice_of(keys, 36, 40)}, "keys and values overlap"},
        {{keys, WPL_U32, 10, .count_from = keys}, "keys and count_from overlap"},
        {{keys, WPL_U32, 10, .count_from = slice_of(other, 0, 2)}, "count_from"},
        {{keys, WPL_U32, 10, .segment_count = 1}, "segment_offsets"},
        {{keys, WPL_U32, 10, .segment_offsets = other, .segment_count = 100}, "segment_offsets"},
        {{keys, WPL_U32, 10, .segment_offsets = other, .segment_length = 2}, "not both"},
    };
    for (size_t i = 0; i < WPL_COUNT(misuses); i++)
        assert_fails(wpl_sort(stream, &misuses[i].desc), WPL_ERROR_ARGUMENT, misuses[i].message);
    assert_fails(wpl_sort(stream, NULL), WPL_ERROR_ARGUMENT, "the description is NULL");
    assert_ok(wpl_sort(stream, &(wpl_sort_desc){0}));
}

TEST(reports_offsets_that_descend) {
    for (uint32_t count = 3000; count <= 300000; count *= 100) {
        trial t = {.desc = {.type = WPL_U32, .count = count, .segment_count = 3},
                   .offsets = (uint32_t[]){0, count - 100, 10, count}};
        upload(&t);
        assert_ok(wpl_sort(stream, &t.desc));
        assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL, "segment_offsets must not descend");
        wpl_stream_clear_error(stream);
    }
}

TEST(refuses_more_than_one_binding) {
    const uint64_t count = gpu_info->limits.storage_range / 4 + 1;
    if (count * 4 > gpu_info->limits.buffer_size || count * 8 > gpu_info->memory) skip();
    wpl_buffer *keys =
        wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = count * 4, .uninitialized = true});
    assert_fails(wpl_sort(stream, &(wpl_sort_desc){keys, WPL_U32, .count = count}), WPL_ERROR_LIMIT,
                 "one binding");
    wpl_buffer_destroy(keys);
}

GPU_MAIN(GPU_TEST(sorts_every_small_count), GPU_TEST(sorts_around_the_ends_of_tiles),
         GPU_TEST(sorts_every_type_both_ways), GPU_TEST(keeps_equal_keys_in_order),
         GPU_TEST(skips_any_set_of_passes), GPU_TEST(compares_a_range_of_bits),
         GPU_TEST(orders_floats_coarsely_by_their_top_bits),
         GPU_TEST(takes_its_count_from_the_device), GPU_TEST(sorts_rows),
         GPU_TEST(sorts_segments_of_any_length), GPU_TEST(sorts_more_segments_than_one_batch),
         GPU_TEST(sorts_long_segments), GPU_TEST(sorts_large_arrays), GPU_TEST(names_each_misuse),
         GPU_TEST(records_in_a_graph_and_for_a_host),
         GPU_TEST(replays_with_new_keys_and_a_new_count), GPU_TEST(keeps_to_its_scratch_bound),
         GPU_TEST(reports_offsets_that_descend), GPU_TEST(refuses_more_than_one_binding),
         /* Knobs stay set, so these come last. */
         GPU_TEST(counts_silent_tiles_itself),
         GPU_TEST(matches_digits_by_ballot_in_narrow_subgroups))
