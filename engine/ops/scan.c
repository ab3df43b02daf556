/* Scan in one pass, with decoupled look-back. See scan.comp and look_back.glsl. */
#include "look_back.h"

#include "scan.comp.h"

static const wpl_embedded_kernel *embedded_kernel(const wpl_scan_desc *desc) {
    if (desc->type == WPL_F64 && desc->op == WPL_SUM)
        return desc->heads ? &scan_segmented_f64_kernel : &scan_f64_kernel;
    if (wpl_type_size(desc->type) == 8)
        return desc->heads ? &scan_segmented64_kernel : &scan_64_kernel;
    return desc->heads ? &scan_segmented32_kernel : &scan_32_kernel;
}

static uint32_t head_size(const wpl_scan_desc *desc) { return desc->byte_flags ? 1 : 4; }

static wpl_result check(wpl_stream *stream, const wpl_scan_desc *desc) {
    const uint64_t size = wpl_type_size(desc->type), bytes = desc->count * size;
    WPL_TRY(wpl_check_count(stream, desc->count, desc->count_from));
    WPL_TRY(wpl_check_operator(stream, desc->type, desc->op, &desc->custom));
    if (desc->op >= WPL_ARGMIN)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "WPL_ARGMIN and WPL_ARGMAX are for wpl_reduce only");
    WPL_TRY(wpl_require(stream, "input", desc->input, desc->count, size));
    WPL_TRY(wpl_require(stream, "output", desc->output, desc->count, size));
    WPL_TRY(wpl_check_apart(stream, desc->output, bytes, "the input", desc->input, bytes, true));
    if (!desc->heads) return WPL_OK;
    WPL_TRY(wpl_require(stream, "heads", desc->heads, desc->count, head_size(desc)));
    return wpl_check_apart(stream, desc->output, bytes, "the heads", desc->heads,
                           desc->count * head_size(desc), false);
}

static wpl_result scan(wpl_stream *stream, const wpl_scan_desc *desc) {
    WPL_TRY(check(stream, desc));
    const uint32_t size = wpl_type_size(desc->type);
    const bool in_place = wpl_buffers_coincide(desc->input, desc->output);
    const bool recounts = !in_place && !desc->heads && !desc->custom.glsl &&
                          wpl_is_aligned(desc->input, size) &&
                          wpl_suits_recount(stream, desc->count, size);
    const wpl_recipe recipe = {.embedded = recounts ? &scan_recount_kernel : embedded_kernel(desc),
                               .file = "primitives/scan.comp",
                               .label = "scan",
                               .type = desc->type,
                               .custom = desc->custom.glsl ? &desc->custom : NULL,
                               .defines = {desc->heads ? "WPL_SEGMENTED=1" : NULL}};
    wpl_look_back look_back = {
        .recipe = &recipe,
        .recounts = recounts,
        .threads = KNOB_scan_threads,
        .quads = KNOB_scan_quads,
        .element_size = size,
        .large_state = desc->heads || size == 8,
        .constants = {wpl_kind_constant(desc->type), wpl_operator_constant(desc->op),
                      desc->heads ? wpl_bool("BYTE_FLAGS", desc->byte_flags) : wpl_no_arg()}};
    wpl_walk walk = {.stream = stream,
                     .count = desc->count,
                     .count_from = desc->count_from,
                     .byte_array = desc->byte_flags ? desc->heads : NULL,
                     .widest = size};
    for (wpl_look_back_begin(&look_back, &walk); wpl_walk_next(&walk);) {
        wpl_walk_array(&walk, 0, "elements", desc->input, size);
        wpl_walk_array(&walk, WPL_OUTPUT_SLOT, "results", desc->output, size);
        if (desc->heads)
            wpl_walk_array(&walk, WPL_EXTRA_SLOT, "flags", desc->heads, head_size(desc));
        wpl_walk_argument(&walk, wpl_bool("given.exclusive", desc->exclusive));
        wpl_walk_argument(&walk, wpl_bool("given.in_place", in_place));
        wpl_look_back_launch(&look_back, &walk);
    }
    return WPL_OK;
}

wpl_result wpl_scan(wpl_stream *stream, const wpl_scan_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "scan", scan, desc);
    return wpl_op_end(stream);
}
