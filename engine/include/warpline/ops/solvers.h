/* LU, sparse products and conjugate gradients, in f32 and f64.
 *
 * A wrong call fails at once: with WPL_ERROR_ARGUMENT for a buffer that is too short or an output
 * that overlaps an input, WPL_ERROR_UNSUPPORTED for a type that the device lacks, and
 * WPL_ERROR_LIMIT for an array larger than one binding. What only the data can show (a singular
 * matrix, a malformed one, no convergence) becomes the stream's error, WPL_ERROR_KERNEL, once the
 * work has run: the next wait or read returns it. */
#ifndef WARPLINE_OPS_SOLVERS_H
#define WARPLINE_OPS_SOLVERS_H

#include "blas.h"

typedef struct wpl_lu_desc {
    uint64_t n;
    wpl_matrix a;            /* n x n; becomes U, with L below the diagonal */
    wpl_buffer *permutation; /* n u32 for each batch: row i of L U is row permutation[i] of A */
    uint64_t batches;        /* default: 1 */
    wpl_type type;           /* WPL_F32 or WPL_F64 */
    /* Optional: one u32 for each batch, set to 0, or to 1 + the first column whose pivot is zero
     * or not finite. With it, such a matrix is no error. Its factors mean nothing either way. */
    wpl_buffer *singular;
} wpl_lu_desc;

/* Factors each matrix in place, with partial pivoting. L's diagonal of ones is not stored. */
WPL_API wpl_result wpl_lu(wpl_stream *stream, const wpl_lu_desc *desc);

typedef struct wpl_lu_solve_desc {
    uint64_t n;
    wpl_matrix lu; /* this and `permutation` as wpl_lu left them */
    wpl_buffer *permutation;
    wpl_matrix b;     /* n x columns; becomes X */
    uint64_t columns; /* default: 1 */
    uint64_t batches; /* default: 1 */
    wpl_type type;    /* WPL_F32 or WPL_F64 */
} wpl_lu_solve_desc;

/* Solves A X = B in place, for each batch. */
WPL_API wpl_result wpl_lu_solve(wpl_stream *stream, const wpl_lu_solve_desc *desc);

/* A sparse matrix in compressed rows. Row i has the entries from offsets[i] up to offsets[i + 1],
 * in any order; those with the same column add up. */
typedef struct wpl_csr {
    uint64_t rows, columns, entries;
    wpl_buffer *offsets; /* rows + 1 u32, from 0 to `entries` */
    wpl_buffer *indices; /* the column of each entry, as u32 */
    wpl_buffer *values;
    wpl_type type; /* WPL_F32 or WPL_F64, of the values and of the vectors that go with them */
} wpl_csr;

typedef struct wpl_spmv_desc {
    wpl_csr a;
    wpl_buffer *x, *y; /* a.columns and a.rows values */
} wpl_spmv_desc;

/* y = A x. It takes as long whatever the lengths of the rows, and needs no analysis first. */
WPL_API wpl_result wpl_spmv(wpl_stream *stream, const wpl_spmv_desc *desc);

typedef enum wpl_cg_outcome {
    WPL_CG_CONVERGED,
    WPL_CG_ITERATION_LIMIT,
    WPL_CG_STALLED,      /* rounding keeps the true residual above the tolerance */
    WPL_CG_BREAKDOWN,    /* a search direction showed that A is not positive definite */
    WPL_CG_BAD_DIAGONAL, /* so did an entry of the diagonal */
    WPL_CG_NOT_FINITE,   /* an infinity or a NaN was given, or arose */
    WPL_CG_MALFORMED     /* the offsets or indices are wrong */
} wpl_cg_outcome;

typedef struct wpl_cg_report {
    uint32_t outcome; /* a wpl_cg_outcome */
    uint32_t iterations;
    float residual; /* |b - A x| / |b|, computed from the x that is returned */
} wpl_cg_report;

typedef struct wpl_cg_desc {
    wpl_csr a; /* symmetric, which is not checked, and positive definite */
    wpl_buffer *b, *x;
    wpl_buffer *report; /* optional: receives a wpl_cg_report, whatever the outcome */
    /* The residual to reach. The default aims at 1e-6 in f32 and 1e-12 in f64 and, where rounding
     * forbids that, settles for the best it can do up to 1e-2 and 1e-6. */
    double tolerance;
    /* Default: 10 times the rows, but at most 100,000, or 1,000 on a stream that cannot wait.
     * There all of them are recorded, and those not needed return at once. */
    uint32_t max_iterations;
    bool warm_start;        /* starts from what `x` holds, not from 0 */
    bool allow_unconverged; /* WPL_CG_ITERATION_LIMIT and WPL_CG_STALLED are no errors */
} wpl_cg_desc;

/* Solves A x = b by conjugate gradients, preconditioned with A's diagonal. The scalars and the
 * test for convergence stay on the device. Where the stream can wait, the call follows the
 * iteration's progress so as to stop recording, and so lasts about as long as the iteration. */
WPL_API wpl_result wpl_cg(wpl_stream *stream, const wpl_cg_desc *desc);

#endif
