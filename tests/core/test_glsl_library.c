#include "support/kernels.h"

enum { GROUPS = 3 };

typedef struct map {
    uint32_t m, c;
} map;

typedef struct result {
    map reduced, inclusive, exclusive, total, broadcast;
} result;

/* Invocation k sits in seat (k * step + shift) % count of the emulated subgroups. */
typedef struct seating {
    uint32_t subgroup_size, step, shift, count;
} seating;

static map compose(map f, map g) { return (map){f.m * g.m, f.c * g.m + g.c}; }

static wpl_kernel *library_kernel(uint32_t width, uint32_t height, const char *const *defines) {
    const wpl_arg size[] = {wpl_u32("#0", width), wpl_u32("#1", height)};
    return wpl_kernel_create(gpu, &(wpl_kernel_desc){.path = test_kernel_path("workgroup_library"),
                                                     .defines = defines,
                                                     .constants = size,
                                                     .constant_count = WPL_COUNT(size)});
}

static void model_group(const map *values, result *results, uint32_t size) {
    map running = {1, 0}, swapped = {1, 0};
    for (uint32_t k = 0; k < size; k++) {
        results[k].exclusive = swapped;
        results[k].inclusive = running = compose(running, values[k]);
        swapped = compose(swapped, (map){values[k].c | 1, values[k].m | 1});
    }
    for (uint32_t k = 0; k < size; k++) {
        results[k].reduced = running;
        results[k].total = swapped;
        results[k].broadcast = values[size / 2];
    }
}

static void check_library(wpl_kernel *kernel, uint32_t size, seating seats) {
    const size_t count = (size_t)GROUPS * size;
    map *values = host_array(count * sizeof *values);
    result *expected = host_array(count * sizeof *expected);
    for (size_t i = 0; i < count; i++) values[i] = (map){random_u32(1, i) | 1, random_u32(2, i)};
    for (size_t first = 0; first < count; first += size)
        model_group(values + first, expected + first, size);
    wpl_buffer *results = device_array(NULL, count * sizeof *expected);
    assert_ok(WPL_LAUNCH(stream, kernel, wpl_groups(GROUPS), wpl_buf("results", results),
                         wpl_buf("values", device_array(values, count * sizeof *values)),
                         wpl_bytes("Seating", &seats, sizeof seats)));
    assert_memory_equal(download(results), expected, count * sizeof *expected);
}

static void check_group(uint32_t width, uint32_t height) {
    wpl_kernel *kernel = library_kernel(width, height, NULL);
    check_library(kernel, width * height, (seating){0});
    wpl_kernel_destroy(kernel);
}

/* Without subgroup operations, as under the minimum profile, this is the shared-memory path. */
TEST(works_in_groups_of_any_shape) {
    check_group(1, 1);
    check_group(7, 5);
    check_group(128, 1);
}

TEST(works_in_a_large_group) {
    if (gpu_info->limits.group_invocations < 1000) skip();
    check_group(1000, 1);
}

TEST(works_in_emulated_subgroups_of_any_size_and_seating) {
    if (!(gpu_info->subgroup_operations & WPL_SUBGROUP_SHUFFLE)) skip();
    enum { SIZE = 70 };
    wpl_kernel *kernel = library_kernel(SIZE, 1, (const char *[]){"EMULATED", NULL});
    for (uint32_t lanes = 1; lanes <= 128; lanes *= 2) {
        check_library(kernel, SIZE, (seating){lanes, 1, 0, SIZE});               /* in order */
        check_library(kernel, SIZE, (seating){lanes, SIZE - 1, SIZE - 1, SIZE}); /* backwards */
        check_library(kernel, SIZE, (seating){lanes, 9, 5, SIZE});               /* scrambled */
        check_library(kernel, SIZE, (seating){lanes, 1, 125, 1000}); /* low lanes idle */
        check_library(kernel, SIZE, (seating){lanes, 3, 1, 1000});   /* with gaps */
    }
    wpl_kernel_destroy(kernel);
}

TEST(serves_two_types_in_one_kernel) {
    enum { SIZE = 48, SPAN = SIZE - 1 + 7 };
    wpl_buffer *results = device_array(NULL, SIZE * sizeof(float));
    assert_ok(WPL_LAUNCH(stream, test_kernel(gpu, "workgroup_types"), wpl_groups(1),
                         wpl_buf("results", results)));
    const float *got = download(results);
    for (int k = 0; k < SIZE; k++) assert_float_equal(got[k], 0.5F * (float)(k + 1) + SPAN, 0);
}

TEST(indexes_a_launch_past_65535_groups) {
    enum { THREADS = 2 * 70001 - 1 };
    wpl_kernel *kernel = test_kernel(gpu, "count_visits");
    assert_true(wpl_kernel_get_info(kernel)->folds_grid);
    wpl_buffer *visits = device_array(NULL, THREADS * sizeof(uint32_t));
    assert_ok(WPL_LAUNCH(stream, kernel, wpl_threads(THREADS), wpl_buf("visits", visits)));
    assert_words(stream, visits, 1);
}

GPU_MAIN(GPU_TEST(works_in_groups_of_any_shape), GPU_TEST(works_in_a_large_group),
         GPU_TEST(works_in_emulated_subgroups_of_any_size_and_seating),
         GPU_TEST(serves_two_types_in_one_kernel), GPU_TEST(indexes_a_launch_past_65535_groups))
