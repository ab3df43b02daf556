#include "sparse.h"

#include <math.h>
#include <stdlib.h>

wpl_result sparse_create(sparse *matrix, uint32_t rows, uint32_t columns, uint32_t entries) {
    *matrix = (sparse){.rows = rows,
                       .columns = columns,
                       .entries = entries,
                       .offsets = calloc((size_t)rows + 1, sizeof *matrix->offsets),
                       .indices = calloc((size_t)entries + 1, sizeof *matrix->indices),
                       .values = calloc((size_t)entries + 1, sizeof *matrix->values)};
    if (matrix->offsets && matrix->indices && matrix->values) return WPL_OK;
    sparse_free(matrix);
    wpl_fail(WPL_ERROR_MEMORY, "no memory for a matrix of %u rows and %u entries", rows, entries);
    return WPL_ERROR_MEMORY;
}

void sparse_free(sparse *matrix) {
    free(matrix->offsets);
    free(matrix->indices);
    free(matrix->values);
    *matrix = (sparse){0};
}

static int compare_indices(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Turns the count of row i, held in offsets[i + 1], into the row's start there. */
static void start_rows(sparse *matrix) {
    for (uint32_t row = 0, start = 0; row < matrix->rows; row++) {
        const uint32_t length = matrix->offsets[row + 1];
        matrix->offsets[row + 1] = start;
        start += length;
    }
}

static void keep_distinct_indices(sparse *matrix) {
    matrix->entries = 0;
    for (uint32_t row = 0, begin = 0; row < matrix->rows; row++) {
        const uint32_t end = matrix->offsets[row + 1];
        qsort(matrix->indices + begin, end - begin, sizeof *matrix->indices, compare_indices);
        for (uint32_t i = begin; i < end; i++)
            if (i == begin || matrix->indices[i] != matrix->indices[matrix->entries - 1])
                matrix->indices[matrix->entries++] = matrix->indices[i];
        matrix->offsets[row + 1] = matrix->entries;
        begin = end;
    }
}

static double *find(const sparse *matrix, uint32_t row, uint32_t column) {
    const uint32_t begin = matrix->offsets[row], length = matrix->offsets[row + 1] - begin;
    const uint32_t *index =
        bsearch(&column, matrix->indices + begin, length, sizeof column, compare_indices);
    return index ? matrix->values + (index - matrix->indices) : NULL;
}

wpl_result sparse_from_entries(sparse *matrix, uint32_t rows, uint32_t columns,
                               const sparse_entry *entries, uint32_t count) {
    if (sparse_create(matrix, rows, columns, count) != WPL_OK) return WPL_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) matrix->offsets[entries[i].row + 1]++;
    start_rows(matrix);
    for (uint32_t i = 0; i < count; i++)
        matrix->indices[matrix->offsets[entries[i].row + 1]++] = entries[i].column;
    keep_distinct_indices(matrix);
    for (uint32_t i = 0; i < count; i++)
        *find(matrix, entries[i].row, entries[i].column) += entries[i].value;
    return WPL_OK;
}

wpl_result sparse_from_dense(sparse *matrix, uint32_t rows, uint32_t columns, const void *values,
                             wpl_type type) {
    uint64_t count = 0;
    for (size_t i = 0; i < (size_t)rows * columns; i++) count += real_at(values, type, i) != 0;
    if (count > UINT32_MAX)
        return wpl_fail(WPL_ERROR_LIMIT, "a sparse matrix has under 2^32 entries");
    if (sparse_create(matrix, rows, columns, (uint32_t)count) != WPL_OK) return WPL_ERROR_MEMORY;
    for (uint32_t row = 0, kept = 0; row < rows; matrix->offsets[++row] = kept)
        for (uint32_t column = 0; column < columns; column++) {
            matrix->indices[kept] = column; /* the arrays have a spare place */
            matrix->values[kept] = real_at(values, type, (size_t)row * columns + column);
            kept += matrix->values[kept] != 0;
        }
    return WPL_OK;
}

double sparse_at(const sparse *matrix, uint32_t row, uint32_t column) {
    const double *value = find(matrix, row, column);
    return value ? *value : 0;
}

double sparse_row_product(const sparse *matrix, uint32_t row, const void *x, wpl_type type,
                          double *magnitude) {
    double sum = 0, absolute = 0;
    for (uint32_t i = matrix->offsets[row]; i < matrix->offsets[row + 1]; i++) {
        const double term = matrix->values[i] * real_at(x, type, matrix->indices[i]);
        sum += term;
        absolute += fabs(term);
    }
    if (magnitude) *magnitude = absolute;
    return sum;
}

double sparse_residual(const sparse *matrix, const void *b, const void *x, wpl_type type) {
    double missed = 0, given = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        const double wanted = real_at(b, type, row);
        const double difference = wanted - sparse_row_product(matrix, row, x, type, NULL);
        missed += difference * difference;
        given += wanted * wanted;
    }
    return sqrt(missed / given);
}

static wpl_buffer *upload(wpl_device *device, const char *label, const void *data, uint64_t size) {
    return wpl_buffer_create(device,
                             &(wpl_buffer_desc){.size = size, .data = data, .label = label});
}

static wpl_buffer *upload_values(wpl_device *device, const sparse *matrix, wpl_type type) {
    const size_t count = matrix->entries;
    if (type == WPL_F64) return upload(device, "values", matrix->values, count * sizeof(double));
    float *narrow = malloc((count + 1) * sizeof *narrow);
    if (!narrow) {
        wpl_fail(WPL_ERROR_MEMORY, "no memory for %zu values", count);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) narrow[i] = (float)matrix->values[i];
    wpl_buffer *buffer = upload(device, "values", narrow, count * sizeof *narrow);
    free(narrow);
    return buffer;
}

wpl_csr sparse_upload(wpl_device *device, const sparse *matrix, wpl_type type) {
    const uint64_t word = sizeof(uint32_t);
    return (wpl_csr){.rows = matrix->rows,
                     .columns = matrix->columns,
                     .entries = matrix->entries,
                     .offsets =
                         upload(device, "offsets", matrix->offsets, matrix->rows * word + word),
                     .indices = upload(device, "indices", matrix->indices, matrix->entries * word),
                     .values = upload_values(device, matrix, type),
                     .type = type};
}

void sparse_destroy_upload(wpl_csr *uploaded) {
    wpl_buffer_destroy(uploaded->offsets);
    wpl_buffer_destroy(uploaded->indices);
    wpl_buffer_destroy(uploaded->values);
    *uploaded = (wpl_csr){0};
}
