/* Histogram by vertex scatter with blending: see histogram.glsl. */
#include "ops.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool check_bins(lgl_context *gl, size_t bins, double low, double high) {
    if (bins == 0 || bins > LGL_MAX_BINS)
        return lgl_fail(gl, LGL_ERROR_LIMIT, "there are %zu bins, and can be 1 to %d", bins,
                        LGL_MAX_BINS);
    const double width = (high - low) / (double)bins, reach = fmax(fabs(low), fabs(high));
    return (width >= fmax(2 * FLT_EPSILON * reach, FLT_MIN) && reach < 1 / (4 * FLT_MIN)) ||
           lgl_fail(gl, LGL_ERROR_ARGUMENT,
                    "floats cannot divide the range from %.9g to %.9g into %zu bins", low, high,
                    bins);
}

static lgl_array *make_edges(lgl_context *gl, size_t bins, double low, double high) {
    lgl_array *table = lgl_scratch(gl, lgl_vector(bins + 1));
    float *edges = lgl_allocate(gl, bins + 1, sizeof *edges);
    for (size_t i = 0; edges && i <= bins; i++)
        edges[i] = (float)(i < bins ? low + (double)i * ((high - low) / (double)bins) : high);
    lgl_write(gl, table, edges, bins + 1);
    free(edges);
    return table;
}

static void count_values(lgl_context *gl, lgl_array *values, double low, double high,
                         lgl_array *counts) {
    const size_t bins = lgl_count(counts), rows = (size_t)counts->layout.height;
    const size_t row_texels = (size_t)gl->info.row_texels;
    lgl_array *edges = make_edges(gl, bins, low, high);
    lgl_target copies =
        lgl_into(lgl_scratch(gl, lgl_matrix(LGL_FAN_IN * rows, 4 * (size_t)counts->layout.width)));
    if (!lgl_require_flat_matrix(gl, "counts, 16 times over", copies.arrays[0])) return;
    copies.add = true;
    copies.points = lgl_count(values);
    lgl_fill(gl, copies.arrays[0], 0);
    LGL_LAUNCH(gl, lgl_builtin(gl, "histogram.glsl", LGL_SCATTERS, LGL_DEFINE(COPIES, LGL_FAN_IN)),
               copies, lgl_in("values", values), lgl_in("edges", edges), lgl_f32("low", (float)low),
               lgl_f32("high", (float)high),
               lgl_f32("bins_per_unit", (float)((double)bins / (high - low))),
               lgl_size("bins", bins), lgl_size("copy_rows", rows));
    lgl_add_copies(gl, copies.arrays[0], rows * row_texels, counts);
}

lgl_result lgl_histogram(lgl_context *gl, lgl_array *values, double low, double high,
                         lgl_array *counts) {
    if (lgl_begin(gl, "histogram") && lgl_require_vector(gl, "values", values) &&
        lgl_require_vector(gl, "counts", counts) && check_bins(gl, lgl_count(counts), low, high) &&
        lgl_require_exact(gl, lgl_count(values), "values"))
        count_values(gl, values, low, high, counts);
    return lgl_end(gl);
}
