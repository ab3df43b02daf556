/* The parts of LU. lu.c and lu_solve.c check a call and cut its batches to the device's limits,
 * lu_panel.c factors a few columns, and lu_triangle.c solves with a triangle. */
#ifndef WPL_OPS_LU_H
#define WPL_OPS_LU_H

#include "gemm.h"
#include "solver_kernel.h"

/* A batch of matrices, or of blocks of them. `at` has its default strides filled in. */
typedef struct lu_matrix {
    wpl_matrix at;
    wpl_type type;
    uint32_t rows, columns;
    uint64_t batches;
} lu_matrix;

/* The same as kernels take it: see lu_common.glsl. */
typedef struct lu_layout {
    uint32_t first, row_stride, column_stride, batch_stride;
} lu_layout;

/* Checks a caller's matrix, which must fit its buffer and, batch by batch, one binding. */
wpl_result lu_take_matrix(wpl_stream *stream, const char *name, const wpl_matrix *given,
                          const uint64_t size[GEMM_AXES], wpl_type type, lu_matrix *matrix);

/* Fails the stream if the batches of `output` overlap each other, or `input` if that is given. */
wpl_result lu_check_output(wpl_stream *stream, const char *name, const lu_matrix *output,
                           const lu_matrix *input);

/* Fails the stream if the matrix overlaps an array of `count` u32. */
wpl_result lu_check_beside(wpl_stream *stream, const char *name, const lu_matrix *matrix,
                           const char *words_name, wpl_buffer *words, uint64_t count);

/* How many batches one binding and one launch take, of the kernels with teams or the others. */
uint64_t lu_batches_at_once(wpl_stream *stream, const lu_matrix *matrix, bool in_teams);

lu_matrix lu_some_batches(const lu_matrix *matrix, uint64_t first, uint64_t most);
lu_matrix lu_block(const lu_matrix *matrix, uint32_t row, uint32_t column, uint32_t rows,
                   uint32_t columns);
wpl_arg lu_bind(const char *name, const lu_matrix *matrix, lu_layout *layout);

/* C -= A B. */
wpl_result lu_subtract_product(wpl_stream *stream, lu_matrix c, lu_matrix a, lu_matrix b);

typedef enum lu_triangle { LU_UNIT_LOWER, LU_UPPER } lu_triangle;

/* Solves T X = B in place, for one triangle of the square `factors`. */
wpl_result lu_solve_triangle(wpl_stream *stream, lu_triangle triangle, lu_matrix factors,
                             lu_matrix b);

/* The kernels for small matrices give each a team of `size` invocations. */
typedef struct lu_team {
    uint32_t size, threads;
    uint64_t groups;
} lu_team;

bool lu_is_small(wpl_stream *stream, const lu_matrix *matrix);
lu_team lu_team_for(const lu_matrix *matrix);

/* Some batches being factored. */
typedef struct lu_job {
    lu_matrix a;
    uint32_t first_batch;
    solver_window permutation, verdicts; /* see lu_verdict.glsl */
    uint32_t panel_width;
    wpl_buffer *panel, *moves; /* see lu_panel.glsl */
} lu_job;

uint32_t lu_panel_width(wpl_stream *stream, const lu_matrix *a);

/* The values of workspace that a panel of one batch takes. */
uint64_t lu_panel_values(uint32_t n, uint32_t width);

/* Factors `width` columns from the diagonal's element `corner` down, and moves whole rows. */
wpl_result lu_factor_panel(wpl_stream *stream, const lu_job *job, uint32_t corner, uint32_t width);

#endif
