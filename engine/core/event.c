/* Flushing, waiting and events. */
#include "stream.h"

wpl_event wpl_mark(wpl_stream *stream) {
    wpl_event event = {stream, 0};
    if (wpl_need_queue(stream, "flushing or marking") == WPL_OK &&
        wpl_keep(stream, wpl_queue_flush(stream, &event.position)) == WPL_OK)
        wpl_keep(stream, wpl_queue_throttle(stream));
    return event;
}

wpl_result wpl_flush(wpl_stream *stream) { return wpl_stream_error(wpl_mark(stream).stream); }

wpl_result wpl_wait(wpl_stream *stream) {
    WPL_TRY(wpl_need_queue(stream, "waiting"));
    if (wpl_keep(stream, wpl_queue_finish(stream)) == WPL_OK) wpl_rewind_transients(stream);
    wpl_setup_poll(stream->device);
    return wpl_stream_error(stream);
}

wpl_result wpl_event_poll(wpl_event event) {
    if (wpl_stream_can_wait(event.stream) && wpl_queue_poll(event.stream) < event.position &&
        !event.stream->device->lost)
        return WPL_PENDING;
    return wpl_stream_error(event.stream);
}

wpl_result wpl_event_wait(wpl_event event) {
    if (wpl_stream_can_wait(event.stream)) wpl_queue_wait(event.stream, event.position);
    return wpl_stream_error(event.stream);
}

static wpl_result follow_event(wpl_stream *stream, wpl_event event) {
    WPL_TRY(wpl_stream_error(event.stream));
    if (event.stream->device != stream->device)
        return wpl_fail(WPL_ERROR_ARGUMENT, "the event is another device's; use wpl_event_wait");
    return wpl_queue_follow(stream, event.stream, event.position);
}

wpl_result wpl_after(wpl_stream *stream, wpl_event event) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_need_queue(stream, "wpl_after"));
    return wpl_keep(stream, follow_event(stream, event));
}
