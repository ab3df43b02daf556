#include "stream.h"

#include <stdlib.h>

enum { START, STOP, QUERY_COUNT };

struct wpl_timer {
    wpl_object object;
    VkQueryPool pool;
    wpl_stream *started_on, *stopped_on;
    uint64_t stop_position;
    atomic_bool ready;
    _Atomic uint64_t ticks;
};

static void destroy_timer(wpl_object *object) {
    const wpl_device *device = object->device;
    device->vk.vkDestroyQueryPool(device->handle, ((wpl_timer *)object)->pool, NULL);
    free(object);
}

wpl_timer *wpl_timer_create(wpl_device *device) {
    if (wpl_check_device(device) != WPL_OK) return NULL;
    if (!device->timestamp_mask) {
        wpl_fail(WPL_ERROR_UNSUPPORTED, "%s has no timestamps; time wpl_wait on the host instead",
                 device->info.name);
        return NULL;
    }
    wpl_timer *timer = wpl_allocate(sizeof *timer);
    if (!timer) return NULL;
    wpl_object_init(&timer->object, device, destroy_timer, "a timer");
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = QUERY_COUNT};
    if (WPL_CREATE(device, vkCreateQueryPool, &info, timer->pool) == WPL_OK)
        return wpl_hand_out(timer);
    wpl_release(&timer->object);
    return NULL;
}

void wpl_timer_destroy(wpl_timer *timer) { wpl_take_back(timer); }

/* The queries are not ready if a later start has reset them, and then a later stop will come. */
static wpl_result collect(const wpl_task *task, bool ran) {
    wpl_timer *timer = task->to;
    if (!ran || !timer) return WPL_OK;
    wpl_device *device = timer->object.device;
    uint64_t ticks[QUERY_COUNT];
    const VkResult result =
        device->vk.vkGetQueryPoolResults(device->handle, timer->pool, 0, QUERY_COUNT, sizeof ticks,
                                         ticks, sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    if (result != VK_SUCCESS) return wpl_check_vulkan(device, result, "vkGetQueryPoolResults");
    timer->ticks = (ticks[STOP] - ticks[START]) & device->timestamp_mask;
    timer->ready = true;
    return WPL_OK;
}

static wpl_result stamp(wpl_stream *stream, wpl_timer *timer, uint32_t query) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_check_handle(timer, stream->device, "timer"));
    if (stream->target == WPL_TARGET_GRAPH)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a graph cannot hold a timer; time its replay");
    if (query == STOP && timer->started_on != stream)
        return wpl_fail(WPL_ERROR_ARGUMENT, "the timer was not started on this stream");
    const wpl_task task = {collect, &timer->object, .to = query == STOP ? timer : NULL};
    timer->ready = false;
    WPL_TRY(wpl_record(stream, &(wpl_command){.kind = WPL_COMMAND_TIMESTAMP,
                                              .as.timestamp = {timer->pool, query,
                                                               query == START ? QUERY_COUNT : 0},
                                              .tasks = &task,
                                              .task_count = 1}));
    timer->started_on = query == START ? stream : NULL;
    timer->stopped_on = query == STOP ? stream : NULL;
    wpl_lock_acquire(&stream->lock);
    timer->stop_position = stream->hazards.position;
    wpl_lock_release(&stream->lock);
    return WPL_OK;
}

wpl_result wpl_timer_start(wpl_stream *stream, wpl_timer *timer) {
    return wpl_keep(stream, stamp(stream, timer, START));
}

wpl_result wpl_timer_stop(wpl_stream *stream, wpl_timer *timer) {
    return wpl_keep(stream, stamp(stream, timer, STOP));
}

wpl_result wpl_timer_read(wpl_timer *timer, double *seconds) {
    if (!timer) return wpl_fail_null("timer");
    WPL_TRY(wpl_check_given(seconds, "seconds"));
    if (!timer->stopped_on) return wpl_fail(WPL_ERROR_ARGUMENT, "the timer has not been stopped");
    if (wpl_stream_can_wait(timer->stopped_on)) {
        wpl_mark(timer->stopped_on);
        WPL_TRY(wpl_event_wait((wpl_event){timer->stopped_on, timer->stop_position}));
    }
    if (!timer->ready) return WPL_PENDING;
    *seconds = (double)timer->ticks * timer->object.device->info.timestamp_period;
    return WPL_OK;
}
