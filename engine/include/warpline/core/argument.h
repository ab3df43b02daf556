/* What a launch takes: its size and its named arguments. All are plain values.
 *
 * A name is a block, its instance, its only member, a path such as "ubo.camera.pos" or
 * "planes[2]", a set and binding as "0:3", or a specialization constant's id as "#2". */
#ifndef WARPLINE_CORE_ARGUMENT_H
#define WARPLINE_CORE_ARGUMENT_H

#include "resource.h"

#include <string.h>

/* Reads a status block whose first word a kernel has made non-zero, once the work is done.
 * Returns WPL_OK, or wpl_fail(...) to make that the stream's error. It may run on any thread that
 * uses the device, and must call nothing else of Warpline's. */
typedef wpl_result (*wpl_status_fn)(const uint32_t *words, size_t size, const char *kernel,
                                    void *user);

typedef enum wpl_arg_kind {
    WPL_ARG_NONE, /* ignored, which lets a list have optional entries */
    WPL_ARG_BUFFER,
    WPL_ARG_WINDOW,
    WPL_ARG_IMAGE,
    WPL_ARG_SAMPLER,
    WPL_ARG_STATUS,
    WPL_ARG_SCALAR,
    WPL_ARG_VALUES,
    WPL_ARG_BYTES
} wpl_arg_kind;

/* Build one with the functions below. */
typedef struct wpl_arg {
    const char *name;
    wpl_arg_kind kind;
    wpl_type type;
    union {
        struct {
            wpl_buffer *buffer;
            uint64_t offset, size;
        } range;
        struct {
            wpl_image *image;
            wpl_filter filter;
            wpl_wrap wrap;
        } texture;
        struct {
            wpl_status_fn read;
            void *user;
            size_t size;
        } status;
        struct {
            const void *data;
            size_t count; /* of values, or of bytes */
        } array;
        unsigned char scalar[8];
    } as;
} wpl_arg;

static inline wpl_arg wpl_make_arg(const char *name, wpl_arg_kind kind, wpl_type type) {
    wpl_arg arg;
    memset(&arg, 0, sizeof arg);
    arg.name = name;
    arg.kind = kind;
    arg.type = type;
    return arg;
}

static inline wpl_arg wpl_no_arg(void) { return wpl_make_arg("", WPL_ARG_NONE, WPL_F32); }

/* Exactly these bytes of a buffer, as a storage buffer, uniform buffer or buffer_reference.
 * A binding's offset must be a multiple of the device's alignment; 256 suits every device. */
static inline wpl_arg wpl_range(const char *name, wpl_buffer *buffer, uint64_t offset,
                                uint64_t size) {
    wpl_arg arg = wpl_make_arg(name, WPL_ARG_BUFFER, WPL_F32);
    arg.as.range.buffer = buffer;
    arg.as.range.offset = offset;
    arg.as.range.size = size;
    return arg;
}

static inline wpl_arg wpl_buf(const char *name, wpl_buffer *buffer) {
    return wpl_range(name, buffer, 0, WPL_WHOLE);
}

/* A range at any offset. The binding starts wpl_window_lead() bytes early, at an aligned place,
 * and the kernel must skip them: it may read them, for nothing, and never writes them. */
static inline wpl_arg wpl_window(const char *name, wpl_buffer *buffer, uint64_t offset,
                                 uint64_t size) {
    wpl_arg arg = wpl_range(name, buffer, offset, size);
    arg.kind = WPL_ARG_WINDOW;
    return arg;
}

/* An image for a combined sampler, such as sampler2D. */
static inline wpl_arg wpl_sampled(const char *name, wpl_image *image, wpl_filter filter,
                                  wpl_wrap wrap) {
    wpl_arg arg = wpl_make_arg(name, WPL_ARG_IMAGE, WPL_F32);
    arg.as.texture.image = image;
    arg.as.texture.filter = filter;
    arg.as.texture.wrap = wrap;
    return arg;
}

/* An image for image2D, texture2D or sampler2D, or their 3D and integer kin. */
static inline wpl_arg wpl_img(const char *name, wpl_image *image) {
    return wpl_sampled(name, image, WPL_FILTER_DEFAULT, WPL_WRAP_CLAMP);
}

/* A separate `sampler`. Its default filter is linear. */
static inline wpl_arg wpl_sampler(const char *name, wpl_filter filter, wpl_wrap wrap) {
    wpl_arg arg = wpl_sampled(name, NULL, filter, wrap);
    arg.kind = WPL_ARG_SAMPLER;
    return arg;
}

