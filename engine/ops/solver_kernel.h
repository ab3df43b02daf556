/* How the solvers get at their kernels. */
#ifndef WPL_OPS_SOLVER_KERNEL_H
#define WPL_OPS_SOLVER_KERNEL_H

#include "blas_real.h"
#include "tuning.h"

#include <warpline/ops/solvers.h>

/* The kernel NAME's variant for `type`, with these specialization constants. */
#define SOLVER_KERNEL(stream, name, type, ...)                                                     \
    solver_kernel(stream, (type) == WPL_F64 ? &name##_f64_kernel : &name##_f32_kernel,             \
                  WPL_ARGS(__VA_ARGS__))

/* The kernels keep within their bindings whatever the data, and so need no bounds checks. */
static inline wpl_kernel *solver_kernel(wpl_stream *stream, const wpl_embedded_kernel *code,
                                        const wpl_arg *constants, size_t count) {
    const wpl_kernel_desc desc = {
        .embedded = code, .constants = constants, .constant_count = count, .unchecked = true};
    return wpl_kernel_shared(wpl_stream_device(stream), &desc);
}

static inline uint32_t solver_knob(wpl_stream *stream, wpl_knob knob) {
    return wpl_knob_value(wpl_stream_device(stream), knob);
}

/* A binding for `count` values from the `offset`th, and the index that this one has in it. */
typedef struct solver_window {
    wpl_arg binding;
    uint32_t first;
} solver_window;

static inline solver_window solver_bind(const char *name, wpl_buffer *buffer, wpl_type type,
                                        uint64_t offset, uint64_t count) {
    const uint32_t size = wpl_type_size(type);
    return (solver_window){wpl_window(name, buffer, offset * size, count * size),
                           wpl_window_lead(buffer, offset * size) / size};
}

/* Fails the stream unless `count` values fit one binding. */
static inline wpl_result solver_check_size(wpl_stream *stream, const char *name, wpl_type type,
                                           uint64_t count) {
    const uint64_t capacity = blas_window_capacity(blas_device_info(stream), type);
    if (count <= capacity) return WPL_OK;
    return wpl_stream_fail(
        stream, WPL_ERROR_LIMIT, "%s takes %llu values of %s, and this device binds at most %llu",
        name, (unsigned long long)count, wpl_type_name(type), (unsigned long long)capacity);
}

/* The first `size` bytes of an argument. */
typedef struct solver_range {
    const char *name;
    const wpl_buffer *buffer; /* may be NULL */
    uint64_t size;
} solver_range;

/* Fails the stream if one of the first `outputs` ranges overlaps any other. */
static inline wpl_result solver_check_apart(wpl_stream *stream, const solver_range *ranges,
                                            size_t outputs, size_t count) {
    for (const solver_range *a = ranges; a < ranges + outputs; a++)
        for (const solver_range *b = a + 1; b < ranges + count; b++)
            if (a->buffer && b->buffer &&
                wpl_buffers_overlap(a->buffer, a->size, b->buffer, b->size))
                return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                                       "%s overlaps %s: the result needs memory of its own",
                                       a->name, b->name);
    return WPL_OK;
}

#endif
