/* The stages of a matrix product. gemm.c checks a call and puts it in one normal form,
 * gemm_divide.c cuts that into pieces within the device's limits, gemm_plan.c picks a kernel and
 * its sizes for each piece, and gemm_launch.c records it. */
#ifndef WPL_OPS_GEMM_H
#define WPL_OPS_GEMM_H

#include "blas_real.h"

enum { GEMM_COPY_THREADS = 128 }; /* of the kernels that align inputs and combine parts */

typedef enum gemm_axis { GEMM_M, GEMM_N, GEMM_K, GEMM_BATCH, GEMM_AXES } gemm_axis;
typedef enum gemm_side { GEMM_A, GEMM_B, GEMM_C, GEMM_SIDES } gemm_side;

/* A matrix as it is stored: rows follow each other along one axis and run along another. */
typedef struct gemm_matrix {
    wpl_buffer *buffer;
    wpl_type type;
    gemm_axis down, across;
    uint64_t offset, row_stride, batch_stride;
    bool padded; /* a kernel may touch each row up to row_stride; inputs have zeros there */
    uint64_t repacked_values; /* not 0 for a copy made by gemm_repack.c, which has no axes */
} gemm_matrix;

/* What becomes of the values that C holds, as in gemm_common.glsl. */
typedef enum gemm_update { GEMM_SCALE_BY_BETA, GEMM_OVERWRITE, GEMM_ADD_TO } gemm_update;

/* C is stored m x n, and if either of those is 1, n is. */
typedef struct gemm_problem {
    uint64_t size[GEMM_AXES];
    gemm_matrix matrices[GEMM_SIDES];
    double alpha, beta;
    gemm_update update;
} gemm_problem;

/* A workgroup's block of C, how much of k it takes at a time, and the block of each of its workers:
 * a thread in gemm_tiled.comp, and a subgroup in gemm_cooperative.comp and gemm_direct.comp. */
typedef struct gemm_tile {
    uint32_t m, n, slab, worker_m, worker_n;
} gemm_tile;

typedef enum gemm_method { GEMM_TILED, GEMM_VECTOR, GEMM_COOPERATIVE, GEMM_DIRECT } gemm_method;

typedef struct gemm_plan {
    gemm_method method;
    gemm_tile tile;   /* not GEMM_VECTOR */
    uint32_t lanes;   /* threads that share one sum */
    uint32_t threads; /* of a workgroup */
    uint64_t groups;  /* for one part of one batch */
    uint64_t parts, part_depth;
} gemm_plan;

/* The type in which products are summed. */
static inline wpl_type gemm_sum_type(const gemm_problem *problem) {
    return problem->matrices[GEMM_A].type == WPL_F64 ? WPL_F64 : WPL_F32;
}

static inline uint32_t gemm_pack_values(const gemm_problem *problem) {
    return BLAS_PACK_BYTES / wpl_type_size(gemm_sum_type(problem));
}

/* The row stride of partial sums in scratch memory: whole packs, except for a vector. */
static inline uint64_t gemm_part_stride(const gemm_problem *problem) {
    const uint64_t n = problem->size[GEMM_N];
    return n == 1 ? 1 : wpl_align_up(n, gemm_pack_values(problem));
}

/* A caller's `rows` x `columns` matrix, with its defaults filled in. */
gemm_matrix gemm_as_stored(const uint64_t size[GEMM_AXES], const wpl_matrix *given, wpl_type type,
                           gemm_axis rows, gemm_axis columns);

/* Fails the stream if the matrix's rows overlap or its buffer is too short. */
wpl_result gemm_check_matrix(wpl_stream *stream, const uint64_t size[GEMM_AXES],
                             const gemm_matrix *matrix, const char *name);

/* The values from a matrix's first to its last, over all batches. UINT64_MAX if that overflows. */
uint64_t gemm_span(const uint64_t size[GEMM_AXES], const gemm_matrix *matrix);

/* Whether two matrices, which fit their buffers, have a byte in common. */
bool gemm_overlap(const uint64_t size[GEMM_AXES], const gemm_matrix *a, const gemm_matrix *b);

/* Whether two batches of one matrix do. */
bool gemm_batches_overlap(const uint64_t size[GEMM_AXES], const gemm_matrix *matrix);

wpl_result gemm_divide(wpl_stream *stream, const gemm_problem *problem);

gemm_plan gemm_choose_plan(wpl_device *device, const gemm_problem *problem);

/* The shape in which this device and this build multiply f16, or NULL. */
const wpl_matrix_shape *gemm_cooperative_shape(const wpl_device_info *info);

/* Whether the plan's kernel can load this input a whole pack at a time. */
bool gemm_is_packed(const gemm_problem *problem, const gemm_plan *plan, gemm_side side);

/* Records a copy of an input into `padded`. */
wpl_result gemm_align(wpl_stream *stream, const gemm_problem *problem, gemm_side side,
                      const gemm_matrix *padded);

/* The size of an input's copy for GEMM_DIRECT. A block is a panel's width of k. */
typedef struct gemm_repacking {
    uint64_t panels, blocks, batches, panel_stride, values;
} gemm_repacking;

enum { GEMM_MOST_REPACKED = 1 << 30 }; /* values, as in gemm_direct.comp */

bool gemm_can_repack(const wpl_device_info *info, const wpl_matrix_shape *shape);
gemm_repacking gemm_plan_repacking(const gemm_problem *problem, const gemm_plan *plan,
                                   gemm_side side);
bool gemm_repacking_fits(const wpl_device_info *info, gemm_repacking copy);

/* Makes that copy in scratch memory, and puts it in the input's place. */
wpl_result gemm_repack_input(wpl_stream *stream, gemm_problem *problem, const gemm_plan *plan,
                             gemm_side side);

/* Records the copy. */
wpl_result gemm_repack(wpl_stream *stream, const gemm_problem *problem, const gemm_plan *plan,
                       gemm_side side, gemm_repacking copy, const gemm_matrix *repacked);

/* Records the product. Of several parts, each goes to C after the one before. */
wpl_result gemm_launch(wpl_stream *stream, const gemm_problem *problem, const gemm_plan *plan);

/* Records C = the sum of the `parts` m x n matrices in each batch of `sums`. */
wpl_result gemm_combine(wpl_stream *stream, const gemm_problem *problem, const gemm_matrix *sums,
                        uint64_t parts);

#endif
