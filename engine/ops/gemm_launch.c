/* Records the kernels of a matrix product, which all take the arguments of gemm_common.glsl. */
#include "gemm.h"

#include "gemm_align.comp.h"
#include "gemm_combine.comp.h"
#include "gemm_cooperative.comp.h"
#include "gemm_direct.comp.h"
#include "gemm_repack.comp.h"
#include "gemm_tiled.comp.h"
#include "gemm_vector.comp.h"

enum { COMBINE_LANES = 16, COMMON_CONSTANTS = 6, MOST_CONSTANTS = 20 };

/* The last two are for a device whose cooperative matrices are those of NVIDIA's own extension. */
typedef enum variant { F32, F64, F16, F16_TO_F32, F16_NV, F16_TO_F32_NV, VARIANTS } variant;

static const wpl_embedded_kernel *const product_kernels[][VARIANTS] = {
    [GEMM_TILED] = {&gemm_tiled_f32_kernel, &gemm_tiled_f64_kernel, &gemm_tiled_f16_kernel,
                    &gemm_tiled_f16_to_f32_kernel},
    [GEMM_VECTOR] = {&gemm_vector_f32_kernel, &gemm_vector_f64_kernel, &gemm_vector_f16_kernel,
                     &gemm_vector_f16_to_f32_kernel},
    [GEMM_COOPERATIVE] = {NULL, NULL, &gemm_cooperative_f16_kernel,
                          &gemm_cooperative_f16_to_f32_kernel, &gemm_cooperative_f16_nv_kernel,
                          &gemm_cooperative_f16_to_f32_nv_kernel},
    [GEMM_DIRECT] = {NULL, NULL, &gemm_direct_f16_kernel, &gemm_direct_f16_to_f32_kernel,
                     &gemm_direct_f16_nv_kernel, &gemm_direct_f16_to_f32_nv_kernel}};

static const wpl_embedded_kernel *const combine_kernels[VARIANTS] = {
    &gemm_combine_f32_kernel, &gemm_combine_f64_kernel, &gemm_combine_f32_to_f16_kernel,
    &gemm_combine_f32_kernel};

static const wpl_embedded_kernel *const align_kernels[VARIANTS] = {
    &gemm_align_f32_kernel, &gemm_align_f64_kernel, &gemm_align_f16_kernel, &gemm_align_f16_kernel};

/* A matrix as a kernel sees it. */
typedef struct binding {
    wpl_buffer *buffer;
    uint64_t offset, size;
    uint32_t first, row_stride, batch_stride;
    bool along_k, packed;
} binding;

typedef struct launch {
    const wpl_embedded_kernel *code;
    binding bindings[GEMM_SIDES];
    wpl_grid grid;
    uint32_t threads, subgroup;
    uint64_t part_depth;
} launch;

/* Whole 16-byte loads, and at least two fragments to a side of the smallest panel. */
static bool is_fragment_side(uint32_t side) { return side == 8 || side == 16; }

/* Without KHR's extension, any shapes that the device lists are those of NVIDIA's. */
static bool takes_nv_kernels(const wpl_device_info *info) {
    return !info->has[WPL_FEATURE_COOPERATIVE_MATRIX];
}

const wpl_matrix_shape *gemm_cooperative_shape(const wpl_device_info *info) {
    const bool compiled = takes_nv_kernels(info) || gemm_cooperative_f16_kernel.spirv;
    if (!compiled || !info->has[WPL_FEATURE_F16] || !info->has[WPL_FEATURE_MEMORY_MODEL] ||
        !info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL])
        return NULL;
    const wpl_matrix_shape *best = NULL;
    for (uint32_t i = 0; i < info->matrix_shape_count; i++) {
        const wpl_matrix_shape *shape = &info->matrix_shapes[i];
        const bool suits = shape->input == WPL_F16 && shape->accumulator == WPL_F32 &&
                           is_fragment_side(shape->m) && is_fragment_side(shape->n) &&
                           is_fragment_side(shape->k);
        /* The smallest tile has a load for each lane. */
        const bool fills = WPL_MIN(shape->m, shape->n) * shape->k >= 2 * info->subgroup_size;
        if (suits && fills &&
            (!best || shape->m * shape->n * shape->k > best->m * best->n * best->k))
            best = shape;
    }
    return best;
}

static variant variant_of(const gemm_problem *problem) {
    const wpl_type input = problem->matrices[GEMM_A].type;
    if (input != WPL_F16) return input == WPL_F64 ? F64 : F32;
    return problem->matrices[GEMM_C].type == WPL_F16 ? F16 : F16_TO_F32;
}

