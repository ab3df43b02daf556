#include "ops.h"

lgl_result lgl_axpby(lgl_context *gl, float a, lgl_array *x, float b, lgl_array *y,
                     lgl_array *out) {
    if (lgl_begin(gl, "axpby") && lgl_require_object(gl, "x", x) &&
        lgl_require_shape(gl, "y", y, x->shape) && lgl_require_shape(gl, "out", out, x->shape)) {
        lgl_array *result = out == x || out == y ? lgl_scratch(gl, x->shape) : out;
        LGL_LAUNCH(gl, lgl_builtin(gl, "axpby.glsl", 1, ""), lgl_into(result), lgl_f32("a", a),
                   lgl_in("x", x), lgl_f32("b", b), lgl_in("y", y));
        lgl_swap(gl, result, out);
    }
    return lgl_end(gl);
}
