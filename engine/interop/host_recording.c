/* Recording into a host's command buffer, and meeting its semaphores on the engine's queue. */
#include "core/stream.h"

wpl_stream *wpl_vk_begin(wpl_device *device, VkCommandBuffer commands) {
    if (device && wpl_check_given(commands, "commands") != WPL_OK) return NULL;
    wpl_stream *stream = wpl_stream_borrow(device, WPL_TARGET_HOST, "a host's recording");
    if (!stream) return NULL;
    stream->recording->commands = commands;
    stream->recording->timings.queue = device->queues;
    stream->recording->timings.is_hosts = true;
    /* Any other recording may run just before this one, this one included. */
    wpl_hazards_assume_unknown(&stream->hazards);
    stream->device->streams->host_recordings++;
    return stream;
}

static bool is_live_recording(const wpl_stream *stream) {
    return stream && stream->target == WPL_TARGET_HOST && stream->recording->commands;
}

static wpl_result fail_not_a_recording(const wpl_stream *stream) {
    if (!stream) return wpl_fail_null("recording");
    return wpl_fail(WPL_ERROR_ARGUMENT, "the stream is not from wpl_vk_begin, or is retired");
}

wpl_result wpl_vk_end(wpl_stream *recording) {
    if (!is_live_recording(recording)) return fail_not_a_recording(recording);
    if (!recording->ended) wpl_emit_host_barrier(recording->recording);
    recording->ended = true;
    return wpl_stream_error(recording);
}

static wpl_result recycle(wpl_stream *stream, bool ran) {
    struct wpl_streams *streams = stream->device->streams;
    if (wpl_recording_retire(stream->recording, ran) != WPL_OK) wpl_stream_note_error(stream);
    const wpl_result result = ran || stream->device->lost ? wpl_stream_error(stream) : WPL_OK;
    stream->recording->commands = VK_NULL_HANDLE;
    wpl_stream_return(stream);
    streams->host_recordings--;
    wpl_setup_poll(streams->setup->device);
    return result;
}

wpl_result wpl_vk_retire(wpl_stream *recording) {
    if (!is_live_recording(recording)) return fail_not_a_recording(recording);
    if (recording->ended) return recycle(recording, !recording->device->lost);
    recycle(recording, false);
    return wpl_fail(WPL_ERROR_ARGUMENT, "the recording was retired without wpl_vk_end");
}

void wpl_vk_abandon(wpl_stream *recording) {
    if (is_live_recording(recording)) recycle(recording, false);
}

static wpl_result meet(wpl_stream *stream, VkSemaphore semaphore, uint64_t value,
                       wpl_result (*action)(wpl_stream *, VkSemaphore, uint64_t)) {
    WPL_TRY(wpl_need_queue(stream, "a semaphore"));
    if (!semaphore) return wpl_fail(WPL_ERROR_ARGUMENT, "'semaphore' is null");
    if (value && !stream->device->info.has[WPL_FEATURE_TIMELINE_SEMAPHORES])
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "a semaphore value needs the timelineSemaphore feature; give 0 for a "
                        "binary semaphore");
    wpl_lock_acquire(&stream->lock);
    const wpl_result result = action(stream, semaphore, value);
    wpl_lock_release(&stream->lock);
    WPL_TRY(result);
    return wpl_stream_error(stream);
}

/* Both act even on a stream with an error, so that the host's queue does not hang. */

wpl_result wpl_vk_wait_semaphore(wpl_stream *stream, VkSemaphore semaphore, uint64_t value) {
    return wpl_keep(stream, meet(stream, semaphore, value, wpl_queue_wait_semaphore));
}

wpl_result wpl_vk_signal_semaphore(wpl_stream *stream, VkSemaphore semaphore, uint64_t value) {
    return wpl_keep(stream, meet(stream, semaphore, value, wpl_queue_submit));
}
