/* Warpline as a guest in an OpenGL application. The rules of warpline.h hold here too.
 *
 * Every call needs the application's context (desktop OpenGL 3.3 or later) current on the calling
 * thread. None depends on GL's state or changes it, pending errors included. The library does not
 * link OpenGL, and this header needs no GL header. */
#ifndef WARPLINE_GL_H
#define WARPLINE_GL_H

#include "warpline.h"

/* glfwGetProcAddress and eglGetProcAddress are such. It must find OpenGL 1.1's functions too. */
typedef void (*wpl_gl_proc)(void);
typedef wpl_gl_proc (*wpl_gl_loader)(const char *name);

/* The bridge between one context and one device. It belongs to one thread at a time. */
typedef struct wpl_gl wpl_gl;

/* A texture or buffer that both sides use in turn. */
typedef struct wpl_gl_resource wpl_gl_resource;

/* wpl_device_open, by default on the GPU that the context runs on, where Vulkan offers that one. */
WPL_API wpl_device *wpl_gl_device_open(const wpl_device_desc *desc, wpl_gl_loader get_proc_address);

/* From best to worst. The results are the same bits on each. */
typedef enum wpl_gl_path {
    WPL_GL_SHARED,         /* one memory, ordered by semaphores: the CPU never waits */
    WPL_GL_SHARED_WAITING, /* one memory, and the CPU waits for each side in turn */
    WPL_GL_COPIED          /* copies through host memory */
} wpl_gl_path;

typedef struct wpl_gl_desc {
    wpl_gl_loader get_proc_address;
    wpl_gl_path best_path; /* rules out the better ones, for tests and comparisons */
} wpl_gl_desc;

/* Takes the best path that both drivers allow. WPL_ERROR_ARGUMENT without a current context;
 * WPL_ERROR_UNSUPPORTED for OpenGL ES or one before 3.3. */
WPL_API wpl_gl *wpl_gl_create(wpl_device *device, const wpl_gl_desc *desc);

/* Waits for the bridge's work, and destroys its resources. Call it before wpl_device_close. */
WPL_API void wpl_gl_destroy(wpl_gl *gl);

typedef struct wpl_gl_info {
    wpl_gl_path path;
    const char *explanation; /* the path in words, and why it is no better one */
} wpl_gl_info;

/* Valid while the bridge lives. NULL for NULL. */
WPL_API const wpl_gl_info *wpl_gl_get_info(const wpl_gl *gl);

/* A new GL_TEXTURE_2D or GL_TEXTURE_3D of one level, in any format but WPL_FORMAT_BGRA8, or a new
 * buffer that is neither empty nor `mapped`. On a shared path these are never copied. Do not
 * delete them, map them or give them new storage. Resources are made and destroyed outside
 * wpl_gl_begin and wpl_gl_end. */
WPL_API wpl_gl_resource *wpl_gl_create_texture(wpl_gl *gl, const wpl_image_desc *desc);
WPL_API wpl_gl_resource *wpl_gl_create_buffer(wpl_gl *gl, const wpl_buffer_desc *desc);

/* Level 0 of a GL_TEXTURE_2D of yours, or a buffer of yours. It stays yours, and must keep its
 * storage while wrapped. GL cannot export memory, so a shared path copies it on the GPU.
 * WPL_ERROR_UNSUPPORTED for an internal format that is no wpl_format. */
WPL_API wpl_gl_resource *wpl_gl_wrap_texture(wpl_gl *gl, uint32_t texture);
WPL_API wpl_gl_resource *wpl_gl_wrap_buffer(wpl_gl *gl, uint32_t buffer);

/* Waits for the bridge's work. Destroy graphs that use the resource first. */
WPL_API void wpl_gl_resource_destroy(wpl_gl_resource *resource);

/* The texture's or buffer's name in GL. 0 for NULL. */
WPL_API uint32_t wpl_gl_name(const wpl_gl_resource *resource);

/* The resource for kernels, to use on the stream of wpl_gl_begin only. Do not destroy it.
 * Row 0 of an image is row 0 of the texture. WPL_ERROR_ARGUMENT for the other kind. */
WPL_API wpl_image *wpl_gl_image(const wpl_gl_resource *resource);
WPL_API wpl_buffer *wpl_gl_buffer(const wpl_gl_resource *resource);

/* The bridge's path, or WPL_GL_COPIED where the drivers cannot share this resource. */
WPL_API wpl_gl_path wpl_gl_resource_path(const wpl_gl_resource *resource);

/* What kernels will do to a resource, which saves the copy that is not needed. */
typedef enum wpl_gl_access {
    WPL_GL_READ_WRITE,
    WPL_GL_READ,
    WPL_GL_OVERWRITE /* they write all of it before they read any */
} wpl_gl_access;

typedef struct wpl_gl_use {
    wpl_gl_resource *resource;
    wpl_gl_access access;
} wpl_gl_use;

enum { WPL_GL_MAX_USES = 64 };

/* Takes the resources from GL, after all GL commands so far, and returns the bridge's stream for
 * the work on them. GL must leave them alone until wpl_gl_end. Do not destroy the stream. */
WPL_API wpl_stream *wpl_gl_begin(wpl_gl *gl, const wpl_gl_use *uses, size_t count);

/* Gives the resources back, even after an error: later GL commands see the stream's work. Returns
 * and clears the first error since wpl_gl_begin, or that of wpl_gl_begin itself. Where the CPU
 * does not wait, what a kernel reports comes out of a later call. */
WPL_API wpl_result wpl_gl_end(wpl_gl *gl);

#endif
