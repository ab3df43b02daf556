/* Blocked matrix product: see gemm.glsl. No block crosses a fold of any of the three matrices. */
#include "ops.h"

/* Short passes keep clear of watchdogs and of llvmpipe's loop limit, and add up more exactly. */
enum { TARGETS = 8, PASS_DEPTH = 1024 };

static void multiply_block(lgl_context *gl, lgl_array *a, lgl_array *b, size_t row, size_t column,
                           lgl_array *out) {
    const size_t side = (size_t)gl->info.row_texels, depth = a->shape.columns;
    const size_t rows = lgl_least(side, a->shape.rows - row);
    const size_t columns = lgl_least(4 * side, b->shape.columns - column);
    const size_t step = lgl_least(side, PASS_DEPTH);
    lgl_begin(gl, NULL);
    lgl_target sums =
        lgl_scratch_targets(gl, TARGETS, lgl_matrix(lgl_divide_up(rows, TARGETS), columns));
    for (size_t k = 0; k < depth; k += step) {
        sums.add = k > 0;
        LGL_LAUNCH(gl, lgl_builtin(gl, "gemm.glsl", TARGETS, ""), sums, lgl_in("a", a),
                   lgl_in("b", b), lgl_origin("a_origin", lgl_locate(a, row, k)),
                   lgl_origin("b_origin", lgl_locate(b, k, column)), lgl_size("rows", rows),
                   lgl_size("depth", lgl_least(step, depth - k)));
    }
    const lgl_target block = lgl_block(out, row, column, rows, columns);
    lgl_array *const *parts = sums.arrays;
    LGL_LAUNCH(gl, lgl_builtin(gl, "gemm_merge.glsl", 1, ""), block,
               lgl_ivec2("origin", block.x, block.y), lgl_in("row0", parts[0]),
               lgl_in("row1", parts[1]), lgl_in("row2", parts[2]), lgl_in("row3", parts[3]),
               lgl_in("row4", parts[4]), lgl_in("row5", parts[5]), lgl_in("row6", parts[6]),
               lgl_in("row7", parts[7]));
    lgl_end(gl);
}

static void multiply(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *out) {
    const size_t side = (size_t)gl->info.row_texels;
    lgl_array *result = out == a || out == b ? lgl_scratch(gl, out->shape) : out;
    for (size_t row = 0; row < a->shape.rows; row += side)
        for (size_t column = 0; column < b->shape.columns; column += 4 * side)
            multiply_block(gl, a, b, row, column, result);
    lgl_swap(gl, result, out);
}

lgl_result lgl_gemm(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *out) {
    if (lgl_begin(gl, "gemm") && lgl_require_object(gl, "a", a) && lgl_require_object(gl, "b", b) &&
        lgl_require_shape(gl, "b", b, lgl_matrix(a->shape.columns, b->shape.columns)) &&
        lgl_require_shape(gl, "out", out, lgl_matrix(a->shape.rows, b->shape.columns))) {
        if (a->shape.columns > 0)
            multiply(gl, a, b, out);
        else
            lgl_fill(gl, out, 0);
    }
    return lgl_end(gl);
}
