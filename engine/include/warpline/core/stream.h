/* Streams: where launches and transfers are recorded.
 *
 * Work has the effect of running in the order of the calls, across streams too; the engine adds
 * the barriers and semaphores that the bytes touched require, and no others. Recorded work reaches
 * the GPU at the next flush, mark, wait or read, and whenever enough of it has gathered. */
#ifndef WARPLINE_CORE_STREAM_H
#define WARPLINE_CORE_STREAM_H

#include "argument.h"

typedef struct wpl_stream_desc {
    bool transfers_only; /* runs on a copy queue, where there is one, beside any kernel */
    const char *label;
} wpl_stream_desc;

/* The device's default stream, which closes with it. */
WPL_API wpl_stream *wpl_device_stream(wpl_device *device);

/* A further stream, on a hardware queue of its own while they last. `desc` may be NULL.
 * A device has at most 62 at once. */
WPL_API wpl_stream *wpl_stream_create(wpl_device *device, const wpl_stream_desc *desc);

/* Waits for the stream's work first. */
WPL_API void wpl_stream_destroy(wpl_stream *stream);

WPL_API wpl_device *wpl_stream_device(const wpl_stream *stream);

/* The stream's first error. Until it is cleared, every call on the stream returns it, sets
 * wpl_last_error() to its message and does nothing else. */
WPL_API wpl_result wpl_stream_error(wpl_stream *stream);

/* Makes the stream usable again. What was recorded before the error still runs. */
WPL_API void wpl_stream_clear_error(wpl_stream *stream);

/* Checks the arguments against the kernel and records it. Values are copied. */
WPL_API wpl_result wpl_launch(wpl_stream *stream, wpl_kernel *kernel, wpl_grid grid,
                              const wpl_arg *args, size_t arg_count);

/* WPL_ARGS(a, b, c) stands for an array of arguments and its length. */
#ifdef __cplusplus
template <size_t count> inline const wpl_arg *wpl_arg_array(const wpl_arg (&args)[count]) {
    return args;
}
template <size_t count> char (&wpl_arg_counter(const wpl_arg (&)[count]))[count];
#define WPL_ARGS(...) wpl_arg_array({__VA_ARGS__}), sizeof wpl_arg_counter({__VA_ARGS__})
#else
#define WPL_ARGS(...)                                                                              \
    (const wpl_arg[]){__VA_ARGS__}, (sizeof((const wpl_arg[]){__VA_ARGS__}) / sizeof(wpl_arg))
#endif

#define WPL_LAUNCH(stream, kernel, grid, ...)                                                      \
    wpl_launch(stream, kernel, grid, WPL_ARGS(__VA_ARGS__))

/* Uploads. `data` is free again on return. */
WPL_API wpl_result wpl_write(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset,
                             const void *data, uint64_t size);

/* Downloads, and waits for the stream. */
WPL_API wpl_result wpl_read(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, void *data,
                            uint64_t size);

/* Downloads without waiting. `data` must stay valid, and holds the bytes once a later event has
 * been seen complete, the stream waited for, or the host's recording retired. Not in a graph. */
WPL_API wpl_result wpl_read_async(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset,
                                  void *data, uint64_t size);

/* The two ranges must not overlap. */
WPL_API wpl_result wpl_copy(wpl_stream *stream, wpl_buffer *to, uint64_t to_offset,
                            wpl_buffer *from, uint64_t from_offset, uint64_t size);

/* Repeats a 32-bit word over a range whose start and size are multiples of 4.
 * A word of four equal bytes, such as 0, fills any range. `size` may be WPL_WHOLE. */
WPL_API wpl_result wpl_fill(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, uint64_t size,
                            uint32_t word);

/* Whole images, tightly packed: `size` must be wpl_image_size(), and `offset` a multiple of both
 * 4 and the texel size. Reading waits for the stream. */
WPL_API wpl_result wpl_write_image(wpl_stream *stream, wpl_image *image, const void *data,
                                   uint64_t size);
WPL_API wpl_result wpl_read_image(wpl_stream *stream, wpl_image *image, void *data, uint64_t size);
WPL_API wpl_result wpl_copy_to_image(wpl_stream *stream, wpl_image *to, wpl_buffer *from,
                                     uint64_t offset);
WPL_API wpl_result wpl_copy_from_image(wpl_stream *stream, wpl_buffer *to, uint64_t offset,
                                       wpl_image *from);

/* Sends what is recorded to the GPU. */
WPL_API wpl_result wpl_flush(wpl_stream *stream);

/* Flushes and waits until the stream's work is done, even after an error, which it returns. */
WPL_API wpl_result wpl_wait(wpl_stream *stream);

/* A point in a stream. It is a plain value, good on any thread while the stream lives. */
typedef struct wpl_event {
    wpl_stream *stream;
    uint64_t position;
} wpl_event;

/* Flushes and returns the point after all that is recorded so far. */
WPL_API wpl_event wpl_mark(wpl_stream *stream);

/* WPL_PENDING until the event's work is done; then WPL_OK or its stream's error. Never blocks. */
WPL_API wpl_result wpl_event_poll(wpl_event event);
WPL_API wpl_result wpl_event_wait(wpl_event event);

/* Holds the stream's later work back until the event, without blocking the caller. Work that
 * shares a buffer or image is ordered without this. */
WPL_API wpl_result wpl_after(wpl_stream *stream, wpl_event event);

/* Times the work between a start and a stop on the GPU's own clock. */
WPL_API wpl_timer *wpl_timer_create(wpl_device *device);
WPL_API void wpl_timer_destroy(wpl_timer *timer);
WPL_API wpl_result wpl_timer_start(wpl_stream *stream, wpl_timer *timer);
WPL_API wpl_result wpl_timer_stop(wpl_stream *stream, wpl_timer *timer);

/* Waits for the stop. If that is in a host's recording: WPL_PENDING until it is retired. */
WPL_API wpl_result wpl_timer_read(wpl_timer *timer, double *seconds);

#endif
