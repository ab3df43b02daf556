/* Halves a product until each piece is within the device's limits: a matrix to a binding, a grid to
 * the most workgroups, a launch to what a watchdog allows, and a thread to Mesa's cap on loops. */
#include "gemm.h"
#include "tuning.h"

enum {
    MOST_TERMS_A_THREAD = 16384,
    CUT_ALIGNMENT = 256,
    ROW_ALIGNMENT = 8,
    COOPERATIVE_SPEEDUP = 4
};

static const gemm_axis NO_CUT = GEMM_AXES;

/* The axis whose halving does most to bring the matrix into one binding of `type`. */
static gemm_axis cut_for_binding(const wpl_device_info *info, const uint64_t size[GEMM_AXES],
                                 const gemm_matrix *matrix, wpl_type type) {
    if (gemm_span(size, matrix) <= blas_window_capacity(info, type)) return NO_CUT;
    const uint64_t batches = (size[GEMM_BATCH] - 1) * matrix->batch_stride;
    const uint64_t rows = (size[matrix->down] - 1) * matrix->row_stride;
    if (batches > rows) return GEMM_BATCH;
    return rows ? matrix->down : matrix->across;
}

static gemm_axis cut_for_bindings(const wpl_device_info *info, const gemm_problem *problem) {
    const gemm_matrix *matrices = problem->matrices;
    /* C comes first, in the type of the sums: then scratch memory of its shape fits too. */
    gemm_axis axis =
        cut_for_binding(info, problem->size, &matrices[GEMM_C], gemm_sum_type(problem));
    for (int side = 0; side < GEMM_C && axis == NO_CUT; side++)
        axis = cut_for_binding(info, problem->size, &matrices[side], matrices[side].type);
    return axis;
}

static double work_of(const gemm_problem *problem) {
    double operations = gemm_sum_type(problem) == WPL_F64 ? 2 * WPL_F64_COST : 2;
    for (int axis = 0; axis < GEMM_AXES; axis++) operations *= (double)problem->size[axis];
    return operations;
}

static gemm_axis cut_for_watchdog(wpl_device *device, const gemm_problem *problem) {
    const uint64_t *size = problem->size;
    if (work_of(problem) <= wpl_work_limit(device)) return NO_CUT;
    if (size[GEMM_BATCH] > 1) return GEMM_BATCH;
    const gemm_axis outer = size[GEMM_M] >= size[GEMM_N] ? GEMM_M : GEMM_N;
    const gemm_axis longest = size[GEMM_K] > size[outer] ? GEMM_K : outer;
    return size[longest] > CUT_ALIGNMENT ? longest : NO_CUT;
}

static gemm_axis cut_for_plan(const wpl_device_info *info, const gemm_problem *problem,
                              const gemm_plan *plan) {
    const uint64_t *size = problem->size;
    if (size[GEMM_BATCH] > info->limits.group_count[2]) return GEMM_BATCH;
    if (plan->groups > info->limits.group_count[0])
        return size[GEMM_M] >= size[GEMM_N] ? GEMM_M : GEMM_N;
    return plan->part_depth / plan->lanes > MOST_TERMS_A_THREAD ? GEMM_K : NO_CUT;
}

static wpl_result in_halves(wpl_stream *stream, const gemm_problem *problem, gemm_axis axis) {
    const uint64_t size = problem->size[axis];
    const uint64_t cut = size > CUT_ALIGNMENT ? wpl_align_up(size / 2, CUT_ALIGNMENT) : size / 2;
    gemm_problem first = *problem, second = *problem;
    first.size[axis] = cut;
    second.size[axis] = size - cut;
    for (int side = 0; side < GEMM_SIDES; side++) {
        gemm_matrix *matrix = &second.matrices[side];
        if (axis == GEMM_BATCH) matrix->offset += cut * matrix->batch_stride;
        if (axis == matrix->down) matrix->offset += cut * matrix->row_stride;
        if (axis == matrix->across) matrix->offset += cut;
    }
    if (axis == GEMM_K) second.update = GEMM_ADD_TO;
    WPL_TRY(gemm_divide(stream, &first));
    return gemm_divide(stream, &second);
}

