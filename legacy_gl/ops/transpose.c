/* One pass, or for a folded matrix one for each block between folds: see transpose.glsl. */
#include "ops.h"

static void transpose(lgl_context *gl, lgl_array *matrix, lgl_array *out) {
    const size_t rows = matrix->shape.rows, columns = matrix->shape.columns;
    const bool flat = matrix->layout.fold == LGL_FLAT && out->layout.fold == LGL_FLAT;
    const size_t side = flat ? rows + columns : (size_t)gl->info.row_texels;
    lgl_array *result = out == matrix ? lgl_scratch(gl, out->shape) : out;
    for (size_t row = 0; row < rows; row += side) {
        for (size_t column = 0; column < columns; column += side) {
            const size_t block_rows = lgl_least(side, rows - row);
            const lgl_target block =
                lgl_block(result, column, row, lgl_least(side, columns - column), block_rows);
            LGL_LAUNCH(gl, lgl_builtin(gl, "transpose.glsl", 1, ""), block,
                       lgl_in("matrix", matrix),
                       lgl_origin("from", lgl_locate(matrix, row, column)),
                       lgl_ivec2("to", block.x, block.y), lgl_size("rows", block_rows));
        }
    }
    lgl_swap(gl, result, out);
}

lgl_result lgl_transpose(lgl_context *gl, lgl_array *matrix, lgl_array *out) {
    if (lgl_begin(gl, "transpose") && lgl_require_object(gl, "matrix", matrix) &&
        lgl_require_shape(gl, "out", out, lgl_matrix(matrix->shape.columns, matrix->shape.rows)))
        transpose(gl, matrix, out);
    return lgl_end(gl);
}
