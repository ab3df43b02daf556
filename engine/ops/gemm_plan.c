/* Picks the kernel for a product, its tile, and the number of parts into which to cut the sum over
 * k, by a model of the time that the busiest multiprocessor takes. Its figures were fitted to
 * measurements on an H100. */
#include "gemm.h"
#include "tuning.h"

#include <math.h>

enum { SOFTWARE_UNITS = 4, MOST_PARTS = 1024 };
enum { VECTOR_IN_FLIGHT = 4, THREADS_TO_FILL_A_UNIT = 2048 };

/* Times count the multiply-adds that a multiprocessor does meanwhile at its f32 peak. */
static const double SLAB_LATENCY = 1.1e5, COMBINE_LAUNCH = 1.2e6, COMBINE_VALUE = 50;
static const double DEPTH_OF_OVERHEAD = 20, THREADS_FOR_HALF_SPEED = 50, RESIDENT_THREADS = 512;

/* With rows this far apart, a short run from each wastes the cache. */
enum { FAR_ROWS = 16384, FAR_SLAB = 16 };
enum { BULKY_WORK = 1024, BULKY_PANEL = 2048, BULKY_RESIDENT = 3, SECTOR_HALVES = 16 };

typedef struct candidate {
    gemm_tile tile;
    double speed; /* what it sustains, as a multiple of that peak */
} candidate;

/* Each list ends with a tile that fits every device that gets there. */
static const candidate single_candidates[] = {
    {{64, 128, 8, 8, 8}, 0.785}, {{128, 64, 8, 8, 8}, 0.77},  {{64, 128, 16, 8, 8}, 0.74},
    {{64, 64, 8, 8, 8}, 0.69},   {{64, 64, 16, 8, 4}, 0.66},  {{32, 128, 16, 8, 4}, 0.64},
    {{128, 32, 16, 8, 4}, 0.6},  {{32, 64, 16, 4, 4}, 0.56},  {{32, 32, 16, 4, 4}, 0.51},
    {{16, 128, 16, 4, 4}, 0.42}, {{128, 16, 16, 4, 4}, 0.35}, {{16, 16, 8, 4, 4}, 0.25}};

static const candidate double_candidates[] = {
    {{64, 128, 8, 16, 4}, 0.38}, {{128, 64, 8, 8, 8}, 0.36}, {{32, 64, 8, 4, 4}, 0.3},
    {{64, 32, 8, 4, 4}, 0.3},    {{16, 128, 8, 4, 4}, 0.26}, {{128, 16, 8, 4, 4}, 0.26},
    {{16, 32, 8, 2, 4}, 0.2}};

/* These count fragments, of whatever shape the device has. The first is for GEMM_DIRECT. */
static const candidate cooperative_candidates[] = {
    {{8, 16, 2, 4, 4}, 7.9}, {{8, 16, 2, 4, 4}, 6.5}, {{8, 8, 2, 4, 4}, 6}, {{4, 8, 2, 2, 4}, 4.2},
    {{4, 4, 2, 2, 2}, 2.9},  {{2, 8, 2, 2, 2}, 2},    {{2, 2, 2, 2, 2}, 1}};

typedef struct family {
    const candidate *candidates;
    uint32_t count;
    const wpl_matrix_shape *shape; /* NULL unless it is cooperative */
} family;

static uint64_t unit_count(const wpl_device_info *info) {
    if (info->kind == WPL_DEVICE_SOFTWARE) return SOFTWARE_UNITS;
    return wpl_compute_units(info);
}

static uint32_t power_of_two_from(uint64_t least, uint32_t most) {
    uint32_t power = 1;
    while (power < least && power < most) power *= 2;
    return power;
}

/* Into at most `parts`, each a multiple of `step` deep, that fit one binding together. */
static void cut_sum(gemm_plan *plan, const wpl_device_info *info, const gemm_problem *problem,
                    uint64_t parts, uint64_t step) {
    const uint64_t *size = problem->size, k = WPL_MAX(size[GEMM_K], 1);
    const uint64_t room = blas_window_capacity(info, gemm_sum_type(problem)) /
                          (size[GEMM_M] * gemm_part_stride(problem) * size[GEMM_BATCH]);
    parts = WPL_MIN(WPL_MIN(parts, MOST_PARTS), room);
    plan->part_depth = wpl_align_up(wpl_divide_up(k, WPL_MAX(parts, 1)), step);
    plan->parts = wpl_divide_up(k, plan->part_depth);
}

