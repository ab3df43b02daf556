/* The flame's adaptive grid beside the uniform one: both burn from ignition, and are then compared
 * and timed. A step's time includes its share of the regridding. */
#include "cli/bench.h"
#include "scenes/flame/grid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double BURN_SECONDS = 1.5, SOFTWARE_BURN_SECONDS = 0.2, ERROR_ALLOWED = 0.02;

static void one_cycle(wpl_stream *stream, void *grid) {
    flame_advance(stream, grid, FLAME_REGRID_STEPS);
}

static void report(bench *run, const char *prefix, const char *what, double value, const char *unit,
                   bool right) {
    char name[64];
    snprintf(name, sizeof name, "%s/%s", prefix, what);
    bench_report(run, name, value, unit, right);
}

void flame_bench(bench *run) {
    const scene_setup setup = {
        .device = run->device, .stream = run->stream, .size = run->software ? 256 : 4096};
    char prefix[32];
    snprintf(prefix, sizeof prefix, "flame/%u^2", setup.size);
    if (!bench_wanted(run, prefix)) return;

    flame_gas *gas[2];
    double seconds[2], finest_share = NAN;
    for (int uniform = 0; uniform < 2; uniform++) {
        flame_grid grid;
        flame_grid_open(&grid, &setup, uniform);
        const double burn = run->software ? SOFTWARE_BURN_SECONDS : BURN_SECONDS;
        flame_advance(run->stream, &grid, (uint32_t)(burn / flame_time_step(&grid)));
        gas[uniform] = flame_download(run->stream, &grid, uniform ? NULL : &finest_share);
        seconds[uniform] = bench_device_time(run, NULL, one_cycle, &grid) / FLAME_REGRID_STEPS;
        flame_grid_close(&grid);
    }
    const size_t cells = (size_t)setup.size * setup.size;
    const double error = gas[0] && gas[1] ? flame_temperature_error(gas[0], gas[1], cells) : NAN;
    const bool right = error <= ERROR_ALLOWED;
    report(run, prefix, "adaptive", seconds[0] * 1e6, "us", right);
    report(run, prefix, "uniform", seconds[1] * 1e6, "us", right);
    report(run, prefix, "gain", seconds[1] / seconds[0], "x", right);
    report(run, prefix, "error", error * 100, "%", right);
    report(run, prefix, "finest-area", finest_share * 100, "%", right);
    free(gas[0]);
    free(gas[1]);
}