/* Sums into scratch memory, and only then into C. Without a plan, the sum is in one part. */
static wpl_result through_scratch(wpl_stream *stream, const gemm_problem *problem,
                                  const gemm_plan *plan) {
    const uint64_t parts = plan ? plan->parts : 1;
    gemm_problem partial = *problem;
    gemm_matrix *sums = &partial.matrices[GEMM_C];
    sums->type = gemm_sum_type(problem);
    sums->offset = 0;
    sums->padded = plan != NULL;
    sums->row_stride = plan ? gemm_part_stride(problem) : problem->size[GEMM_N];
    sums->batch_stride = parts * problem->size[GEMM_M] * sums->row_stride;
    sums->buffer = wpl_scratch(stream, problem->size[GEMM_BATCH] * sums->batch_stride *
                                           wpl_type_size(sums->type));
    if (!sums->buffer) return wpl_stream_error(stream);
    partial.update = GEMM_OVERWRITE;
    WPL_TRY(plan ? gemm_launch(stream, &partial, plan) : gemm_divide(stream, &partial));
    sums->padded = true; /* a tight row is as long as its stride too */
    return gemm_combine(stream, problem, sums, parts);
}

/* An input that is used many times over pays for a copy whose rows allow whole packs. */
static wpl_result align_input(wpl_stream *stream, gemm_problem *problem, const gemm_plan *plan,
                              gemm_side side) {
    const uint64_t *size = problem->size, uses = size[side == GEMM_A ? GEMM_N : GEMM_M];
    const uint64_t least_uses = wpl_knob_value(wpl_stream_device(stream), KNOB_gemm_align_uses) /
                                (plan->method == GEMM_COOPERATIVE ? COOPERATIVE_SPEEDUP : 1);
    if (plan->method == GEMM_VECTOR || uses < least_uses || size[GEMM_K] == 0 ||
        size[GEMM_M] * size[GEMM_N] * size[GEMM_K] * size[GEMM_BATCH] <
            least_uses * least_uses * least_uses ||
        gemm_is_packed(problem, plan, side))
        return WPL_OK;

    gemm_matrix padded = problem->matrices[side];
    padded.padded = true;
    padded.offset = 0;
    padded.row_stride = wpl_align_up(size[padded.across], ROW_ALIGNMENT);
    const uint64_t one = size[padded.down] * padded.row_stride;
    padded.batch_stride = padded.batch_stride ? one : 0;
    const uint64_t all = one + (size[GEMM_BATCH] - 1) * padded.batch_stride;
    const wpl_device_info *info = blas_device_info(stream);
    if (all > blas_window_capacity(info, padded.type) ||
        one / gemm_pack_values(problem) / GEMM_COPY_THREADS >= info->limits.group_count[0])
        return WPL_OK;

    padded.buffer = wpl_scratch(stream, all * wpl_type_size(padded.type));
    if (!padded.buffer) return wpl_stream_error(stream);
    WPL_TRY(gemm_align(stream, problem, side, &padded));
    problem->matrices[side] = padded;
    return WPL_OK;
}

static wpl_result record_piece(wpl_stream *stream, gemm_problem piece, const gemm_plan *plan) {
    for (int side = 0; side < GEMM_C; side++)
        WPL_TRY(plan->method == GEMM_DIRECT
                    ? gemm_repack_input(stream, &piece, plan, (gemm_side)side)
                    : align_input(stream, &piece, plan, (gemm_side)side));
    WPL_TRY(wpl_declare_work(stream, work_of(&piece)));
    return plan->parts > 1 ? through_scratch(stream, &piece, plan)
                           : gemm_launch(stream, &piece, plan);
}

/* Without a plan, the piece is one whose sum must be cut in f32. The next reuses its scratch. */
static wpl_result in_own_scope(wpl_stream *stream, const gemm_problem *piece,
                               const gemm_plan *plan) {
    if (wpl_op_begin(stream, "gemm") == WPL_OK) {
        if (plan)
            record_piece(stream, *piece, plan);
        else
            through_scratch(stream, piece, NULL);
    }
    return wpl_op_end(stream);
}

wpl_result gemm_divide(wpl_stream *stream, const gemm_problem *problem) {
    const wpl_device_info *info = blas_device_info(stream);
    gemm_axis axis = cut_for_bindings(info, problem);
    if (axis == NO_CUT) axis = cut_for_watchdog(wpl_stream_device(stream), problem);
    if (axis == NO_CUT) {
        const gemm_plan plan = gemm_choose_plan(wpl_stream_device(stream), problem);
        axis = cut_for_plan(info, problem, &plan);
        if (axis == NO_CUT) return in_own_scope(stream, problem, &plan);
    }
    /* A sum that paused in an f16 matrix would lose its f32 precision. */
    if (axis == GEMM_K && problem->matrices[GEMM_C].type == WPL_F16)
        return in_own_scope(stream, problem, NULL);
    return in_halves(stream, problem, axis);
}
