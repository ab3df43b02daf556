/* The life and the errors of streams. */
#include "stream.h"

#include "graph.h"

#include <stdio.h>
#include <stdlib.h>

void wpl_stream_note_error(wpl_stream *stream) {
    wpl_lock_acquire(&stream->error_lock);
    if (stream->error == WPL_OK) {
        strcpy(stream->message, wpl_last_error());
        stream->error = (int)wpl_last_result();
    }
    wpl_lock_release(&stream->error_lock);
}

wpl_result wpl_stream_error(wpl_stream *stream) {
    if (!stream) return wpl_fail_null("stream");
    if (stream->error == WPL_OK) return wpl_check_device(stream->device);
    wpl_lock_acquire(&stream->error_lock);
    const wpl_result error = (wpl_result)stream->error;
    if (error != WPL_OK) wpl_fail(error, "%s", stream->message);
    wpl_lock_release(&stream->error_lock);
    return error;
}

void wpl_stream_clear_error(wpl_stream *stream) {
    if (!stream || stream->error == WPL_OK) return;
    stream->error = WPL_OK;
    wpl_note_error_handled();
}

/* An operation's kernel may have the operation's name, which a message should give once. */
static void name_the_operation(wpl_result result, const char *label) {
    const char *message = wpl_last_error();
    const size_t length = strlen(label);
    if (strncmp(message, label, length) != 0 || message[length] != ':')
        wpl_fail(result, "%s: %s", label, message);
}

wpl_result wpl_keep(wpl_stream *stream, wpl_result result) {
    if (result == WPL_OK || !stream) return result;
    if (stream->error == WPL_OK && stream->depth > 0)
        name_the_operation(result, stream->operations[0].label);
    wpl_stream_note_error(stream);
    return wpl_stream_error(stream);
}

wpl_result wpl_stream_fail(wpl_stream *stream, wpl_result code, const char *format, ...) {
    WPL_TRY(wpl_stream_error(stream));
    va_list values;
    va_start(values, format);
    wpl_fail_with(code, NULL, format, values);
    va_end(values);
    return wpl_keep(stream, code);
}

bool wpl_stream_can_wait(const wpl_stream *stream) {
    return stream && stream->target == WPL_TARGET_QUEUE;
}

wpl_result wpl_need_queue(wpl_stream *stream, const char *call) {
    if (wpl_stream_can_wait(stream)) return WPL_OK;
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                           "%s needs one of the engine's own streams, and this is %s", call,
                           stream ? stream->label : "");
}

wpl_device *wpl_stream_device(const wpl_stream *stream) { return stream ? stream->device : NULL; }

wpl_stream *wpl_device_stream(wpl_device *device) {
    if (!device) wpl_fail_null("device");
    return device ? device->streams->main : NULL;
}

wpl_stream *wpl_setup_begin(wpl_device *device) {
    wpl_lock_acquire(&device->streams->setup_lock);
    return device->streams->setup;
}

wpl_result wpl_setup_end(wpl_device *device) {
    wpl_stream *setup = device->streams->setup;
    uint64_t position;
    wpl_keep(setup, wpl_queue_flush(setup, &position));
    const wpl_result result = wpl_stream_error(setup);
    setup->error = WPL_OK;
    wpl_shed_large_pieces(setup);
    wpl_lock_release(&device->streams->setup_lock);
    return result;
}

void wpl_setup_poll(wpl_device *device) {
    wpl_stream *setup = device->streams->setup;
    if (device->streams->busy >> setup->on_queue.index & 1) wpl_queue_poll(setup);
}

static void free_recordings(wpl_recording **list) {
    while (*list) {
        wpl_recording *recording = *list;
        *list = recording->next;
        wpl_recording_destroy(recording);
    }
}

/* Leaves only what other streams may still look at. */
static void vacate(wpl_stream *stream) {
    wpl_lock_acquire(&stream->lock);
    wpl_recording_destroy(stream->recording);
    stream->recording = NULL;
    free_recordings(&stream->on_queue.oldest);
    free_recordings(&stream->on_queue.spares);
    stream->on_queue.newest = NULL;
    wpl_lock_release(&stream->lock);
    wpl_free_transients(stream);
    stream->error = WPL_OK;
}

static void free_stream(wpl_stream *stream) {
    const wpl_device *device = stream->device;
    vacate(stream);
    if (stream->graph) wpl_release(&stream->graph->object);
    device->vk.vkDestroySemaphore(device->handle, stream->on_queue.timeline, NULL);
    wpl_hazards_free(&stream->hazards);
    free(stream->on_queue.waits.items);
    free(stream->on_queue.wait_values.items);
    free(stream->on_queue.wait_stages.items);
    free(stream->values.items);
    free(stream->scratch.items);
    free(stream->tables.items);
    free(stream);
}

static wpl_stream *create_on_queue(wpl_device *device, uint32_t index) {
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    wpl_stream *stream = wpl_allocate(sizeof *stream);
    if (!stream) return NULL;
    stream->device = device;
    stream->on_queue.index = index;
    if (device->queue_count == 1 ||
        WPL_CREATE(device, vkCreateSemaphore, &info, stream->on_queue.timeline) == WPL_OK)
        return stream;
    free(stream);
    return NULL;
}

