/* All-pairs gravity: see nbody.glsl. */
#include "ops.h"

enum {
    TARGETS = 4,
    ENOUGH_FRAGMENTS = 1 << 18, /* for the largest GPU */
    MOST_SLICES = 64,
    LONGEST_SLICE = 2048 /* a pass, to keep clear of watchdogs and llvmpipe's loop limit */
};

static void attract(lgl_context *gl, lgl_array *bodies, float softening, lgl_array *out) {
    const size_t count = lgl_count(bodies) / 4, groups = lgl_divide_up(lgl_count(out) / 4, TARGETS);
    const size_t fragments = lgl_least(ENOUGH_FRAGMENTS, gl->info.max_count / 8);
    const size_t slices = lgl_least(lgl_divide_up(fragments, groups), MOST_SLICES);
    const size_t passes = lgl_divide_up(count, slices * LONGEST_SLICE);
    const size_t length = lgl_divide_up(count, slices * passes);
    lgl_target pulls = lgl_scratch_targets(gl, TARGETS, lgl_vector(4 * groups * slices));
    for (size_t first = 0; first < count; first += slices * length) {
        pulls.add = first > 0;
        LGL_LAUNCH(gl, lgl_builtin(gl, "nbody.glsl", TARGETS, ""), pulls, lgl_in("bodies", bodies),
                   lgl_size("count", count), lgl_size("first", first), lgl_size("slices", slices),
                   lgl_size("slice_length", length), lgl_size("slice_texels", groups),
                   lgl_f32("softening_squared", softening * softening));
    }
    LGL_LAUNCH(gl, lgl_builtin(gl, "nbody.glsl", 1, ""), lgl_into(out),
               lgl_in("pulls0", pulls.arrays[0]), lgl_in("pulls1", pulls.arrays[1]),
               lgl_in("pulls2", pulls.arrays[2]), lgl_in("pulls3", pulls.arrays[3]),
               lgl_size("slices", slices), lgl_size("slice_texels", groups));
}

static bool check(lgl_context *gl, size_t body_values, float softening, size_t out_values) {
    if (body_values % 4 != 0 || out_values % 4 != 0 || out_values > body_values)
        return lgl_fail(gl, LGL_ERROR_ARGUMENT,
                        "'bodies' holds %zu values and 'out' %zu: both must be multiples of 4, and "
                        "'out' no longer",
                        body_values, out_values);
    return softening > 0 || lgl_fail(gl, LGL_ERROR_ARGUMENT, "'softening' must be above 0");
}

lgl_result lgl_nbody(lgl_context *gl, lgl_array *bodies, float softening, lgl_array *out) {
    if (lgl_begin(gl, "nbody") && lgl_require_vector(gl, "bodies", bodies) &&
        lgl_require_vector(gl, "out", out) &&
        check(gl, lgl_count(bodies), softening, lgl_count(out)) && lgl_count(out) > 0)
        attract(gl, bodies, softening, out);
    return lgl_end(gl);
}
