#include "support/playing.h"

#include "scenes/mandelbrot/escape.h"

static escape_tracer tracer;

static const float *times_of(const escape_view *view, lgl_context *gl, bool adaptive) {
    if (!tracer.seed) escape_open(&tracer, &(scene_setup){gpu, .stream = stream});
    wpl_buffer *times = device_array(NULL, sizeof(float) * view->width * view->height);
    if (gl)
        escape_on_legacy(&tracer, stream, gl, view, times);
    else
        (adaptive ? escape_by_tiles : escape_by_pixels)(&tracer, stream, view, times);
    return download(times);
}

static const float *times_in_double(const escape_view *view) {
    float *times = host_array(sizeof(float) * view->width * view->height);
    for (uint32_t row = 0; row < view->height; row++)
        for (uint32_t column = 0; column < view->width; column++) {
            const double real = view->centre[0] + (column - 0.5 * view->width) * view->spacing;
            const double imaginary = view->centre[1] - (row - 0.5 * view->height) * view->spacing;
            uint32_t count = 0;
            for (double x = 0, y = 0; count < view->iterations && x * x + y * y < 256; count++) {
                const double next_x = x * x - y * y + real;
                y = 2 * x * y + imaginary;
                x = next_x;
            }
            times[row * view->width + column] = (float)count;
        }
    return times;
}

TEST(tiles_differ_from_every_pixel_in_under_a_ten_thousandth) {
    const escape_view views[] = {
        {{-0.5, 0}, 2.0 / 600, 701, 533, 512, false},
        {{0.3, 0.2}, 1, 130, 70, 100, false}, /* the set is inside one tile */
        {{-0.1011, 0.9563}, 1e-7, 333, 200, 400, false}};
    for (const escape_view *view = views; view < views + WPL_COUNT(views); view++)
        assert_true(escape_share_differing(times_of(view, NULL, true), times_of(view, NULL, false),
                                           (size_t)view->width * view->height) < 1e-4);
}

/* Counts next to the set are chaotic, so a few differ under any rounding. */
TEST(both_back_ends_match_double_precision_also_far_past_what_a_float_holds) {
    const escape_view views[] = {{{-0.5, 0}, 0.03, 91, 67, 100, false},
                                 {{0, 1}, 1e-13, 91, 67, 500, false}};
    lgl_context *gl = lgl_context_open(NULL);
    escape_open_legacy(&tracer, stream, gl);
    for (const escape_view *view = views; view < views + WPL_COUNT(views); view++) {
        const size_t count = (size_t)view->width * view->height;
        const float *expected = times_in_double(view);
        assert_true(escape_share_differing(expected, expected + 1, count - 1) >
                    0.1); /* not blank */
        assert_true(escape_share_differing(times_of(view, NULL, true), expected, count) < 0.01);
        assert_true(escape_share_differing(times_of(view, gl, false), expected, count) < 0.01);
    }
    lgl_context_close(gl);
}

TEST(a_key_shows_the_tiles) {
    player play;
    playing_open(&play, &mandelbrot_scene, 1, 160, 90);
    strcpy(play.frame.typed, " ");
    playing_run(&play, 1);
    const uint8_t *plain = download(play.frame.pixels);
    strcpy(play.frame.typed, "t");
    playing_run(&play, 1);
    const double share = pixels_differ(plain, download(play.frame.pixels), 160 * 90, 8);
    assert_true(share > 0.03 && share < 0.15);
    player_close(&play);
}

GPU_MAIN(GPU_TEST(tiles_differ_from_every_pixel_in_under_a_ten_thousandth),
         GPU_TEST(both_back_ends_match_double_precision_also_far_past_what_a_float_holds),
         GPU_TEST(a_key_shows_the_tiles))
