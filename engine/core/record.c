/* The path that every command takes. */
#include "graph.h"
#include "stream.h"

/* A recording goes to the GPU by itself: soon if that may be idle, and else seldom, since each
 * submission leaves a gap. */
enum { COMMANDS_IF_IDLE = 256, COMMANDS_IF_BUSY = 1024 };
static const uint64_t SUBMIT_STAGED_BYTES = 8 * WPL_MIB;

/* Moving a byte takes about as long as this many operations. */
static const double WORK_PER_BYTE = 20;

double wpl_work_limit(wpl_device *device) {
    enum { GIGA_PER_UNIT = 32, GIGA_IF_UNKNOWN = 64 }; /* a few tenths of a second on a weak GPU */
    const uint32_t units = device ? device->info.compute_units : 0;
    return 1e9 * wpl_tuned(device, "work_limit", units ? units * GIGA_PER_UNIT : GIGA_IF_UNKNOWN);
}

static wpl_result add_work(wpl_stream *stream, double operations) {
    WPL_TRY(wpl_queue_open_recording(stream));
    if (stream->recording->command_count > 0 &&
        stream->recording->work + operations > stream->on_queue.work_limit) {
        WPL_TRY(wpl_queue_submit(stream, VK_NULL_HANDLE, 0));
        WPL_TRY(wpl_queue_open_recording(stream));
    }
    stream->recording->work += operations;
    return WPL_OK;
}

wpl_result wpl_declare_work(wpl_stream *stream, double operations) {
    if (wpl_stream_error(stream) != WPL_OK || !wpl_stream_can_wait(stream))
        return wpl_stream_error(stream);
    wpl_lock_acquire(&stream->lock);
    const wpl_result result = add_work(stream, operations);
    wpl_lock_release(&stream->lock);
    return wpl_keep(stream, result == WPL_OK ? wpl_queue_throttle(stream) : result);
}

static uint64_t bit_of(const wpl_stream *stream) { return (uint64_t)1 << stream->on_queue.index; }

/* Most resources know one stream only, and then no other stream is even looked at. */
static wpl_result follow_other_streams(wpl_stream *stream, const wpl_command *command) {
    struct wpl_streams *streams = stream->device->streams;
    const uint64_t own = stream->target == WPL_TARGET_QUEUE ? bit_of(stream) : 0;
    uint64_t others = 0;
    for (size_t i = 0; i < command->access_count; i++) {
        wpl_resource *resource = command->accesses[i].resource;
        const uint64_t users = resource->streams;
        if (own & ~users) resource->streams |= own;
        others |= users & ~own;
    }
    if (others) others &= streams->busy;
    for (size_t index = 0; others; index++, others >>= 1) {
        if (!(others & 1)) continue;
        wpl_stream *other = streams->on_queues[index];
        wpl_lock_acquire(&other->lock);
        const uint64_t position =
            wpl_hazards_last_conflict(&other->hazards, command->accesses, command->access_count);
        wpl_lock_release(&other->lock);
        if (position) WPL_TRY(wpl_queue_follow(stream, other, position));
    }
    return WPL_OK;
}

static wpl_result write_down(wpl_stream *stream, const wpl_command *command) {
    wpl_recording *recording = stream->recording;
    WPL_TRY(wpl_recording_adopt(recording, command));
    wpl_barrier barrier;
    const size_t tracked = command->kind == WPL_COMMAND_HANDOVER ? 0 : command->access_count;
    const wpl_result noted =
        wpl_hazards_add(&stream->hazards, command->accesses, tracked, &barrier);
    recording->command_count++;
    if (stream->target == WPL_TARGET_GRAPH)
        return noted == WPL_OK ? wpl_graph_append(stream, command, barrier) : noted;

    wpl_emit_barrier(recording, barrier); /* the tracker counts on it either way */
    WPL_TRY(noted);
    WPL_TRY(wpl_emit(recording, command));
    for (size_t i = 0; i < command->task_count; i++)
        recording->tasks.items[recording->tasks.count++] = command->tasks[i];
    return WPL_OK;
}

