/* What a stream lends for a short while: pieces of mapped memory, and an operation's scratch. */
#include "stream.h"

#include <inttypes.h>

enum { PIECE_ALIGNMENT = 256 };
static const uint64_t CHUNK_SIZE = 256 * WPL_KIB;

static void release_buffer(wpl_buffer **buffer) {
    if (*buffer) wpl_release(&(*buffer)->resource.object);
    *buffer = NULL;
}

wpl_result wpl_take_piece(wpl_stream *stream, wpl_memory_kind memory, uint64_t size,
                          wpl_piece *piece) {
    wpl_arena *arena = memory == WPL_MEMORY_HOST ? &stream->staging : &stream->uniforms;
    if (!arena->chunk || size > arena->chunk->size - arena->used) {
        wpl_buffer *chunk = wpl_buffer_allocate(
            stream->device, memory, WPL_MAX(wpl_align_up(size, PIECE_ALIGNMENT), CHUNK_SIZE), NULL);
        if (!chunk) return wpl_last_result();
        release_buffer(&arena->chunk);
        *arena = (wpl_arena){chunk, 0};
    }
    *piece = (wpl_piece){arena->chunk, arena->used, wpl_buffer_bytes(arena->chunk) + arena->used};
    arena->used += wpl_align_up(size, PIECE_ALIGNMENT);
    return WPL_OK;
}

void wpl_shed_large_pieces(wpl_stream *stream) {
    wpl_buffer **chunk = &stream->staging.chunk;
    if (*chunk && (*chunk)->size > CHUNK_SIZE) release_buffer(chunk);
}

static void rewind_arena(wpl_arena *arena) {
    /* A graph may still hold the chunk. */
    if (arena->chunk && arena->chunk->resource.object.references > 1) release_buffer(&arena->chunk);
    arena->used = 0;
}

static void release_from(wpl_buffer **buffers, size_t *count, size_t first) {
    while (*count > first) release_buffer(&buffers[--*count]);
}

void wpl_rewind_transients(wpl_stream *stream) {
    wpl_shed_large_pieces(stream);
    rewind_arena(&stream->staging);
    rewind_arena(&stream->uniforms);
    release_from(stream->scratch.items, &stream->scratch.count, stream->scratch_used);
}

void wpl_free_transients(wpl_stream *stream) {
    stream->scratch_used = 0;
    release_buffer(&stream->staging.chunk);
    release_buffer(&stream->uniforms.chunk);
    release_from(stream->scratch.items, &stream->scratch.count, 0);
    release_from(stream->tables.items, &stream->tables.count, 0);
}

wpl_result wpl_op_begin(wpl_stream *stream, const char *label) {
    if (stream && stream->depth < WPL_MAX_OPERATION_DEPTH) {
        stream->operations[stream->depth].label = label ? label : "an operation";
        stream->operations[stream->depth].scratch_used = stream->scratch_used;
        stream->operations[stream->depth].tables_used = stream->tables.count;
    }
    if (stream && ++stream->depth > WPL_MAX_OPERATION_DEPTH)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT, "operations nest at most %d deep",
                               WPL_MAX_OPERATION_DEPTH);
    return wpl_stream_error(stream);
}

wpl_result wpl_op_end(wpl_stream *stream) {
    if (!stream || stream->depth == 0)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "wpl_op_end has no wpl_op_begin");
    if (--stream->depth < WPL_MAX_OPERATION_DEPTH) {
        stream->scratch_used = stream->operations[stream->depth].scratch_used;
        release_from(stream->tables.items, &stream->tables.count,
                     stream->operations[stream->depth].tables_used);
    }
    return wpl_stream_error(stream);
}

wpl_result wpl_need_operation(wpl_stream *stream, const char *call) {
    if (stream && stream->depth > 0) return wpl_stream_error(stream);
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "%s needs wpl_op_begin first", call);
}

/* Scratch is a stack whose slots the next operation reuses; the hazard tracker orders the two. */
static wpl_result fit_next_slot(wpl_stream *stream, uint64_t size) {
    if (stream->scratch_used == stream->scratch.count) {
        WPL_TRY(WPL_RESERVE(stream->scratch, 1));
        stream->scratch.items[stream->scratch.count++] = NULL;
    }
    wpl_buffer **slot = &stream->scratch.items[stream->scratch_used];
    if (!*slot || size > WPL_MIN((*slot)->capacity, stream->device->info.limits.buffer_size)) {
        release_buffer(slot);
        *slot = wpl_buffer_allocate(stream->device, WPL_MEMORY_DEVICE, size, NULL);
        if (!*slot) return wpl_last_result();
        strcpy((*slot)->resource.object.label, "scratch memory");
    }
    (*slot)->size = size;
    return WPL_OK;
}

wpl_buffer *wpl_scratch(wpl_stream *stream, uint64_t size) {
    if (wpl_need_operation(stream, "wpl_scratch") != WPL_OK ||
        wpl_keep(stream, fit_next_slot(stream, size)) != WPL_OK)
        return NULL;
    return stream->scratch.items[stream->scratch_used++];
}

static wpl_result check_elements(const wpl_device *device, const char *name,
                                 const wpl_buffer *buffer, uint64_t count, uint64_t size) {
    if (count == 0 && !buffer) return WPL_OK;
    WPL_TRY(wpl_check_handle(buffer, device, name));
    const char *label = buffer->resource.object.label;
    if (size > 0 && count > buffer->size / size)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s' (%s) has %" PRIu64 " bytes, too few for %" PRIu64
                        " values of %" PRIu64 " bytes",
                        name, label, buffer->size, count, size);
    const uint64_t alignment = size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1;
    if (buffer->offset % alignment == 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "'%s' (%s) starts at byte %" PRIu64 ", which is no multiple of %" PRIu64, name,
                    label, buffer->offset, alignment);
}

wpl_result wpl_require(wpl_stream *stream, const char *name, const wpl_buffer *buffer,
                       uint64_t count, uint64_t size) {
    WPL_TRY(wpl_stream_error(stream));
    return wpl_keep(stream, check_elements(stream->device, name, buffer, count, size));
}
