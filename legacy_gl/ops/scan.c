/* Work-efficient scan: see scan.glsl. */
#include "ops.h"

enum { GROUP = 16 };

static lgl_array *scanned(lgl_context *gl, lgl_array *values) {
    if (!values) return NULL;
    const size_t count = lgl_count(values);
    lgl_array *totals = values; /* not read when there is one group */
    if (count > GROUP) {
        /* Nothing comes after the last group, so its total is not needed. */
        totals = lgl_scratch(gl, lgl_vector((count - 1) / GROUP));
        LGL_LAUNCH(gl, lgl_builtin(gl, "scan.glsl", 1, "UP"), lgl_into(totals),
                   lgl_in("values", values), lgl_size("count", count));
        if (count > 2 * GROUP) totals = scanned(gl, totals);
    }
    lgl_array *sums = lgl_scratch(gl, values->shape);
    LGL_LAUNCH(gl, lgl_builtin(gl, "scan.glsl", 1, ""), lgl_into(sums), lgl_in("values", values),
               lgl_in("totals", totals), lgl_size("count", count));
    return sums;
}

lgl_result lgl_scan(lgl_context *gl, lgl_array *values, lgl_array *out) {
    if (lgl_begin(gl, "scan") && lgl_require_vector(gl, "values", values) &&
        lgl_require_shape(gl, "out", out, values->shape) && lgl_count(values) > 0)
        lgl_swap(gl, scanned(gl, values), out);
    return lgl_end(gl);
}
