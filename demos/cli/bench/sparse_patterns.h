/* Square sparse matrices to measure and test with. Also included from CUDA. */
#ifndef BENCH_SPARSE_PATTERNS_H
#define BENCH_SPARSE_PATTERNS_H

#include "../../io/sparse.h"
#include "../../workloads/random.h"

/* Each has side^2 rows. */
typedef enum sparse_pattern {
    SPARSE_POISSON,   /* the five-point Laplacian of a square grid */
    SPARSE_ARROW,     /* a diagonal, and a full first row and column: positive definite too */
    SPARSE_POWER_LAW, /* one row in k has k or more entries, in random columns */
    SPARSE_BAND       /* 100 entries around the diagonal */
} sparse_pattern;

/* Counts an entry, and stores it too once the matrix has its arrays. */
static inline void pattern_add(sparse *matrix, uint32_t column, double value) {
    if (matrix->indices) {
        matrix->indices[matrix->entries] = column;
        matrix->values[matrix->entries] = value;
    }
    matrix->entries++;
}

static inline void pattern_add_row(sparse *matrix, sparse_pattern pattern, uint32_t side,
                                   uint32_t row) {
    const uint32_t n = side * side, band = 100;
    switch (pattern) {
    case SPARSE_POISSON:
        if (row >= side) pattern_add(matrix, row - side, -1);
        if (row % side > 0) pattern_add(matrix, row - 1, -1);
        pattern_add(matrix, row, 4);
        if (row % side < side - 1) pattern_add(matrix, row + 1, -1);
        if (row + side < n) pattern_add(matrix, row + side, -1);
        break;
    case SPARSE_ARROW:
        pattern_add(matrix, 0, row == 0 ? (float)n : -1.0F);
        if (row > 0) pattern_add(matrix, row, 2 + row % 7);
        for (uint32_t column = 1; row == 0 && column < n; column++) pattern_add(matrix, column, -1);
        break;
    case SPARSE_POWER_LAW:
        for (uint32_t left = n / (1 + random_u32(1, row) % n); left > 0; left--)
            pattern_add(matrix, random_u32(2, matrix->entries) % n,
                        random_signed(3, matrix->entries));
        break;
    case SPARSE_BAND:
        for (uint32_t i = 0; i < band; i++)
            pattern_add(matrix, (row + i) % n, random_signed(3, matrix->entries));
        break;
    }
}

/* Counts the entries or, given the arrays, fills them. */
static inline void pattern_fill(sparse *matrix, sparse_pattern pattern, uint32_t side) {
    matrix->rows = matrix->columns = side * side;
    matrix->entries = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        pattern_add_row(matrix, pattern, side, row);
        if (matrix->offsets) matrix->offsets[row + 1] = matrix->entries;
    }
}

#ifndef __cplusplus
static inline wpl_result pattern_create(sparse *matrix, sparse_pattern pattern, uint32_t side) {
    sparse counted = {0};
    pattern_fill(&counted, pattern, side);
    const wpl_result result = sparse_create(matrix, counted.rows, counted.columns, counted.entries);
    if (result == WPL_OK) pattern_fill(matrix, pattern, side);
    return result;
}
#endif

#endif
