/* cg: conjugate gradients, on a Matrix Market file or on the non-zero values of an array. */
#include "cli/op_systems.h"

#include <math.h>

/* Text and f32 round the two sides of the diagonal apart. */
static const double ASYMMETRY_ALLOWED = 1e-5;

double op_cg_tolerance;
int op_cg_max_iterations;

static int prepare(op_call *call) {
    if (!(op_cg_tolerance >= 0 && op_cg_tolerance < 1))
        return cli_usage("--tolerance is between 0 and 1, not %g", op_cg_tolerance);
    if (op_cg_max_iterations < 0) return cli_usage("--max-iterations cannot be negative");
    return op_system_prepare(call);
}

static int load_matrix(const op_call *call, sparse *matrix) {
    const array *a = &call->inputs[0], *b = &call->inputs[1];
    if (!a->data && matrix_market_read(call->paths[0], matrix) != WPL_OK) return cli_fail_engine();
    const array_shape shape =
        a->data ? a->shape : (array_shape){2, {matrix->rows, matrix->columns}};
    if (shape.rank != 2 || shape.size[0] != shape.size[1])
        return cli_fail("%s must be square, and its shape is %s", call->paths[0],
                        array_shape_text(&shape).text);
    if (b->shape.rank == 0 || b->shape.size[0] != shape.size[0])
        return op_system_mismatch(call, &shape);
    if (b->count != shape.size[0])
        return cli_fail("%s must be one vector, and its shape is %s", call->paths[1],
                        array_shape_text(&b->shape).text);
    const uint32_t n = (uint32_t)b->count;
    if (a->data && sparse_from_dense(matrix, n, n, a->data, (wpl_type)a->type.dtype) != WPL_OK)
        return cli_fail_engine();
    return CLI_OK;
}

static int require_symmetry(const char *path, const sparse *matrix) {
    for (uint32_t row = 0; row < matrix->rows; row++)
        for (uint32_t i = matrix->offsets[row]; i < matrix->offsets[row + 1]; i++) {
            const uint32_t column = matrix->indices[i];
            const double value = matrix->values[i], mirrored = sparse_at(matrix, column, row);
            if (value == mirrored) continue;
            const double scale = sqrt(fabs(sparse_at(matrix, row, row))) *
                                 sqrt(fabs(sparse_at(matrix, column, column)));
            if (fabs(value - mirrored) > ASYMMETRY_ALLOWED * fmax(scale, fabs(value)))
                return cli_fail("%s is not symmetric, as cg needs: counting from 1, (%u, %u) is %g "
                                "and (%u, %u) is %g. Use solve",
                                path, row + 1, column + 1, value, column + 1, row + 1, mirrored);
        }
    return CLI_OK;
}

int op_cg_load(const op_call *call, sparse *matrix) {
    const int status = load_matrix(call, matrix);
    return status == CLI_OK ? require_symmetry(call->paths[0], matrix) : status;
}

static int iterate(op_call *call, const sparse *matrix) {
    const array *b = &call->inputs[1];
    wpl_cg_report report;
    const wpl_cg_desc desc = {.a = sparse_upload(call->device, matrix, (wpl_type)b->type.dtype),
                              .b = op_upload(call, b),
                              .x = op_allocate(call, array_size(b)),
                              .report = op_allocate(call, sizeof report),
                              .tolerance = op_cg_tolerance,
                              .max_iterations = (uint32_t)op_cg_max_iterations};
    wpl_cg(call->stream, &desc);
    if (wpl_read(call->stream, desc.report, 0, &report, sizeof report) != WPL_OK)
        return cli_fail_engine();
    cli_note("cg: %u iterations, relative residual %.3g", report.iterations, report.residual);
    return op_download(call, desc.x, b->type.dtype, &b->shape);
}

static int cg(op_call *call) {
    sparse matrix = {0};
    int status = op_cg_load(call, &matrix);
    if (status == CLI_OK) status = iterate(call, &matrix);
    sparse_free(&matrix);
    return status;
}

const op_definition cg_ops[] = {
    {"cg", "A b", "x, where A x = b and A is positive definite, by conjugate gradients",
     .options = "precision tolerance max-iterations", .prepare = prepare, .vulkan = cg,
     .sparse_first = true},
    {0}};

const struct poptOption cg_op_options[] = {
    {"tolerance", 0, POPT_ARG_DOUBLE, &op_cg_tolerance, 0, "cg: the relative residual to reach",
     "T"},
    {"max-iterations", 0, POPT_ARG_INT, &op_cg_max_iterations, 0, "cg: when to give up", "N"},
    POPT_TABLEEND};
