/* The `video` scene's kernels against the CPU, and its conveyor. */
#include "support/playing.h"

#include "scenes/video/conveyor.h"
#include "scenes/video/reference.h"

#include <stdlib.h>

static enhancer enhancer_for(sampling sampled, uint32_t width, uint32_t height, uint32_t to_width,
                             uint32_t to_height) {
    static enhancer kernels;
    if (!kernels.sharpen) kernels = enhancer_create(&(scene_setup){gpu, stream, .size = 8});
    enhancer work = kernels;
    work.from = frame_layout_of(sampled, width, height);
    work.to = frame_layout_of(sampled, to_width, to_height);
    return work;
}

/* Noise on bright and dark stripes. */
static uint8_t *noisy_frame(const frame_layout *layout) {
    uint8_t *frame = host_array(layout->bytes);
    for (size_t i = 0; i < layout->bytes; i++)
        frame[i] = (uint8_t)((i / 5 % 2 ? 225 : 0) + random_u32(1, i) % 31);
    return frame;
}

/* The corners, and then samples at random. */
static void check_against_the_cpu(enhancer work) {
    const uint8_t *frame = noisy_frame(&work.from);
    wpl_buffer *result = device_array(NULL, work.to.bytes);
    enhancer_record(&work, stream, device_array(frame, work.from.bytes), result);
    const uint8_t *got = download(result);
    for (uint32_t index = 0; index < work.to.sampled.planes; index++) {
        const plane *p = &work.to.planes[index];
        for (uint32_t k = 0; k < 16; k++) {
            const uint32_t x = k < 4 ? k % 2 * (p->size[0] - 1) : random_u32(2, k) % p->size[0];
            const uint32_t y = k < 4 ? k / 2 * (p->size[1] - 1) : random_u32(3, k) % p->size[1];
            assert_float_equal(got[p->offset + (size_t)y * p->size[0] + x],
                               reference_sample(&work, frame, index, (int)x, (int)y),
                               REFERENCE_TOLERANCE);
        }
    }
}

TEST(matches_the_cpu_at_odd_sizes) {
    check_against_the_cpu(enhancer_for((sampling){3, {2, 2}, {false, false}}, 61, 37, 33, 19));
    check_against_the_cpu(enhancer_for((sampling){3, {2, 2}, {true, false}}, 21, 13, 50, 47));
    check_against_the_cpu(enhancer_for((sampling){3, {2, 1}, {true, false}}, 40, 9, 15, 31));
    check_against_the_cpu(enhancer_for((sampling){4, {1, 1}, {false, false}}, 17, 17, 17, 17));
    check_against_the_cpu(enhancer_for((sampling){3, {2, 2}, {true, true}}, 1, 1, 5, 3));
    check_against_the_cpu(enhancer_for((sampling){1, {1, 1}, {false, false}}, 3, 2, 1, 1));
}

TEST(the_conveyor_keeps_frames_in_order) {
    enum { FRAMES = 3 * CONVEYOR_SLOTS + 1 };
    const enhancer work = enhancer_for((sampling){.planes = 3, .step = {2, 2}}, 64, 36, 31, 17);
    conveyor belt;
    assert_ok(conveyor_open(&belt, gpu, &work));
    while (belt.received < FRAMES) {
        if (belt.sent < FRAMES && !conveyor_is_full(&belt)) {
            memset(conveyor_input(&belt), (int)(10 * belt.sent), work.from.bytes);
            assert_ok(conveyor_send(&belt));
            continue;
        }
        const uint8_t *frame = conveyor_receive(&belt);
        assert_non_null(frame);
        for (const plane *p = work.to.planes; p < work.to.planes + 3; p++)
            for (size_t i = 0; i < plane_samples(p); i++)
                assert_int_equal(frame[p->offset + i], 10 * (belt.received - 1));
    }
}

/* The mean difference between neighbours, in a strip of sky on the enhanced side. */
static double roughness(const player *play) {
    const uint8_t *pixels = download(play->frame.pixels);
    const size_t width = play->frame.width, first = width * 2 / 3;
    double sum = 0;
    for (size_t x = first; x + 1 < width; x++) sum += abs(pixels[4 * x] - pixels[4 * x + 4]);
    return sum / (double)(width - first);
}

TEST(the_scene_removes_the_noise_until_told_not_to) {
    player play;
    playing_open(&play, &video_scene, 0, 480, 270);
    playing_run(&play, 1);
    const double denoised = roughness(&play);
    strcpy(play.frame.typed, "d");
    playing_run(&play, 1);
    assert_true(denoised < 0.5 * roughness(&play));
    player_close(&play);
}

GPU_MAIN(GPU_TEST(matches_the_cpu_at_odd_sizes), GPU_TEST(the_conveyor_keeps_frames_in_order),
         GPU_TEST(the_scene_removes_the_noise_until_told_not_to))
