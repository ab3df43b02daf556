/* Buffers and images. */
#ifndef WARPLINE_CORE_RESOURCE_H
#define WARPLINE_CORE_RESOURCE_H

#include "base.h"

typedef struct wpl_buffer_desc {
    uint64_t size;      /* may be 0 */
    const void *data;   /* `size` bytes to start with; default: zeros */
    bool uninitialized; /* skips the zeros */
    bool mapped;        /* lives in host memory that the GPU reaches: see wpl_buffer_map */
    const char *label;
} wpl_buffer_desc;

WPL_API wpl_buffer *wpl_buffer_create(wpl_device *device, const wpl_buffer_desc *desc);

/* A range of `buffer` that serves wherever a buffer does, and is destroyed like one.
 * It shares the bytes and keeps them alive. `size` may be WPL_WHOLE. */
WPL_API wpl_buffer *wpl_buffer_slice(wpl_buffer *buffer, uint64_t offset, uint64_t size);

WPL_API void wpl_buffer_destroy(wpl_buffer *buffer);

/* 0 for NULL. */
WPL_API uint64_t wpl_buffer_size(const wpl_buffer *buffer);

/* The bytes of a buffer created `mapped`, for as long as it lives; an error for any other.
 * Wait for the work that uses a range before you touch it. */
WPL_API void *wpl_buffer_map(wpl_buffer *buffer);

/* Named as in GLSL's layout qualifiers. */
typedef enum wpl_format {
    WPL_FORMAT_RGBA8, /* the default */
    WPL_FORMAT_RG8,
    WPL_FORMAT_R8,
    WPL_FORMAT_BGRA8,
    WPL_FORMAT_RGBA8_SNORM,
    WPL_FORMAT_RGBA16,
    WPL_FORMAT_RG16,
    WPL_FORMAT_R16,
    WPL_FORMAT_RGB10_A2,
    WPL_FORMAT_R11F_G11F_B10F,
    WPL_FORMAT_RGBA16F,
    WPL_FORMAT_RG16F,
    WPL_FORMAT_R16F,
    WPL_FORMAT_RGBA32F,
    WPL_FORMAT_RG32F,
    WPL_FORMAT_R32F,
    WPL_FORMAT_RGBA32UI,
    WPL_FORMAT_RG32UI,
    WPL_FORMAT_R32UI,
    WPL_FORMAT_RGBA16UI,
    WPL_FORMAT_R16UI,
    WPL_FORMAT_RGBA8UI,
    WPL_FORMAT_R8UI,
    WPL_FORMAT_RGBA32I,
    WPL_FORMAT_RG32I,
    WPL_FORMAT_R32I,
    WPL_FORMAT_RGBA16I,
    WPL_FORMAT_RGBA8I,
    WPL_FORMAT_SRGB8_A8, /* for sampling only, on most devices */
    WPL_FORMAT_ANY       /* in reflection: the kernel declares no format */
} wpl_format;

typedef struct wpl_format_info {
    const char *name;
    uint32_t texel_size, channels;
    wpl_type stored; /* one channel in memory; WPL_U32 for the packed formats */
    wpl_type seen;   /* what a kernel loads: WPL_F32, WPL_U32 or WPL_I32 */
} wpl_format_info;

/* NULL for what is no format. */
WPL_API const wpl_format_info *wpl_format_get_info(wpl_format format);

typedef struct wpl_image_desc {
    uint32_t width, height;
    uint32_t depth; /* 0 for a 2D image */
    wpl_format format;
    const void *data; /* tightly packed texels to start with; default: zeros */
    const char *label;
} wpl_image_desc;

WPL_API wpl_image *wpl_image_create(wpl_device *device, const wpl_image_desc *desc);
WPL_API void wpl_image_destroy(wpl_image *image);

/* The image's size, format and label; `data` is NULL. All zero for NULL. */
WPL_API wpl_image_desc wpl_image_get_desc(const wpl_image *image);

/* The bytes of the image when tightly packed, as transfers see it. */
WPL_API uint64_t wpl_image_size(const wpl_image *image);

typedef enum wpl_filter {
    WPL_FILTER_DEFAULT, /* linear where the device can filter the format, else nearest */
    WPL_FILTER_LINEAR,
    WPL_FILTER_NEAREST
} wpl_filter;

typedef enum wpl_wrap { WPL_WRAP_CLAMP, WPL_WRAP_REPEAT, WPL_WRAP_MIRROR, WPL_WRAP_ZERO } wpl_wrap;

#endif
