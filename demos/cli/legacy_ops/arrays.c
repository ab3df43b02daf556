/* The legacy operations on one array. */
#include "legacy_ops.h"

static lgl_array *upload_flat(lgl_context *gl, const array *x) {
    return legacy_upload(gl, lgl_vector(array_size(x) / sizeof(float)), x->data);
}

int legacy_reduce(lgl_context *gl, op_call *call) {
    const lgl_reduction reduction = strcmp(call->name, "sum") == 0   ? LGL_SUM
                                    : strcmp(call->name, "min") == 0 ? LGL_MIN
                                                                     : LGL_MAX;
    lgl_array *result = legacy_upload(gl, lgl_vector(1), NULL);
    lgl_reduce(gl, reduction, upload_flat(gl, &call->inputs[0]), result);
    return legacy_download(gl, call, result, &(array_shape){0});
}

int legacy_scan(lgl_context *gl, op_call *call) {
    lgl_array *values = upload_flat(gl, &call->inputs[0]);
    lgl_scan(gl, values, values);
    return legacy_download(gl, call, values, &(array_shape){1, {call->inputs[0].count}});
}

int legacy_sort(lgl_context *gl, op_call *call) {
    const array *keys = &call->inputs[0];
    if (legacy_download(gl, call, NULL, &keys->shape) != CLI_OK) return CLI_FAILED;
    const size_t length = keys->count ? keys->shape.size[keys->shape.rank - 1] : 0;
    lgl_array *row = legacy_upload(gl, lgl_vector(length), NULL);
    for (size_t first = 0; first < keys->count; first += length) {
        lgl_write(gl, row, (float *)keys->data + first, length);
        (strcmp(call->name, "sort") == 0 ? lgl_sort : lgl_argsort)(gl, row, row);
        lgl_read(gl, row, (float *)call->output.data + first, length);
    }
    return CLI_OK;
}

int legacy_histogram(lgl_context *gl, op_call *call) {
    const double high = call->low < call->high ? call->high : call->bins;
    if (call->bins > LGL_MAX_BINS)
        return cli_fail("that takes %u bins, and the legacy back end has %d", call->bins,
                        LGL_MAX_BINS);
    lgl_array *counts = legacy_upload(gl, lgl_vector(call->bins), NULL);
    if (call->bins > 0)
        lgl_histogram(gl, upload_flat(gl, &call->inputs[0]), call->low, high, counts);
    return legacy_download(gl, call, counts, &(array_shape){1, {call->bins}});
}

/* Each of the `batch` matrices in `values`, where it is. */
static void transpose_each(lgl_context *gl, float *values, size_t batch, size_t rows,
                           size_t columns) {
    lgl_array *matrix = legacy_upload(gl, lgl_matrix(rows, columns), NULL);
    lgl_array *turned = legacy_upload(gl, lgl_matrix(columns, rows), NULL);
    for (size_t i = 0; i < batch; i++, values += rows * columns) {
        lgl_write(gl, matrix, values, rows * columns);
        lgl_transpose(gl, matrix, turned);
        lgl_read(gl, turned, values, rows * columns);
    }
    lgl_array_destroy(matrix);
    lgl_array_destroy(turned);
}

/* Each step takes the last of the axes that are left to their front. */
int legacy_transpose(lgl_context *gl, op_call *call) {
    const array *x = &call->inputs[0];
    array_shape reversed = {.rank = x->shape.rank};
    for (uint32_t axis = 0; axis < reversed.rank; axis++)
        reversed.size[axis] = x->shape.size[reversed.rank - 1 - axis];
    if (legacy_download(gl, call, NULL, &reversed) != CLI_OK) return CLI_FAILED;
    memcpy(call->output.data, x->data, array_size(x));
    for (size_t axis = 0, batch = 1; axis + 1 < reversed.rank && x->count > 0;
         batch *= reversed.size[axis++])
        transpose_each(gl, call->output.data, batch, x->count / batch / reversed.size[axis],
                       reversed.size[axis]);
    return CLI_OK;
}

int legacy_fft(lgl_context *gl, op_call *call) {
    const array *x = &call->inputs[0];
    size_t lengths[ARRAY_MAX_RANK];
    for (uint32_t axis = 0; axis < x->shape.rank; axis++) lengths[axis] = x->shape.size[axis];
    lgl_array *signal = upload_flat(gl, x);
    lgl_fft(gl, &(lgl_fft_desc){signal, signal, lengths, x->shape.rank,
                                strcmp(call->name, "ifft") == 0});
    return legacy_download(gl, call, signal, &x->shape);
}
