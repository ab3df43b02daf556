/* Multi-pass reduction: see reduce.glsl. */
#include "ops.h"

#include <math.h>

#define FAN_IN LGL_DEFINE(FAN_IN, LGL_FAN_IN)

static const struct {
    const char *defines;
    float identity;
} reductions[] = {[LGL_SUM] = {FAN_IN, 0},
                  [LGL_MIN] = {FAN_IN " EXTREME=min", INFINITY},
                  [LGL_MAX] = {FAN_IN " EXTREME=max", -INFINITY}};

static void reduce_once(lgl_context *gl, lgl_reduction reduction, lgl_array *values,
                        lgl_array *factors, size_t stride, bool last, lgl_array *out) {
    const char *defines = factors ? FAN_IN " DOT" : reductions[reduction].defines;
    LGL_LAUNCH(gl, lgl_builtin(gl, "reduce.glsl", 1, defines), lgl_into(out),
               lgl_in("values", values), lgl_in("factors", factors),
               lgl_size("count", values ? lgl_count(values) : 0), lgl_size("stride", stride),
               lgl_f32("identity", reductions[reduction].identity), lgl_i32("last", last));
}

void lgl_add_copies(lgl_context *gl, lgl_array *copies, size_t stride, lgl_array *out) {
    reduce_once(gl, LGL_SUM, copies, NULL, stride, false, out);
}

static void reduce(lgl_context *gl, lgl_reduction reduction, lgl_array *values, lgl_array *factors,
                   lgl_array *out) {
    const size_t row = (size_t)gl->info.row_texels;
    for (size_t texels = lgl_texels(lgl_count(values)); texels > LGL_FAN_IN;) {
        texels = lgl_divide_up(texels, LGL_FAN_IN);
        if (texels > row) texels = lgl_divide_up(texels, row) * row;
        lgl_array *partial = lgl_scratch(gl, lgl_vector(4 * texels));
        reduce_once(gl, reduction, values, factors, texels, false, partial);
        values = partial;
        factors = NULL;
    }
    lgl_array *result = lgl_scratch(gl, out->shape);
    reduce_once(gl, reduction, values, factors, 1, true, result);
    lgl_swap(gl, result, out);
}

lgl_result lgl_reduce(lgl_context *gl, lgl_reduction reduction, lgl_array *values, lgl_array *out) {
    if (lgl_begin(gl, "reduce") && lgl_require_vector(gl, "values", values) &&
        lgl_require_shape(gl, "out", out, lgl_vector(1))) {
        if ((unsigned)reduction <= LGL_MAX)
            reduce(gl, reduction, values, NULL, out);
        else
            lgl_fail(gl, LGL_ERROR_ARGUMENT, "%d is no lgl_reduction", (int)reduction);
    }
    return lgl_end(gl);
}

lgl_result lgl_dot(lgl_context *gl, lgl_array *x, lgl_array *y, lgl_array *out) {
    if (lgl_begin(gl, "dot") && lgl_require_vector(gl, "x", x) &&
        lgl_require_shape(gl, "y", y, x->shape) && lgl_require_shape(gl, "out", out, lgl_vector(1)))
        reduce(gl, LGL_SUM, x, y, out);
    return lgl_end(gl);
}
