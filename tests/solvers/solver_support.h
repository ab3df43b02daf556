/* What the tests of the solvers share. */
#ifndef TESTS_SOLVER_SUPPORT_H
#define TESTS_SOLVER_SUPPORT_H

#include "cli/bench/sparse_patterns.h"
#include "support/targets.h"

#include <float.h>
#include <math.h>

static inline void need_f64(void) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
}

static inline double epsilon_of(wpl_type type) {
    return type == WPL_F64 ? DBL_EPSILON : FLT_EPSILON;
}

static inline void *random_reals(wpl_type type, size_t count, uint64_t seed) {
    void *values = host_array(count * wpl_type_size(type));
    for (size_t i = 0; i < count; i++) real_set(values, type, i, random_signed(seed, i));
    return values;
}

/* A slice that starts at no aligned place. */
static inline wpl_buffer *unaligned_array(const void *data, wpl_type type, size_t count) {
    const uint64_t size = wpl_type_size(type), lead = 3 * size;
    wpl_buffer *slice = slice_of(device_array(NULL, lead + count * size), lead, count * size);
    if (data) assert_ok(wpl_write(stream, slice, 0, data, count * size));
    return slice;
}

/* These last until the test ends. */
static inline sparse empty_sparse(uint32_t rows, uint32_t columns, uint32_t entries) {
    sparse matrix = {.rows = rows, .columns = columns, .entries = entries};
    matrix.offsets = host_array((rows + 1) * sizeof *matrix.offsets);
    matrix.indices = host_array(entries * sizeof *matrix.indices);
    matrix.values = host_array(entries * sizeof *matrix.values);
    matrix.offsets[0] = 0;
    return matrix;
}

static inline sparse patterned(sparse_pattern pattern, uint32_t side) {
    sparse matrix = {0};
    pattern_fill(&matrix, pattern, side);
    matrix = empty_sparse(matrix.rows, matrix.columns, matrix.entries);
    pattern_fill(&matrix, pattern, side);
    return matrix;
}

static inline wpl_csr on_device(const sparse *matrix, wpl_type type) {
    void *values = host_array((size_t)matrix->entries * wpl_type_size(type));
    for (uint32_t i = 0; i < matrix->entries; i++) real_set(values, type, i, matrix->values[i]);
    return (wpl_csr){.rows = matrix->rows,
                     .columns = matrix->columns,
                     .entries = matrix->entries,
                     .offsets = unaligned_array(matrix->offsets, WPL_U32, matrix->rows + 1),
                     .indices = unaligned_array(matrix->indices, WPL_U32, matrix->entries),
                     .values = unaligned_array(values, type, matrix->entries),
                     .type = type};
}

#endif
