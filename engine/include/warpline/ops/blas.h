/* Dense linear algebra on row-major matrices, in f32 and f64, and products of f16 matrices.
 *
 * Sizes, offsets and strides count elements. Each function fails with WPL_ERROR_ARGUMENT for a
 * buffer that is too short or an output that overlaps an input, and with WPL_ERROR_UNSUPPORTED for
 * a type that the device lacks. As in BLAS, an operand whose factor is 0 is not read, so NaNs in it
 * do no harm. */
#ifndef WARPLINE_OPS_BLAS_H
#define WARPLINE_OPS_BLAS_H

#include "../warpline.h"

typedef struct wpl_axpby_desc {
    double a, b;
    wpl_buffer *x, *y;  /* either may be NULL if its factor is 0 */
    wpl_buffer *output; /* may be `x`; default: `y` */
    uint64_t count;
    wpl_type type; /* WPL_F32 or WPL_F64 */
} wpl_axpby_desc;

/* output = a x + b y. */
WPL_API wpl_result wpl_axpby(wpl_stream *stream, const wpl_axpby_desc *desc);

typedef struct wpl_dot_desc {
    wpl_buffer *x, *y;
    wpl_buffer *output; /* one value */
    uint64_t count;
    wpl_type type; /* WPL_F32 or WPL_F64 */
} wpl_dot_desc;

/* output = the sum of x[i] y[i]. */
WPL_API wpl_result wpl_dot(wpl_stream *stream, const wpl_dot_desc *desc);

typedef struct wpl_nrm2_desc {
    wpl_buffer *x;
    wpl_buffer *output; /* one value */
    uint64_t count;
    wpl_type type; /* WPL_F32 or WPL_F64 */
} wpl_nrm2_desc;

/* output = the length of x. It overflows or underflows only if the length itself does. */
WPL_API wpl_result wpl_nrm2(wpl_stream *stream, const wpl_nrm2_desc *desc);

/* A matrix in a buffer. Stored element (i, j) of batch b is at
 * offset + b * batch_stride + i * row_stride + j. */
typedef struct wpl_matrix {
    wpl_buffer *buffer;
    uint64_t offset;
    uint64_t row_stride;   /* the leading dimension; default: the length of a stored row */
    uint64_t batch_stride; /* default: row_stride times the stored rows */
    bool transposed;       /* what is stored is the transpose: the matrix is column-major */
    bool broadcast;        /* inputs only: one matrix serves every batch */
} wpl_matrix;

typedef struct wpl_gemv_desc {
    uint64_t m, n;
    double alpha, beta; /* both 0 is refused, as a forgotten alpha */
    wpl_matrix a;       /* m x n */
    wpl_buffer *x, *y;  /* n and m values */
    wpl_type type;      /* WPL_F32 or WPL_F64 */
} wpl_gemv_desc;

/* y = alpha A x + beta y. */
WPL_API wpl_result wpl_gemv(wpl_stream *stream, const wpl_gemv_desc *desc);

typedef struct wpl_gemm_desc {
    uint64_t m, n, k;
    double alpha, beta; /* both 0 is refused, as a forgotten alpha; k = 0 clears C */
    wpl_matrix a, b, c; /* m x k, k x n and m x n */
    uint64_t batches;   /* default: 1 */
    wpl_type type;      /* WPL_F32, WPL_F64, or WPL_F16, whose products are summed in f32 */
    bool f32_output;    /* with WPL_F16: C holds f32 */
} wpl_gemm_desc;

/* C = alpha A B + beta C, for each batch. The three may be blocks of one larger matrix, as long as
 * C shares no element with A or B. */
WPL_API wpl_result wpl_gemm(wpl_stream *stream, const wpl_gemm_desc *desc);

#endif