/* A status block: `size` zeroed bytes, bound as a storage buffer, in which a kernel says what went
 * wrong. Without `read`, a non-zero first word becomes WPL_ERROR_KERNEL with that number.
 * `user` must stay valid until the work is done, or the graph that holds it is destroyed. */
static inline wpl_arg wpl_status(const char *name, size_t size, wpl_status_fn read, void *user) {
    wpl_arg arg = wpl_make_arg(name, WPL_ARG_STATUS, WPL_U32);
    arg.as.status.read = read;
    arg.as.status.user = user;
    arg.as.status.size = size;
    return arg;
}

/* One scalar, whose type must be the kernel's. */
#define WPL_DEFINE_SCALAR(function, parameter_type, stored_type, tag)                              \
    static inline wpl_arg function(const char *name, parameter_type value) {                       \
        const stored_type stored = value;                                                          \
        wpl_arg arg = wpl_make_arg(name, WPL_ARG_SCALAR, tag);                                     \
        memcpy(arg.as.scalar, &stored, sizeof stored);                                             \
        return arg;                                                                                \
    }
WPL_DEFINE_SCALAR(wpl_f32, float, float, WPL_F32)
WPL_DEFINE_SCALAR(wpl_u32, uint32_t, uint32_t, WPL_U32)
WPL_DEFINE_SCALAR(wpl_i32, int32_t, int32_t, WPL_I32)
WPL_DEFINE_SCALAR(wpl_f64, double, double, WPL_F64)
WPL_DEFINE_SCALAR(wpl_u64, uint64_t, uint64_t, WPL_U64)
WPL_DEFINE_SCALAR(wpl_i64, int64_t, int64_t, WPL_I64)
WPL_DEFINE_SCALAR(wpl_bool, bool, uint32_t, WPL_BOOL)
#undef WPL_DEFINE_SCALAR

/* Tightly packed scalars for a vector, a matrix (column by column) or an array of them.
 * The engine adds the padding that the kernel's layout wants. */
static inline wpl_arg wpl_values(const char *name, wpl_type type, const void *values,
                                 size_t count) {
    wpl_arg arg = wpl_make_arg(name, WPL_ARG_VALUES, type);
    arg.as.array.data = values;
    arg.as.array.count = count;
    return arg;
}

/* A whole uniform block, push block or member, already in the kernel's layout. */
static inline wpl_arg wpl_bytes(const char *name, const void *data, size_t size) {
    wpl_arg arg = wpl_values(name, WPL_U8, data, size);
    arg.kind = WPL_ARG_BYTES;
    return arg;
}

typedef enum wpl_grid_unit { WPL_GRID_THREADS, WPL_GRID_GROUPS, WPL_GRID_INDIRECT } wpl_grid_unit;

/* The size of a launch. With a zero in it, nothing runs. */
typedef struct wpl_grid {
    wpl_grid_unit unit;
    uint64_t size[3];
    wpl_buffer *buffer;
    uint64_t offset;
} wpl_grid;

/* At least this many threads: they are rounded up to whole workgroups. */
static inline wpl_grid wpl_threads3(uint64_t x, uint64_t y, uint64_t z) {
    const wpl_grid grid = {WPL_GRID_THREADS, {x, y, z}, NULL, 0};
    return grid;
}
static inline wpl_grid wpl_threads2(uint64_t x, uint64_t y) { return wpl_threads3(x, y, 1); }
static inline wpl_grid wpl_threads(uint64_t x) { return wpl_threads3(x, 1, 1); }

static inline wpl_grid wpl_groups3(uint64_t x, uint64_t y, uint64_t z) {
    const wpl_grid grid = {WPL_GRID_GROUPS, {x, y, z}, NULL, 0};
    return grid;
}
static inline wpl_grid wpl_groups2(uint64_t x, uint64_t y) { return wpl_groups3(x, y, 1); }
static inline wpl_grid wpl_groups(uint64_t x) { return wpl_groups3(x, 1, 1); }

/* As many workgroups as three u32 in `buffer` say when the launch runs. `offset` is a multiple
 * of 4, and whoever writes the counts keeps them within limits.group_count. */
static inline wpl_grid wpl_indirect(wpl_buffer *buffer, uint64_t offset) {
    const wpl_grid grid = {WPL_GRID_INDIRECT, {0, 0, 0}, buffer, offset};
    return grid;
}

#endif
