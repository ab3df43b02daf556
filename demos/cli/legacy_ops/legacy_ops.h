/* The operations of `warpline op --backend legacy`. Each takes inputs of f32, or c64 for an FFT,
 * and makes an output of the same. It returns an exit status, but leaves GL's errors on `gl`. */
#ifndef CLI_LEGACY_OPS_H
#define CLI_LEGACY_OPS_H

#include "cli/op.h"

#include <warpline/legacy_gl.h>

typedef int legacy_op(lgl_context *gl, op_call *call);

legacy_op legacy_reduce, legacy_scan, legacy_sort, legacy_histogram, legacy_transpose, legacy_fft;
legacy_op legacy_matmul, legacy_solve, legacy_cg;

/* It lasts until the context closes. `data` may be NULL. */
static inline lgl_array *legacy_upload(lgl_context *gl, lgl_shape shape, const float *data) {
    return lgl_array_create(gl, &(lgl_array_desc){.shape = shape, .data = data});
}

/* Makes the output, of the first input's type, and unless `result` is NULL reads that into it. */
int legacy_download(lgl_context *gl, op_call *call, lgl_array *result, const array_shape *shape);

#endif
