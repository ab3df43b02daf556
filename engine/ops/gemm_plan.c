/* Picks the kernel for a product, its tile, and the number of parts into which to cut the sum over
 * k, by a model of the time that the busiest multiprocessor takes. */
#include "gemm.h"
#include "tuning.h"

#include <math.h>

enum { ASSUMED_UNITS = 32, VECTOR_IN_FLIGHT = 4, MOST_PARTS = 1024 };

typedef struct candidate {
    gemm_tile tile;
    double speed; /* the share of the peak that it sustains */
} candidate;

static const candidate single_candidates[] = {
    {{64, 128, 8, 8, 8}, 0.74},  {{128, 64, 8, 8, 8}, 0.70},  {{64, 64, 16, 8, 4}, 0.60},
    {{128, 32, 16, 8, 4}, 0.58}, {{32, 128, 16, 8, 4}, 0.58}, {{128, 16, 16, 4, 4}, 0.42},
    {{16, 128, 16, 4, 4}, 0.42}, {{32, 32, 8, 4, 4}, 0.42},   {{16, 16, 8, 4, 4}, 0.2}};

static const candidate double_candidates[] = {{{128, 64, 8, 8, 8}, 0.9}, {{64, 64, 8, 8, 4}, 0.85},
                                              {{128, 16, 8, 4, 4}, 0.6}, {{16, 128, 8, 4, 4}, 0.6},
                                              {{32, 32, 8, 4, 4}, 0.65}, {{16, 16, 8, 2, 4}, 0.4}};

static uint64_t unit_count(const wpl_device_info *info) {
    if (info->kind == WPL_DEVICE_SOFTWARE) return 4;
    return info->compute_units ? info->compute_units : ASSUMED_UNITS;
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
                          (size[GEMM_M] * size[GEMM_N] * size[GEMM_BATCH]);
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
    const uint64_t filling = unit_count(info) * 2048 / threads;
    const uint64_t parts =
        WPL_MIN(filling / (plan.groups * problem->size[GEMM_BATCH]), k / step / 4);
    const uint32_t forced = wpl_knob_value(device, KNOB_gemm_parts);
    cut_sum(&plan, info, problem, forced ? forced : parts, step);
    return plan;
}

static uint32_t tile_threads(const gemm_tile *tile) {
    return tile->m / tile->thread_m * (tile->n / tile->thread_n);
}

static bool tile_fits(const wpl_device_info *info, const gemm_tile *tile, uint32_t pack) {
    const uint32_t shared = 2 * tile->slab * ((tile->m + tile->n) / pack + 2) * BLAS_PACK_BYTES;
    return shared <= info->limits.shared_memory &&
           tile_threads(tile) <= info->limits.group_invocations;
}

static gemm_plan plan_tiled(const wpl_device_info *info, const gemm_problem *problem,
                            const gemm_tile *tile, uint64_t parts) {
    gemm_plan plan = {.method = GEMM_TILED,
                      .tile = *tile,
                      .lanes = 1,
                      .threads = tile_threads(tile),
                      .groups = wpl_divide_up(problem->size[GEMM_M], tile->m) *
                                wpl_divide_up(problem->size[GEMM_N], tile->n)};
    cut_sum(&plan, info, problem, parts, tile->slab);
    return plan;
}

/* In the time of one multiply-add on a multiprocessor at its peak. */
static double estimate(const wpl_device_info *info, const gemm_problem *problem,
                       const gemm_plan *plan, double speed) {
    const uint64_t *size = problem->size, units = unit_count(info);
    const double groups =
        (double)wpl_divide_up(plan->groups * plan->parts * size[GEMM_BATCH], units);
    const double busy = fmin(1, sqrt(groups * plan->threads / 256));
    double time =
        groups * plan->tile.m * plan->tile.n * ((double)plan->part_depth + 32) / (speed * busy);
    if (plan->parts > 1)
        time += 7e5 + 80.0 *
                          (double)(plan->parts * size[GEMM_M] * size[GEMM_N] * size[GEMM_BATCH]) /
                          (double)units;
    return time;
}

static gemm_plan plan_cooperative(wpl_device *device, const gemm_problem *problem,
                                  const wpl_matrix_shape *shape) {
    const wpl_device_info *info = wpl_device_get_info(device);
    const uint64_t *size = problem->size;
    gemm_panels panels = {.shape = *shape,
                          .subgroup = info->subgroup_size,
                          .stages = 3,
                          .lines = {4 * shape->m, 4 * shape->n},
                          .count = {2, 4}};
    gemm_plan plan = {.method = GEMM_COOPERATIVE,
                      .panels = panels,
                      .lanes = shape->k,
                      .threads = panels.count[0] * panels.count[1] * panels.subgroup,
                      .groups = wpl_divide_up(size[GEMM_M], panels.lines[0] * panels.count[0]) *
                                wpl_divide_up(size[GEMM_N], panels.lines[1] * panels.count[1])};
    cut_sum(&plan, info, problem, wpl_knob_value(device, KNOB_gemm_parts), shape->k);
    return plan;
}

gemm_plan gemm_choose_plan(wpl_device *device, const gemm_problem *problem) {
    if (problem->size[GEMM_N] == 1) return plan_vector(device, problem);
    const wpl_device_info *info = wpl_device_get_info(device);
    const wpl_matrix_shape *shape = gemm_cooperative_shape(info);
    if (problem->matrices[GEMM_A].type == WPL_F16 && shape && problem->size[GEMM_K])
        return plan_cooperative(device, problem, shape);
    const bool doubles = gemm_sum_type(problem) == WPL_F64;
    const candidate *candidates = doubles ? double_candidates : single_candidates;
    const uint32_t count = doubles ? WPL_COUNT(double_candidates) : WPL_COUNT(single_candidates);
    const uint32_t area = wpl_knob_value(device, KNOB_gemm_tile_area);
    const uint32_t forced_tile = WPL_MIN(wpl_knob_value(device, KNOB_gemm_tile), count);
    const uint32_t forced_parts = wpl_knob_value(device, KNOB_gemm_parts);

    gemm_plan best = plan_tiled(info, problem, &candidates[count - 1].tile, forced_parts);
    double best_time = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const gemm_tile *tile = &candidates[i].tile;
        if (forced_tile ? forced_tile != i + 1 : tile->m * tile->n > area) continue;
        if (!tile_fits(info, tile, gemm_pack_values(problem))) continue;
        for (uint64_t parts = 1; parts <= MOST_PARTS; parts += 1 + parts / 4) {
            const gemm_plan plan =
                plan_tiled(info, problem, tile, forced_parts ? forced_parts : parts);
            const double time = estimate(info, problem, &plan, candidates[i].speed);
            if (time < best_time) {
                best = plan;
                best_time = time;
            }
            if (plan.groups * parts * problem->size[GEMM_BATCH] > 8 * unit_count(info) ||
                parts * 32 > problem->size[GEMM_K])
                break;
        }
    }
    return best;
}
