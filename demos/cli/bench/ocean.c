#include "scenes/ocean.h"
#include "cli/bench.h"
#include "viewer/player.h"
#include "workloads/random.h"

#include <math.h>

static const double TURN = 6.283185307179586;

/* The spectrum, both transforms, the normals and the foam. */
static void step(wpl_stream *stream, void *context) {
    const scene_frame frame = {.stream = stream, .seconds = 1.0F / 60};
    ((ocean *)context)->time = 1;
    ocean_scene.step(context, &frame);
}

/* One height, as the sum of every wave. */
static bool is_right(bench *run, const ocean *sea) {
    const uint32_t size = sea->size, x = random_u32(1, 0) % size, z = random_u32(1, 1) % size;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < (int)(size * size); i++) {
        const uint32_t column = (uint32_t)i % size, row = (uint32_t)i / size;
        const double angle = TURN * ((column * x + row * z) % size) / size;
        double term[2];
        ocean_term(size, column, row, sea->time, term);
        sum += term[0] * cos(angle) + term[1] * sin(angle);
    }
    float height = NAN;
    wpl_read(run->stream, sea->fields, 2 * sizeof height * (z * size + x), &height, sizeof height);
    return fabs(height - sum) < 2e-3;
}

void ocean_bench(bench *run) {
    const char *name = run->software ? "ocean/64x64" : "ocean/2048x2048";
    if (!bench_wanted(run, name)) return;
    player play;
    const player_options options = {.scene = &ocean_scene,
                                    .setup = {.size = run->software ? 64 : 2048}};
    const bool open = player_open(&play, &options, run->device) == WPL_OK;
    const double seconds = open ? bench_device_time(run, NULL, step, play.state) : NAN;
    bench_report(run, name, seconds * 1e3, "ms", open && is_right(run, play.state));
    player_close(&play);
}
