/* Streams on the engine's own queues: submitting, retiring, waiting, and order between them. */
#include "pool.h"
#include "stream.h"

/* Blocking in the driver costs some 25 us more than polling, which short work would feel. */
static const double POLL_SECONDS = 500e-6;

enum { MAX_IN_FLIGHT = 16 };
static const uint64_t MAX_STAGED_IN_FLIGHT = 64 * WPL_MIB;

static bool has_unsubmitted(const wpl_stream *stream) {
    return (stream->recording && stream->recording->command_count > 0) ||
           stream->on_queue.waits.count > 0;
}

static void shelve(wpl_stream *stream, wpl_recording *recording, bool ran) {
    if (wpl_recording_retire(recording, ran) != WPL_OK) wpl_stream_note_error(stream);
    recording->next = stream->on_queue.spares;
    stream->on_queue.spares = recording;
}

static void retire_through(wpl_stream *stream, uint64_t position) {
    wpl_submissions *work = &stream->on_queue;
    while (work->oldest && work->oldest->end <= position) {
        wpl_recording *done = work->oldest;
        work->oldest = done->next;
        work->in_flight--;
        work->staged_bytes -= done->staged_bytes;
        stream->hazards.finished = done->end;
        /* A wait may succeed on a lost device, whose memory then holds stale bytes. */
        if (done->host_writers && !*wpl_receipt_of(done)) stream->device->lost = true;
        shelve(stream, done, !stream->device->lost);
    }
    if (!work->oldest && !has_unsubmitted(stream))
        stream->device->streams->busy &= ~((uint64_t)1 << work->index);
}

static void retire_finished(wpl_stream *stream) {
    wpl_device *device = stream->device;
    while (stream->on_queue.oldest) {
        const VkResult status =
            device->vk.vkGetFenceStatus(device->handle, stream->on_queue.oldest->fence);
        if (status == VK_ERROR_DEVICE_LOST) device->lost = true;
        if (status != VK_SUCCESS) return;
        retire_through(stream, stream->on_queue.oldest->end);
    }
}

static wpl_result create_recording(wpl_stream *stream, wpl_recording *recording) {
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (stream->on_queue.queue->transfers_only) recording->stages = 1 << WPL_STAGE_TRANSFER;
    if (stream->on_queue.queue->can_profile) recording->timings.queue = stream->on_queue.queue;
    recording->receipt = wpl_pool_take(stream->device, WPL_MEMORY_HOST, sizeof(uint32_t), NULL);
    if (!recording->receipt) return wpl_last_result();
    WPL_TRY(WPL_CREATE(stream->device, vkCreateFence, &fence, recording->fence));
    return wpl_recording_allocate_commands(recording, stream->on_queue.queue->family,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY);
}

static wpl_result reset_recording(wpl_stream *stream, wpl_recording *recording) {
    wpl_recording_start(recording);
    WPL_TRY(WPL_VK(stream->device, vkResetFences, 1, &recording->fence));
    return WPL_VK(stream->device, vkResetCommandPool, recording->command_pool, 0);
}

wpl_result wpl_queue_open_recording(wpl_stream *stream) {
    if (stream->recording) return WPL_OK;
    wpl_device *device = stream->device;
    wpl_recording **spare = &stream->on_queue.spares;
    while (*spare && (*spare)->waiters > 0) spare = &(*spare)->next;
    wpl_recording *recording = *spare ? *spare : wpl_recording_create(device);
    if (!recording) return WPL_ERROR_MEMORY;
    const bool reused = *spare;
    if (reused) *spare = recording->next;
    recording->next = NULL;

    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    wpl_result result =
        reused ? reset_recording(stream, recording) : create_recording(stream, recording);
    if (result == WPL_OK)
        result =
            wpl_check_vulkan(device, device->vk.vkBeginCommandBuffer(recording->commands, &begin),
                             "vkBeginCommandBuffer");
    if (result == WPL_OK)
        stream->recording = recording;
    else
        wpl_recording_destroy(recording);
    return result;
}

