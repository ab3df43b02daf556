/* The `heat` scene against the analytic solution: a Gaussian dab stays one, and widens. */
#include "support/playing.h"

#include "scenes/heat.h"

#include <math.h>

enum { WIDTH = 250, HEIGHT = WIDTH * 9 / 16, DAB_X = 110, DAB_Y = 64, FRAMES = 30 };
static const double GRID_ERROR = 0.006; /* five points on so coarse a grid make 0.4% */

static void assert_gaussian(const heat *plate, double first_peak) {
    const float *cells = download(plate->grid);
    const double first_variance = pow(HEAT_PEN_WIDTH * WIDTH, 2);
    const double variance = first_variance + 2 * HEAT_DIFFUSIVITY * WIDTH * WIDTH * plate->time;
    const double peak = first_peak * first_variance / variance;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double truth =
                peak * exp(-(pow(x - DAB_X, 2) + pow(y - DAB_Y, 2)) / (2 * variance));
            assert_true(fabs(cells[y * WIDTH + x] - truth) < GRID_ERROR * fabs(peak));
        }
    }
}

/* The dab is made on one back end, which the other then takes over from. */
TEST(a_dab_spreads_as_the_heat_equation_says) {
    for (int legacy = 0; legacy < 2; legacy++) {
        player play;
        playing_open(&play, &heat_scene, WIDTH, WIDTH, HEIGHT);
        assert_ok(player_use_legacy(&play, legacy));
        play.frame.pointer[0] = DAB_X;
        play.frame.pointer[1] = DAB_Y;
        play.frame.left_button = !legacy;
        play.frame.right_button = legacy;
        strcpy(play.frame.typed, "a");
        playing_run(&play, 1);
        play.frame.left_button = play.frame.right_button = false;
        playing_run(&play, FRAMES / 2);
        assert_ok(player_use_legacy(&play, !legacy));
        playing_run(&play, FRAMES / 2);
        assert_gaussian(play.state, legacy ? -1 : 1);

        strcpy(play.frame.typed, "c");
        playing_run(&play, 1);
        const size_t size = sizeof(float) * WIDTH * HEIGHT;
        const float *cleared = download(((heat *)play.state)->grid);
        for (size_t i = 0; i < size / sizeof *cleared; i++) assert_true(cleared[i] == 0);
        player_close(&play);
    }
}

GPU_MAIN(GPU_TEST(a_dab_spreads_as_the_heat_equation_says))