static gemm_plan plan_vector(wpl_device *device, const gemm_problem *problem) {
    const wpl_device_info *info = wpl_device_get_info(device);
    const uint64_t m = problem->size[GEMM_M], k = problem->size[GEMM_K];
    const uint32_t pack = gemm_pack_values(problem);
    const uint32_t threads = power_of_two_from(wpl_knob_value(device, KNOB_gemv_threads), 1024);
    const bool along_k = problem->matrices[GEMM_A].across == GEMM_K;
    const uint32_t terms = along_k ? pack : 1, rows = along_k ? 1 : pack; /* in one load */

    gemm_plan plan = {.method = GEMM_VECTOR, .threads = threads};
    const uint32_t most_lanes =
        along_k ? threads : threads / power_of_two_from(wpl_divide_up(m, pack), threads / 8);
    plan.lanes = power_of_two_from(k / (terms * VECTOR_IN_FLIGHT), most_lanes);
    plan.groups = wpl_divide_up(m, threads / plan.lanes * rows);

    const uint64_t step = (uint64_t)plan.lanes * terms * VECTOR_IN_FLIGHT;
    const uint64_t filling = unit_count(info) * THREADS_TO_FILL_A_UNIT / threads;
    const uint64_t parts =
        WPL_MIN(filling / (plan.groups * problem->size[GEMM_BATCH]), k / step / 4);
    const uint32_t forced = wpl_knob_value(device, KNOB_gemm_parts);
    cut_sum(&plan, info, problem, forced ? forced : parts, step);
    return plan;
}

static family family_for(const wpl_device_info *info, const gemm_problem *problem) {
    const wpl_type type = problem->matrices[GEMM_A].type;
    const wpl_matrix_shape *shape = type == WPL_F16 ? gemm_cooperative_shape(info) : NULL;
    if (shape) return (family){cooperative_candidates, WPL_COUNT(cooperative_candidates), shape};
    if (type == WPL_F64) return (family){double_candidates, WPL_COUNT(double_candidates), NULL};
    return (family){single_candidates, WPL_COUNT(single_candidates), NULL};
}

/* With the sum in one part. */
static gemm_plan plan_tiles(const wpl_device_info *info, const gemm_problem *problem,
                            gemm_tile tile, const wpl_matrix_shape *shape) {
    if (shape)
        tile = (gemm_tile){tile.m * shape->m, tile.n * shape->n, tile.slab * shape->k,
                           tile.worker_m * shape->m, tile.worker_n * shape->n};
    const uint32_t workers = tile.m / tile.worker_m * (tile.n / tile.worker_n);
    gemm_plan plan = {.method = shape ? GEMM_COOPERATIVE : GEMM_TILED,
                      .tile = tile,
                      .lanes = shape ? shape->k : 1,
                      .threads = workers * (shape ? info->subgroup_size : 1),
                      .groups = wpl_divide_up(problem->size[GEMM_M], tile.m) *
                                wpl_divide_up(problem->size[GEMM_N], tile.n)};
    cut_sum(&plan, info, problem, 1, tile.slab);
    return plan;
}

/* The sizes of the kernels' shared arrays, in packs. */
static bool fits(const wpl_device_info *info, const gemm_plan *plan, uint32_t pack,
                 const wpl_matrix_shape *shape) {
    const gemm_tile *tile = &plan->tile;
    uint32_t packs = 2 * tile->slab * ((tile->m + tile->n) / pack + 2);
    if (shape) {
        const uint32_t slab = (tile->m + tile->n) * (tile->slab / (2 * pack) + 1);
        const uint32_t strip = shape->m * (tile->worker_n / pack + 2);
        packs = WPL_MAX(slab, plan->threads / info->subgroup_size * strip);
        if (WPL_MIN(tile->m, tile->n) * tile->slab / (2 * pack) < plan->threads) return false;
    }
    return packs * BLAS_PACK_BYTES <= info->limits.shared_memory &&
           plan->threads <= WPL_MIN(info->limits.group_invocations, info->limits.group_size[0]);
}

static double estimate(const wpl_device_info *info, const gemm_problem *problem,
                       const gemm_plan *plan, double speed) {
    const uint64_t *size = problem->size, units = unit_count(info);
    const gemm_tile *tile = &plan->tile;
    for (int side = 0; side < GEMM_C; side++) {
        const gemm_matrix *input = &problem->matrices[side];
        if (input->across == GEMM_K && input->row_stride >= FAR_ROWS && tile->slab < FAR_SLAB)
            speed *= 0.8;
    }
    /* Lines that run along k are transposed on their way in, so they should be the fewer. */
    if (plan->method == GEMM_TILED && tile->n > tile->m &&
        problem->matrices[GEMM_A].across != GEMM_K && problem->matrices[GEMM_B].across == GEMM_K)
        speed *= 0.9;
    const double groups =
        (double)wpl_divide_up(plan->groups * plan->parts * size[GEMM_BATCH], units);
    const double depth = (double)plan->part_depth;
    const double work =
        groups * tile->m * tile->n * (depth + DEPTH_OF_OVERHEAD) / speed *
        (1 + THREADS_FOR_HALF_SPEED / fmin(groups * plan->threads, RESIDENT_THREADS));
    const double latency = depth / tile->slab * SLAB_LATENCY;
    const double values = (double)(plan->parts * size[GEMM_M] * size[GEMM_N] * size[GEMM_BATCH]);
    return sqrt(work * work + latency * latency) +
           (plan->parts > 1 ? COMBINE_LAUNCH + COMBINE_VALUE * values / (double)units : 0);
}

