/* The length of a vector: workgroups sum scaled squares, and a last one adds their sums. */
#include "blas_real.h"
#include "tuning.h"

#include "nrm2.comp.h"

enum { MOST_GROUPS = 2048, VALUES_A_THREAD = 16, SUMS_A_GROUP = 3 };

/* Values of the operation's type, from some element of a buffer on. */
typedef struct place {
    wpl_buffer *buffer;
    uint64_t first;
} place;

static wpl_result launch(wpl_stream *stream, wpl_type type, place source, bool from_sums,
                         uint64_t count, place result, bool to_length, uint64_t groups) {
    wpl_device *device = wpl_stream_device(stream);
    const wpl_arg constants[] = {wpl_u32("#0", wpl_knob_value(device, KNOB_nrm2_threads)),
                                 wpl_bool("FROM_SUMS", from_sums),
                                 wpl_bool("TO_LENGTH", to_length)};
    const wpl_kernel_desc kernel = {.embedded =
                                        type == WPL_F64 ? &nrm2_f64_kernel : &nrm2_f32_kernel,
                                    .constants = constants,
                                    .constant_count = WPL_COUNT(constants),
                                    .unchecked = true};
    const uint32_t size = wpl_type_size(type);
    const uint64_t reads = from_sums ? SUMS_A_GROUP * count : count;
    const uint64_t writes = to_length ? 1 : SUMS_A_GROUP * groups;
    return WPL_LAUNCH(
        stream, wpl_kernel_shared(device, &kernel), wpl_groups(groups),
        wpl_window("source", source.buffer, source.first * size, reads * size),
        wpl_window("result", result.buffer, result.first * size, writes * size),
        wpl_u32("first_source", wpl_window_lead(source.buffer, source.first * size) / size),
        wpl_u32("first_result", wpl_window_lead(result.buffer, result.first * size) / size),
        wpl_u32("count", (uint32_t)count));
}

static wpl_result record(wpl_stream *stream, const wpl_nrm2_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    WPL_TRY(blas_check_real(stream, desc->type));
    const uint32_t size = wpl_type_size(desc->type);
    WPL_TRY(wpl_require(stream, "x", desc->x, desc->count, size));
    WPL_TRY(wpl_require(stream, "output", desc->output, 1, size));
    if (desc->count == 0) return wpl_fill(stream, desc->output, 0, size, 0);
    if (wpl_buffers_overlap(desc->x, desc->count * size, desc->output, size))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "output overlaps x");

    const uint64_t threads = wpl_knob_value(wpl_stream_device(stream), KNOB_nrm2_threads);
    const uint64_t wanted = wpl_divide_up(desc->count, WPL_MAX(threads, 1) * VALUES_A_THREAD);
    const place out = {desc->output, 0};
    if (wanted <= 2)
        return launch(stream, desc->type, (place){desc->x, 0}, false, desc->count, out, true, 1);

    const uint64_t most = blas_window_capacity(blas_device_info(stream), desc->type);
    const uint64_t pieces = wpl_divide_up(desc->count, most), groups = WPL_MIN(wanted, MOST_GROUPS);
    wpl_buffer *sums = wpl_scratch(stream, pieces * groups * SUMS_A_GROUP * size);
    if (!sums) return wpl_stream_error(stream);
    for (uint64_t i = 0; i < pieces; i++)
        WPL_TRY(launch(stream, desc->type, (place){desc->x, i * most}, false,
                       WPL_MIN(most, desc->count - i * most),
                       (place){sums, i * groups * SUMS_A_GROUP}, false, groups));
    return launch(stream, desc->type, (place){sums, 0}, true, pieces * groups, out, true, 1);
}

wpl_result wpl_nrm2(wpl_stream *stream, const wpl_nrm2_desc *desc) {
    if (wpl_op_begin(stream, "nrm2") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
