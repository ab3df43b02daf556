/* Map: one kernel for each expression, so that any chain of arithmetic is one pass over memory. */
#include "recipe.h"
#include "tuning.h"

static wpl_result map(wpl_stream *stream, const wpl_map_desc *desc) {
    const uint32_t size = wpl_type_size(desc->type);
    wpl_formula formula;
    WPL_TRY(wpl_check_count(stream, desc->count, desc->count_from));
    WPL_TRY(wpl_check_element_type(stream, "the output", desc->type));
    WPL_TRY(wpl_check_arithmetic(stream, desc->type));
    WPL_TRY(wpl_require(stream, "output", desc->output, desc->count, size));
    WPL_TRY(wpl_formula_init(&formula, stream, &desc->expression, NULL, desc->count, 1));
    WPL_TRY(wpl_formula_check_apart(&formula, stream, desc->count, desc->output, desc->count * size,
                                    true));

    wpl_device *device = wpl_stream_device(stream);
    const uint32_t threads = wpl_knob_value(device, KNOB_map_threads);
    const uint32_t quads = wpl_knob_value(device, KNOB_map_quads);
    const wpl_recipe recipe = {
        .file = "primitives/map.glsl", .label = "map", .type = desc->type, .formula = &formula};
    wpl_kernel *kernel = wpl_recipe_kernel(
        stream, &recipe, WPL_ARGS(wpl_u32("#0", threads), wpl_u32("QUADS", quads)));

    wpl_walk walk = {.stream = stream,
                     .count = desc->count,
                     .count_from = desc->count_from,
                     .widest = wpl_formula_widest(&formula, size),
                     .tile = threads * quads * WPL_QUAD};
    for (wpl_walk_begin(&walk); wpl_walk_next(&walk);) {
        wpl_formula_bind(&formula, &walk);
        wpl_walk_array(&walk, WPL_OUTPUT_SLOT, "results", desc->output, size);
        wpl_walk_launch(&walk, kernel, wpl_walk_tiles(&walk));
    }
    return WPL_OK;
}

wpl_result wpl_map(wpl_stream *stream, const wpl_map_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "map", map, desc);
    return wpl_op_end(stream);
}
