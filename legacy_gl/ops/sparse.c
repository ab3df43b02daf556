/* Sparse matrices, in slices of four rows: see spmv.glsl. */
#include "sparse.h"

#include <stdlib.h>

static void release(lgl_object *object) { lgl_list_destroy(((lgl_sparse *)object)->arrays); }

static bool check_row(lgl_context *gl, const lgl_sparse_desc *desc, size_t row) {
    const uint32_t start = desc->row_starts[row], end = desc->row_starts[row + 1];
    if (end < start)
        return lgl_fail(gl, LGL_ERROR_ARGUMENT, "'row_starts' falls after row %zu", row);
    if (end - start > LGL_MAX_LOOP)
        return lgl_fail(gl, LGL_ERROR_LIMIT, "row %zu has %u entries, and can have at most %d", row,
                        end - start, LGL_MAX_LOOP);
    if (end > start &&
        !(lgl_require(gl, "columns", desc->columns) && lgl_require(gl, "values", desc->values)))
        return false;
    for (uint32_t entry = start; entry < end; entry++)
        if (desc->columns[entry] >= desc->rows)
            return lgl_fail(gl, LGL_ERROR_ARGUMENT, "row %zu has column %u, in a matrix of %zu",
                            row, desc->columns[entry], desc->rows);
    return true;
}

static bool check(lgl_context *gl, const lgl_sparse_desc *desc) {
    bool right = lgl_require(gl, "desc", desc) && lgl_require(gl, "row_starts", desc->row_starts) &&
                 lgl_require_exact(gl, desc->rows, "rows");
    for (size_t row = 0; right && row < desc->rows; row++) right = check_row(gl, desc, row);
    return right;
}

static size_t slice_length(const lgl_sparse_desc *desc, size_t slice) {
    size_t longest = 0;
    for (size_t row = 4 * slice; row < lgl_least(4 * slice + 4, desc->rows); row++) {
        const size_t length = desc->row_starts[row + 1] - desc->row_starts[row];
        if (length > longest) longest = length;
    }
    return longest;
}

typedef struct packed {
    float *slices, *values, *columns, *inverse_diagonal;
} packed;

static void pack_row(const lgl_sparse_desc *desc, size_t row, size_t first_texel, packed *to) {
    float diagonal = 0;
    size_t place = 4 * first_texel + row % 4;
    for (uint32_t entry = desc->row_starts[row]; entry < desc->row_starts[row + 1]; entry++) {
        to->values[place] = desc->values[entry];
        to->columns[place] = (float)desc->columns[entry];
        if (desc->columns[entry] == row) diagonal += desc->values[entry];
        place += 4;
    }
    to->inverse_diagonal[row] = diagonal == 0 ? 1 : 1 / diagonal;
}

static void pack(const lgl_sparse_desc *desc, size_t row_texels, size_t entries, packed *to) {
    for (size_t i = 0; i < entries; i++) to->columns[i] = -1;
    for (size_t slice = 0, first = 0; slice < lgl_texels(desc->rows); slice++) {
        const size_t length = slice_length(desc, slice), texel_row = first / row_texels;
        to->slices[4 * slice] = (float)(first % row_texels);
        to->slices[4 * slice + 1] = (float)texel_row;
        to->slices[4 * slice + 2] = (float)length;
        for (size_t row = 4 * slice; row < lgl_least(4 * slice + 4, desc->rows); row++)
            pack_row(desc, row, first, to);
        first += length;
    }
}

/* A vector of zeros, and as many on the host. */
static lgl_array *add_vector(lgl_sparse *matrix, size_t count, float **host) {
    lgl_context *gl = matrix->object.gl;
    lgl_array *array = lgl_array_allocate(gl, &matrix->arrays, lgl_vector(count));
    if (lgl_fill(gl, array, 0) == LGL_OK) *host = lgl_allocate(gl, count, sizeof **host);
    return array;
}

static void upload(lgl_array *array, float *host) {
    if (host) lgl_write(array->object.gl, array, host, lgl_count(array));
    free(host);
}

static void fill(lgl_context *gl, lgl_sparse *matrix, const lgl_sparse_desc *desc) {
    const size_t slices = lgl_texels(desc->rows);
    size_t entries = 0;
    for (size_t slice = 0; slice < slices; slice++) entries += 4 * slice_length(desc, slice);
    packed host = {0};
    matrix->rows = desc->rows;
    matrix->slices = add_vector(matrix, 4 * slices, &host.slices);
    matrix->values = add_vector(matrix, entries, &host.values);
    matrix->columns = add_vector(matrix, entries, &host.columns);
    matrix->inverse_diagonal = add_vector(matrix, desc->rows, &host.inverse_diagonal);
    if (host.slices && host.values && host.columns && host.inverse_diagonal)
        pack(desc, (size_t)gl->info.row_texels, entries, &host);
    upload(matrix->slices, host.slices);
    upload(matrix->values, host.values);
    upload(matrix->columns, host.columns);
    upload(matrix->inverse_diagonal, host.inverse_diagonal);
}

lgl_sparse *lgl_sparse_create(lgl_context *gl, const lgl_sparse_desc *desc) {
    lgl_sparse *matrix = NULL;
    if (lgl_begin(gl, "sparse") && check(gl, desc))
        matrix = lgl_object_create(gl, &gl->owned, sizeof *matrix, release);
    if (matrix) fill(gl, matrix, desc);
    return lgl_end_create(gl, matrix);
}

void lgl_sparse_destroy(lgl_sparse *matrix) { lgl_object_destroy(matrix); }

lgl_result lgl_spmv(lgl_context *gl, lgl_sparse *a, lgl_array *x, lgl_array *out) {
    if (lgl_begin(gl, "spmv") && lgl_require_object(gl, "a", a) &&
        lgl_require_shape(gl, "x", x, lgl_vector(a->rows)) &&
        lgl_require_shape(gl, "out", out, x->shape)) {
        lgl_array *result = out == x ? lgl_scratch(gl, x->shape) : out;
        LGL_LAUNCH(gl, lgl_builtin(gl, "spmv.glsl", 1, ""), lgl_into(result),
                   lgl_in("slices", a->slices), lgl_in("values", a->values),
                   lgl_in("columns", a->columns), lgl_in("x", x));
        lgl_swap(gl, result, out);
    }
    return lgl_end(gl);
}
