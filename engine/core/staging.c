/* Uploads and downloads of ordinary memory, through mapped staging memory.
 *
 * One core cannot copy as fast as the bus carries, so a large transfer is cut into chunks that
 * several threads stage while the GPU moves the ones before. */
#include "stream.h"

#include <inttypes.h>
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define HAS_STREAMING_STORES 1
#endif

enum { CHUNK_KIB = 2048, MAX_COPY_THREADS = 12, CHUNKS_PER_THREAD = 2 };

typedef struct pipeline {
    wpl_stream *stream;
    wpl_buffer *buffer;
    uint64_t offset, size, chunk_size;
    uint8_t *data;
    _Atomic uint64_t claimed;
} pipeline;

typedef struct chunk {
    wpl_buffer *staging; /* NULL: no more work */
    uint64_t start, position;
} chunk;

/* An ordinary store first reads its cache line, which is a third of a large copy's traffic, and
 * memcpy avoids that only for far more than a chunk. */
static void copy_past_cache(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = 0;
#ifdef HAS_STREAMING_STORES
    done = WPL_MIN(size, (0 - (uintptr_t)to) % sizeof(__m128i));
    memcpy(to, from, done);
    for (; done + sizeof(__m128i) <= size; done += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    _mm_sfence();
#endif
    memcpy(to + done, from + done, size - done);
}

static chunk claim_chunk(pipeline *job) {
    chunk part = {.start = atomic_fetch_add(&job->claimed, job->chunk_size)};
    if (part.start >= job->size || job->stream->error != WPL_OK) return part;
    part.staging = wpl_buffer_allocate(job->stream->device, WPL_MEMORY_HOST, job->chunk_size, NULL);
    if (part.staging)
        part.staging->size = WPL_MIN(job->chunk_size, job->size - part.start);
    else
        wpl_stream_note_error(job->stream);
    return part;
}

static void send_chunk(pipeline *job, chunk *part, bool upload) {
    const uint64_t offset = job->offset + part->start, size = part->staging->size;
    wpl_access ranges[2];
    wpl_command copy = upload
                           ? wpl_copy_command(ranges, job->buffer, offset, part->staging, 0, size)
                           : wpl_copy_command(ranges, part->staging, 0, job->buffer, offset, size);
    copy.staged_bytes = size;
    if (wpl_record(job->stream, &copy) != WPL_OK ||
        wpl_queue_flush(job->stream, &part->position) != WPL_OK ||
        (upload && wpl_queue_throttle(job->stream) != WPL_OK))
        wpl_stream_note_error(job->stream);
}

static void upload_chunks(void *context) {
    pipeline *job = context;
    for (chunk part; (part = claim_chunk(job)).staging;) {
        copy_past_cache(wpl_buffer_bytes(part.staging), job->data + part.start, part.staging->size);
        send_chunk(job, &part, true);
        wpl_release(&part.staging->resource.object);
    }
}

/* Each thread has its next chunk on the way while it copies the last one out. */
static void download_chunks(void *context) {
    pipeline *job = context;
    chunk arriving = {0};
    do {
        chunk next = claim_chunk(job);
        if (next.staging) send_chunk(job, &next, false);
        if (arriving.staging) {
            if (wpl_queue_wait(job->stream, arriving.position) == WPL_OK && !job->stream->error)
                copy_past_cache(job->data + arriving.start, wpl_buffer_bytes(arriving.staging),
                                arriving.staging->size);
            wpl_release(&arriving.staging->resource.object);
        }
        arriving = next;
    } while (arriving.staging);
}

/* A guest's transfers take one piece: it starts no threads, and never waits to upload. */
static bool is_pipelined(const wpl_stream *stream, const wpl_buffer *buffer, uint64_t size) {
    return wpl_stream_can_wait(stream) && !stream->device->adopted && buffer->owner->capacity &&
           size > CHUNK_KIB * WPL_KIB;
}

static wpl_result run_pipeline(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, void *data,
                               uint64_t size, void (*work)(void *job)) {
    const uint32_t chunk_kib = wpl_tuned(stream->device, "staging_chunk_kib", CHUNK_KIB);
    pipeline job = {stream, buffer, offset, size, WPL_MAX(chunk_kib, 1) * WPL_KIB, data, 0};
    const uint64_t wanted = wpl_divide_up(size, CHUNKS_PER_THREAD * job.chunk_size);
    const uint32_t most = wpl_tuned(stream->device, "staging_threads", MAX_COPY_THREADS);
    const uint32_t cores = wpl_processor_count();
    wpl_in_parallel((uint32_t)WPL_MAX(1, WPL_MIN(wanted, WPL_MIN(most, cores))), work, &job);
    return wpl_stream_error(stream);
}

static wpl_result check_transfer(const wpl_stream *stream, const wpl_buffer *buffer,
                                 uint64_t offset, const void *data, uint64_t size) {
    if (size == WPL_WHOLE)
        return wpl_fail(WPL_ERROR_ARGUMENT, "give the size of 'data' rather than WPL_WHOLE");
    WPL_TRY(wpl_check_range(buffer, stream->device, "buffer", offset, &size));
    return size ? wpl_check_given(data, "data") : WPL_OK;
}

static wpl_result upload(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, const void *data,
                         uint64_t size) {
    WPL_TRY(check_transfer(stream, buffer, offset, data, size));
    if (size == 0) return WPL_OK;
    wpl_will_overwrite(stream, buffer, offset, size);
    if (is_pipelined(stream, buffer, size))
        return run_pipeline(stream, buffer, offset, (void *)data, size, upload_chunks);
    wpl_piece piece;
    WPL_TRY(wpl_take_piece(stream, WPL_MEMORY_HOST, size, &piece));
    memcpy(piece.bytes, data, size);
    wpl_access ranges[2];
    wpl_command copy = wpl_copy_command(ranges, buffer, offset, piece.buffer, piece.offset, size);
    copy.staged_bytes = size;
    return wpl_record_transfer(stream, &copy);
}

wpl_result wpl_write(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, const void *data,
                     uint64_t size) {
    WPL_TRY(wpl_stream_error(stream));
    const double start = wpl_call_begin(stream->device);
    wpl_keep(stream, upload(stream, buffer, offset, data, size));
    wpl_call_end(stream->device, "write", NULL, start);
    return wpl_stream_error(stream);
}

static wpl_result deliver(const wpl_task *task, bool ran) {
    if (ran) memcpy(task->to, task->from, task->size);
    return WPL_OK;
}

static wpl_result stage_download(wpl_stream *stream, void *data, uint64_t size, wpl_piece *piece,
                                 wpl_task *delivery) {
    if (stream->target == WPL_TARGET_GRAPH)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a graph cannot read back; copy to a mapped buffer");
    WPL_TRY(wpl_take_piece(stream, WPL_MEMORY_HOST, size, piece));
    *delivery = (wpl_task){.finish = deliver, .from = piece->bytes, .to = data, .size = size};
    return WPL_OK;
}

static wpl_result download(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, void *data,
                           uint64_t size, bool blocking) {
    WPL_TRY(check_transfer(stream, buffer, offset, data, size));
    if (size == 0) return WPL_OK;
    if (blocking && is_pipelined(stream, buffer, size))
        return run_pipeline(stream, buffer, offset, data, size, download_chunks);
    wpl_piece piece = {0};
    wpl_task delivery;
    WPL_TRY(stage_download(stream, data, size, &piece, &delivery));
    wpl_access ranges[2];
    wpl_command copy = wpl_copy_command(ranges, piece.buffer, piece.offset, buffer, offset, size);
    copy.tasks = &delivery;
    copy.task_count = 1;
    copy.staged_bytes = size;
    return wpl_record_transfer(stream, &copy);
}

wpl_result wpl_read_async(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, void *data,
                          uint64_t size) {
    WPL_TRY(wpl_stream_error(stream));
    return wpl_keep(stream, download(stream, buffer, offset, data, size, false));
}

wpl_result wpl_read(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, void *data,
                    uint64_t size) {
    WPL_TRY(wpl_need_queue(stream, "wpl_read"));
    const double start = wpl_call_begin(stream->device);
    if (wpl_stream_error(stream) == WPL_OK)
        wpl_keep(stream, download(stream, buffer, offset, data, size, true));
    const wpl_result result = wpl_wait(stream);
    wpl_call_end(stream->device, "read", NULL, start);
    return result;
}

/* `command` gives the direction, and any task. */
static wpl_result copy_image(wpl_stream *stream, wpl_command command, wpl_image *image,
                             wpl_buffer *buffer, uint64_t offset) {
    const bool to_image = command.kind == WPL_COMMAND_COPY_TO_IMAGE;
    WPL_TRY(wpl_check_handle(image, stream->device, "image"));
    uint64_t size = wpl_image_size(image);
    WPL_TRY(wpl_check_range(buffer, stream->device, "buffer", offset, &size));
    wpl_access accesses[] = {wpl_buffer_access(buffer, offset, size, WPL_STAGE_TRANSFER, !to_image),
                             wpl_image_access(image, WPL_STAGE_TRANSFER, true /* its layout */)};
    WPL_TRY(wpl_check_usage(buffer, wpl_transfer_usage(accesses)));
    if (!(image->usage &
          (to_image ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT)))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "%s must be created with VK_IMAGE_USAGE_TRANSFER_%s_BIT", image->desc.label,
                        to_image ? "DST" : "SRC");
    const uint32_t alignment = WPL_MAX(wpl_format_get_info(image->desc.format)->texel_size, 4);
    if (accesses[0].begin % alignment)
        return wpl_fail(WPL_ERROR_ARGUMENT, "the texels of %s must start at a multiple of %u bytes",
                        image->desc.label, alignment);
    command.accesses = accesses;
    command.access_count = WPL_COUNT(accesses);

    return wpl_record(stream, &command);
}