static wpl_result send(wpl_stream *stream, const wpl_recording *recording, VkSemaphore signal,
                       uint64_t value) {
    wpl_device *device = stream->device;
    const wpl_submissions *work = &stream->on_queue;
    const VkSemaphore signals[] = {work->timeline, signal};
    const uint64_t values[] = {recording->end, value};
    const uint32_t first = work->timeline ? 0 : 1, count = (signal ? 2 : 1) - first;
    const VkTimelineSemaphoreSubmitInfo timeline = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        NULL,
        (uint32_t)work->waits.count,
        work->wait_values.items,
        count,
        values + first};
    const bool has_values =
        device->info.has[WPL_FEATURE_TIMELINE_SEMAPHORES] && count + work->waits.count > 0;
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 has_values ? &timeline : NULL,
                                 (uint32_t)work->waits.count,
                                 work->waits.items,
                                 work->wait_stages.items,
                                 1,
                                 &recording->commands,
                                 count,
                                 signals + first};

    WPL_TRY(wpl_check_vulkan(device, device->vk.vkEndCommandBuffer(recording->commands),
                             "vkEndCommandBuffer"));
    wpl_lock_acquire(&work->queue->lock);
    if (device->lock_queue) device->lock_queue(device->queue_user);
    const VkResult result =
        device->vk.vkQueueSubmit(work->queue->handle, 1, &submit, recording->fence);
    if (device->unlock_queue) device->unlock_queue(device->queue_user);
    wpl_lock_release(&work->queue->lock);
    return wpl_check_vulkan(device, result, "vkQueueSubmit");
}

wpl_result wpl_queue_submit(wpl_stream *stream, VkSemaphore signal, uint64_t value) {
    wpl_submissions *work = &stream->on_queue;
    WPL_TRY(wpl_queue_open_recording(stream));
    wpl_recording *recording = stream->recording;
    stream->recording = NULL;
    recording->end = ++stream->hazards.position;
    wpl_emit_host_barrier(recording);
    const double start = wpl_call_begin(stream->device);
    const wpl_result result = send(stream, recording, signal, value);
    wpl_call_end(stream->device, "submit", stream->label, start);
    if (result != WPL_OK) {
        /* Its work is dropped, and with it barriers that the tracker has counted on. */
        wpl_stream_note_error(stream);
        wpl_recording_destroy(recording);
        wpl_hazards_assume_unknown(&stream->hazards);
        return result;
    }
    stream->device->stats.submits++;
    work->waits.count = work->wait_values.count = work->wait_stages.count = 0;
    work->submitted = recording->end;
    work->in_flight++;
    work->staged_bytes += recording->staged_bytes;
    *(work->oldest ? &work->newest->next : &work->oldest) = recording;
    work->newest = recording;
    if (work->oldest != recording) retire_finished(stream);
    return WPL_OK;
}

wpl_result wpl_queue_wait_semaphore(wpl_stream *stream, VkSemaphore semaphore, uint64_t value) {
    wpl_submissions *work = &stream->on_queue;
    /* What is already recorded need not wait. */
    if (stream->recording && stream->recording->command_count > 0)
        WPL_TRY(wpl_queue_submit(stream, VK_NULL_HANDLE, 0));
    WPL_TRY(WPL_RESERVE(work->waits, 1));
    WPL_TRY(WPL_RESERVE(work->wait_values, 1));
    WPL_TRY(WPL_RESERVE(work->wait_stages, 1));
    work->waits.items[work->waits.count++] = semaphore;
    work->wait_values.items[work->wait_values.count++] = value;
    work->wait_stages.items[work->wait_stages.count++] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    return WPL_OK;
}

wpl_result wpl_queue_flush(wpl_stream *stream, uint64_t *position) {
    wpl_lock_acquire(&stream->lock);
    const wpl_result result =
        has_unsubmitted(stream) ? wpl_queue_submit(stream, VK_NULL_HANDLE, 0) : WPL_OK;
    *position = stream->on_queue.submitted;
    wpl_lock_release(&stream->lock);
    return result;
}

uint64_t wpl_queue_poll(wpl_stream *stream) {
    wpl_lock_acquire(&stream->lock);
    retire_finished(stream);
    const uint64_t finished = stream->hazards.finished;
    wpl_lock_release(&stream->lock);
    return finished;
}

static void await_fence(wpl_device *device, VkFence fence) {
    const double deadline = wpl_now() + POLL_SECONDS;
    VkResult status;
    do status = device->vk.vkGetFenceStatus(device->handle, fence);
    while (status == VK_NOT_READY && wpl_now() < deadline);
    /* Nothing may be freed before the GPU is done, so only its loss ends the wait. */
    while (status != VK_SUCCESS && status != VK_ERROR_DEVICE_LOST)
        status = device->vk.vkWaitForFences(device->handle, 1, &fence, VK_TRUE, UINT64_MAX);
    if (status == VK_ERROR_DEVICE_LOST) device->lost = true;
    device->stats.waits++;
}

