#include "support/kernels.h"

static uint8_t *random_bytes(uint64_t seed, size_t size) {
    uint8_t *bytes = host_array(size + 8);
    for (size_t i = 0; i < size; i += 8) memcpy(bytes + i, &(uint64_t){random_u64(seed, i)}, 8);
    return bytes;
}

TEST(a_recycled_buffer_reads_as_zero) {
    for (int round = 0; round < 4; round++) {
        wpl_buffer *words =
            wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 1000, .mapped = round & 2});
        assert_ok(wpl_write(stream, words, 0, &(uint32_t){0}, 4));
        assert_words(stream, words, 0);
        assert_ok(wpl_fill(stream, words, 0, WPL_WHOLE, 0xDEADBEEF));
        assert_ok(wpl_wait(stream));
        wpl_buffer_destroy(words);
    }
}

TEST(bytes_survive_the_round_trip_at_any_size) {
    const size_t sizes[] = {0, 1, 255, 262145, (9 << 20) + 3};
    for (size_t i = 0; i < WPL_COUNT(sizes); i++) {
        const size_t size = sizes[i];
        const uint8_t *first = random_bytes(i, size), *second = random_bytes(i + 10, size);
        assert_memory_equal(download(device_array(first, size)), first, size);
        wpl_buffer *padded = device_array(NULL, size + 5);
        assert_ok(wpl_write(stream, padded, 3, second, size));
        const uint8_t *got = download(padded);
        assert_memory_equal(got + 3, second, size);
        assert_int_equal(got[0] | got[2] | got[size + 3] | got[size + 4], 0);
    }
}

TEST(large_copies_and_fills_keep_to_their_range) {
    enum { SIZE = 1 << 20 };
    const uint8_t *source = random_bytes(1, SIZE);
    uint8_t *model = host_array(SIZE);
    wpl_buffer *from = device_array(source, SIZE), *to = device_array(NULL, SIZE);
    const size_t offsets[][2] = {{0, 0}, {20, 36}, {4, 264}, {300, 8}, {1, 6}};
    for (size_t i = 0; i < WPL_COUNT(offsets); i++) {
        const size_t size = SIZE / 2 + 4 * i, at = offsets[i][0];
        wpl_copy(stream, to, at, from, offsets[i][1], size);
        memcpy(model + at, source + offsets[i][1], size);
        wpl_fill(stream, to, at + size - 1000, SIZE / 3 - 1, 0x01010101 * (uint32_t)(i + 1));
        memset(model + at + size - 1000, (int)i + 1, SIZE / 3 - 1);
        assert_memory_equal(download(to), model, SIZE);
    }
}

TEST(a_kernel_works_in_mapped_memory) {
    wpl_buffer *words = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 1024, .mapped = true});
    uint32_t *mapped = wpl_buffer_map(words);
    mapped[200] = 5;
    assert_ptr_equal(wpl_buffer_map(slice_of(words, 800, 4)), mapped + 200);
    launch_add(stream, words, 2);
    assert_ok(wpl_wait(stream));
    assert_int_equal(mapped[0], 2);
    assert_int_equal(mapped[200], 7);
    wpl_buffer_destroy(words);
}

TEST(a_polled_read_delivers_the_bytes_of_its_moment) {
    wpl_buffer *words = device_array(NULL, 4);
    uint32_t before = 9, after = 9;
    wpl_read_async(stream, words, 0, &before, 4);
    launch_add(stream, words, 3);
    wpl_read_async(stream, words, 0, &after, 4);
    const uint64_t waits = wpl_device_get_stats(gpu).waits;
    const wpl_event done = wpl_mark(stream);
    while (wpl_event_poll(done) == WPL_PENDING) continue;
    assert_int_equal(before, 0);
    assert_int_equal(after, 3);
    assert_int_equal(wpl_device_get_stats(gpu).waits, waits);
}

TEST(destroying_what_is_in_use_is_safe) {
    const uint64_t before = wpl_device_get_stats(gpu).buffer_memory;
    wpl_buffer *sum = device_array(NULL, 4096);
    wpl_buffer *whole = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4 << 20});
    wpl_buffer *part = wpl_buffer_slice(whole, 4096, 4096);
    wpl_buffer_destroy(whole);
    launch_add(stream, part, 6);
    launch_mix(stream, sum, part, 0);
    wpl_buffer_destroy(part);
    assert_words(stream, sum, 6);
    assert_true(wpl_device_get_stats(gpu).buffer_memory < before + (1 << 20));
}

