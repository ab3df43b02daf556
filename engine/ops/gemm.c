/* wpl_gemm and wpl_gemv: their checks, and the normal form that the kernels take. */
#include "gemm.h"

#include <inttypes.h>

gemm_matrix gemm_as_stored(const uint64_t size[GEMM_AXES], const wpl_matrix *given, wpl_type type,
                           gemm_axis rows, gemm_axis columns) {
    gemm_matrix matrix = {.buffer = given->buffer,
                          .type = type,
                          .down = given->transposed ? columns : rows,
                          .across = given->transposed ? rows : columns,
                          .offset = given->offset};
    matrix.row_stride = given->row_stride ? given->row_stride : size[matrix.across];
    if (size[GEMM_BATCH] > 1 && !given->broadcast)
        matrix.batch_stride =
            given->batch_stride ? given->batch_stride : matrix.row_stride * size[matrix.down];
    return matrix;
}

wpl_result gemm_check_matrix(wpl_stream *stream, const uint64_t size[GEMM_AXES],
                             const gemm_matrix *matrix, const char *name) {
    if (matrix->row_stride < size[matrix->across])
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "%s.row_stride is %" PRIu64 ", but a stored row has %" PRIu64
                               " values",
                               name, matrix->row_stride, size[matrix->across]);
    const uint64_t span = gemm_span(size, matrix);
    const uint64_t end = span + WPL_MIN(matrix->offset, UINT64_MAX - span);
    return wpl_require(stream, name, matrix->buffer, span ? end : 0, wpl_type_size(matrix->type));
}

static wpl_result check(wpl_stream *stream, const gemm_problem *problem,
                        const char *const names[GEMM_SIDES]) {
    if (problem->alpha == 0 && problem->beta == 0)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "alpha and beta are both 0: set alpha to 1 for a plain product");
    const gemm_matrix *c = &problem->matrices[GEMM_C];
    for (int side = 0; side < GEMM_SIDES; side++)
        WPL_TRY(gemm_check_matrix(stream, problem->size, &problem->matrices[side], names[side]));
    for (int side = 0; side < GEMM_C; side++)
        if (gemm_overlap(problem->size, c, &problem->matrices[side]))
            return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                                   "%s overlaps %s: the result needs memory of its own",
                                   names[GEMM_C], names[side]);
    if (gemm_batches_overlap(problem->size, c))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the batches of c overlap: check c.batch_stride and c.broadcast");
    return WPL_OK;
}

static gemm_axis mirrored(gemm_axis axis) {
    return axis == GEMM_M ? GEMM_N : axis == GEMM_N ? GEMM_M : axis;
}

/* The same product as the transpose of C = the transpose of B times the transpose of A. */
static gemm_problem transpose(const gemm_problem *problem) {
    gemm_problem result = *problem;
    result.size[GEMM_M] = problem->size[GEMM_N];
    result.size[GEMM_N] = problem->size[GEMM_M];
    result.matrices[GEMM_A] = problem->matrices[GEMM_B];
    result.matrices[GEMM_B] = problem->matrices[GEMM_A];
    for (int side = 0; side < GEMM_SIDES; side++) {
        result.matrices[side].down = mirrored(result.matrices[side].down);
        result.matrices[side].across = mirrored(result.matrices[side].across);
    }
    return result;
}

/* One stored row is also a column of adjacent values, and the other way round. */
static void turn(gemm_matrix *vector, uint64_t row_stride) {
    const gemm_axis down = vector->down;
    vector->down = vector->across;
    vector->across = down;
    vector->row_stride = row_stride;
}

static gemm_problem normal_form(gemm_problem problem) {
    const uint64_t *size = problem.size;
    if (size[GEMM_M] == 1) problem = transpose(&problem);
    gemm_matrix *c = &problem.matrices[GEMM_C];
    if (c->down == GEMM_N && size[GEMM_N] == 1) turn(c, 1);
    if (c->down == GEMM_N) problem = transpose(&problem);
    for (int side = 0; side < GEMM_C; side++) {
        gemm_matrix *input = &problem.matrices[side];
        if (input->down == GEMM_K && input->row_stride == 1 && size[input->across] == 1)
            turn(input, 0);
    }
    return problem;
}

static wpl_result multiply(wpl_stream *stream, const wpl_gemm_desc *desc,
                           const char *const names[GEMM_SIDES]) {
    gemm_problem problem = {.size = {desc->m, desc->n, desc->k, WPL_MAX(desc->batches, 1)},
                            .alpha = desc->alpha,
                            .beta = desc->beta};
    const wpl_type output = desc->f32_output ? WPL_F32 : desc->type;
    problem.matrices[GEMM_A] = gemm_as_stored(problem.size, &desc->a, desc->type, GEMM_M, GEMM_K);
    problem.matrices[GEMM_B] = gemm_as_stored(problem.size, &desc->b, desc->type, GEMM_K, GEMM_N);
    problem.matrices[GEMM_C] = gemm_as_stored(problem.size, &desc->c, output, GEMM_M, GEMM_N);
    WPL_TRY(check(stream, &problem, names));
    if (desc->m == 0 || desc->n == 0) return WPL_OK;
    problem = normal_form(problem);
    return gemm_divide(stream, &problem);
}

static wpl_result record_gemm(wpl_stream *stream, const wpl_gemm_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    if (desc->type != WPL_F16 && desc->type != WPL_F32 && desc->type != WPL_F64)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the type must be f16, f32 or f64, not %s",
                               wpl_type_name(desc->type));
    if (desc->type == WPL_F64 && desc->f32_output)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "f32_output is for f16, not f64");
    if (desc->type != WPL_F16)
        WPL_TRY(blas_check_real(stream, desc->type));
    else if (!blas_device_info(stream)->has[WPL_FEATURE_STORAGE_16])
        return wpl_stream_fail(stream, WPL_ERROR_UNSUPPORTED,
                               "this device has no f16 in buffers: use f32");
    return multiply(stream, desc, (const char *const[]){"a", "b", "c"});
}

static wpl_result record_gemv(wpl_stream *stream, const wpl_gemv_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    const wpl_gemm_desc product = {.m = desc->m,
                                   .n = 1,
                                   .k = desc->n,
                                   .alpha = desc->alpha,
                                   .beta = desc->beta,
                                   .a = desc->a,
                                   .b = {.buffer = desc->x},
                                   .c = {.buffer = desc->y},
                                   .type = desc->type};
    return multiply(stream, &product, (const char *const[]){"a", "x", "y"});
}

wpl_result wpl_gemm(wpl_stream *stream, const wpl_gemm_desc *desc) {
    if (wpl_op_begin(stream, "gemm") == WPL_OK) record_gemm(stream, desc);
    return wpl_op_end(stream);
}

wpl_result wpl_gemv(wpl_stream *stream, const wpl_gemv_desc *desc) {
    if (wpl_op_begin(stream, "gemv") == WPL_OK) record_gemv(stream, desc);
    return wpl_op_end(stream);
}
