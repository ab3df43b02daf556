/* The `flame` scene's adaptive grid against the uniform one, and its conservation across levels. */
#include "support/playing.h"

#include "scenes/flame/grid.h"

#include <math.h>
#include <stdlib.h>

static flame_grid open_grid(uint32_t size, bool uniform) {
    flame_grid grid;
    flame_grid_open(&grid, &(scene_setup){.device = gpu, .stream = stream, .size = size}, uniform);
    return grid;
}

/* A wide, warm and faint cloud, which lies across the levels' borders, with a drop of `fuel` in it.
 */
static void release_cloud(const flame_grid *grid, float fuel) {
    const uint64_t bytes = wpl_buffer_size(grid->cells[0]);
    flame_gas *cells = host_array(bytes), *cell = cells;
    for (uint32_t side = grid->size; cell < cells + bytes / sizeof *cell; side /= 2)
        for (uint32_t i = 0; i < side * side; i++) {
            const uint32_t row = i / side;
            const double x = (i % side + 0.5) / side, y = (row + 0.5) / side;
            const float haze =
                (float)(0.05 * pow(fmax(1 - pow(hypot(x - 0.45, y - 0.42) / 0.3, 2), 0), 3));
            *cell++ = (flame_gas){hypot(x - 0.3, y - 0.3) < 0.04 ? fuel : 0, haze, haze, 0};
        }
    assert_ok(wpl_write(stream, grid->cells[0], 0, cells, bytes));
}

TEST(burns_as_on_the_uniform_grid) {
    const uint32_t size = on_hardware() ? 1024 : 256, steps = on_hardware() ? 4000 : 70;
    flame_gas *gas[2];
    double finest[2];
    for (int uniform = 0; uniform < 2; uniform++) {
        flame_grid grid = open_grid(size, uniform);
        release_cloud(&grid, 0);
        const uint64_t waits = wpl_device_get_stats(gpu).waits;
        flame_advance(stream, &grid, FLAME_REGRID_STEPS);
        assert_int_equal(wpl_device_get_stats(gpu).waits, waits);
        flame_advance(stream, &grid, steps);
        gas[uniform] = flame_download(stream, &grid, &finest[uniform]);
        assert_non_null(gas[uniform]);
        flame_grid_close(&grid);
    }
    assert_true(flame_temperature_error(gas[0], gas[1], (size_t)size * size) < 0.02);
    assert_true(finest[0] < 0.25 && finest[1] == 1);
    free(gas[0]);
    free(gas[1]);
}

typedef struct totals {
    double fuel, conserved, finest_share;
} totals;

static totals totals_of(const flame_grid *grid) {
    totals sum = {0};
    flame_gas *gas = flame_download(stream, grid, &sum.finest_share);
    assert_non_null(gas);
    for (size_t i = 0; i < (size_t)grid->size * grid->size; i++) {
        sum.fuel += gas[i].fuel;
        sum.conserved += gas[i].fuel + gas[i].products / 2.0;
    }
    free(gas);
    return sum;
}

TEST(conserves_the_gas_while_it_refines_and_coarsens) {
    flame_grid grid = open_grid(256, false);
    grid.supply = 0;
    release_cloud(&grid, 1);
    const totals first = totals_of(&grid);
    flame_advance(stream, &grid, 3 * FLAME_REGRID_STEPS + 8);
    const totals later = totals_of(&grid);
    assert_true(fabs(later.conserved / first.conserved - 1) < 1e-5);
    assert_true(later.fuel < 0.9 * first.fuel && later.finest_share > 2 * first.finest_share);

    assert_ok(wpl_fill(stream, grid.cells[0], 0, WPL_WHOLE, 0));
    flame_advance(stream, &grid, FLAME_REGRID_STEPS);
    assert_true(totals_of(&grid).finest_share == first.finest_share);
    flame_grid_close(&grid);
}

TEST(shows_a_flame_and_on_a_key_the_blocks) {
    enum { WIDTH = 96, HEIGHT = 54 };
    player play;
    playing_open(&play, &flame_scene, 256, WIDTH, HEIGHT);
    playing_run(&play, 1);
    const uint8_t *unlit = download(play.frame.pixels);
    playing_run(&play, 7);
    const uint8_t *lit = download(play.frame.pixels);
    assert_true(pixels_differ(unlit, lit, WIDTH * HEIGHT, 30) > 0);
    strcpy(play.frame.typed, " g");
    playing_run(&play, 1);
    assert_true(pixels_differ(lit, download(play.frame.pixels), WIDTH * HEIGHT, 10) > 0.02);
    player_close(&play);
}

TEST(refuses_a_size_that_is_no_whole_number_of_blocks) {
    open_grid(200, false);
    assert_fails(wpl_stream_error(stream), WPL_ERROR_ARGUMENT, "a multiple of 128, not 200");
}

GPU_MAIN(GPU_TEST(burns_as_on_the_uniform_grid),
         GPU_TEST(conserves_the_gas_while_it_refines_and_coarsens),
         GPU_TEST(shows_a_flame_and_on_a_key_the_blocks),
         GPU_TEST(refuses_a_size_that_is_no_whole_number_of_blocks))