TEST(a_stray_write_damages_no_other_buffer) {
    wpl_buffer *buffers[9];
    for (size_t i = 0; i < WPL_COUNT(buffers); i++)
        assert_words(stream, buffers[i] = device_array(NULL, 64), 0);
    WPL_LAUNCH(stream, test_kernel(gpu, "stray"), wpl_threads(1 << 16),
               wpl_buf("words", buffers[4]));
    for (size_t i = 0; i < WPL_COUNT(buffers); i++)
        assert_words(stream, buffers[i], i == 4 ? ~0U : 0);
}

TEST(an_empty_buffer_binds_with_length_zero) {
    wpl_buffer *words = device_array(NULL, 256);
    assert_ok(WPL_LAUNCH(stream, test_kernel(gpu, "add"), wpl_threads(64),
                         wpl_range("words", words, 0, 0), wpl_u32("add", 1)));
    assert_ok(launch_add(stream, device_array(NULL, 0), 1));
    assert_words(stream, words, 0);
}

TEST(the_pool_reuses_and_gives_back_memory) {
    enum { COUNT = 300 };
    wpl_wait(stream);
    wpl_device_trim(gpu);
    const uint64_t before = wpl_device_get_stats(gpu).reserved_memory;
    wpl_buffer *buffers[COUNT] = {0};
    for (uint32_t step = 0; step < 5 * COUNT; step++) {
        const uint32_t slot = random_u32(3, step) % COUNT;
        wpl_buffer_destroy(buffers[slot]);
        buffers[slot] =
            wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4 + random_u32(4, step) % 9000 * 4});
        wpl_fill(stream, buffers[slot], 0, WPL_WHOLE, slot);
        if (step % 400 == 0) wpl_device_trim(gpu);
    }
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        if (buffers[slot]) assert_words(stream, buffers[slot], slot);
        wpl_buffer_destroy(buffers[slot]);
    }
    wpl_device_trim(gpu);
    assert_true(wpl_device_get_stats(gpu).reserved_memory <= before + (2 << 20));
}

TEST(a_kernel_rewrites_an_image) {
    enum { WIDTH = 13, HEIGHT = 7, SIZE = WIDTH * HEIGHT * 4 };
    const uint8_t *texels = random_bytes(5, SIZE);
    wpl_image *image = wpl_image_create(gpu, &(wpl_image_desc){.width = WIDTH, .height = HEIGHT});
    uint8_t got[SIZE];
    assert_ok(wpl_read_image(stream, image, got, SIZE));
    assert_memory_equal(got, host_array(SIZE), SIZE);
    wpl_buffer *bytes = device_array(texels, SIZE);
    wpl_copy_to_image(stream, image, bytes, 0);
    WPL_LAUNCH(stream, test_kernel(gpu, "invert_image"), wpl_threads2(WIDTH, HEIGHT),
               wpl_img("picture", image));
    wpl_copy_from_image(stream, bytes, 0, image);
    wpl_image_destroy(image);
    const uint8_t *inverted = download(bytes);
    for (size_t i = 0; i < SIZE; i++) assert_int_equal(inverted[i], 255 - texels[i]);
}

static float sample(wpl_image *volume, float z, wpl_filter filter, wpl_wrap wrap) {
    wpl_buffer *value = device_array(NULL, 16);
    const float at[] = {0.5F, 0.5F, z};
    WPL_LAUNCH(stream, test_kernel(gpu, "sample_volume"), wpl_threads(1), wpl_buf("value", value),
               wpl_sampled("volume", volume, filter, wrap), wpl_values("at", WPL_F32, at, 3));
    return *(float *)download(value) * 255;
}

TEST(samplers_filter_and_wrap_a_volume) {
    const uint8_t texels[] = {40, 0, 0, 0, 200, 0, 0, 0};
    wpl_image *volume = wpl_image_create(gpu, &(wpl_image_desc){1, 1, 2, .data = texels});
    assert_float_equal(sample(volume, 0.5F, WPL_FILTER_DEFAULT, WPL_WRAP_CLAMP), 120, 1);
    assert_float_equal(sample(volume, 1.2F, WPL_FILTER_NEAREST, WPL_WRAP_CLAMP), 200, 0.1F);
    assert_float_equal(sample(volume, 1.2F, WPL_FILTER_NEAREST, WPL_WRAP_REPEAT), 40, 0.1F);
    assert_float_equal(sample(volume, 1.7F, WPL_FILTER_NEAREST, WPL_WRAP_MIRROR), 40, 0.1F);
    assert_float_equal(sample(volume, 1.2F, WPL_FILTER_NEAREST, WPL_WRAP_ZERO), 0, 0.1F);
    wpl_image_destroy(volume);
}

