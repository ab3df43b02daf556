/* The N-body kernel against a sum in double precision. */
#include "values.h"

#include "workloads/kernels/nbody_forces.h"

static const double SOFTENING = 0.1;

static void accelerate(const values *bodies, uint64_t index, double *sum) {
    const double *own = bodies->host + 4 * index;
    memset(sum, 0, 4 * sizeof *sum);
    for (const double *body = bodies->host; body < bodies->host + bodies->count; body += 4) {
        const double r[3] = {body[0] - own[0], body[1] - own[1], body[2] - own[2]};
        const double square = r[0] * r[0] + r[1] * r[1] + r[2] * r[2] + SOFTENING * SOFTENING;
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += body[3] * r[axis] / (square * sqrt(square));
    }
}

static void check(wpl_type type, uint32_t count, uint32_t first, uint32_t target_count) {
    const uint64_t targets = target_count ? target_count : count - first;
    const values bodies = random_values(type, 4 * (uint64_t)count, 4, 1);
    const values out = random_values(type, 4 * (targets + 1), 8, 2);
    assert_ok(nbody_forces(stream, &(nbody_forces_desc){bodies.buffer, out.buffer, count, first,
                                                        target_count, SOFTENING, type}));
    for (uint64_t i = 0; i < targets; i++) accelerate(&bodies, first + i, out.host + 4 * i);
    assert_values(&out, 16 * real_epsilon(type) * (count + 30));
}

TEST(takes_any_count) {
    static const uint32_t counts[] = {0, 1, 2, 127, 128, 513, 1001};
    for (size_t i = 0; i < WPL_COUNT(counts); i++) check(WPL_F32, counts[i], 0, 0);
    if (!on_hardware()) return;
    check(WPL_F32, 5001, 0, 0);
    check(WPL_F32, 15001, 0, 0);
}

TEST(takes_a_range_of_targets) {
    check(WPL_F32, 700, 333, 100);
    check(WPL_F32, 700, 650, 0);
}

TEST(sums_past_the_loop_cap) { check(WPL_F32, on_hardware() ? 300000 : 70000, 69000, 9); }

TEST(stays_under_the_work_limit) {
    const uint32_t usual = (uint32_t)(wpl_work_limit(gpu) / 1e9);
    const uint64_t before = wpl_device_get_stats(gpu).launches;
    assert_ok(wpl_set_tuned(gpu, "work_limit", 0));
    check(WPL_F32, 1001, 0, 0);
    assert_ok(wpl_set_tuned(gpu, "work_limit", usual));
    assert_true(wpl_device_get_stats(gpu).launches - before >= 8);
}

TEST(works_in_f64) {
    need_feature(WPL_FEATURE_F64);
    check(WPL_F64, 301, 0, 0);
}

TEST(names_each_misuse) {
    wpl_buffer *x = device_array(NULL, 80), *out = device_array(NULL, 64);
    assert_fails(nbody_forces(stream, &(nbody_forces_desc){x, out, 4, 0, 0, 0, WPL_F32}),
                 WPL_ERROR_ARGUMENT, "softening");
    assert_fails(nbody_forces(stream, &(nbody_forces_desc){x, out, 4, 3, 2, 1, WPL_F32}),
                 WPL_ERROR_ARGUMENT, "past the last body");
    assert_fails(nbody_forces(stream, &(nbody_forces_desc){x, x, 4, 0, 0, 1, WPL_F32}),
                 WPL_ERROR_ARGUMENT, "overlap");
    assert_fails(
        nbody_forces(stream, &(nbody_forces_desc){slice_of(x, 8, 64), out, 4, 0, 0, 1, WPL_F32}),
        WPL_ERROR_ARGUMENT, "whole body");
}

GPU_MAIN(GPU_TEST(takes_any_count), GPU_TEST(takes_a_range_of_targets),
         GPU_TEST(sums_past_the_loop_cap), GPU_TEST(stays_under_the_work_limit),
         GPU_TEST(works_in_f64), GPU_TEST(names_each_misuse))
