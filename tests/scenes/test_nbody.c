/* The `nbody` scene keeps what gravity conserves, on both back ends and in both precisions. */
#include "support/playing.h"

#include "io/array.h"
#include "scenes/nbody.h"

#include <math.h>

enum { WIDTH = 64, HEIGHT = 36, BODIES = 256, STEPS = 120 };

typedef struct totals {
    double energy, momentum[3], spin; /* the last about the orbit's axis */
} totals;

static double *read_reals(const nbody *n, wpl_buffer *buffer) {
    const void *typed = download(buffer);
    double *values = host_array(4 * sizeof *values * n->count);
    for (size_t i = 0; i < 4 * (size_t)n->count; i++)
        values[i] = array_get((array_dtype)n->type, typed, i);
    return values;
}

static totals add_up(const nbody *n) {
    const double *bodies = read_reals(n, n->bodies), *velocities = read_reals(n, n->velocities);
    totals sum = {0};
    for (size_t i = 0; i < n->count; i++) {
        const double *p = bodies + 4 * i, *v = velocities + 4 * i, mass = p[3];
        sum.spin += mass * (p[0] * v[2] - p[2] * v[0]);
        for (int axis = 0; axis < 3; axis++) {
            sum.energy += mass * v[axis] * v[axis] / 2;
            sum.momentum[axis] += mass * v[axis];
        }
        for (const double *q = bodies; q < p; q += 4)
            sum.energy -= mass * q[3] /
                          hypot(hypot(p[0] - q[0], p[1] - q[1]), hypot(p[2] - q[2], n->softening));
    }
    return sum;
}

static void open_scene(player *play, uint32_t count, bool f64) {
    const player_options options = {.scene = &nbody_scene, .setup = {.size = count, .f64 = f64}};
    assert_ok(player_open(play, &options, gpu));
}

static void run_steps(player *play, int steps) {
    const scene_frame frame = {.stream = stream, .gl = play->legacy ? play->gl : NULL};
    for (int i = 0; i < steps; i++) nbody_scene.step(play->state, &frame);
}

static void check_conservation(bool f64, bool legacy) {
    player play;
    open_scene(&play, BODIES, f64);
    assert_ok(player_use_legacy(&play, legacy));
    const nbody *n = play.state;
    const totals before = add_up(n);
    const double start = read_reals(n, n->bodies)[0], rounding = f64 ? 1e-13 : 1e-5;
    run_steps(&play, STEPS);
    const totals after = add_up(n);
    assert_true(fabs(read_reals(n, n->bodies)[0] - start) > 0.1);
    assert_true(fabs(after.energy / before.energy - 1) < 1e-4);
    assert_true(fabs(after.spin / before.spin - 1) < rounding);
    for (int axis = 0; axis < 3; axis++) assert_true(fabs(after.momentum[axis]) < rounding);
    player_close(&play);
}

TEST(conserves_energy_and_momentum) {
    check_conservation(false, false);
    check_conservation(false, true);
}

TEST(conserves_them_in_f64) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_conservation(true, false);
}

/* Masses of 3/4 and 1/4 on an ellipse with a half axis of 1, whose period is 2 pi. */
TEST(two_bodies_follow_kepler) {
    const float eccentricity = 0.5F, far = 1 + eccentricity,
                speed = sqrtf((1 - eccentricity) / far);
    const float bodies[] = {-far / 4, 0, 0, 0.75F, 3 * far / 4, 0, 0, 0.25F};
    const float velocities[] = {0, 0, -speed / 4, 0, 0, 0, 3 * speed / 4, 0};
    player play;
    open_scene(&play, 2, false);
    nbody *n = play.state;
    n->softening = 1e-4;
    n->time_step = acos(-1) / 200;
    assert_ok(wpl_write(stream, n->bodies, 0, bodies, sizeof bodies));
    assert_ok(wpl_write(stream, n->velocities, 0, velocities, sizeof velocities));
    const double gaps[] = {eccentricity - 1, far}; /* after half a period, and after a whole one */
    for (size_t i = 0; i < WPL_COUNT(gaps); i++) {
        run_steps(&play, 200);
        const double *now = read_reals(n, n->bodies);
        assert_true(hypot(now[4] - now[0] - gaps[i], now[6] - now[2]) < 3e-3);
    }
    player_close(&play);
}

TEST(both_back_ends_draw_the_same_galaxies) {
    const uint8_t *pictures[2];
    for (int legacy = 0; legacy < 2; legacy++) {
        player play;
        playing_open(&play, &nbody_scene, BODIES, WIDTH, HEIGHT);
        assert_ok(player_use_legacy(&play, legacy));
        playing_run(&play, 5);
        pictures[legacy] = download(play.frame.pixels);
        player_close(&play);
    }
    assert_true(pixels_differ(pictures[0], pictures[1], WIDTH * HEIGHT, 1) == 0);
    int bright = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) bright += pictures[0][4 * i] > 100;
    assert_in_range(bright, 20, WIDTH * HEIGHT / 3);
}

GPU_MAIN(GPU_TEST(conserves_energy_and_momentum), GPU_TEST(conserves_them_in_f64),
         GPU_TEST(two_bodies_follow_kepler), GPU_TEST(both_back_ends_draw_the_same_galaxies))
