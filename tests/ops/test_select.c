#include "support/trials.h"

typedef enum criterion { WORD_FLAGS, BYTE_FLAGS, BY_VALUE, BY_OTHER_ARRAYS } criterion;

/* Sets the descriptor's flags or predicate, and returns which elements that keeps. */
static const uint64_t *choose(wpl_select_desc *desc, criterion by, trial *t, const uint64_t *x) {
    const uint32_t flag_size = by == BYTE_FLAGS ? 1 : 4, limit = random_u32(t->seed, 100);
    uint64_t *keep = random_flags(t->capacity, flag_size, t->seed);
    wpl_buffer *flags = trial_array(t, keep, t->capacity, flag_size);
    if (by == BY_VALUE) {
        desc->predicate =
            (wpl_expression){.glsl = "x < limit", .values = {wpl_u32("limit", limit)}};
        for (uint32_t i = 0; i < t->capacity; i++) keep[i] = x[i] < limit;
    } else if (by == BY_OTHER_ARRAYS) {
        desc->predicate =
            (wpl_expression){.glsl = "p != 0 && q == p && i % 5 != 0",
                             .arrays = {{"p", flags, WPL_U32}, {"q", flags, WPL_I32}}};
        for (uint32_t i = 0; i < t->capacity; i += 5) keep[i] = 0;
    } else {
        desc->flags = flags;
        desc->byte_flags = by == BYTE_FLAGS;
    }
    return keep;
}

static void check_select(wpl_type type, criterion by, bool indices) {
    const wpl_type output_type = indices ? WPL_U32 : type;
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = random_elements(type, t.capacity, t.seed, true);
        wpl_select_desc desc = {.input = indices && by != BY_VALUE
                                             ? NULL
                                             : trial_array(&t, x, t.capacity, wpl_type_size(type)),
                                .type = type,
                                .indices = indices,
                                .output =
                                    trial_array(&t, NULL, t.capacity, wpl_type_size(output_type)),
                                .selected = trial_array(&t, NULL, 1, 4),
                                .count = t.capacity,
                                .count_from = t.count_from};
        const uint64_t *keep = choose(&desc, by, &t, x);
        uint64_t *expected = host_array(t.capacity * sizeof *expected), kept = 0;
        for (uint32_t i = 0; i < t.count; i++)
            if (keep[i]) expected[kept++] = indices ? i : x[i];
        wpl_stream *recorder = target_begin(t.where);
        wpl_select(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, desc.selected, &kept, 1, WPL_U32);
        assert_elements(&t, desc.output, expected, (uint32_t)kept, output_type);
    }
}

TEST(selects_by_flags) {
    check_select(WPL_F64, WORD_FLAGS, false);
    check_select(WPL_F32, BYTE_FLAGS, true);
}

TEST(selects_by_a_predicate) {
    check_select(WPL_U32, BY_VALUE, true);
    check_select(WPL_F32, BY_OTHER_ARRAYS, false);
}

TEST(falls_back_when_earlier_tiles_have_not_run) {
    force_fallback(true);
    check_select(WPL_U32, BY_VALUE, false);
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *y = device_array(NULL, 64);
    wpl_buffer *flags = device_array(NULL, 64), *n = device_array(NULL, 4);
#define REFUSED(text, ...)                                                                         \
    assert_fails(wpl_select(stream, &(wpl_select_desc){.count = 16, __VA_ARGS__}),                 \
                 WPL_ERROR_ARGUMENT, text)
    REFUSED("one of `flags` and `predicate`", .input = x, .output = y, .selected = n);
    REFUSED("one of `flags` and `predicate`", .flags = flags, .predicate = {.glsl = "true"});
    REFUSED("input", .flags = flags, .output = y, .selected = n);
    REFUSED("output", .input = x, .flags = flags, .output = n, .selected = n);
    REFUSED("selected", .input = x, .flags = flags, .output = y);
    REFUSED("flags", .input = x, .flags = n, .output = y, .selected = n);
    REFUSED("overlaps the input", .input = x, .flags = flags, .output = x, .selected = n);
    REFUSED("overlaps the flags", .input = x, .flags = flags, .output = y, .selected = flags);
    REFUSED("overlaps `selected`", .input = x, .flags = flags, .output = y, .selected = y);
    REFUSED("overlaps x", .input = x, .predicate = {.glsl = "x > 0"}, .output = x, .selected = n);
}

GPU_MAIN(GPU_TEST(selects_by_flags), GPU_TEST(selects_by_a_predicate), GPU_TEST(refuses_misuse),
         GPU_TEST(falls_back_when_earlier_tiles_have_not_run))
