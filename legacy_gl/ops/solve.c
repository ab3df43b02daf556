/* LU decomposition with partial pivoting, and back substitution: see lu.glsl. */
#include "ops.h"

#include <stdlib.h>

#define SEARCH_FRAGMENTS 32
#define SEARCHERS LGL_DEFINE(SEARCHERS, SEARCH_FRAGMENTS)

enum { PANEL = 4 };

typedef struct solver {
    lgl_context *gl;
    size_t size, width; /* the padded rows, and the columns with the right-hand sides */
    lgl_array *work, *next_work, *upper, *candidates;
    lgl_target panel, next_panel; /* each with its rows' sources */
} solver;

static void pass(const solver *lu, const char *defines, lgl_target target, size_t first,
                 size_t column) {
    const int outputs = target.arrays[1] ? 2 : 1;
    LGL_LAUNCH(lu->gl, lgl_builtin(lu->gl, "lu.glsl", outputs, defines), target,
               lgl_in("work", lu->work), lgl_in("upper", lu->upper),
               lgl_in("panel", lu->panel.arrays[0]), lgl_in("sources", lu->panel.arrays[1]),
               lgl_in("candidates", lu->candidates), lgl_size("size", lu->size),
               lgl_size("first", first), lgl_size("column", column));
}

static void factor_panel(const solver *lu, size_t first) {
    const size_t rest = first + PANEL;
    for (size_t column = 0; column < PANEL; column++) {
        pass(lu, SEARCHERS " SEARCH", lgl_into(lu->candidates), first, column);
        pass(lu, SEARCHERS " ELIMINATE", lu->next_panel, first, column);
        for (int i = 0; i < 2; i++) lgl_swap(lu->gl, lu->panel.arrays[i], lu->next_panel.arrays[i]);
    }
    pass(lu, "UPPER", lgl_block(lu->upper, first, first, PANEL, lu->width - first), first, 0);
    pass(lu, "UPDATE", lgl_block(lu->next_work, rest, rest, lu->size - rest, lu->width - rest),
         first, 0);
    lgl_swap(lu->gl, lu->work, lu->next_work);
}

static void substitute(const solver *lu, lgl_array *x) {
    lgl_context *gl = lu->gl;
    const lgl_shape padded = lgl_matrix(lu->size, x->shape.columns);
    lgl_array *sides = lgl_scratch(gl, padded), *next = lgl_scratch(gl, padded);
    for (size_t end = lu->size; end > 0; end -= PANEL) {
        LGL_LAUNCH(gl, lgl_builtin(gl, "lu.glsl", 1, ""), lgl_into(end == PANEL ? x : next),
                   lgl_in("upper", lu->upper), lgl_in("sides", sides), lgl_size("size", lu->size),
                   lgl_size("first", end - PANEL));
        lgl_swap(gl, sides, next);
    }
}

static bool is_regular(const solver *lu) {
    float *sources = lgl_allocate(lu->gl, 4 * lu->size, sizeof *sources);
    const bool regular = sources &&
                         lgl_read(lu->gl, lu->panel.arrays[1], sources, 4 * lu->size) == LGL_OK &&
                         sources[4 * (lu->size - 1) + 1] == 0;
    free(sources);
    return regular || lgl_fail(lu->gl, LGL_ERROR_NUMERIC, "the matrix is singular");
}

static void solve(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *x) {
    solver lu = {.gl = gl, .size = PANEL * lgl_texels(a->shape.rows)};
    lu.width = lu.size + b->shape.columns;
    const lgl_shape both = lgl_matrix(lu.size, lu.width);
    lu.work = lgl_scratch(gl, both);
    if (!lu.work || !lgl_require_flat_matrix(gl, "a beside b", lu.work)) return;
    lu.next_work = lgl_scratch(gl, both);
    lu.upper = lgl_scratch(gl, both);
    lu.candidates = lgl_scratch(gl, lgl_vector(4 * SEARCH_FRAGMENTS));
    lu.panel = lgl_scratch_targets(gl, 2, lgl_vector(4 * lu.size));
    lu.next_panel = lgl_scratch_targets(gl, 2, lgl_vector(4 * lu.size));
    lgl_fill(gl, lu.panel.arrays[1], 0);
    LGL_LAUNCH(gl, lgl_builtin(gl, "lu.glsl", 1, "AUGMENT"), lgl_into(lu.work), lgl_in("a", a),
               lgl_in("b", b), lgl_size("n", a->shape.rows), lgl_size("size", lu.size));
    for (size_t first = 0; first < lu.size; first += PANEL) factor_panel(&lu, first);
    if (is_regular(&lu)) substitute(&lu, x);
}

lgl_result lgl_solve(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *x) {
    if (lgl_begin(gl, "solve") && lgl_require_flat_matrix(gl, "a", a) &&
        lgl_require_shape(gl, "a", a, lgl_matrix(a->shape.rows, a->shape.rows)) &&
        lgl_require_flat_matrix(gl, "b", b) &&
        lgl_require_shape(gl, "b", b, lgl_matrix(a->shape.rows, b->shape.columns)) &&
        lgl_require_shape(gl, "x", x, b->shape) && lgl_count(b) > 0)
        solve(gl, a, b, x);
    return lgl_end(gl);
}
