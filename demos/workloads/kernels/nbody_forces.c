#include "nbody_forces.h"

#include "nbody_add_parts.comp.h"
#include "nbody_forces.comp.h"

#include <math.h>

/* This many bodies fit any device's bindings. Debian 12's lavapipe silently ends a thread's loops
 * after 65,535 turns. */
enum { MOST_BODIES = 1 << 18, MOST_SOFTWARE_SOURCES = 1 << 14 };
enum { OPERATIONS_A_PAIR = 20, FEWEST_SOURCES = 128 };
enum { ASSUMED_UNITS = 32, MOST_PARTS = 15 };

/* The constants of nbody_forces.comp, and how many workgroups share the sources of one target. */
typedef struct launch_shape {
    uint32_t threads, targets, lanes, unroll, parts;
} launch_shape;

typedef struct span {
    uint32_t first, count;
} span;

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t divide_up(uint32_t value, uint32_t divisor) {
    return (value + divisor - 1) / divisor;
}
static uint64_t body_size(const nbody_forces_desc *desc) {
    return 4 * (uint64_t)wpl_type_size(desc->type);
}

static uint32_t group_count(launch_shape shape, uint32_t targets) {
    return divide_up(targets, shape.threads / shape.lanes * shape.targets);
}

/* The number of parts that leaves the busiest multiprocessor the fewest tiles. */
static uint32_t choose_parts(launch_shape shape, uint32_t targets, uint32_t sources,
                             uint32_t units) {
    enum { GROUPS_TO_FILL_A_UNIT = 3, TILES_OF_OVERHEAD = 1 };
    uint32_t best = 1, best_tiles = UINT32_MAX;
    for (uint32_t parts = 1; parts <= MOST_PARTS; parts++) {
        const uint32_t groups = divide_up(group_count(shape, targets) * parts, units);
        const uint32_t tiles = (groups > GROUPS_TO_FILL_A_UNIT ? groups : GROUPS_TO_FILL_A_UNIT) *
                               (divide_up(sources, parts * shape.threads) + TILES_OF_OVERHEAD);
        if (tiles < best_tiles) {
            best = parts;
            best_tiles = tiles;
        }
    }
    return best;
}

static launch_shape choose_shape(wpl_device *device, const nbody_forces_desc *desc,
                                 uint32_t targets) {
    const wpl_device_info *info = wpl_device_get_info(device);
    if (info->kind == WPL_DEVICE_SOFTWARE) return (launch_shape){128, 4, 1, 1, 1};
    const uint32_t units = info->compute_units ? info->compute_units : ASSUMED_UNITS;
    const uint32_t threads =
        info->limits.group_invocations >= 512 && info->limits.shared_memory >= 32768 ? 512 : 128;
    /* Few targets: one launch, in which many lanes share each. */
    if (targets <= 16 * units) return (launch_shape){threads / 2, 1, threads / 16, 8, 1};
    if (targets <= 96 * units) return (launch_shape){threads, 2, threads / 16, 16, 1};
    /* Many: as many to a thread as its registers hold. */
    const bool plenty = targets > 256 * units && desc->type == WPL_F32;
    launch_shape shape = {128, plenty ? 16 : 8, 4, plenty ? 2 : 1, 1};
    shape.parts = choose_parts(shape, targets, least(desc->count, MOST_BODIES), units);
    return shape;
}

/* A binding of some bodies, and the index of the first of them in it. */
#define BODIES(desc, name, index_name, buffer, range)                                              \
    wpl_window(name, buffer, (range).first *body_size(desc), (range).count *body_size(desc)),      \
        wpl_u32(index_name, (uint32_t)(wpl_window_lead(buffer, (range).first * body_size(desc)) /  \
                                       body_size(desc)))

