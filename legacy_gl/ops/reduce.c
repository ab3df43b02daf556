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

typedef struct level {
    lgl_array *values, *factors;
    size_t count;
} level;

static void reduce_once(lgl_context *gl, lgl_reduction reduction, level from, size_t stride,
                        bool last, lgl_array *out) {
    const char *defines = from.factors ? FAN_IN " DOT" : reductions[reduction].defines;
    LGL_LAUNCH(gl, lgl_builtin(gl, "reduce.glsl", 1, defines), lgl_into(out),
               lgl_in("values", from.values), lgl_in("factors", from.factors),
               lgl_size("count", from.count), lgl_size("stride", stride),
               lgl_f32("identity", reductions[reduction].identity), lgl_i32("last", last));
}

void lgl_add_copies(lgl_context *gl, lgl_array *copies, size_t stride, lgl_array *out) {
    reduce_once(gl, LGL_SUM, (level){copies, NULL, 4 * stride * LGL_FAN_IN}, stride, false, out);
}

static void reduce(lgl_context *gl, lgl_reduction reduction, level from, lgl_array *out) {
    const size_t row = (size_t)gl->info.row_texels;
    while (lgl_texels(from.count) > LGL_FAN_IN) {
        size_t texels = lgl_divide_up(lgl_texels(from.count), LGL_FAN_IN);
        if (texels > row) texels = lgl_divide_up(texels, row) * row;
        lgl_array *partial = lgl_scratch(gl, lgl_vector(4 * texels));
        reduce_once(gl, reduction, from, texels, false, partial);
        from = (level){partial, NULL, 4 * texels};
    }
    lgl_array *result = lgl_scratch(gl, out->shape);
    reduce_once(gl, reduction, from, 1, true, result);
    lgl_swap(gl, result, out);
}

lgl_result lgl_reduce(lgl_context *gl, lgl_reduction reduction, lgl_array *values, lgl_array *out) {
    if (lgl_begin(gl, "reduce") && lgl_require_vector(gl, "values", values) &&
        lgl_require_shape(gl, "out", out, lgl_vector(1))) {
        if ((unsigned)reduction <= LGL_MAX)
            reduce(gl, reduction, (level){values, NULL, lgl_count(values)}, out);
        else
            lgl_fail(gl, LGL_ERROR_ARGUMENT, "%d is no lgl_reduction", (int)reduction);
    }
    return lgl_end(gl);
}

lgl_result lgl_dot(lgl_context *gl, lgl_array *x, lgl_array *y, lgl_array *out) {
    if (lgl_begin(gl, "dot") && lgl_require_vector(gl, "x", x) &&
        lgl_require_shape(gl, "y", y, x->shape) && lgl_require_shape(gl, "out", out, lgl_vector(1)))
        reduce(gl, LGL_SUM, (level){x, y, lgl_count(x)}, out);
    return lgl_end(gl);
}
