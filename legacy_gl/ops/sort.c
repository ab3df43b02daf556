/* Bitonic sort: see sort.glsl. */
#include "ops.h"

/* With two outputs the result is the indices. */
static void sort(lgl_context *gl, lgl_array *keys, int outputs, lgl_array *out) {
    const size_t count = lgl_count(keys);
    lgl_target latest = lgl_scratch_targets(gl, outputs, keys->shape);
    LGL_LAUNCH(gl, lgl_builtin(gl, "sort.glsl", outputs, "FIRST"), latest, lgl_in("keys", keys),
               lgl_size("count", count));
    lgl_target spare = lgl_scratch_targets(gl, outputs, keys->shape);
    for (size_t half = 1; half < lgl_texels(count); half *= 2) {
        for (size_t step = half; step > 0; step /= 4) {
            const bool mirrored = step == half;
            const lgl_target from = latest;
            LGL_LAUNCH(gl, lgl_builtin(gl, "sort.glsl", outputs, ""), spare,
                       lgl_in("keys", from.arrays[0]), lgl_in("indices", from.arrays[outputs - 1]),
                       lgl_size("count", count),
                       lgl_size("first_step", mirrored ? 2 * half - 1 : step),
                       lgl_size("second_step", step / 2), lgl_i32("mirrored", mirrored),
                       lgl_i32("finishes", step < 4));
            latest = spare;
            spare = from;
        }
    }
    lgl_swap(gl, latest.arrays[outputs - 1], out);
}

static bool check(lgl_context *gl, const lgl_array *keys, const lgl_array *out) {
    return lgl_require_vector(gl, "keys", keys) && lgl_require_shape(gl, "out", out, keys->shape);
}

lgl_result lgl_sort(lgl_context *gl, lgl_array *keys, lgl_array *out) {
    if (lgl_begin(gl, "sort") && check(gl, keys, out)) sort(gl, keys, 1, out);
    return lgl_end(gl);
}

lgl_result lgl_argsort(lgl_context *gl, lgl_array *keys, lgl_array *out) {
    if (lgl_begin(gl, "argsort") && check(gl, keys, out) &&
        lgl_require_exact(gl, lgl_count(keys), "keys"))
        sort(gl, keys, 2, out);
    return lgl_end(gl);
}
