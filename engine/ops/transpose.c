/* Transpose, by tiles in shared memory. See transpose.comp. */
#include "recipe.h"
#include "tuning.h"

#include "transpose.comp.h"

#include <inttypes.h>

enum { WORD = 4 };

typedef struct tile {
    uint32_t rows, columns;
} tile;

/* A square, unless the matrix is narrower or flatter: then the same area in the matrix's shape.
 * A matrix smaller than that takes a smaller tile, down to an element for each invocation. */
static tile choose_tile(wpl_device *device, const wpl_transpose_desc *desc, uint32_t threads) {
    const uint32_t side = wpl_knob_value(device, KNOB_transpose_side);
    const uint32_t area = WPL_MAX(side * side * WORD / wpl_type_size(desc->type), threads);
    tile shape = {1, 1};
    while (shape.rows * shape.columns < area) {
        const bool taller = shape.rows < desc->rows, wider = shape.columns < desc->columns;
        if (!taller && !wider && shape.rows * shape.columns >= threads) break;
        if (taller == wider ? shape.rows <= shape.columns : taller)
            shape.rows *= 2;
        else
            shape.columns *= 2;
    }
    return shape;
}

static wpl_result check(wpl_stream *stream, const wpl_transpose_desc *desc, uint64_t batch) {
    WPL_TRY(wpl_check_element_type(stream, "the elements", desc->type));
    if (desc->rows_from) WPL_TRY(wpl_require(stream, "rows_from", desc->rows_from, 1, WORD));
    const uint64_t size = wpl_type_size(desc->type);
    const uint32_t lead =
        WPL_MAX(wpl_window_lead(desc->input, 0), wpl_window_lead(desc->output, 0));
    const uint64_t range = wpl_device_get_info(wpl_stream_device(stream))->limits.storage_range;
    if (desc->columns > 0 && desc->rows > (range - lead) / size / batch / desc->columns)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "%" PRIu64 " x %" PRIu64 " x %" PRIu64 " elements are past the "
                               "%" PRIu64 " bytes that one binding covers (maxStorageBufferRange)",
                               batch, desc->rows, desc->columns, range);
    const uint64_t count = batch * desc->rows * desc->columns;
    WPL_TRY(wpl_require(stream, "input", desc->input, count, size));
    WPL_TRY(wpl_require(stream, "output", desc->output, count, size));
    return wpl_check_apart(stream, desc->output, count * size, "the input", desc->input,
                           count * size, false);
}

static wpl_result transpose(wpl_stream *stream, const wpl_transpose_desc *desc) {
    const uint64_t batch = WPL_MAX(desc->batches, 1);
    WPL_TRY(check(stream, desc, batch));
    const uint32_t size = wpl_type_size(desc->type);
    const uint64_t bytes = batch * desc->rows * desc->columns * size;
    if (bytes == 0) return WPL_OK;

    wpl_device *device = wpl_stream_device(stream);
    const uint32_t threads = wpl_knob_value(device, KNOB_transpose_threads);
    const tile shape = choose_tile(device, desc, threads);
    const wpl_recipe recipe = {.embedded = size == 8 ? &transpose_64_kernel : &transpose_32_kernel,
                               .label = "transpose"};
    wpl_kernel *kernel =
        wpl_recipe_kernel(stream, &recipe,
                          WPL_ARGS(wpl_u32("#0", threads), wpl_u32("TILE_ROWS", shape.rows),
                                   wpl_u32("TILE_COLUMNS", shape.columns)));
    const uint64_t tiles =
        wpl_divide_up(desc->rows, shape.rows) * wpl_divide_up(desc->columns, shape.columns);
    return WPL_LAUNCH(
        stream, kernel, wpl_groups(batch * tiles), wpl_window("elements", desc->input, 0, bytes),
        wpl_window("results", desc->output, 0, bytes),
        wpl_notes_argument(wpl_note_count(stream, desc->rows_from)),
        wpl_u32("row_capacity", (uint32_t)desc->rows), wpl_u32("columns", (uint32_t)desc->columns),
        wpl_u32("batch", (uint32_t)batch),
        wpl_u32("input_lead", wpl_window_lead(desc->input, 0) / size),
        wpl_u32("output_lead", wpl_window_lead(desc->output, 0) / size),
        wpl_bool("counted", desc->rows_from != NULL));
}

wpl_result wpl_transpose(wpl_stream *stream, const wpl_transpose_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "transpose", transpose, desc);
    return wpl_op_end(stream);
}