/* Its registers leave room for few workgroups, and a further one would run alone after them. */
static bool is_bulky(const gemm_plan *plan) {
    const gemm_tile *tile = &plan->tile;
    const uint32_t sums = tile->worker_m * tile->worker_n;
    return plan->method == GEMM_TILED ? sums * tile->slab >= BULKY_WORK : sums >= BULKY_PANEL;
}

/* Cuts the plan's sum so that each multiprocessor gets one workgroup, or two, and so on, and keeps
 * the best. Returns its time. */
static double choose_parts(const wpl_device_info *info, const gemm_problem *problem,
                           gemm_plan *plan, double speed) {
    static const uint64_t loads[] = {1, 2, 3, 4, 6, 8};
    double best_time = estimate(info, problem, plan, speed);
    for (size_t i = 0; i < WPL_COUNT(loads); i++) {
        if (is_bulky(plan) && loads[i] > BULKY_RESIDENT) break;
        const uint64_t parts =
            loads[i] * unit_count(info) / (plan->groups * problem->size[GEMM_BATCH]);
        if (parts <= plan->parts) continue;
        gemm_plan other = *plan;
        cut_sum(&other, info, problem, parts, plan->tile.slab);
        const double time = estimate(info, problem, &other, speed);
        if (time < best_time) {
            *plan = other;
            best_time = time;
        }
    }
    return best_time;
}

/* Infinite where it cannot be done. */
static double repacking_time(const wpl_device_info *info, const gemm_problem *problem,
                             const gemm_plan *plan, const wpl_matrix_shape *shape) {
    if (!gemm_can_repack(info, shape) || problem->size[GEMM_K] == 0) return INFINITY;
    double time = 0;
    for (int side = 0; side < GEMM_C; side++) {
        const gemm_repacking copy = gemm_plan_repacking(problem, plan, (gemm_side)side);
        if (!gemm_repacking_fits(info, copy)) return INFINITY;
        /* The other kernel loses as much on rows that start within a sector. */
        const bool ragged = !gemm_is_packed(problem, plan, (gemm_side)side) ||
                            problem->matrices[side].row_stride % SECTOR_HALVES;
        if (ragged && WPL_MIN(problem->size[GEMM_M], problem->size[GEMM_N]) > plan->tile.n)
            continue;
        time += COMBINE_LAUNCH / 2 + COMBINE_VALUE * (double)copy.values / (double)unit_count(info);
    }
    return time;
}

gemm_plan gemm_choose_plan(wpl_device *device, const gemm_problem *problem) {
    if (problem->size[GEMM_N] == 1) return plan_vector(device, problem);
    const wpl_device_info *info = wpl_device_get_info(device);
    const family kind = family_for(info, problem);
    const uint32_t area = wpl_knob_value(device, KNOB_gemm_tile_area);
    const uint32_t forced_tile = wpl_knob_value(device, KNOB_gemm_tile);
    const uint32_t forced_parts = wpl_knob_value(device, KNOB_gemm_parts);

    gemm_plan best = plan_tiles(info, problem, kind.candidates[kind.count - 1].tile, kind.shape);
    double best_time = INFINITY;
    for (uint32_t i = 0; i < kind.count; i++) {
        gemm_plan plan = plan_tiles(info, problem, kind.candidates[i].tile, kind.shape);
        if (forced_tile ? WPL_MIN(forced_tile, kind.count) != i + 1
                        : plan.tile.m * plan.tile.n > area)
            continue;
        if (kind.shape && i == 0) plan.method = GEMM_DIRECT;
        if (!fits(info, &plan, gemm_pack_values(problem), kind.shape)) continue;
        const double copies =
            plan.method == GEMM_DIRECT ? repacking_time(info, problem, &plan, kind.shape) : 0;
        const double time = copies + choose_parts(info, problem, &plan, kind.candidates[i].speed);
        if (time < best_time) {
            best = plan;
            best_time = time;
        }
    }
    if (forced_parts) cut_sum(&best, info, problem, forced_parts, best.tile.slab);
    return best;
}