/* `parts` such matrices lie one below the other in each batch. One load takes `pack` values. */
static binding bind_matrix(const gemm_problem *problem, const gemm_matrix *matrix, uint64_t parts,
                           uint32_t pack) {
    const uint64_t *size = problem->size;
    const uint32_t value = wpl_type_size(matrix->type);
    if (matrix->repacked_values)
        return (binding){matrix->buffer,
                         0,
                         matrix->repacked_values * value,
                         wpl_window_lead(matrix->buffer, 0) / value,
                         (uint32_t)matrix->row_stride,
                         (uint32_t)matrix->batch_stride,
                         .packed = true};
    const uint64_t width = matrix->padded ? matrix->row_stride : size[matrix->across];
    const uint64_t span = gemm_span(size, matrix) + (width - size[matrix->across]) +
                          (parts - 1) * size[GEMM_M] * matrix->row_stride;
    binding bound = {
        .buffer = matrix->buffer,
        .offset = matrix->offset * value,
        .size = span * value,
        .first = wpl_window_lead(matrix->buffer, matrix->offset * value) / value,
        .row_stride = size[matrix->down] > 1 || matrix->padded ? (uint32_t)matrix->row_stride : 0,
        .batch_stride = size[GEMM_BATCH] > 1 ? (uint32_t)matrix->batch_stride : 0,
        .along_k = matrix->across == GEMM_K};
    const uint64_t all = bound.first | bound.row_stride | bound.batch_stride | width;
    bound.packed = all % pack == 0;
    return bound;
}

static binding bind_input(const gemm_problem *problem, const gemm_plan *plan, gemm_side side) {
    const uint32_t halves = BLAS_PACK_BYTES / wpl_type_size(WPL_F16);
    return bind_matrix(problem, &problem->matrices[side], 1,
                       plan->method >= GEMM_COOPERATIVE ? halves : gemm_pack_values(problem));
}

bool gemm_is_packed(const gemm_problem *problem, const gemm_plan *plan, gemm_side side) {
    return bind_input(problem, plan, side).packed;
}

static wpl_kernel *specialize(wpl_device *device, const launch *call, const wpl_arg *own,
                              size_t own_count) {
    const binding *bound = call->bindings;
    wpl_arg constants[MOST_CONSTANTS] = {wpl_u32("#0", call->threads),
                                         wpl_bool("A_ALONG_K", bound[GEMM_A].along_k),
                                         wpl_bool("B_ALONG_K", bound[GEMM_B].along_k),
                                         wpl_bool("A_PACKED", bound[GEMM_A].packed),
                                         wpl_bool("B_PACKED", bound[GEMM_B].packed),
                                         wpl_bool("C_PACKED", bound[GEMM_C].packed)};
    for (size_t i = 0; i < own_count; i++) constants[COMMON_CONSTANTS + i] = own[i];
    return wpl_kernel_shared(device,
                             &(wpl_kernel_desc){.embedded = call->code,
                                                .constants = constants,
                                                .constant_count = COMMON_CONSTANTS + own_count,
                                                .subgroup_size = call->subgroup,
                                                .unchecked = true});
}

static wpl_arg window(const char *name, const binding *bound) {
    return wpl_window(name, bound->buffer, bound->offset, bound->size);
}

