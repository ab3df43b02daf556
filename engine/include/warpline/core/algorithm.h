/* For writing algorithms. The operations in ops.h use nothing that yours cannot.
 *
 *     wpl_op_begin(stream, "smooth");
 *     wpl_buffer *rows = wpl_scratch(stream, size);
 *     WPL_LAUNCH(stream, wpl_kernel_shared(device, &along_rows), ...);
 *     WPL_LAUNCH(stream, wpl_kernel_shared(device, &along_columns), ...);
 *     return wpl_op_end(stream);
 */
#ifndef WARPLINE_CORE_ALGORITHM_H
#define WARPLINE_CORE_ALGORITHM_H

#include "kernel.h"

/* Returns from the calling function if the call fails. */
#define WPL_TRY(call)                                                                              \
    do {                                                                                           \
        const wpl_result tried = (call);                                                           \
        if (tried != WPL_OK) return tried;                                                         \
    } while (0)

#define WPL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WPL_MAX(a, b) ((a) > (b) ? (a) : (b))

#define WPL_KIB ((uint64_t)1 << 10)
#define WPL_MIB ((uint64_t)1 << 20)

static inline uint64_t wpl_divide_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t wpl_align_up(uint64_t value, uint64_t alignment) {
    return wpl_divide_up(value, alignment) * alignment;
}

/* Sets this thread's last error and returns `code`. The arguments may include wpl_last_error(). */
WPL_API wpl_result wpl_fail(wpl_result code, const char *format, ...) WPL_PRINTF(2, 3);

/* The same, under the name of the open operation, and as the stream's error.
 * A stream that already has one keeps and returns that. */
WPL_API wpl_result wpl_stream_fail(wpl_stream *stream, wpl_result code, const char *format, ...)
    WPL_PRINTF(3, 4);

/* Checks that `buffer`, known to the caller as `name`, is of the stream's device and holds
 * `count` values of `size` bytes from a start that suits their alignment (at most 8).
 * Fails the stream otherwise; NULL passes for a count of 0. */
WPL_API wpl_result wpl_require(wpl_stream *stream, const char *name, const wpl_buffer *buffer,
                               uint64_t count, uint64_t size);

/* Opens an operation: a name for errors, profilers and graphs, and a scope for scratch memory.
 * Operations nest. Always close one, whatever this returns; `label` must live until then. */
WPL_API wpl_result wpl_op_begin(wpl_stream *stream, const char *label);

/* Returns the stream's first error. */
WPL_API wpl_result wpl_op_end(wpl_stream *stream);

/* Uninitialized device memory for work recorded until the open operation ends. Do not destroy it.
 * It starts at an aligned place. NULL if the stream has an error. */
WPL_API wpl_buffer *wpl_scratch(wpl_stream *stream, uint64_t size);

/* The device's one kernel for this description, made at the first call. Do not destroy it. */
WPL_API wpl_kernel *wpl_kernel_shared(wpl_device *device, const wpl_kernel_desc *desc);

/* Constant data that is worth keeping, such as twiddle factors. `fill` writes its `size` bytes
 * from `key` alone, and only if the device has no table for that function and key yet. It writes
 * to uncached memory, so it should not read back. The table serves until the open operation ends,
 * needs no submission, and so outlives a discarded recording. NULL if the stream has an error. */
typedef wpl_result (*wpl_table_fn)(void *data, uint64_t size, const void *key);
WPL_API wpl_buffer *wpl_table(wpl_stream *stream, uint64_t size, wpl_table_fn fill, const void *key,
                              size_t key_size);

/* How many bytes come before `offset` in the binding that wpl_window makes. The binding starts
 * at a multiple of 16, so the lead is under 256 and is 0 modulo 16 where vectors line up. */
WPL_API uint32_t wpl_window_lead(const wpl_buffer *buffer, uint64_t offset);

/* Whether the first `a_size` bytes of `a` and the first `b_size` of `b` share any. */
WPL_API bool wpl_buffers_overlap(const wpl_buffer *a, uint64_t a_size, const wpl_buffer *b,
                                 uint64_t b_size);

/* Whether both start at the same byte: the test for work in place. */
WPL_API bool wpl_buffers_coincide(const wpl_buffer *a, const wpl_buffer *b);

/* Whether both lie in one VkBuffer. If so, `bytes` is how far `to` starts after `from`. */
WPL_API bool wpl_buffers_distance(const wpl_buffer *from, const wpl_buffer *to, int64_t *bytes);

/* A desktop resets a GPU that one submission holds for two seconds. This is how many f32
 * operations are safely less on the device; an f64 one counts as WPL_F64_COST. Keep a launch
 * under it, and declare a heavy launch's operations just before it, so that the engine's own
 * streams submit in time. The bytes that launches bind are counted without being declared. */
WPL_API double wpl_work_limit(wpl_device *device);
WPL_API wpl_result wpl_declare_work(wpl_stream *stream, double operations);
enum { WPL_F64_COST = 16 };

/* Whether the stream may be waited for: false for a capture and for a host's recording. */
WPL_API bool wpl_stream_can_wait(const wpl_stream *stream);

#endif
