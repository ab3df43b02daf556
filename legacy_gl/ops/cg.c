/* Conjugate gradients (Hestenes and Stiefel, 1952): see cg.glsl. */
#include "sparse.h"

#include <math.h>

enum { ITERATIONS_PER_CHECK = 8 };

typedef struct solver {
    lgl_context *gl;
    lgl_sparse *a;
    int vectors; /* x and r; and z, if that is not r */
    lgl_target state, next_state;
    lgl_array *p, *next_p, *ap;
    lgl_array *rz, *next_rz, *pap; /* dot products */
} solver;

static lgl_array *z_of(const solver *cg) { return cg->state.arrays[cg->vectors - 1]; }

/* Moves x and r along p, by rz / pap. */
static void advance(const solver *cg, lgl_array *r) {
    lgl_context *gl = cg->gl;
    LGL_LAUNCH(gl, lgl_builtin(gl, "cg.glsl", cg->vectors, ""), cg->next_state,
               lgl_in("x", cg->state.arrays[0]), lgl_in("r", r), lgl_in("p", cg->p),
               lgl_in("ap", cg->ap), lgl_in("inverse_diagonal", cg->a->inverse_diagonal),
               lgl_in("numerator", cg->rz), lgl_in("denominator", cg->pap));
    for (int i = 0; i < cg->vectors; i++)
        lgl_swap(gl, cg->state.arrays[i], cg->next_state.arrays[i]);
}

static void turn(const solver *cg) {
    lgl_context *gl = cg->gl;
    lgl_dot(gl, cg->state.arrays[1], z_of(cg), cg->next_rz);
    LGL_LAUNCH(gl, lgl_builtin(gl, "cg.glsl", 1, ""), lgl_into(cg->next_p), lgl_in("z", z_of(cg)),
               lgl_in("p", cg->p), lgl_in("numerator", cg->next_rz), lgl_in("denominator", cg->rz));
    lgl_swap(gl, cg->p, cg->next_p);
    lgl_swap(gl, cg->rz, cg->next_rz);
}

/* With everything zero, a step that goes nowhere sets r to b, z from it, and p to z. */
static solver start(lgl_context *gl, const lgl_cg_desc *desc) {
    const lgl_shape shape = desc->b->shape, scalar = lgl_vector(1);
    solver cg = {.gl = gl, .a = desc->a, .vectors = desc->jacobi ? 3 : 2};
    cg.state = lgl_scratch_targets(gl, cg.vectors, shape);
    cg.next_state = lgl_scratch_targets(gl, cg.vectors, shape);
    cg.p = lgl_scratch(gl, shape);
    cg.next_p = lgl_scratch(gl, shape);
    cg.ap = lgl_scratch(gl, shape);
    cg.rz = lgl_scratch(gl, scalar);
    cg.next_rz = lgl_scratch(gl, scalar);
    cg.pap = lgl_scratch(gl, scalar);
    lgl_array *zeroed[] = {cg.state.arrays[0], cg.p, cg.ap, cg.rz, cg.pap};
    for (size_t i = 0; i < sizeof zeroed / sizeof *zeroed; i++) lgl_fill(gl, zeroed[i], 0);
    advance(&cg, desc->b);
    return cg;
}

static float residual_length(const solver *cg) {
    float squared = NAN;
    lgl_dot(cg->gl, cg->state.arrays[1], cg->state.arrays[1], cg->pap);
    lgl_read(cg->gl, cg->pap, &squared, 1);
    return sqrtf(squared);
}

static void solve(lgl_context *gl, const lgl_cg_desc *desc) {
    const solver cg = start(gl, desc);
    const bool checks = desc->tolerance > 0;
    const float initial = checks ? residual_length(&cg) : 1, goal = desc->tolerance * initial;
    float residual = initial;
    size_t done = 0;
    while (done < desc->iterations && residual > goal && gl->error == LGL_OK) {
        turn(&cg);
        lgl_spmv(gl, cg.a, cg.p, cg.ap);
        lgl_dot(gl, cg.p, cg.ap, cg.pap);
        advance(&cg, cg.state.arrays[1]);
        done++;
        if (checks && (done % ITERATIONS_PER_CHECK == 0 || done == desc->iterations))
            residual = residual_length(&cg);
    }
    lgl_swap(gl, cg.state.arrays[0], desc->x);
    if (checks && !(residual <= goal && isfinite(residual)))
        lgl_fail(gl, LGL_ERROR_NUMERIC,
                 "the residual is %.3g of b after %zu iterations: is the matrix symmetric and "
                 "positive definite?",
                 (double)(residual / initial), done);
}

lgl_result lgl_cg(lgl_context *gl, const lgl_cg_desc *desc) {
    if (lgl_begin(gl, "cg") && lgl_require(gl, "desc", desc) &&
        lgl_require_object(gl, "a", desc->a) &&
        lgl_require_shape(gl, "b", desc->b, lgl_vector(desc->a->rows)) &&
        lgl_require_shape(gl, "x", desc->x, desc->b->shape)) {
        if (desc->iterations > 0 && desc->tolerance >= 0)
            solve(gl, desc);
        else
            lgl_fail(gl, LGL_ERROR_ARGUMENT,
                     "'iterations' must be above 0, and 'tolerance' not below it");
    }
    return lgl_end(gl);
}
