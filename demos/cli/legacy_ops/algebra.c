/* The legacy operations on a matrix and a second operand. */
#include "legacy_ops.h"

#include "cli/op_systems.h"

#include <float.h>
#include <math.h>

/* A vector is a row on the left, and a column on the right. */
static int find_shapes(const op_call *call, lgl_shape *left, lgl_shape *right) {
    const array_shape *a = &call->inputs[0].shape, *b = &call->inputs[1].shape;
    *left = a->rank == 2 ? lgl_matrix(a->size[0], a->size[1]) : lgl_matrix(1, a->size[0]);
    *right = lgl_matrix(b->size[0], b->rank == 2 ? b->size[1] : 1);
    if (a->rank > 2 || b->rank > 2)
        return cli_fail("the legacy back end takes no stacks of matrices; use --backend vulkan");
    return a->rank && b->rank && left->columns == right->rows ? CLI_OK
                                                              : op_system_mismatch(call, a);
}

int legacy_matmul(lgl_context *gl, op_call *call) {
    lgl_shape left, right;
    if (find_shapes(call, &left, &right) != CLI_OK) return CLI_FAILED;
    lgl_array *product = legacy_upload(gl, lgl_matrix(left.rows, right.columns), NULL);
    lgl_gemm(gl, legacy_upload(gl, left, call->inputs[0].data),
             legacy_upload(gl, right, call->inputs[1].data), product);
    array_shape shape = {0};
    if (call->inputs[0].shape.rank == 2) shape.size[shape.rank++] = left.rows;
    if (call->inputs[1].shape.rank == 2) shape.size[shape.rank++] = right.columns;
    return legacy_download(gl, call, product, &shape);
}

/* Returns the share of b that rounding A to float32 could account for. */
static double replace_sides_by_residuals(const op_call *call, lgl_shape sides) {
    const float *a = call->inputs[0].data, *x = call->output.data;
    float *b = call->inputs[1].data;
    double terms = 0, given = 0;
#pragma omp parallel for reduction(+ : terms, given)
    for (ptrdiff_t i = 0; i < (ptrdiff_t)call->output.count; i++) {
        const float *row = a + (size_t)i / sides.columns * sides.rows,
                    *column = x + (size_t)i % sides.columns;
        double residual = b[i];
        given += fabs(residual);
        for (size_t k = 0; k < sides.rows; k++) {
            const double term = (double)row[k] * column[k * sides.columns];
            residual -= term;
            terms += fabs(term);
        }
        b[i] = (float)residual;
    }
    return given > 0 ? FLT_EPSILON * terms / given : 0;
}

/* Rounding seldom leaves a pivot of exactly 0. One step of refinement shows a singular matrix by a
 * correction as large as the solution, and improves any other's. */
int legacy_solve(lgl_context *gl, op_call *call) {
    lgl_shape square, sides;
    if (find_shapes(call, &square, &sides) != CLI_OK) return CLI_FAILED;
    if (call->inputs[0].shape.rank != 2 || square.rows != square.columns)
        return cli_fail("%s must be square", call->paths[0]);
    float *correction = call->inputs[1].data;
    lgl_array *a = legacy_upload(gl, square, call->inputs[0].data),
              *b = legacy_upload(gl, sides, correction);
    lgl_solve(gl, a, b, b);
    if (legacy_download(gl, call, b, &call->inputs[1].shape) != CLI_OK) return CLI_FAILED;
    const double doubt = replace_sides_by_residuals(call, sides);
    lgl_write(gl, b, correction, call->output.count);
    lgl_solve(gl, a, b, b);
    if (lgl_read(gl, b, correction, call->output.count) != LGL_OK)
        return cli_fail("%s", lgl_last_error());
    double size = 0, change = 0;
    for (size_t i = 0; i < call->output.count; i++) {
        float *x = (float *)call->output.data + i;
        size += fabsf(*x);
        change += fabsf(correction[i]);
        *x += correction[i];
    }
    if (change <= size / 4 && doubt <= 0.25) return CLI_OK;
    return cli_fail("%s is singular, or so nearly that float32 gives no digit of a solution",
                    call->paths[0]);
}

static int iterate(lgl_context *gl, op_call *call, const sparse *matrix, const float *values) {
    enum { MOST_ITERATIONS = 100000 };
    const array *b = &call->inputs[1];
    const double usual = fmin(10.0 * matrix->rows + 10, MOST_ITERATIONS);
    const lgl_cg_desc desc = {
        .a = lgl_sparse_create(
            gl, &(lgl_sparse_desc){matrix->rows, matrix->offsets, matrix->indices, values}),
        .b = legacy_upload(gl, lgl_vector(b->count), b->data),
        .x = legacy_upload(gl, lgl_vector(b->count), NULL),
        .iterations = (size_t)(op_cg_max_iterations ? op_cg_max_iterations : usual),
        .tolerance = (float)(op_cg_tolerance > 0 ? op_cg_tolerance / 2 : 1e-6),
        .jacobi = true};
    lgl_cg(gl, &desc);
    if (legacy_download(gl, call, desc.x, &b->shape) != CLI_OK) return CLI_FAILED;
    if (lgl_wait(gl) != LGL_OK) return cli_fail("%s", lgl_last_error());
    /* The residual that the iteration carries along falls further than the true one. */
    const double residual = sparse_residual(matrix, b->data, call->output.data, WPL_F32);
    if (residual > (op_cg_tolerance > 0 ? op_cg_tolerance : 1e-2))
        return cli_fail("cg: in float32 the relative residual stalls at %.3g; use --backend vulkan",
                        residual);
    cli_note("cg: relative residual %.3g", residual);
    return CLI_OK;
}

int legacy_cg(lgl_context *gl, op_call *call) {
    sparse matrix = {0};
    array values = {0};
    int status = op_cg_load(call, &matrix);
    if (status == CLI_OK && array_create(&values, array_type_of(ARRAY_F32),
                                         &(array_shape){1, {matrix.entries}}) != WPL_OK)
        status = cli_fail_engine();
    for (size_t i = 0; i < values.count; i++)
        array_set(ARRAY_F32, values.data, i, matrix.values[i]);
    if (status == CLI_OK) status = iterate(gl, call, &matrix, values.data);
    array_free(&values);
    sparse_free(&matrix);
    return status;
}
