#include "support/trials.h"

static uint64_t *model_scan(const wpl_scan_desc *desc, const uint64_t *x, const uint64_t *heads,
                            const trial *t) {
    const bool custom = desc->custom.glsl, in_place = desc->input == desc->output;
    const uint64_t identity = custom ? AFFINE_IDENTITY : model_identity(desc->type, desc->op);
    uint64_t *expected = host_array(t->capacity * sizeof *expected), running = identity;
    for (uint32_t i = 0; i < t->count; i++) {
        const bool starts = i == 0 || (heads && heads[i]);
        const uint64_t before = starts ? identity : running;
        running =
            custom ? model_affine(before, x[i]) : model_combine(desc->type, desc->op, before, x[i]);
        if (starts) running = x[i];
        expected[i] = desc->exclusive ? before : running;
    }
    for (uint32_t i = t->count; in_place && i < t->capacity; i++) expected[i] = x[i];
    return expected;
}

/* Trials take turns at being inclusive, exclusive and in place. `head_size` 0 means no segments. */
static void check_scan(wpl_scan_desc desc, uint32_t head_size) {
    const uint32_t size = wpl_type_size(desc.type);
    for (trial t = {0}; next_trial(&t);) {
        const uint64_t *x = desc.custom.glsl ? random_affine_maps(t.capacity, t.seed)
                                             : random_elements(desc.type, t.capacity, t.seed, true);
        const uint64_t *heads = head_size ? random_flags(t.capacity, head_size, t.seed) : NULL;
        const bool in_place = random_u32(t.seed, 100) % 2;
        desc.exclusive = random_u32(t.seed, 101) % 2;
        desc.input = trial_array(&t, x, t.capacity, size);
        desc.output = in_place ? desc.input : trial_array(&t, NULL, t.capacity, size);
        desc.heads = heads ? trial_array(&t, heads, t.capacity, head_size) : NULL;
        desc.byte_flags = head_size == 1;
        desc.count = t.capacity;
        desc.count_from = t.count_from;
        wpl_stream *recorder = target_begin(t.where);
        wpl_scan(recorder, &desc);
        assert_ok(target_run(t.where, recorder));
        assert_elements(&t, desc.output, model_scan(&desc, x, heads, &t),
                        in_place ? t.capacity : t.count, desc.type);
    }
}

TEST(sums) {
    check_scan((wpl_scan_desc){.type = WPL_F32}, 0);
    check_scan((wpl_scan_desc){.type = WPL_I64}, 0);
}

TEST(restarts_at_heads) {
    check_scan((wpl_scan_desc){.type = WPL_F32}, 4);
    check_scan((wpl_scan_desc){.type = WPL_I32, .op = WPL_MAXIMUM}, 1);
}

TEST(sums_segments_of_doubles) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_scan((wpl_scan_desc){.type = WPL_F64}, 1);
}

TEST(keeps_the_sign_of_a_sum_of_negative_zeros) {
    wpl_buffer *x = device_array((const float[]){-0.0F, -0.0F, 0.0F}, 12);
    wpl_scan(stream, &(wpl_scan_desc){.input = x, .output = x, .count = 3});
    assert_memory_equal(download(x), ((const uint32_t[]){0x80000000, 0x80000000, 0}), 12);
}

TEST(falls_back_when_earlier_tiles_have_not_run) {
    force_fallback(true);
    check_scan((wpl_scan_desc){.type = WPL_U32, .custom = affine_operator}, 1);
    check_scan((wpl_scan_desc){.type = WPL_F32}, 0);
}

TEST(gives_the_same_bits_with_and_without_the_fallback) {
    const uint32_t count = gpu_info->kind == WPL_DEVICE_SOFTWARE ? 50001 : 5000001;
    const size_t size = count * sizeof(float);
    float *x = host_array(size);
    for (uint32_t i = 0; i < count; i++) x[i] = random_signed(1, i) * (float)(i % 1000);
    const void *first = NULL;
    for (int run = 0; run < 6; run++) {
        wpl_buffer *input = device_array(x, size);
        wpl_buffer *output = run % 3 ? device_array(NULL, size) : input;
        force_fallback(run % 2);
        wpl_scan(stream, &(wpl_scan_desc){.input = input, .output = output, .count = count});
        if (!first) first = download(output);
        assert_int_equal(memcmp(download(output), first, size), 0);
    }
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *y = device_array(NULL, 64);
#define REFUSED(text, ...)                                                                         \
    assert_fails(wpl_scan(stream, &(wpl_scan_desc){__VA_ARGS__}), WPL_ERROR_ARGUMENT, text)
    REFUSED("input", .output = y, .count = 16);
    REFUSED("output", .input = x, .output = slice_of(y, 0, 60), .count = 16);
    REFUSED("heads", .input = x, .output = x, .heads = slice_of(y, 0, 16), .count = 16);
    REFUSED("overlaps the input", .input = x, .output = slice_of(x, 4, 60), .count = 15);
    REFUSED("overlaps the heads", .input = x, .output = y, .heads = y, .count = 16);
    REFUSED("for wpl_reduce only", .input = x, .output = y, .op = WPL_ARGMIN);
}

/* The tests that change the tuning come last. */
GPU_MAIN(GPU_TEST(sums), GPU_TEST(restarts_at_heads), GPU_TEST(sums_segments_of_doubles),
         GPU_TEST(keeps_the_sign_of_a_sum_of_negative_zeros), GPU_TEST(refuses_misuse),
         GPU_TEST(falls_back_when_earlier_tiles_have_not_run),
         GPU_TEST(gives_the_same_bits_with_and_without_the_fallback))