static wpl_result record(wpl_stream *stream, const gemm_problem *problem, const launch *call,
                         const wpl_arg *constants, size_t constant_count) {
    const binding *bound = call->bindings;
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

/* These come first: Debian 12's validation layer finds a constant by its place in the list. */
#define SHAPE_CONSTANTS(shape)                                                                     \
    wpl_u32("SHAPE_M", (shape)->m), wpl_u32("SHAPE_N", (shape)->n), wpl_u32("SHAPE_K", (shape)->k)

wpl_result gemm_launch(wpl_stream *stream, const gemm_problem *problem, const gemm_plan *plan) {
    launch call = {.code = product_kernels[plan->method][variant_of(problem)],
                   .grid = wpl_groups3(plan->groups, plan->parts, problem->size[GEMM_BATCH]),
                   .threads = plan->threads,
                   .part_depth = plan->part_depth};
    call.bindings[GEMM_C] =
        bind_matrix(problem, &problem->matrices[GEMM_C], plan->parts, gemm_pack_values(problem));
    /* With k = 0 nothing is read, and C stands in for inputs that may be NULL. */
    for (int side = 0; side < GEMM_C; side++)
        call.bindings[side] = problem->size[GEMM_K] ? bind_input(problem, plan, (gemm_side)side)
                                                    : call.bindings[GEMM_C];
    if (plan->method == GEMM_VECTOR)
        return record(stream, problem, &call, WPL_ARGS(wpl_u32("LANES", plan->lanes)));

    const gemm_tile *tile = &plan->tile;
    if (plan->method == GEMM_TILED)
        return record(stream, problem, &call,
                      WPL_ARGS(wpl_u32("TILE_M", tile->m), wpl_u32("TILE_N", tile->n),
                               wpl_u32("SLAB", tile->slab), wpl_u32("THREAD_M", tile->worker_m),
                               wpl_u32("THREAD_N", tile->worker_n)));

    const wpl_matrix_shape *shape = gemm_cooperative_shape(blas_device_info(stream));
    call.subgroup = blas_device_info(stream)->subgroup_size;
    if (takes_nv_kernels(blas_device_info(stream)))
        call.code = product_kernels[plan->method][variant_of(problem) + F16_NV - F16];
    return record(stream, problem, &call,
                  WPL_ARGS(SHAPE_CONSTANTS(shape), wpl_u32("PANEL_M", tile->worker_m),
                           wpl_u32("PANEL_N", tile->worker_n), wpl_u32("TILE_M", tile->m),
                           wpl_u32("TILE_N", tile->n)));
}

wpl_result gemm_combine(wpl_stream *stream, const gemm_problem *problem, const gemm_matrix *sums,
                        uint64_t parts) {
    const uint32_t pack = gemm_pack_values(problem);
    const binding input = bind_matrix(problem, sums, parts, pack);
    const uint32_t lanes = parts >= 2 * COMBINE_LANES ? COMBINE_LANES : 1;
    const uint64_t loads = problem->size[GEMM_M] * sums->row_stride / (input.packed ? pack : 1);
    const launch call = {
        .code = combine_kernels[variant_of(problem)],
        .bindings = {input, input, bind_matrix(problem, &problem->matrices[GEMM_C], 1, pack)},
        .grid = wpl_threads3(loads * lanes, 1, problem->size[GEMM_BATCH]),
        .threads = GEMM_COPY_THREADS};
    gemm_problem addition = *problem;
    addition.size[GEMM_K] = parts;
    return record(stream, &addition, &call, WPL_ARGS(wpl_u32("LANES", lanes)));
}

wpl_result gemm_align(wpl_stream *stream, const gemm_problem *problem, gemm_side side,
                      const gemm_matrix *padded) {
    const uint32_t pack = gemm_pack_values(problem);
    const binding input = bind_matrix(problem, &problem->matrices[side], 1, pack);
    gemm_problem copy = *problem;
    copy.size[GEMM_M] = problem->size[padded->down];
    copy.size[GEMM_N] = padded->row_stride;
    copy.size[GEMM_K] = problem->size[padded->across];
    const launch call = {.code = align_kernels[variant_of(problem)],
                         .bindings = {input, input, bind_matrix(problem, padded, 1, pack)},
                         .grid = wpl_threads3(copy.size[GEMM_M] * copy.size[GEMM_N] / pack, 1,
                                              padded->batch_stride ? problem->size[GEMM_BATCH] : 1),
                         .threads = GEMM_COPY_THREADS};
    return record(stream, &copy, &call, NULL, 0);
}

wpl_result gemm_repack(wpl_stream *stream, const gemm_problem *problem, const gemm_plan *plan,
                       gemm_side side, gemm_repacking copy, const gemm_matrix *repacked) {
    const wpl_device_info *info = blas_device_info(stream);
    const wpl_matrix_shape *shape = gemm_cooperative_shape(info);
    const binding input = bind_input(problem, plan, side);
    const uint32_t block = plan->tile.worker_m;
    const launch call = {
        .code = takes_nv_kernels(info) ? &gemm_repack_f16_nv_kernel : &gemm_repack_f16_kernel,
        .bindings = {input, input, bind_matrix(problem, repacked, 1, 1)},
        .grid = input.along_k ? wpl_groups3(copy.blocks, copy.panels, copy.batches)
                              : wpl_groups3(copy.panels, copy.blocks, copy.batches),
        .threads = block / shape->k * info->subgroup_size,
        .subgroup = info->subgroup_size};
    return record(stream, problem, &call,
                  WPL_ARGS(SHAPE_CONSTANTS(shape), wpl_u32("SIDE", side), wpl_u32("BLOCK", block)));
}
