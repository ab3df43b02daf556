/* The classic algorithms, each a series of passes. Results stay on the GPU.
 *
 * Each fails with LGL_ERROR_ARGUMENT for arrays of the wrong shapes, and with LGL_ERROR_LIMIT past
 * a limit named here. An output may be one of the inputs. */
#ifndef WARPLINE_LEGACY_GL_OPS_H
#define WARPLINE_LEGACY_GL_OPS_H

#include "array.h"

enum {
    LGL_MAX_EXACT = 1 << 24, /* floats count exactly this far */
    LGL_MAX_LOOP = 1 << 14,  /* the longest loop that a kernel is given */
    LGL_MAX_BINS = 1 << 20,
    LGL_MAX_RADIUS = 64
};

/* out = a x + b y, for three arrays of one shape. */
LGL_API lgl_result lgl_axpby(lgl_context *gl, float a, lgl_array *x, float b, lgl_array *y,
                             lgl_array *out);

typedef enum lgl_reduction { LGL_SUM, LGL_MIN, LGL_MAX } lgl_reduction;

/* Of vectors, into a vector of one value. A NaN anywhere gives NaN.
 * No values give 0, or the infinity that any value would replace. */
LGL_API lgl_result lgl_reduce(lgl_context *gl, lgl_reduction reduction, lgl_array *values,
                              lgl_array *out);
LGL_API lgl_result lgl_dot(lgl_context *gl, lgl_array *x, lgl_array *y, lgl_array *out);

/* out[i] = values[0] + ... + values[i]. */
LGL_API lgl_result lgl_scan(lgl_context *gl, lgl_array *values, lgl_array *out);

/* Moves the values whose flag is not zero to the front of `out`, in order and followed by zeros,
 * and puts their number in the one-value vector `kept`. At most LGL_MAX_EXACT values. */
LGL_API lgl_result lgl_compact(lgl_context *gl, lgl_array *values, lgl_array *flags, lgl_array *out,
                               lgl_array *kept);

/* Ascending, with NaNs last. lgl_argsort gives the index at which each sorted key stood, keeps
 * equal keys in order, and takes at most LGL_MAX_EXACT. */
LGL_API lgl_result lgl_sort(lgl_context *gl, lgl_array *keys, lgl_array *out);
LGL_API lgl_result lgl_argsort(lgl_context *gl, lgl_array *keys, lgl_array *out);

/* Counts the values in each of the equal bins, one for each value of the vector `counts`, that
 * divide [low, high]; only the last holds its upper edge. Others are ignored. At most LGL_MAX_EXACT
 * values and LGL_MAX_BINS bins. It scatters, so as the control it is LGL_ERROR_UNSUPPORTED. */
LGL_API lgl_result lgl_histogram(lgl_context *gl, lgl_array *values, double low, double high,
                                 lgl_array *counts);

LGL_API lgl_result lgl_transpose(lgl_context *gl, lgl_array *matrix, lgl_array *out);

/* out = A B. */
LGL_API lgl_result lgl_gemm(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *out);

/* Solves A X = B for the n x k matrix X, by LU decomposition with partial pivoting. A and B side by
 * side must fit in a texture. It waits, to fail with LGL_ERROR_NUMERIC if A is singular. */
LGL_API lgl_result lgl_solve(lgl_context *gl, lgl_array *a, lgl_array *b, lgl_array *x);

typedef struct lgl_fft_desc {
    lgl_array *signal, *out; /* vectors of complex numbers, real part first, in C's order */
    const size_t *shape;     /* the length of each axis: any */
    size_t axes;
    bool inverse; /* it divides by the number of points */
} lgl_fft_desc;

/* NumPy's fftn or ifftn. An axis with a prime factor above 13 takes scratch arrays of up to four
 * times the signal. */
LGL_API lgl_result lgl_fft(lgl_context *gl, const lgl_fft_desc *desc);

typedef struct lgl_sparse lgl_sparse;

/* A square matrix in compressed rows: at most LGL_MAX_EXACT, of LGL_MAX_LOOP entries each. */
typedef struct lgl_sparse_desc {
    size_t rows;
    const uint32_t *row_starts; /* rows + 1 of them */
    const uint32_t *columns;
    const float *values;
} lgl_sparse_desc;

LGL_API lgl_sparse *lgl_sparse_create(lgl_context *gl, const lgl_sparse_desc *desc);
LGL_API void lgl_sparse_destroy(lgl_sparse *matrix);

/* out = A x. */
LGL_API lgl_result lgl_spmv(lgl_context *gl, lgl_sparse *a, lgl_array *x, lgl_array *out);

typedef struct lgl_cg_desc {
    lgl_sparse *a;     /* symmetric and positive definite */
    lgl_array *b, *x;  /* x starts from zero */
    size_t iterations; /* the most to run */
    /* Stops once |b - A x| <= tolerance |b|, which it waits to see every few iterations, and fails
     * with LGL_ERROR_NUMERIC if it never is. Default: runs them all, with no wait. */
    float tolerance;
    bool jacobi; /* precondition with the diagonal */
} lgl_cg_desc;

/* Solves A x = b by conjugate gradients. */
LGL_API lgl_result lgl_cg(lgl_context *gl, const lgl_cg_desc *desc);

/* Steps of u += rate (left + right + above + below - 4 u). The border keeps its values. */
LGL_API lgl_result lgl_heat(lgl_context *gl, lgl_array *grid, float rate, size_t steps,
                            lgl_array *out);

/* Filters a matrix along its rows and then its columns with 2 radius + 1 weights, the first of
 * which is for the lowest index. The border repeats outward. At most LGL_MAX_RADIUS. */
LGL_API lgl_result lgl_filter(lgl_context *gl, lgl_array *image, const float *weights, int radius,
                              lgl_array *out);

/* All-pairs gravity on a vector of (x, y, z, mass). `out` gets (ax, ay, az, 0) for as many of the
 * first bodies as it holds: the sum of mass r / (|r|^2 + softening^2)^(3/2). */
LGL_API lgl_result lgl_nbody(lgl_context *gl, lgl_array *bodies, float softening, lgl_array *out);

typedef struct lgl_mandelbrot_desc {
    lgl_array *out;  /* a matrix: how often z = z^2 + c ran, from 0, while |z| <= 2 */
    float corner[2]; /* c at row 0, column 0 */
    float step;      /* of c, from one column or row to the next */
    int iterations;  /* at most LGL_MAX_LOOP */
} lgl_mandelbrot_desc;

LGL_API lgl_result lgl_mandelbrot(lgl_context *gl, const lgl_mandelbrot_desc *desc);

#endif
