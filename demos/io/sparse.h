/* A sparse matrix on the host, in compressed rows. */
#ifndef IO_SPARSE_H
#define IO_SPARSE_H

#include "reals.h"

#include <warpline/ops/solvers.h>

typedef struct sparse {
    uint32_t rows, columns, entries;
    uint32_t *offsets, *indices;
    double *values;
} sparse;

/* The arrays are zeroed. After a failure here or anywhere, sparse_free is safe and not needed. */
wpl_result sparse_create(sparse *matrix, uint32_t rows, uint32_t columns, uint32_t entries);
void sparse_free(sparse *matrix);

typedef struct sparse_entry {
    uint32_t row, column;
    double value;
} sparse_entry;

/* Sums the entries that share a place, and leaves each row's columns in order. */
wpl_result sparse_from_entries(sparse *matrix, uint32_t rows, uint32_t columns,
                               const sparse_entry *entries, uint32_t count);

/* Keeps the non-zero values of a row-major array of f32 or f64, in order. */
wpl_result sparse_from_dense(sparse *matrix, uint32_t rows, uint32_t columns, const void *values,
                             wpl_type type);

/* For a matrix whose rows are in order. */
double sparse_at(const sparse *matrix, uint32_t row, uint32_t column);

/* Element `row` of A x, for an `x` of f32 or f64. `magnitude`, if not NULL, gets that of |A| |x|.
 */
double sparse_row_product(const sparse *matrix, uint32_t row, const void *x, wpl_type type,
                          double *magnitude);

/* |b - A x| / |b|. */
double sparse_residual(const sparse *matrix, const void *b, const void *x, wpl_type type);

/* A buffer that could not be made is NULL, which the operation that takes it reports. */
wpl_csr sparse_upload(wpl_device *device, const sparse *matrix, wpl_type type);
void sparse_destroy_upload(wpl_csr *uploaded);

#endif
