/* Records the kernels of a matrix product, which all take the arguments of gemm_common.glsl. */
#include "gemm.h"

#include "gemm_combine.comp.h"
#include "gemm_tiled.comp.h"
#include "gemm_vector.comp.h"

enum { COMBINE_THREADS = 128, COMBINE_LANES = 16, COMMON_CONSTANTS = 6, MOST_CONSTANTS = 20 };

typedef enum variant { F32, F64, F16, F16_TO_F32, VARIANTS } variant;

static const wpl_embedded_kernel *const tiled_kernels[VARIANTS] = {
    &gemm_tiled_f32_kernel, &gemm_tiled_f64_kernel, &gemm_tiled_f16_kernel,
    &gemm_tiled_f16_to_f32_kernel};

static const wpl_embedded_kernel *const vector_kernels[VARIANTS] = {
    &gemm_vector_f32_kernel, &gemm_vector_f64_kernel, &gemm_vector_f16_kernel,
    &gemm_vector_f16_to_f32_kernel};

static const wpl_embedded_kernel *const combine_kernels[VARIANTS] = {
    &gemm_combine_f32_kernel, &gemm_combine_f64_kernel, &gemm_combine_f32_to_f16_kernel,
    &gemm_combine_f32_kernel};

static variant variant_of(const gemm_problem *problem) {
    const wpl_type input = problem->matrices[GEMM_A].type;
    if (input != WPL_F16) return input == WPL_F64 ? F64 : F32;
    return problem->matrices[GEMM_C].type == WPL_F16 ? F16 : F16_TO_F32;
}

gemm_binding gemm_bind(const gemm_problem *problem, const gemm_matrix *matrix, uint64_t parts) {
    const uint64_t *size = problem->size;
    const uint32_t value = wpl_type_size(matrix->type);
    const uint64_t span = gemm_span(size, matrix) + (parts - 1) * size[GEMM_M] * size[GEMM_N];
    gemm_binding bound = {.buffer = matrix->buffer,
                          .offset = matrix->offset * value,
                          .size = span * value,
                          .first = wpl_window_lead(matrix->buffer, matrix->offset * value) / value,
                          .row_stride = size[matrix->down] > 1 ? (uint32_t)matrix->row_stride : 0,
                          .batch_stride = size[GEMM_BATCH] > 1 ? (uint32_t)matrix->batch_stride : 0,
                          .along_k = matrix->across == GEMM_K};
    const uint64_t all = bound.first | bound.row_stride | bound.batch_stride | size[matrix->across];
    bound.packed = all % gemm_pack_values(problem) == 0;
    return bound;
}

static wpl_kernel *specialize(wpl_device *device, const gemm_call *call, const wpl_arg *own,
                              size_t own_count) {
    const gemm_binding *bound = call->bindings;
    wpl_arg constants[MOST_CONSTANTS] = {wpl_u32("#0", call->threads),
                                         wpl_bool("A_ALONG_K", bound[GEMM_A].along_k),
                                         wpl_bool("B_ALONG_K", bound[GEMM_B].along_k),
                                         wpl_bool("A_PACKED", bound[GEMM_A].packed),
                                         wpl_bool("B_PACKED", bound[GEMM_B].packed),
                                         wpl_bool("C_PACKED", bound[GEMM_C].packed)};
    memcpy(constants + COMMON_CONSTANTS, own, own_count * sizeof *own);
    return wpl_kernel_shared(device,
                             &(wpl_kernel_desc){.embedded = call->code,
                                                .constants = constants,
                                                .constant_count = COMMON_CONSTANTS + own_count,
                                                .subgroup_size = call->subgroup,
                                                .unchecked = true});
}

static wpl_arg window(const char *name, const gemm_binding *bound) {
    return wpl_window(name, bound->buffer, bound->offset, bound->size);
}

