/* Heat diffusion by ping-pong: see heat.glsl. */
#include "ops.h"

static void diffuse(lgl_context *gl, lgl_array *grid, float rate, size_t steps, lgl_array *out) {
    lgl_array *spare = lgl_scratch(gl, grid->shape);
    for (size_t step = 0; step < steps && gl->error == LGL_OK; step++) {
        LGL_LAUNCH(gl, lgl_builtin(gl, "heat.glsl", 1, ""), lgl_into(spare),
                   lgl_in("grid", step == 0 ? grid : out), lgl_extent("size", grid),
                   lgl_f32("rate", rate));
        lgl_swap(gl, spare, out);
    }
}

lgl_result lgl_heat(lgl_context *gl, lgl_array *grid, float rate, size_t steps, lgl_array *out) {
    if (lgl_begin(gl, "heat") && lgl_require_flat_matrix(gl, "grid", grid) &&
        lgl_require_shape(gl, "out", out, grid->shape) && lgl_count(grid) > 0)
        diffuse(gl, grid, steps > 0 ? rate : 0, steps > 0 ? steps : 1, out);
    return lgl_end(gl);
}
