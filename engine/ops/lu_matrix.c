/* Checking, cutting and binding the matrices of LU. */
#include "lu.h"

enum { SMALLEST_TEAM = 4, SMALLEST_GROUP = 32, LARGEST_TEAM = 64 };

typedef struct stored_matrix {
    uint64_t size[GEMM_AXES];
    gemm_matrix matrix;
} stored_matrix;

static stored_matrix as_stored(const lu_matrix *matrix) {
    stored_matrix stored = {.size = {matrix->rows, matrix->columns, 0, matrix->batches}};
    stored.matrix = gemm_as_stored(stored.size, &matrix->at, matrix->type, GEMM_M, GEMM_N);
    return stored;
}

static uint64_t span_of(const lu_matrix *matrix) {
    const stored_matrix stored = as_stored(matrix);
    return gemm_span(stored.size, &stored.matrix);
}

static uint64_t span_of_one(const lu_matrix *matrix) {
    const lu_matrix one = lu_some_batches(matrix, 0, 1);
    return span_of(&one);
}

wpl_result lu_take_matrix(wpl_stream *stream, const char *name, const wpl_matrix *given,
                          const uint64_t size[GEMM_AXES], wpl_type type, lu_matrix *matrix) {
    const gemm_matrix stored = gemm_as_stored(size, given, type, GEMM_M, GEMM_N);
    WPL_TRY(gemm_check_matrix(stream, size, &stored, name));
    const uint64_t one[GEMM_AXES] = {size[GEMM_M], size[GEMM_N], 0, 1};
    WPL_TRY(solver_check_size(stream, name, type, gemm_span(one, &stored)));
    if (size[GEMM_BATCH] > UINT32_MAX / WPL_MAX(size[GEMM_M], 1))
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "the batches have 2^32 or more rows in all");
    *matrix =
        (lu_matrix){*given, type, (uint32_t)size[GEMM_M], (uint32_t)size[GEMM_N], size[GEMM_BATCH]};
    matrix->at.row_stride = stored.row_stride;
    matrix->at.batch_stride = stored.batch_stride;
    return WPL_OK;
}

static bool overlap(const lu_matrix *a, const lu_matrix *b) {
    /* The two take their sizes from one list: b's width goes in the place of k. */
    stored_matrix first = as_stored(a);
    first.size[GEMM_K] = b->columns;
    const gemm_matrix second = gemm_as_stored(first.size, &b->at, b->type, GEMM_M, GEMM_K);
    return gemm_overlap(first.size, &first.matrix, &second);
}

wpl_result lu_check_output(wpl_stream *stream, const char *name, const lu_matrix *output,
                           const lu_matrix *input) {
    const stored_matrix stored = as_stored(output);
    if (gemm_batches_overlap(stored.size, &stored.matrix))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the batches of %s overlap: check its batch_stride and broadcast",
                               name);
    if (input && overlap(output, input))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "%s overlaps the factors: the result needs memory of its own", name);
    return WPL_OK;
}

wpl_result lu_check_beside(wpl_stream *stream, const char *name, const lu_matrix *matrix,
                           const char *words_name, wpl_buffer *words, uint64_t count) {
    WPL_TRY(wpl_require(stream, words_name, words, count, sizeof(uint32_t)));
    stored_matrix stored = as_stored(matrix);
    stored.size[GEMM_K] = count / matrix->batches; /* the words, as a row for each batch */
    const gemm_matrix other = {words, WPL_U32, GEMM_BATCH, GEMM_K,
                               .row_stride = stored.size[GEMM_K]};
    if (!gemm_overlap(stored.size, &stored.matrix, &other)) return WPL_OK;
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "%s overlaps %s", name, words_name);
}

uint64_t lu_batches_at_once(wpl_stream *stream, const lu_matrix *matrix, bool in_teams) {
    const wpl_device_info *info = blas_device_info(stream);
    const uint64_t capacity = blas_window_capacity(info, matrix->type);
    const uint64_t stride = WPL_MAX(matrix->at.batch_stride, matrix->rows);
    return WPL_MIN((capacity - span_of_one(matrix)) / stride + 1,
                   info->limits.group_count[in_teams ? 0 : 2]);
}

lu_matrix lu_some_batches(const lu_matrix *matrix, uint64_t first, uint64_t most) {
    lu_matrix some = *matrix;
    some.at.offset += first * matrix->at.batch_stride;
    some.batches = WPL_MIN(most, matrix->batches - first);
    return some;
}

static uint64_t step_down(const wpl_matrix *at) { return at->transposed ? 1 : at->row_stride; }
static uint64_t step_across(const wpl_matrix *at) { return at->transposed ? at->row_stride : 1; }

lu_matrix lu_block(const lu_matrix *matrix, uint32_t row, uint32_t column, uint32_t rows,
                   uint32_t columns) {
    lu_matrix block = *matrix;
    block.at.offset += row * step_down(&matrix->at) + column * step_across(&matrix->at);
    block.rows = rows;
    block.columns = columns;
    return block;
}

wpl_arg lu_bind(const char *name, const lu_matrix *matrix, lu_layout *layout) {
    const wpl_matrix *at = &matrix->at;
    const solver_window window =
        solver_bind(name, at->buffer, matrix->type, at->offset, span_of(matrix));
    *layout = (lu_layout){window.first, (uint32_t)step_down(at), (uint32_t)step_across(at),
                          (uint32_t)at->batch_stride};
    return window.binding;
}

wpl_result lu_subtract_product(wpl_stream *stream, lu_matrix c, lu_matrix a, lu_matrix b) {
    return wpl_gemm(stream, &(wpl_gemm_desc){.m = c.rows,
                                             .n = c.columns,
                                             .k = a.columns,
                                             .alpha = -1,
                                             .beta = 1,
                                             .a = a.at,
                                             .b = b.at,
                                             .c = c.at,
                                             .batches = c.batches,
                                             .type = c.type});
}

bool lu_is_small(wpl_stream *stream, const lu_matrix *matrix) {
    return matrix->rows <= WPL_MIN(solver_knob(stream, KNOB_lu_small), LARGEST_TEAM);
}

lu_team lu_team_for(const lu_matrix *matrix) {
    uint32_t size = SMALLEST_TEAM;
    while (size < matrix->rows) size *= 2;
    const uint32_t threads = WPL_MAX(size, SMALLEST_GROUP);
    return (lu_team){size, threads, wpl_divide_up(matrix->batches, threads / size)};
}