wpl_result wpl_queue_wait(wpl_stream *stream, uint64_t position) {
    wpl_lock_acquire(&stream->lock);
    wpl_recording *awaited = position > stream->hazards.finished ? stream->on_queue.oldest : NULL;
    while (awaited && awaited->end < position) awaited = awaited->next;
    if (awaited) {
        const uint64_t end = awaited->end;
        awaited->waiters++; /* keeps its fence from being reused while the lock is free */
        wpl_lock_release(&stream->lock);
        const double start = wpl_call_begin(stream->device);
        wpl_profile_use_idle_time(stream->device);
        await_fence(stream->device, awaited->fence);
        wpl_call_end(stream->device, "wait", NULL, start);
        wpl_lock_acquire(&stream->lock);
        awaited->waiters--;
        retire_through(stream, end);
    }
    wpl_lock_release(&stream->lock);
    return wpl_check_device(stream->device);
}

wpl_result wpl_queue_finish(wpl_stream *stream) {
    uint64_t position;
    const wpl_result flushed = wpl_queue_flush(stream, &position);
    /* Ready the next recording while the GPU works, rather than after. If that fails, the next
     * command will try again and say so. */
    wpl_lock_acquire(&stream->lock);
    if (stream->on_queue.oldest && stream->on_queue.spares) wpl_queue_open_recording(stream);
    wpl_lock_release(&stream->lock);
    WPL_TRY(wpl_queue_wait(stream, position));
    return flushed;
}

wpl_result wpl_queue_throttle(wpl_stream *stream) {
    const wpl_submissions *work = &stream->on_queue;
    if (stream->device->adopted && stream == stream->device->streams->setup) return WPL_OK;
    for (;;) {
        wpl_lock_acquire(&stream->lock);
        const bool too_much = work->in_flight > MAX_IN_FLIGHT ||
                              (work->in_flight > 1 && work->staged_bytes > MAX_STAGED_IN_FLIGHT);
        const uint64_t position = too_much ? work->oldest->end : 0;
        wpl_lock_release(&stream->lock);
        if (!too_much) return WPL_OK;
        WPL_TRY(wpl_queue_wait(stream, position));
    }
}

/* On one queue a barrier does it; between two, the other stream's semaphore. */
static wpl_result order_after(wpl_stream *stream, const wpl_stream *other, const wpl_queue *queue,
                              uint64_t position, uint64_t submitted) {
    uint64_t *followed = &stream->on_queue.followed[other->on_queue.index];
    if (position <= *followed) return WPL_OK;
    if (queue == stream->on_queue.queue) {
        wpl_hazards_assume_unknown(&stream->hazards);
        *followed = submitted;
    } else {
        WPL_TRY(wpl_queue_wait_semaphore(stream, other->on_queue.timeline, position));
        *followed = position;
    }
    return WPL_OK;
}

wpl_result wpl_queue_follow(wpl_stream *stream, wpl_stream *other, uint64_t position) {
    wpl_lock_acquire(&other->lock);
    const wpl_queue *queue = other->on_queue.queue;
    const bool pending = queue && position > other->hazards.finished;
    wpl_result result = WPL_OK;
    if (pending && position > other->on_queue.submitted)
        result = wpl_queue_submit(other, VK_NULL_HANDLE, 0);
    /* A semaphore takes the values at which recordings end, and no others. */
    const wpl_recording *holder = other->on_queue.oldest;
    while (holder && holder->end < position) holder = holder->next;
    const uint64_t end = pending && holder ? holder->end : 0, submitted = other->on_queue.submitted;
    wpl_lock_release(&other->lock);
    /* A host's recording opens with a barrier, so the work only has to be on the queue. */
    if (result != WPL_OK || !end || stream->target == WPL_TARGET_HOST) return result;

    wpl_lock_acquire(&stream->lock);
    result = order_after(stream, other, queue, end, submitted);
    wpl_lock_release(&stream->lock);
    return result;
}

void wpl_streams_drain(wpl_device *device) {
    for (size_t i = 0; i < WPL_MAX_STREAMS; i++) {
        wpl_stream *stream = device->streams->on_queues[i];
        if (stream && device->adopted) wpl_queue_poll(stream);
        if (stream && !device->adopted) wpl_queue_finish(stream);
    }
}
