/* The dot product is a reduction of products. */
#include "blas_real.h"

#include <warpline/ops/primitives.h>

static wpl_result record(wpl_stream *stream, const wpl_dot_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    const uint32_t size = wpl_type_size(desc->type);
    WPL_TRY(wpl_require(stream, "x", desc->x, desc->count, size));
    WPL_TRY(wpl_require(stream, "y", desc->y, desc->count, size));
    WPL_TRY(wpl_require(stream, "output", desc->output, 1, size));
    return wpl_reduce(stream, &(wpl_reduce_desc){.input = desc->x,
                                                 .times = desc->y,
                                                 .output = desc->output,
                                                 .type = desc->type,
                                                 .count = desc->count});
}

wpl_result wpl_dot(wpl_stream *stream, const wpl_dot_desc *desc) {
    if (wpl_op_begin(stream, "dot") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