wpl_result gemm_record(wpl_stream *stream, const gemm_problem *problem, const gemm_call *call,
                       const wpl_arg *constants, size_t constant_count) {
    const gemm_binding *bound = call->bindings;
    uint32_t matrices[GEMM_SIDES][3];
    for (int side = 0; side < GEMM_SIDES; side++) {
        matrices[side][0] = bound[side].first;
        matrices[side][1] = bound[side].row_stride;
        matrices[side][2] = bound[side].batch_stride;
    }
    const uint64_t *size = problem->size;
    const wpl_type real = gemm_sum_type(problem);
    return WPL_LAUNCH(
        stream, specialize(wpl_stream_device(stream), call, constants, constant_count), call->grid,
        window("0:0", &bound[GEMM_A]), window("0:1", &bound[GEMM_B]), window("0:2", &bound[GEMM_C]),
        wpl_bytes("matrices", matrices, sizeof matrices), wpl_u32("m", (uint32_t)size[GEMM_M]),
        wpl_u32("n", (uint32_t)size[GEMM_N]), wpl_u32("k", (uint32_t)size[GEMM_K]),
        wpl_u32("part_depth", (uint32_t)call->part_depth), wpl_u32("update", problem->update),
        blas_real_arg("alpha", real, problem->alpha), blas_real_arg("beta", real, problem->beta));
}

wpl_result gemm_launch(wpl_stream *stream, const gemm_problem *problem, const gemm_plan *plan) {
    gemm_call call = {.grid = wpl_groups3(plan->groups, plan->parts, problem->size[GEMM_BATCH]),
                      .threads = plan->threads,
                      .part_depth = plan->part_depth};
    call.bindings[GEMM_C] = gemm_bind(problem, &problem->matrices[GEMM_C], plan->parts);
    /* With k = 0 nothing is read, and C stands in for inputs that may be NULL. */
    for (int side = 0; side < GEMM_C; side++)
        call.bindings[side] = problem->size[GEMM_K]
                                  ? gemm_bind(problem, &problem->matrices[side], 1)
                                  : call.bindings[GEMM_C];
    if (plan->method == GEMM_COOPERATIVE)
        return gemm_launch_cooperative(stream, problem, &plan->panels, call);
    if (plan->method == GEMM_VECTOR) {
        call.code = vector_kernels[variant_of(problem)];
        return gemm_record(stream, problem, &call, WPL_ARGS(wpl_u32("LANES", plan->lanes)));
    }
    call.code = tiled_kernels[variant_of(problem)];
    const gemm_tile *tile = &plan->tile;
    return gemm_record(
        stream, problem, &call,
        WPL_ARGS(wpl_u32("TILE_M", tile->m), wpl_u32("TILE_N", tile->n),
                 wpl_u32("SLAB", tile->slab), wpl_u32("THREAD_M", tile->thread_m),
                 wpl_u32("THREAD_N", tile->thread_n),
                 wpl_u32("UNROLL",
                         tile->slab == 8 && wpl_device_get_info(wpl_stream_device(stream))->kind !=
                                                WPL_DEVICE_SOFTWARE
                             ? 8
                             : 2)));
}

wpl_result gemm_combine(wpl_stream *stream, const gemm_problem *problem, const gemm_matrix *sums,
                        uint64_t parts) {
    gemm_call call = {.code = combine_kernels[variant_of(problem)], .threads = COMBINE_THREADS};
    call.bindings[GEMM_A] = call.bindings[GEMM_B] = gemm_bind(problem, sums, parts);
    call.bindings[GEMM_C] = gemm_bind(problem, &problem->matrices[GEMM_C], 1);
    const uint32_t lanes = parts >= 2 * COMBINE_LANES ? COMBINE_LANES : 1;
    const uint32_t width = call.bindings[GEMM_A].packed ? gemm_pack_values(problem) : 1;
    const uint64_t values = problem->size[GEMM_M] * problem->size[GEMM_N];
    call.grid = wpl_groups3(wpl_divide_up(values / width, COMBINE_THREADS / lanes), 1,
                            problem->size[GEMM_BATCH]);
    gemm_problem addition = *problem;
    addition.size[GEMM_K] = parts;
    return gemm_record(stream, &addition, &call, WPL_ARGS(wpl_u32("LANES", lanes)));
}
