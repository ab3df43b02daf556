/* Escape times in one pass: see mandelbrot.glsl. */
#include "ops.h"

lgl_result lgl_mandelbrot(lgl_context *gl, const lgl_mandelbrot_desc *desc) {
    if (lgl_begin(gl, "mandelbrot") && lgl_require(gl, "desc", desc) &&
        lgl_require_flat_matrix(gl, "out", desc->out)) {
        if (desc->iterations < 1 || desc->iterations > LGL_MAX_LOOP)
            lgl_fail(gl, LGL_ERROR_LIMIT, "'iterations' is %d, and can be 1 to %d",
                     desc->iterations, LGL_MAX_LOOP);
        LGL_LAUNCH(gl, lgl_builtin(gl, "mandelbrot.glsl", 1, ""), lgl_into(desc->out),
                   lgl_floats("corner", desc->corner, 2), lgl_f32("spacing", desc->step),
                   lgl_i32("iterations", desc->iterations));
    }
    return lgl_end(gl);
}
