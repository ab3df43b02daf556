/* out = a x + b y, at the speed of a copy: each thread moves one 16-byte pack of each array. */
#include "blas_real.h"
#include "tuning.h"

#include "axpby.comp.h"

enum { X, Y, OUT, ARRAYS };

static wpl_result check_input(wpl_stream *stream, const wpl_axpby_desc *desc, const char *name,
                              const wpl_buffer *input, const wpl_buffer *out) {
    const uint64_t size = wpl_type_size(desc->type), bytes = desc->count * size;
    WPL_TRY(wpl_require(stream, name, input, desc->count, size));
    if (desc->count && wpl_buffers_overlap(input, bytes, out, bytes) &&
        !wpl_buffers_coincide(input, out))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the output overlaps %s in part: make them the same or disjoint",
                               name);
    return WPL_OK;
}

static wpl_result launch(wpl_stream *stream, const wpl_axpby_desc *desc,
                         wpl_buffer *const arrays[ARRAYS], uint32_t threads, uint64_t start,
                         uint64_t count) {
    const uint32_t size = wpl_type_size(desc->type);
    const uint64_t offset = start * size, bytes = count * size;
    uint32_t first[ARRAYS];
    bool packed = true;
    for (int i = 0; i < ARRAYS; i++) {
        const uint32_t lead = wpl_window_lead(arrays[i], offset);
        first[i] = lead / size;
        packed = packed && lead % BLAS_PACK_BYTES == 0;
    }
    const wpl_arg constants[] = {wpl_u32("#0", threads), wpl_bool("PACKED", packed)};
    const wpl_kernel_desc kernel = {.embedded = desc->type == WPL_F64 ? &axpby_f64_kernel
                                                                      : &axpby_f32_kernel,
                                    .constants = constants,
                                    .constant_count = WPL_COUNT(constants),
                                    .unchecked = true};
    return WPL_LAUNCH(
        stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
        wpl_threads(wpl_divide_up(bytes, BLAS_PACK_BYTES)),
        wpl_window("0:0", arrays[X], offset, bytes), wpl_window("0:1", arrays[Y], offset, bytes),
        wpl_window("0:2", arrays[OUT], offset, bytes), wpl_values("first", WPL_U32, first, ARRAYS),
        wpl_u32("count", (uint32_t)count), blas_real_arg("a", desc->type, desc->a),
        blas_real_arg("b", desc->type, desc->b));
}

static wpl_result record(wpl_stream *stream, const wpl_axpby_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    const uint32_t size = wpl_type_size(desc->type);
    wpl_buffer *out = desc->output ? desc->output : desc->y;
    /* The output stands in for an input that is left out. */
    wpl_buffer *const arrays[ARRAYS] = {!desc->x && desc->a == 0 ? out : desc->x,
                                        !desc->y && desc->b == 0 ? out : desc->y, out};
    WPL_TRY(wpl_require(stream, desc->output ? "output" : "y", out, desc->count, size));
    WPL_TRY(check_input(stream, desc, "x", arrays[X], out));
    WPL_TRY(check_input(stream, desc, "y", arrays[Y], out));

    const wpl_device_info *info = blas_device_info(stream);
    const uint32_t threads = wpl_knob_value(wpl_stream_device(stream), KNOB_axpby_threads);
    const uint64_t group_values = (uint64_t)WPL_MAX(threads, 1) * BLAS_PACK_BYTES / size;
    const uint64_t groups = blas_window_capacity(info, desc->type) / group_values;
    const uint64_t most = WPL_MIN(groups, info->limits.group_count[0]) * group_values;
    for (uint64_t start = 0; start < desc->count; start += most)
        WPL_TRY(launch(stream, desc, arrays, threads, start, WPL_MIN(most, desc->count - start)));
    return WPL_OK;
}

wpl_result wpl_axpby(wpl_stream *stream, const wpl_axpby_desc *desc) {
    if (wpl_op_begin(stream, "axpby") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