static void sum_sources(wpl_stream *stream, const nbody_forces_desc *desc, launch_shape shape,
                        span targets, span sources, wpl_buffer *sums, span places) {
    const wpl_arg constants[] = {wpl_u32("#0", shape.threads), wpl_u32("TARGETS", shape.targets),
                                 wpl_u32("LANES", shape.lanes), wpl_u32("UNROLL", shape.unroll)};
    const bool doubles = desc->type == WPL_F64;
    const wpl_kernel_desc kernel = {.embedded = doubles ? &nbody_forces_f64_kernel
                                                        : &nbody_forces_f32_kernel,
                                    .constants = constants,
                                    .constant_count = WPL_COUNT(constants),
                                    .unchecked = true};
    const double square = desc->softening * desc->softening;
    WPL_LAUNCH(stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
               wpl_groups2(group_count(shape, targets.count), shape.parts),
               BODIES(desc, "sources", "first_source", desc->bodies, sources),
               BODIES(desc, "targets", "first_target", desc->bodies, targets),
               BODIES(desc, "accelerations", "first_acceleration", sums, places),
               wpl_u32("source_count", sources.count), wpl_u32("target_count", targets.count),
               wpl_u32("part_length",
                       divide_up(sources.count, shape.parts * shape.threads) * shape.threads),
               wpl_bool("accumulate", sources.first > 0),
               doubles ? wpl_f64("softening_squared", square)
                       : wpl_f32("softening_squared", (float)square));
}

static double work_of_a_source(const nbody_forces_desc *desc, uint32_t targets) {
    return (double)targets * OPERATIONS_A_PAIR * (desc->type == WPL_F64 ? WPL_F64_COST : 1);
}

/* For one launch, which must also finish before a display's watchdog resets the GPU. */
static uint32_t most_sources(wpl_device *device, const nbody_forces_desc *desc, uint32_t targets) {
    const bool software = wpl_device_get_info(device)->kind == WPL_DEVICE_SOFTWARE;
    const double allowed =
        fmax(wpl_work_limit(device) / work_of_a_source(desc, targets), FEWEST_SOURCES);
    return (uint32_t)fmin(allowed, software ? MOST_SOFTWARE_SOURCES : MOST_BODIES);
}

/* `results` counts from the first target. */
static void accelerate(wpl_stream *stream, const nbody_forces_desc *desc, span results) {
    wpl_device *device = wpl_stream_device(stream);
    const launch_shape shape = choose_shape(device, desc, results.count);
    const span targets = {desc->first_target + results.first, results.count};
    const span places = shape.parts > 1 ? (span){0, shape.parts * results.count} : results;
    wpl_buffer *sums =
        shape.parts > 1 ? wpl_scratch(stream, places.count * body_size(desc)) : desc->accelerations;
    if (!sums) return;
    const uint32_t most = most_sources(device, desc, results.count);
    for (span sources = {0, 0}; (sources.first += sources.count) < desc->count;) {
        sources.count = least(most, desc->count - sources.first);
        wpl_declare_work(stream, sources.count * work_of_a_source(desc, results.count));
        sum_sources(stream, desc, shape, targets, sources, sums, places);
    }
    if (shape.parts == 1) return;
    const wpl_kernel_desc kernel = {.embedded = desc->type == WPL_F64 ? &nbody_add_parts_f64_kernel
                                                                      : &nbody_add_parts_f32_kernel,
                                    .unchecked = true};
    WPL_LAUNCH(stream, wpl_kernel_shared(device, &kernel), wpl_threads(results.count),
               wpl_buf("parts", sums),
               BODIES(desc, "accelerations", "first_acceleration", desc->accelerations, results),
               wpl_u32("target_count", results.count), wpl_u32("part_count", shape.parts));
}

static wpl_result check(wpl_stream *stream, const nbody_forces_desc *desc, uint32_t targets) {
    const uint64_t body = body_size(desc);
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

wpl_result nbody_forces(wpl_stream *stream, const nbody_forces_desc *desc) {
    const uint32_t rest = desc->count - least(desc->first_target, desc->count);
    const uint32_t targets = desc->target_count ? desc->target_count : rest;
    if (wpl_op_begin(stream, "nbody_forces") == WPL_OK && check(stream, desc, targets) == WPL_OK)
        for (span results = {0, 0}; (results.first += results.count) < targets;) {
            results.count = least(MOST_BODIES, targets - results.first);
            accelerate(stream, desc, results);
        }
    return wpl_op_end(stream);
}
