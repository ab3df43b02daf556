/* Histogram by vertex scatter with blending: see histogram.glsl. */
#include "ops.h"

#include <math.h>

static bool check_bins(lgl_context *gl, size_t bins, float low, float high) {
    if (bins == 0 || bins > LGL_MAX_BINS)
        return lgl_fail(gl, LGL_ERROR_LIMIT, "there are %zu bins, and can be 1 to %d", bins,
                        LGL_MAX_BINS);
    return (low < high && isnormal((float)bins / (high - low))) ||
           lgl_fail(gl, LGL_ERROR_ARGUMENT,
                    "floats cannot divide the range from %g to %g into bins", (double)low,
                    (double)high);
}

static void count_values(lgl_context *gl, lgl_array *values, float low, float high,
                         lgl_array *counts) {
    const size_t bins = lgl_count(counts), texels = lgl_texels(bins);
    lgl_target copies = lgl_into(lgl_scratch(gl, lgl_vector(4 * texels * LGL_FAN_IN)));
    copies.add = true;
    copies.points = lgl_count(values);
    lgl_fill(gl, copies.arrays[0], 0);
    LGL_LAUNCH(gl, lgl_builtin(gl, "histogram.glsl", LGL_SCATTERS, LGL_DEFINE(COPIES, LGL_FAN_IN)),
               copies, lgl_in("values", values), lgl_f32("low", low), lgl_f32("high", high),
               lgl_f32("bins_per_unit", (float)bins / (high - low)), lgl_size("bins", bins),
               lgl_size("copy_texels", texels));
    lgl_add_copies(gl, copies.arrays[0], texels, counts);
}

lgl_result lgl_histogram(lgl_context *gl, lgl_array *values, float low, float high,
                         lgl_array *counts) {
    if (lgl_begin(gl, "histogram") && lgl_require_vector(gl, "values", values) &&
        lgl_require_vector(gl, "counts", counts) && check_bins(gl, lgl_count(counts), low, high) &&
        lgl_require_exact(gl, lgl_count(values), "values"))
        count_values(gl, values, low, high, counts);
    return lgl_end(gl);
}
