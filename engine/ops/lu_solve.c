/* Solves with LU's factors: permutes B, then substitutes forwards through L and back through U. */
#include "lu.h"

#include "lu_permute.comp.h"
#include "lu_small_solve.comp.h"

enum {
    FEW_COLUMNS = 8, /* lu_small_solve takes them one by one, and lu_triangle 32 at a time */
    PERMUTE_THREADS = 128,
    MOST_PERMUTE_GROUPS = 16384
};

static wpl_result solve_small(wpl_stream *stream, const lu_matrix *lu, const lu_matrix *b,
                              solver_window permutation) {
    struct {
        lu_layout lu, b;
        uint32_t n, columns, batches, first_index;
    } push = {.n = b->rows,
              .columns = b->columns,
              .batches = (uint32_t)b->batches,
              .first_index = permutation.first};
    const wpl_arg factors = lu_bind("factors", lu, &push.lu),
                  values = lu_bind("values", b, &push.b);
    const lu_team team = lu_team_for(lu);
    wpl_kernel *kernel = SOLVER_KERNEL(stream, lu_small_solve, b->type, wpl_u32("#0", team.threads),
                                       wpl_u32("TEAM", team.size));
    return WPL_LAUNCH(stream, kernel, wpl_groups(team.groups), factors, values, permutation.binding,
                      wpl_bytes("Push", &push, sizeof push));
}

static wpl_result copy_rows(wpl_stream *stream, const lu_matrix *to, const lu_matrix *from,
                            solver_window permutation, bool permute) {
    struct {
        lu_layout from, to;
        uint32_t n, columns, first_index;
    } push = {.n = to->rows, .columns = to->columns, .first_index = permutation.first};
    const wpl_arg source = lu_bind("source", from, &push.from),
                  result = lu_bind("result", to, &push.to);
    const uint64_t groups = wpl_divide_up((uint64_t)to->rows * to->columns, PERMUTE_THREADS);
    return WPL_LAUNCH(stream,
                      SOLVER_KERNEL(stream, lu_permute, to->type, wpl_bool("PERMUTE", permute)),
                      wpl_groups3(WPL_MIN(groups, MOST_PERMUTE_GROUPS), 1, to->batches), source,
                      result, permutation.binding, wpl_bytes("Push", &push, sizeof push));
}

static wpl_result solve_large(wpl_stream *stream, const lu_matrix *lu, const lu_matrix *b,
                              solver_window permutation, wpl_buffer *scratch) {
    lu_matrix x = *b;
    x.at = (wpl_matrix){.buffer = scratch,
                        .row_stride = b->columns,
                        .batch_stride = (uint64_t)b->rows * b->columns};
    WPL_TRY(copy_rows(stream, &x, b, permutation, true));
    WPL_TRY(lu_solve_triangle(stream, LU_UNIT_LOWER, *lu, x));
    WPL_TRY(lu_solve_triangle(stream, LU_UPPER, *lu, x));
    return copy_rows(stream, b, &x, permutation, false);
}

static wpl_result solve_batches(wpl_stream *stream, const lu_matrix *lu, const lu_matrix *b,
                                wpl_buffer *permutation) {
    const bool small = lu_is_small(stream, lu) && b->columns <= FEW_COLUMNS;
    const uint64_t n = b->rows;
    const uint64_t at_once = WPL_MIN(
        WPL_MIN(lu_batches_at_once(stream, lu, small), lu_batches_at_once(stream, b, small)),
        b->batches);
    wpl_buffer *scratch =
        small ? NULL : wpl_scratch(stream, at_once * n * b->columns * wpl_type_size(b->type));
    for (uint64_t first = 0; first < b->batches; first += at_once) {
        const lu_matrix some_lu = lu_some_batches(lu, first, at_once);
        const lu_matrix some_b = lu_some_batches(b, first, at_once);
        const solver_window order =
            solver_bind("permutation", permutation, WPL_U32, first * n, some_b.batches * n);
        WPL_TRY(small ? solve_small(stream, &some_lu, &some_b, order)
                      : solve_large(stream, &some_lu, &some_b, order, scratch));
    }
    return WPL_OK;
}

static wpl_result record(wpl_stream *stream, const wpl_lu_solve_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    if (desc->lu.broadcast)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "lu cannot be broadcast: give b more columns instead");
    const uint64_t n = desc->n, columns = WPL_MAX(desc->columns, 1),
                   batches = WPL_MAX(desc->batches, 1);
    lu_matrix lu, b;
    WPL_TRY(lu_take_matrix(stream, "lu", &desc->lu, (uint64_t[GEMM_AXES]){n, n, 0, batches},
                           desc->type, &lu));
    WPL_TRY(lu_take_matrix(stream, "b", &desc->b, (uint64_t[GEMM_AXES]){n, columns, 0, batches},
                           desc->type, &b));
    WPL_TRY(lu_check_output(stream, "b", &b, &lu));
    WPL_TRY(lu_check_beside(stream, "b", &b, "permutation", desc->permutation, n * batches));
    return n ? solve_batches(stream, &lu, &b, desc->permutation) : WPL_OK;
}

wpl_result wpl_lu_solve(wpl_stream *stream, const wpl_lu_solve_desc *desc) {
    if (wpl_op_begin(stream, "lu_solve") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