static wpl_queue *least_used_queue(wpl_device *device, bool transfers_only) {
    transfers_only = transfers_only && device->info.transfer_queues > 0;
    wpl_queue *best = device->queues;
    uint32_t fewest = UINT32_MAX;
    for (wpl_queue *queue = device->queues; queue < device->queues + device->queue_count; queue++) {
        uint32_t users = 0;
        for (size_t i = 0; i < WPL_MAX_STREAMS; i++) {
            const wpl_stream *stream = device->streams->on_queues[i];
            users += stream && stream != device->streams->setup && stream->on_queue.queue == queue;
        }
        if (queue->transfers_only != transfers_only || users >= fewest) continue;
        best = queue;
        fewest = users;
    }
    return best;
}

static wpl_stream *occupy_slot(wpl_device *device, const wpl_stream_desc *desc) {
    for (uint32_t index = 0; index < WPL_MAX_STREAMS; index++) {
        wpl_stream *stream = device->streams->on_queues[index];
        if (stream && stream->on_queue.queue) continue;
        if (!stream) stream = create_on_queue(device, index);
        if (!stream) return NULL;
        wpl_queue *queue = least_used_queue(device, desc->transfers_only);
        wpl_lock_acquire(&stream->lock);
        stream->on_queue.queue = queue;
        stream->on_queue.work_limit = wpl_work_limit(device);
        memset(stream->on_queue.followed, 0, sizeof stream->on_queue.followed);
        wpl_lock_release(&stream->lock);
        stream->transfers_only = desc->transfers_only;
        stream->depth = 0;
        snprintf(stream->label, sizeof stream->label, "%s", desc->label ? desc->label : "a stream");
        device->streams->on_queues[index] = stream;
        return stream;
    }
    wpl_fail(WPL_ERROR_LIMIT, "a device has at most %d further streams at once; destroy some",
             WPL_MAX_STREAMS - 2);
    return NULL;
}

wpl_stream *wpl_stream_create(wpl_device *device, const wpl_stream_desc *desc) {
    if (wpl_check_device(device) != WPL_OK) return NULL;
    wpl_lock_acquire(&device->streams->lock);
    wpl_stream *stream = occupy_slot(device, desc ? desc : &(wpl_stream_desc){0});
    wpl_lock_release(&device->streams->lock);
    return stream;
}

void wpl_stream_destroy(wpl_stream *stream) {
    if (!wpl_stream_can_wait(stream) || stream == stream->device->streams->main) return;
    wpl_queue_finish(stream);
    vacate(stream);
    wpl_lock_acquire(&stream->device->streams->lock);
    wpl_lock_acquire(&stream->lock);
    stream->on_queue.queue = NULL;
    wpl_lock_release(&stream->lock);
    wpl_lock_release(&stream->device->streams->lock);
}

wpl_stream *wpl_stream_borrow(wpl_device *device, wpl_stream_target target, const char *label) {
    if (wpl_check_device(device) != WPL_OK) return NULL;
    struct wpl_streams *streams = device->streams;
    wpl_lock_acquire(&streams->lock);
    wpl_stream *stream = streams->idle;
    if (stream) {
        streams->idle = stream->next_idle;
    } else if ((stream = wpl_allocate(sizeof *stream)) != NULL) {
        stream->device = device;
        stream->next = streams->others;
        streams->others = stream;
    }
    wpl_lock_release(&streams->lock);
    if (!stream) return NULL;

    stream->target = target;
    stream->ended = false;
    strcpy(stream->label, label);
    if (stream->recording)
        wpl_recording_start(stream->recording);
    else
        stream->recording = wpl_recording_create(device);
    if (stream->recording) return stream;
    wpl_stream_return(stream);
    return NULL;
}

void wpl_stream_return(wpl_stream *stream) {
    struct wpl_streams *streams = stream->device->streams;
    while (stream->depth > 0) wpl_op_end(stream);
    wpl_rewind_transients(stream);
    stream->error = WPL_OK;
    stream->hazards.finished = stream->hazards.position;
    stream->ended = true;
    wpl_lock_acquire(&streams->lock);
    stream->next_idle = streams->idle;
    streams->idle = stream;
    wpl_lock_release(&streams->lock);
}

wpl_result wpl_streams_open(wpl_device *device) {
    struct wpl_streams *streams = device->streams = wpl_allocate(sizeof *streams);
    if (streams) streams->setup = wpl_stream_create(device, &(wpl_stream_desc){.label = "setup"});
    if (streams && streams->setup)
        streams->main =
            wpl_stream_create(device, &(wpl_stream_desc){.label = "the default stream"});
    if (streams && streams->main)
        streams->nothing = wpl_buffer_allocate(device, WPL_MEMORY_DEVICE, 1, "an empty range");
    return streams && streams->nothing ? WPL_OK : wpl_last_result();
}

void wpl_streams_close(wpl_device *device) {
    struct wpl_streams *streams = device->streams;
    if (!streams) return;
    for (size_t i = 0; i < WPL_MAX_STREAMS; i++)
        if (streams->on_queues[i]) wpl_queue_finish(streams->on_queues[i]);
    for (size_t i = 0; i < WPL_MAX_STREAMS; i++)
        if (streams->on_queues[i]) free_stream(streams->on_queues[i]);
    while (streams->others) {
        wpl_stream *stream = streams->others;
        streams->others = stream->next;
        free_stream(stream);
    }
    if (streams->nothing) wpl_release(&streams->nothing->resource.object);
    free(streams);
}