TEST(each_misuse_of_a_buffer_is_named) {
    wpl_buffer *words = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 64, .label = "cells"});
    uint8_t bytes[128];
    assert_fails(wpl_read(stream, words, 1, bytes, 64), WPL_ERROR_ARGUMENT,
                 "'buffer' (cells) has 64 bytes, too few for 64 at offset 1");
    assert_fails(wpl_write(stream, words, UINT64_MAX - 1, bytes, 8), WPL_ERROR_ARGUMENT, "too few");
    assert_fails(wpl_write(stream, words, 0, NULL, 8), WPL_ERROR_ARGUMENT, "'data' is NULL");
    /* That error is cleared, so it is not taken for the cause of the next NULL. */
    assert_fails(wpl_fill(stream, NULL, 0, 4, 0), WPL_ERROR_ARGUMENT, "'buffer' is NULL");
    assert_fails(wpl_read(stream, words, 0, bytes, WPL_WHOLE), WPL_ERROR_ARGUMENT, "give the size");
    assert_fails(wpl_copy(stream, words, 4, words, 0, 8), WPL_ERROR_ARGUMENT,
                 "ranges of cells overlap");
    assert_fails(wpl_fill(stream, words, 2, 4, 7), WPL_ERROR_ARGUMENT, "multiples of 4");
    assert_fails(created(wpl_buffer_slice(words, 65, WPL_WHOLE)), WPL_ERROR_ARGUMENT,
                 "at offset 65");
    assert_fails(created(wpl_buffer_map(words)), WPL_ERROR_ARGUMENT, "cells is not mapped");
    assert_fails(WPL_LAUNCH(stream, test_kernel(gpu, "count_down"), wpl_groups(1),
                            wpl_range("State", words, 0, 4), wpl_status("Status", 4, NULL, NULL)),
                 WPL_ERROR_ARGUMENT,
                 "count_down: 'State' (cells) has 4 bytes, and the block needs 8");
    wpl_buffer *huge = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = UINT64_MAX});
    assert_fails(launch_add(stream, huge, 1), WPL_ERROR_LIMIT, "maxMemoryAllocationSize");
    wpl_buffer_destroy(words);
}

TEST(each_misuse_of_an_image_is_named) {
    wpl_kernel *invert = test_kernel(gpu, "invert_image");
    wpl_image *floats = wpl_image_create(gpu, &(wpl_image_desc){2, 2, .format = WPL_FORMAT_R32F});
    wpl_image *volume = wpl_image_create(gpu, &(wpl_image_desc){2, 2, 2, .label = "fog"});
    uint8_t bytes[64];
    assert_fails(WPL_LAUNCH(stream, invert, wpl_groups(1), wpl_img("picture", floats)),
                 WPL_ERROR_ARGUMENT, "is r32f, and the kernel declares rgba8");
    assert_fails(WPL_LAUNCH(stream, invert, wpl_groups(1), wpl_img("picture", volume)),
                 WPL_ERROR_ARGUMENT, "(fog) is a 3D image, and the kernel wants a 2D one");
    assert_fails(wpl_read_image(stream, volume, bytes, 31), WPL_ERROR_ARGUMENT, "fog has 32 bytes");
    assert_fails(wpl_copy_to_image(stream, floats, device_array(NULL, 64), 2), WPL_ERROR_ARGUMENT,
                 "multiple of 4 bytes");
    assert_fails(created(wpl_image_create(gpu, &(wpl_image_desc){.width = 4})), WPL_ERROR_ARGUMENT,
                 "at least 1");
    assert_fails(created(wpl_image_create(gpu, &(wpl_image_desc){.width = 1 << 30, .height = 1})),
                 WPL_ERROR_LIMIT, "maxImageDimension2D");
    wpl_image_destroy(floats);
    wpl_image_destroy(volume);
}

GPU_MAIN(GPU_TEST(a_recycled_buffer_reads_as_zero),
         GPU_TEST(bytes_survive_the_round_trip_at_any_size),
         GPU_TEST(large_copies_and_fills_keep_to_their_range),
         GPU_TEST(a_kernel_works_in_mapped_memory),
         GPU_TEST(a_polled_read_delivers_the_bytes_of_its_moment),
         GPU_TEST(destroying_what_is_in_use_is_safe),
         GPU_TEST(a_stray_write_damages_no_other_buffer),
         GPU_TEST(an_empty_buffer_binds_with_length_zero),
         GPU_TEST(the_pool_reuses_and_gives_back_memory), GPU_TEST(a_kernel_rewrites_an_image),
         GPU_TEST(samplers_filter_and_wrap_a_volume), GPU_TEST(each_misuse_of_a_buffer_is_named),
         GPU_TEST(each_misuse_of_an_image_is_named))
