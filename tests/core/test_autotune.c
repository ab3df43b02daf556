#include "support/kernels.h"

enum { THREADS = 1024 };

TEST(the_fastest_that_works_wins_and_is_remembered) {
    wpl_buffer *whole = device_array(NULL, 256 + 4 * THREADS);
    wpl_image *picture = wpl_image_create(gpu, &(wpl_image_desc){.width = 1, .height = 1});
    const wpl_candidates candidates[] = {{"rounds", (uint32_t[]){40000, 1, 3, 30000}, 4},
                                         {"#0", (uint32_t[]){1 << 20, 64}, 2}};
    uint32_t chosen[2] = {0}, texel = 1;
    wpl_tune_desc desc = {{.path = test_kernel_path("tunable")},
                          candidates,
                          WPL_COUNT(candidates),
                          WPL_ARGS(wpl_buf("words", slice_of(whole, 256, WPL_WHOLE)),
                                   wpl_img("picture", picture),
                                   wpl_status("Status", 4, NULL, NULL)),
                          wpl_threads(THREADS),
                          .chosen = chosen,
                          .again = true};
    wpl_fill(stream, whole, 0, WPL_WHOLE, 7);
    wpl_kernel_destroy(wpl_kernel_tune(gpu, &desc));
    assert_int_equal(chosen[0], 3);
    assert_int_equal(chosen[1], 64);
    assert_words(stream, whole, 7);
    assert_ok(wpl_read_image(stream, picture, &texel, 4));
    assert_int_equal(texel, 0);

    desc.again = false;
    const uint64_t submits = wpl_device_get_stats(gpu).submits;
    wpl_kernel *kernel = wpl_kernel_tune(gpu, &desc);
    assert_ok(created(kernel));
    assert_int_equal(wpl_kernel_get_info(kernel)->group_size[0], 64);
    assert_int_equal(wpl_device_get_stats(gpu).submits, submits);
    wpl_kernel_destroy(kernel);
    wpl_image_destroy(picture);
}

static wpl_result tune_one(const char *name, uint32_t value, size_t count) {
    const wpl_candidates candidates = {name, &value, count};
    return created(wpl_kernel_tune(gpu, &(wpl_tune_desc){{.path = test_kernel_path("tunable")},
                                                         &candidates,
                                                         .candidate_count = 1}));
}

TEST(each_misuse_is_named) {
    assert_fails(tune_one("turns", 1, 1), WPL_ERROR_ARGUMENT, "rounds");
    assert_fails(tune_one("words", 1, 1), WPL_ERROR_ARGUMENT, "'words' is no int, uint or bool");
    assert_fails(tune_one("rounds", 1, 0), WPL_ERROR_ARGUMENT, "needs a name and values");
    assert_fails(tune_one("rounds", 1, 5000), WPL_ERROR_LIMIT, "4096 combinations");
    assert_fails(tune_one("#0", 1 << 20, 1), WPL_ERROR_LIMIT, "no candidate can run");
}

static uint32_t after_reopening(const char *name) {
    const wpl_device_desc desc = gpu_desc();
    wpl_device *device = wpl_device_open(&desc);
    const uint32_t value = wpl_tuned(device, name, 0);
    wpl_device_close(device);
    return value;
}

TEST(saved_values_come_back_until_they_are_cleared) {
    wpl_set_tuned(gpu, "test_b", 2);
    wpl_set_tuned(gpu, "test_a", 1);
    assert_ok(wpl_save_tuned(gpu));
    assert_int_equal(after_reopening("test_a"), 1);
    assert_int_equal(after_reopening("test_b"), 2);
    wpl_clear_tuned(gpu);
    assert_ok(wpl_save_tuned(gpu));
    assert_int_equal(after_reopening("test_a"), 0);
}

GPU_MAIN(GPU_TEST(the_fastest_that_works_wins_and_is_remembered), GPU_TEST(each_misuse_is_named),
         GPU_TEST(saved_values_come_back_until_they_are_cleared))
