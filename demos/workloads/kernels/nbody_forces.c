#include "nbody_forces.h"

#include "nbody_forces.comp.h"

#include <math.h>

enum { ASSUMED_UNITS = 32, SOFTWARE_SOURCES = 16384 };

/* A launch of this many pairs stays well inside a display driver's watchdog. */
static const uint64_t MOST_PAIRS = (uint64_t)1 << 36;

typedef struct launch_shape {
    uint32_t threads, targets, lanes, unroll;
} launch_shape;

typedef struct span {
    uint32_t first, count;
} span;

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint32_t group_targets(launch_shape shape) {
    return shape.threads / shape.lanes * shape.targets;
}

static launch_shape choose_shape(wpl_device *device, uint32_t targets) {
    const wpl_device_info *info = wpl_device_get_info(device);
    if (info->kind == WPL_DEVICE_SOFTWARE) return (launch_shape){128, 4, 1, 1};
    launch_shape shape = {(uint32_t)least(256, info->limits.group_invocations), 4, 1, 4};
    const uint32_t units = info->compute_units ? info->compute_units : ASSUMED_UNITS;
    while (targets / group_targets(shape) < 7 * units && shape.threads / shape.lanes > 8)
        shape.lanes *= 2;
    return shape;
}

static wpl_result launch(wpl_stream *stream, const nbody_forces_desc *desc, launch_shape shape,
                         span targets, span sources) {
    const wpl_arg constants[] = {wpl_u32("#0", shape.threads), wpl_u32("TARGETS", shape.targets),
                                 wpl_u32("LANES", shape.lanes), wpl_u32("UNROLL", shape.unroll)};
    const bool doubles = desc->type == WPL_F64;
    const wpl_kernel_desc kernel = {.embedded = doubles ? &nbody_forces_f64_kernel
                                                        : &nbody_forces_f32_kernel,
                                    .constants = constants,
                                    .constant_count = WPL_COUNT(constants),
                                    .unchecked = true};
    const uint64_t body = 4 * (uint64_t)wpl_type_size(desc->type);
    const uint64_t at[] = {sources.first * body, (desc->first_target + targets.first) * body,
                           targets.first * body};
    return WPL_LAUNCH(
        stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
        wpl_groups((targets.count + group_targets(shape) - 1) / group_targets(shape)),
        wpl_window("sources", desc->bodies, at[0], sources.count * body),
        wpl_window("targets", desc->bodies, at[1], targets.count * body),
        wpl_window("accelerations", desc->accelerations, at[2], targets.count * body),
        wpl_u32("first_source", (uint32_t)(wpl_window_lead(desc->bodies, at[0]) / body)),
        wpl_u32("first_target", (uint32_t)(wpl_window_lead(desc->bodies, at[1]) / body)),
        wpl_u32("first_acceleration",
                (uint32_t)(wpl_window_lead(desc->accelerations, at[2]) / body)),
        wpl_u32("source_count", sources.count), wpl_u32("target_count", targets.count),
        wpl_bool("accumulate", sources.first > 0),
        doubles ? wpl_f64("softening", desc->softening)
                : wpl_f32("softening", (float)desc->softening));
}

static wpl_result check(wpl_stream *stream, const nbody_forces_desc *desc, uint32_t targets) {
    const uint64_t body = 4 * (uint64_t)wpl_type_size(desc->type);
    if (desc->type != WPL_F32 && desc->type != WPL_F64)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the type must be f32 or f64");
    if (!(desc->softening > 0))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the softening must be above 0");
    if ((uint64_t)desc->first_target + targets > desc->count)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the targets go past the last body");
    wpl_require(stream, "bodies", desc->bodies, desc->count, body);
    const wpl_result result =
        wpl_require(stream, "accelerations", desc->accelerations, targets, body);
    if (result != WPL_OK || targets == 0) return result;
    if (wpl_window_lead(desc->bodies, 0) % body || wpl_window_lead(desc->accelerations, 0) % body)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "a slice must start at a whole body");
    if (wpl_buffers_overlap(desc->bodies, desc->count * body, desc->accelerations, targets * body))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the accelerations overlap the bodies");
    return WPL_OK;
}

static void record(wpl_stream *stream, const nbody_forces_desc *desc, uint32_t targets) {
    wpl_device *device = wpl_stream_device(stream);
    const wpl_device_info *info = wpl_device_get_info(device);
    const launch_shape shape = choose_shape(device, targets);
    /* Debian 12's lavapipe silently ends a thread's loops after 65,535 iterations. */
    const uint64_t most_sources = info->kind == WPL_DEVICE_SOFTWARE ? SOFTWARE_SOURCES : 1 << 18;
    const uint64_t most_targets = MOST_PAIRS >> 18;
    for (uint64_t target = 0; target < targets; target += most_targets)
        for (uint64_t source = 0; source < desc->count; source += most_sources)
            launch(stream, desc, shape,
                   (span){(uint32_t)target, (uint32_t)least(most_targets, targets - target)},
                   (span){(uint32_t)source, (uint32_t)least(most_sources, desc->count - source)});
}

wpl_result nbody_forces(wpl_stream *stream, const nbody_forces_desc *desc) {
    const uint32_t rest = desc->count - (uint32_t)least(desc->first_target, desc->count);
    const uint32_t targets = desc->target_count ? desc->target_count : rest;
    if (wpl_op_begin(stream, "nbody_forces") == WPL_OK && check(stream, desc, targets) == WPL_OK)
        record(stream, desc, targets);
    return wpl_op_end(stream);
}
