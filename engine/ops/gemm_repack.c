/* The copies of A and B that gemm_direct.comp reads. Each is a matrix whose rows are panels. */
#include "gemm.h"

enum { NVIDIA = 0x10de, LANE_VALUES = 8 };

/* Vulkan leaves open which values of a fragment a lane holds, and even how many. NVIDIA's rule is
 * published, and Mesa's software driver, which lets the tests run anywhere, has a fixed one too. */
bool gemm_can_repack(const wpl_device_info *info, const wpl_matrix_shape *shape) {
    return (info->vendor_id == NVIDIA || info->kind == WPL_DEVICE_SOFTWARE) &&
           shape->m == shape->n && shape->m == shape->k &&
           shape->m * shape->k == LANE_VALUES * info->subgroup_size;
}

gemm_repacking gemm_plan_repacking(const gemm_problem *problem, const gemm_plan *plan,
                                   gemm_side side) {
    const uint64_t *size = problem->size;
    const uint32_t block = plan->tile.worker_m, tile = side == GEMM_A ? plan->tile.m : plan->tile.n;
    gemm_repacking copy = {.panels =
                               wpl_align_up(size[side == GEMM_A ? GEMM_M : GEMM_N], tile) / block,
                           .blocks = wpl_divide_up(size[GEMM_K], block),
                           .batches = problem->matrices[side].batch_stride ? size[GEMM_BATCH] : 1};
    copy.panel_stride = copy.blocks * block * block;
    /* The product's loads run a step past the end. */
    copy.values = copy.batches * copy.panels * copy.panel_stride + (uint64_t)block * block;
    return copy;
}

bool gemm_repacking_fits(const wpl_device_info *info, gemm_repacking copy) {
    return copy.values <= WPL_MIN(blas_window_capacity(info, WPL_F16), GEMM_MOST_REPACKED) &&
           WPL_MAX(copy.panels, copy.blocks) <=
               WPL_MIN(info->limits.group_count[0], info->limits.group_count[1]);
}

wpl_result gemm_repack_input(wpl_stream *stream, gemm_problem *problem, const gemm_plan *plan,
                             gemm_side side) {
    const gemm_repacking copy = gemm_plan_repacking(problem, plan, side);
    const gemm_matrix repacked = {
        .buffer = wpl_scratch(stream, copy.values * wpl_type_size(WPL_F16)),
        .type = WPL_F16,
        .row_stride = copy.panel_stride,
        .batch_stride = copy.batches > 1 ? copy.panels * copy.panel_stride : 0,
        .repacked_values = copy.values};
    if (!repacked.buffer) return wpl_stream_error(stream);
    WPL_TRY(gemm_repack(stream, problem, plan, side, copy, &repacked));
    problem->matrices[side] = repacked;
    return WPL_OK;
}
