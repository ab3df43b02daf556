/* Compaction by histopyramid: see compact.glsl. */
#include "ops.h"

#define MOST_LEVELS 12 /* enough for LGL_MAX_EXACT values */
#define LEVELS LGL_DEFINE(MAX_LEVELS, MOST_LEVELS)

typedef struct pyramid {
    lgl_array *textures[2]; /* for the even and the odd levels */
    int levels;
    size_t counts[MOST_LEVELS];
    int32_t rows[MOST_LEVELS]; /* where each starts in its texture */
} pyramid;

static pyramid lay_out(lgl_context *gl, size_t count) {
    const size_t row_values = 4 * (size_t)gl->info.row_texels;
    pyramid tower = {0};
    size_t heights[2] = {0, 0};
    do {
        count = lgl_texels(count);
        tower.counts[tower.levels] = count;
        tower.rows[tower.levels] = (int32_t)heights[tower.levels % 2];
        heights[tower.levels++ % 2] += lgl_divide_up(count, row_values);
    } while (count > 4);
    for (int i = 0; i < 2; i++)
        tower.textures[i] =
            lgl_scratch(gl, lgl_matrix(heights[i], lgl_least(tower.counts[i], row_values)));
    return tower;
}

static void build_level(lgl_context *gl, const pyramid *tower, int level, lgl_array *flags,
                        lgl_target target, int first_row) {
    const bool base = level == 0;
    LGL_LAUNCH(
        gl, lgl_builtin(gl, "compact.glsl", 1, base ? LEVELS " BUILD FROM_FLAGS" : LEVELS " BUILD"),
        target, lgl_in("below", base ? flags : tower->textures[(level - 1) % 2]),
        lgl_size("count", base ? lgl_count(flags) : tower->counts[level - 1]),
        lgl_i32("below_row", base ? 0 : tower->rows[level - 1]), lgl_i32("first_row", first_row));
}

static void compact(lgl_context *gl, lgl_array *values, lgl_array *flags, lgl_array *out,
                    lgl_array *kept) {
    const size_t row_values = 4 * (size_t)gl->info.row_texels;
    const pyramid tower = lay_out(gl, lgl_count(values));
    for (int level = 0; level < tower.levels; level++) {
        const size_t count = tower.counts[level];
        build_level(gl, &tower, level, flags,
                    lgl_block(tower.textures[level % 2], (size_t)tower.rows[level], 0,
                              lgl_divide_up(count, row_values), lgl_least(count, row_values)),
                    tower.rows[level]);
    }
    lgl_array *packed = lgl_scratch(gl, values->shape);
    LGL_LAUNCH(gl, lgl_builtin(gl, "compact.glsl", 1, LEVELS), lgl_into(packed),
               lgl_in("values", values), lgl_in("flags", flags), lgl_i32("levels", tower.levels),
               lgl_in("even_levels", tower.textures[0]), lgl_in("odd_levels", tower.textures[1]),
               lgl_ints("level_rows", tower.rows, MOST_LEVELS));
    build_level(gl, &tower, tower.levels, flags, lgl_into(kept), 0);
    lgl_swap(gl, packed, out);
}

lgl_result lgl_compact(lgl_context *gl, lgl_array *values, lgl_array *flags, lgl_array *out,
                       lgl_array *kept) {
    if (lgl_begin(gl, "compact") && lgl_require_vector(gl, "values", values) &&
        lgl_require_shape(gl, "flags", flags, values->shape) &&
        lgl_require_shape(gl, "out", out, values->shape) &&
        lgl_require_shape(gl, "kept", kept, lgl_vector(1)) &&
        lgl_require_exact(gl, lgl_count(values), "values")) {
        if (lgl_count(values) > 0)
            compact(gl, values, flags, out, kept);
        else
            lgl_fill(gl, kept, 0);
    }
    return lgl_end(gl);
}
