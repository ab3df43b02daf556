/* LU with partial pivoting. A large matrix is split by columns: factor the left part, update the
 * right with a triangular solve and a product, and go on there (Toledo, "Locality of Reference in
 * LU Decomposition with Partial Pivoting", 1997). A small one takes a single launch. */
#include "lu.h"

#include "lu_small.comp.h"

enum {
    MOST_STAGES = 4,   /* as in lu_small.comp */
    FEWEST_BLOCKS = 16 /* wider ones make for better products, but for more launches too */
};
static const uint32_t IN_STATUS = UINT32_MAX;        /* as in lu_verdict.glsl */
static const uint64_t MOST_WORKSPACE = 96 * WPL_MIB; /* bytes; more batches take turns */

static wpl_result read_verdict(const uint32_t *words, size_t size, const char *kernel, void *user) {
    (void)size, (void)kernel, (void)user;
    const uint32_t place = ~words[0], n = words[1];
    return wpl_fail(WPL_ERROR_KERNEL,
                    "lu: the matrix is singular: in column %u of batch %u, the pivot is zero, or "
                    "not a number that can be divided by",
                    place % n, place / n);
}

static wpl_result factor_small(wpl_stream *stream, const lu_job *job) {
    struct {
        lu_layout a;
        uint32_t n, batches, first_batch, first_index, first_verdict;
    } push = {.n = job->a.rows,
              .batches = (uint32_t)job->a.batches,
              .first_batch = job->first_batch,
              .first_index = job->permutation.first,
              .first_verdict = job->verdicts.first};
    const wpl_arg matrix = lu_bind("values", &job->a, &push.a);
    const lu_team team = lu_team_for(&job->a);
    const uint32_t row_packs = team.size * wpl_type_size(job->a.type) / BLAS_PACK_BYTES;
    const uint32_t stages = WPL_MIN(WPL_MAX(solver_knob(stream, KNOB_lu_small_stages), 1),
                                    WPL_MIN(row_packs, MOST_STAGES));
    wpl_kernel *kernel = SOLVER_KERNEL(stream, lu_small, job->a.type, wpl_u32("#0", team.threads),
                                       wpl_u32("TEAM", team.size), wpl_u32("STAGES", stages));
    return WPL_LAUNCH(stream, kernel, wpl_groups(team.groups), matrix, job->permutation.binding,
                      job->verdicts.binding, wpl_bytes("Push", &push, sizeof push));
}

static wpl_result factor_columns(wpl_stream *stream, const lu_job *job, uint32_t first,
                                 uint32_t end) {
    const lu_matrix *a = &job->a;
    const uint32_t block =
        WPL_MAX(WPL_MIN(solver_knob(stream, KNOB_lu_block), a->rows / FEWEST_BLOCKS), 1);
    while (end - first > job->panel_width) {
        const uint32_t left =
            (uint32_t)wpl_align_up(WPL_MIN((end - first) / 2, block), job->panel_width);
        const uint32_t middle = first + left, below = a->rows - middle;
        const lu_matrix upper = lu_block(a, first, middle, left, end - middle);
        WPL_TRY(factor_columns(stream, job, first, middle));
        WPL_TRY(
            lu_solve_triangle(stream, LU_UNIT_LOWER, lu_block(a, first, first, left, left), upper));
        WPL_TRY(lu_subtract_product(stream, lu_block(a, middle, middle, below, end - middle),
                                    lu_block(a, middle, first, below, left), upper));
        first = middle;
    }
    return lu_factor_panel(stream, job, first, end - first);
}

static solver_window bind_verdicts(wpl_buffer *singular, uint64_t first, uint64_t count) {
    if (singular) return solver_bind("verdicts", singular, WPL_U32, first, count);
    return (solver_window){wpl_status("verdicts", 2 * sizeof(uint32_t), read_verdict, NULL),
                           IN_STATUS};
}

static wpl_result factor_batches(wpl_stream *stream, const wpl_lu_desc *desc, const lu_matrix *a) {
    const bool small = lu_is_small(stream, a);
    uint64_t at_once = WPL_MIN(lu_batches_at_once(stream, a, small), a->batches);
    lu_job job = {.panel_width = lu_panel_width(stream, a)};
    if (!small) {
        const uint64_t bytes = lu_panel_values(a->rows, job.panel_width) * wpl_type_size(a->type);
        at_once = WPL_MIN(at_once, WPL_MAX(MOST_WORKSPACE / bytes, 1));
        job.panel = wpl_scratch(stream, at_once * bytes);
        job.moves = wpl_scratch(stream, at_once * 2 * job.panel_width * sizeof(uint32_t));
    }
    for (uint64_t first = 0; first < a->batches; first += at_once) {
        job.a = lu_some_batches(a, first, at_once);
        job.first_batch = (uint32_t)first;
        job.permutation = solver_bind("permutation", desc->permutation, WPL_U32, first * a->rows,
                                      job.a.batches * a->rows);
        job.verdicts = bind_verdicts(desc->singular, first, job.a.batches);
        WPL_TRY(small ? factor_small(stream, &job) : factor_columns(stream, &job, 0, a->rows));
    }
    return WPL_OK;
}

static wpl_result record(wpl_stream *stream, const wpl_lu_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    const uint64_t n = desc->n, batches = WPL_MAX(desc->batches, 1), word = sizeof(uint32_t);
    lu_matrix a;
    WPL_TRY(lu_take_matrix(stream, "a", &desc->a, (uint64_t[GEMM_AXES]){n, n, 0, batches},
                           desc->type, &a));
    WPL_TRY(lu_check_output(stream, "a", &a, NULL));
    WPL_TRY(lu_check_beside(stream, "a", &a, "permutation", desc->permutation, n * batches));
    if (desc->singular)
        WPL_TRY(lu_check_beside(stream, "a", &a, "singular", desc->singular, batches));
    const solver_range outputs[] = {{"singular", desc->singular, batches * word},
                                    {"permutation", desc->permutation, n * batches * word}};
    WPL_TRY(solver_check_apart(stream, outputs, 1, WPL_COUNT(outputs)));
    if (n > 0) return factor_batches(stream, desc, &a);
    return desc->singular ? wpl_fill(stream, desc->singular, 0, batches * word, 0) : WPL_OK;
}

wpl_result wpl_lu(wpl_stream *stream, const wpl_lu_desc *desc) {
    if (wpl_op_begin(stream, "lu") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