wpl_result wpl_copy_to_image(wpl_stream *stream, wpl_image *to, wpl_buffer *from, uint64_t offset) {
    WPL_TRY(wpl_stream_error(stream));
    const wpl_command command = {.kind = WPL_COMMAND_COPY_TO_IMAGE};
    return wpl_keep(stream, copy_image(stream, command, to, from, offset));
}

wpl_result wpl_copy_from_image(wpl_stream *stream, wpl_buffer *to, uint64_t offset,
                               wpl_image *from) {
    WPL_TRY(wpl_stream_error(stream));
    const wpl_command command = {.kind = WPL_COMMAND_COPY_FROM_IMAGE};
    return wpl_keep(stream, copy_image(stream, command, from, to, offset));
}

static wpl_result stage_image(wpl_stream *stream, wpl_command_kind kind, wpl_image *image,
                              void *data, uint64_t size) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_check_handle(image, stream->device, "image"));
    WPL_TRY(wpl_check_given(data, "data"));
    if (size != wpl_image_size(image))
        return wpl_fail(WPL_ERROR_ARGUMENT, "%s has %" PRIu64 " bytes, and 'data' has %" PRIu64,
                        image->desc.label, wpl_image_size(image), size);
    wpl_piece piece = {0};
    wpl_task delivery;
    wpl_command command = {.kind = kind, .tasks = &delivery, .staged_bytes = size};
    if (kind == WPL_COMMAND_COPY_TO_IMAGE) {
        WPL_TRY(wpl_take_piece(stream, WPL_MEMORY_HOST, size, &piece));
        memcpy(piece.bytes, data, size);
    } else {
        WPL_TRY(stage_download(stream, data, size, &piece, &delivery));
        command.task_count = 1;
    }
    return copy_image(stream, command, image, piece.buffer, piece.offset);
}

wpl_result wpl_write_image(wpl_stream *stream, wpl_image *image, const void *data, uint64_t size) {
    return wpl_keep(stream,
                    stage_image(stream, WPL_COMMAND_COPY_TO_IMAGE, image, (void *)data, size));
}

wpl_result wpl_read_image(wpl_stream *stream, wpl_image *image, void *data, uint64_t size) {
    WPL_TRY(wpl_need_queue(stream, "wpl_read_image"));
    wpl_keep(stream, stage_image(stream, WPL_COMMAND_COPY_FROM_IMAGE, image, data, size));
    return wpl_wait(stream);
}