static wpl_result write_down_for_queue(wpl_stream *stream, const wpl_command *command, bool *full) {
    struct wpl_streams *streams = stream->device->streams;
    WPL_TRY(wpl_queue_open_recording(stream));
    if (stream->recording->command_count == 0) streams->busy |= bit_of(stream);
    /* A host may have submitted one of its recordings just before this one. */
    if (streams->host_recordings > 0 && stream->hazards.unknown <= stream->on_queue.submitted)
        wpl_hazards_assume_unknown(&stream->hazards);
    WPL_TRY(write_down(stream, command));
    uint64_t bytes = 0;
    for (size_t i = 0; i < command->access_count; i++)
        bytes += command->accesses[i].end - command->accesses[i].begin;
    stream->recording->work += WORK_PER_BYTE * (double)bytes;
    *full = stream->recording->work >= stream->on_queue.work_limit ||
            stream->recording->command_count >=
                (stream->on_queue.in_flight ? COMMANDS_IF_BUSY : COMMANDS_IF_IDLE) ||
            stream->recording->staged_bytes >= SUBMIT_STAGED_BYTES;
    return *full ? wpl_queue_submit(stream, VK_NULL_HANDLE, 0) : WPL_OK;
}

static wpl_result record_on_queue(wpl_stream *stream, const wpl_command *command) {
    WPL_TRY(follow_other_streams(stream, command));
    bool full = false;
    wpl_lock_acquire(&stream->lock);
    const wpl_result result = write_down_for_queue(stream, command, &full);
    wpl_lock_release(&stream->lock);
    return result == WPL_OK && full ? wpl_queue_throttle(stream) : result;
}

static wpl_result zeros_are_due_again(const wpl_task *task, bool ran) {
    if (!ran) ((wpl_resource *)task->object)->needs_zeros = true;
    return WPL_OK;
}

/* The caller holds the setup lock, so no other thread can use the buffer ahead of its zeros. */
static wpl_result record_zeros(wpl_stream *stream, wpl_buffer *buffer) {
    if (!buffer->resource.needs_zeros) return WPL_OK;
    wpl_access all = wpl_buffer_access(buffer, 0, wpl_align_up(buffer->size, sizeof(uint32_t)),
                                       WPL_STAGE_TRANSFER, true);
    const wpl_task undo = {.finish = zeros_are_due_again, .object = &buffer->resource.object};
    WPL_TRY(record_on_queue(
        stream, &(wpl_command){WPL_COMMAND_FILL, &all, 1, .tasks = &undo, .task_count = 1}));
    buffer->resource.needs_zeros = false;
    return WPL_OK;
}

wpl_result wpl_zero_now(wpl_buffer *buffer) {
    if (!buffer->resource.needs_zeros) return WPL_OK;
    wpl_stream *setup = wpl_setup_begin(buffer->resource.object.device);
    wpl_keep(setup, record_zeros(setup, buffer));
    return wpl_setup_end(buffer->resource.object.device);
}

void wpl_will_overwrite(const wpl_stream *stream, wpl_buffer *buffer, uint64_t offset,
                        uint64_t size) {
    if (stream->target == WPL_TARGET_QUEUE && buffer->offset + offset == 0 &&
        size == buffer->owner->size && buffer->owner->resource.needs_zeros)
        buffer->owner->resource.needs_zeros = false;
}

/* A host may discard its recording or run it twice, so zeros never go there. */
static wpl_result zero_new_buffers(wpl_stream *stream, const wpl_command *command) {
    for (size_t i = 0; i < command->access_count; i++) {
        if (!command->accesses[i].resource->needs_zeros) continue;
        wpl_buffer *buffer = wpl_accessed_buffer(&command->accesses[i]);
        if (stream->target == WPL_TARGET_HOST) {
            WPL_TRY(wpl_zero_now(buffer));
            continue;
        }
        wpl_lock_acquire(&stream->device->streams->setup_lock);
        const wpl_result result = record_zeros(stream, buffer);
        wpl_lock_release(&stream->device->streams->setup_lock);
        WPL_TRY(result);
    }
    return WPL_OK;
}

wpl_result wpl_record(wpl_stream *stream, const wpl_command *command) {
    if (stream->ended)
        return wpl_fail(WPL_ERROR_ARGUMENT, "%s has ended; begin another", stream->label);
    if (stream->transfers_only && command->kind > WPL_COMMAND_LAST_TRANSFER)
        return wpl_fail(WPL_ERROR_ARGUMENT, "%s was made for transfers only; use another for this",
                        stream->label);
    if (stream->target == WPL_TARGET_GRAPH) return write_down(stream, command);
    WPL_TRY(zero_new_buffers(stream, command));
    if (stream->target == WPL_TARGET_QUEUE) return record_on_queue(stream, command);
    WPL_TRY(follow_other_streams(stream, command));
    stream->recording->bound = NULL; /* the host's own commands may have come between */
    return write_down(stream, command);
}
