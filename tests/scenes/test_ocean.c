/* The `ocean` scene against FFTW. */
#include "support/playing.h"

#include "scenes/ocean.h"

#include <fftw3.h>
#include <math.h>

enum { SIZE = 32, COUNT = SIZE * SIZE, WIDTH = 48, HEIGHT = 27 };

static void assert_heights_match_fftw(const ocean *sea) {
    fftw_complex *truth = host_array(COUNT * sizeof *truth);
    fftw_plan plan = fftw_plan_dft_2d(SIZE, SIZE, truth, truth, FFTW_FORWARD, FFTW_ESTIMATE);
    for (uint32_t i = 0; i < COUNT; i++) ocean_term(SIZE, i % SIZE, i / SIZE, sea->time, truth[i]);
    fftw_execute(plan);
    fftw_destroy_plan(plan);

    const float *heights = download(sea->fields);
    double highest = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(fabs(truth[i][1]) < 1e-12);
        assert_true(fabs(heights[2 * i] - truth[i][0]) < 2e-3); /* sin promises only 2^-11 */
        highest = fmax(highest, truth[i][0]);
    }
    assert_true(highest > 1);
}

/* Water moves toward the crests: uphill, along both axes. */
static void assert_crests_are_sharpened(const ocean *sea) {
    const float *heights = download(sea->fields), *shifts = download(sea->shifts);
    for (size_t axis = 0, step = 1; axis < 2; axis++, step *= SIZE) {
        double uphill = 0, total = 0;
        for (size_t i = step; i < COUNT - step; i++) {
            const double climb =
                shifts[2 * i + axis] * (heights[2 * (i + step)] - heights[2 * (i - step)]);
            uphill += climb;
            total += fabs(climb);
        }
        assert_true(uphill > 0.8 * total);
    }
}

TEST(both_back_ends_make_the_same_sea) {
    const uint8_t *pictures[2];
    for (int legacy = 0; legacy < 2; legacy++) {
        player play;
        playing_open(&play, &ocean_scene, SIZE, WIDTH, HEIGHT);
        ((ocean *)play.state)->time = 7;
        assert_ok(player_use_legacy(&play, legacy));
        playing_run(&play, 2);
        assert_heights_match_fftw(play.state);
        assert_crests_are_sharpened(play.state);
        pictures[legacy] = download(play.frame.pixels);
        player_close(&play);
    }
    assert_true(pixels_differ(pictures[0], pictures[1], WIDTH * HEIGHT, 3) < 0.02);
}

TEST(refuses_a_size_that_is_no_power_of_two) {
    player play;
    const player_options options = {.scene = &ocean_scene, .setup = {.size = 100}};
    assert_fails(player_open(&play, &options, gpu), WPL_ERROR_ARGUMENT, "power of two, not 100");
    player_close(&play);
}

GPU_MAIN(GPU_TEST(both_back_ends_make_the_same_sea),
         GPU_TEST(refuses_a_size_that_is_no_power_of_two))
