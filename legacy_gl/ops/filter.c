/* A separable filter in two passes: see filter.glsl. */
#include "ops.h"

#include <stdio.h>

static void filter_along(lgl_context *gl, const char *direction, lgl_array *image,
                         const float *weights, int radius, lgl_array *out) {
    if (!image) return;
    char defines[64];
    snprintf(defines, sizeof defines, "RADIUS=%d %s", radius, direction);
    LGL_LAUNCH(gl, lgl_builtin(gl, "filter.glsl", 1, defines), lgl_into(out),
               lgl_in("image", image), lgl_extent("size", image),
               lgl_floats("weights", weights, 2 * (size_t)radius + 1));
}

lgl_result lgl_filter(lgl_context *gl, lgl_array *image, const float *weights, int radius,
                      lgl_array *out) {
    if (lgl_begin(gl, "filter") && lgl_require_flat_matrix(gl, "image", image) &&
        lgl_require_shape(gl, "out", out, image->shape) && lgl_require(gl, "weights", weights)) {
        if (radius < 0 || radius > LGL_MAX_RADIUS) {
            lgl_fail(gl, LGL_ERROR_LIMIT, "'radius' is %d, and can be 0 to %d", radius,
                     LGL_MAX_RADIUS);
        } else if (lgl_count(image) > 0) {
            lgl_array *halfway = lgl_scratch(gl, image->shape);
            filter_along(gl, "ALONG_ROWS", image, weights, radius, halfway);
            filter_along(gl, "ALONG_COLUMNS", halfway, weights, radius, out);
        }
    }
    return lgl_end(gl);
}
