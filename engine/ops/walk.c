#include "walk.h"

#include <inttypes.h>

enum { WORD = 4, VECTOR = 16, NOTES_SIZE = 2 * WORD, LARGEST_LEAD = 256 };

/* Keeps a kernel's index arithmetic, in bytes too, clear of overflow. */
static const uint64_t LARGEST_BINDING = (uint64_t)1 << 31;

wpl_result wpl_check_count(wpl_stream *stream, uint64_t count, const wpl_buffer *count_from) {
    if (count > UINT32_MAX)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "count is %" PRIu64 ", past the limit of 2^32 - 1 elements", count);
    return count_from ? wpl_require(stream, "count_from", count_from, 1, WORD) : WPL_OK;
}

wpl_result wpl_check_element_type(wpl_stream *stream, const char *name, wpl_type type) {
    if ((unsigned)type <= WPL_I64) return WPL_OK;
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                           "the type of %s is %s; it must be f32, u32, i32, f64, u64 or i64", name,
                           wpl_type_name(type));
}

wpl_result wpl_check_apart(wpl_stream *stream, const wpl_buffer *output, uint64_t output_size,
                           const char *name, const wpl_buffer *input, uint64_t input_size,
                           bool in_place) {
    if (!wpl_buffers_overlap(output, output_size, input, input_size)) return WPL_OK;
    if (in_place && output_size == input_size && wpl_buffers_coincide(output, input)) return WPL_OK;
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the output overlaps %s; %s", name,
                           in_place ? "make them the very same elements, or keep them apart"
                                    : "give it a range of its own");
}

wpl_buffer *wpl_note_count(wpl_stream *stream, wpl_buffer *count_from) {
    if (!count_from) return NULL;
    wpl_buffer *notes = wpl_scratch(stream, VECTOR);
    wpl_copy(stream, notes, 0, count_from, 0, WORD);
    return notes;
}

wpl_arg wpl_notes_argument(wpl_buffer *notes) {
    static const uint32_t unread[NOTES_SIZE / WORD];
    return notes ? wpl_buf("Notes", notes) : wpl_bytes("Notes", unread, sizeof unread);
}

void wpl_walk_begin(wpl_walk *walk) {
    wpl_device *device = wpl_stream_device(walk->stream);
    const wpl_limits *limits = &wpl_device_get_info(device)->limits;
    const uint64_t bytes = WPL_MIN(limits->storage_range - LARGEST_LEAD, LARGEST_BINDING);
    const uint64_t block = (uint64_t)walk->tile * WPL_MAX(walk->block, 1);
    uint64_t length = WPL_MIN(bytes / walk->widest, (uint64_t)limits->group_count[0] * walk->tile);
    /* Lets tests see many pieces in a small array. */
    const uint32_t limit = wpl_tuned(device, "piece_limit", 0);
    if (limit) length = WPL_MIN(length, limit);
    walk->piece_length = WPL_MAX(length / block, 1) * block;
    walk->piece = (wpl_piece){.counted = walk->count_from != NULL};
    walk->notes = wpl_note_count(walk->stream, walk->count_from);
}

/* Kernels read whole words, and a binding cannot reach past its buffer to complete the last. */
static void note_ragged_bytes(wpl_walk *walk) {
    const uint64_t end = (uint64_t)walk->piece.first + walk->piece.capacity;
    const uint32_t in_word = wpl_window_lead(walk->byte_array, end) % WORD;
    const uint32_t ragged = WPL_MIN(in_word, walk->piece.capacity);
    if (ragged == 0) return;
    if (!walk->notes) walk->notes = wpl_scratch(walk->stream, VECTOR);
    wpl_copy(walk->stream, walk->notes, WORD + in_word - ragged, walk->byte_array, end - ragged,
             ragged);
}

bool wpl_walk_next(wpl_walk *walk) {
    wpl_piece *piece = &walk->piece;
    piece->first += piece->capacity;
    piece->capacity = (uint32_t)WPL_MIN(walk->piece_length, walk->count - piece->first);
    piece->aligned = true;
    walk->arg_count = 0;
    if (walk->byte_array) note_ragged_bytes(walk);
    return piece->capacity > 0 && wpl_stream_error(walk->stream) == WPL_OK;
}

void wpl_walk_argument(wpl_walk *walk, wpl_arg argument) {
    walk->args[walk->arg_count++] = argument;
}

void wpl_walk_range(wpl_walk *walk, uint32_t slot, const char *name, wpl_buffer *buffer,
                    uint32_t element_size, uint64_t first, uint64_t count) {
    walk->piece.leads[slot] = wpl_window_lead(buffer, first * element_size) / element_size;
    wpl_walk_argument(walk, wpl_window(name, buffer, first * element_size, count * element_size));
}

bool wpl_is_aligned(const wpl_buffer *buffer, uint32_t element_size) {
    return wpl_window_lead(buffer, 0) % WPL_MIN(VECTOR, WPL_QUAD * element_size) == 0;
}

void wpl_walk_array(wpl_walk *walk, uint32_t slot, const char *name, wpl_buffer *buffer,
                    uint32_t element_size) {
    wpl_walk_range(walk, slot, name, buffer, element_size, walk->piece.first, walk->piece.capacity);
    if (!wpl_is_aligned(buffer, element_size)) walk->piece.aligned = false;
}

uint32_t wpl_walk_tiles(const wpl_walk *walk) {
    return (uint32_t)wpl_divide_up(walk->piece.capacity, walk->tile);
}

void wpl_walk_launch(wpl_walk *walk, wpl_kernel *kernel, uint64_t groups) {
    wpl_walk_argument(walk, wpl_bytes("given.piece", &walk->piece, sizeof walk->piece));
    wpl_walk_argument(walk, wpl_notes_argument(walk->notes));
    wpl_launch(walk->stream, kernel, wpl_groups(groups), walk->args, walk->arg_count);
    walk->arg_count = 0;
}
