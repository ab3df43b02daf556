/* Contexts, errors and timers. */
#ifndef WARPLINE_LEGACY_GL_CONTEXT_H
#define WARPLINE_LEGACY_GL_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define LGL_EXPORT __attribute__((visibility("default")))
#elif defined(WPL_BUILDING_SHARED)
#define LGL_EXPORT __declspec(dllexport)
#else
#define LGL_EXPORT
#endif

#ifdef __cplusplus
#define LGL_API extern "C" LGL_EXPORT
#else
#define LGL_API extern LGL_EXPORT
#endif

typedef struct lgl_context lgl_context;
typedef struct lgl_timer lgl_timer;

typedef enum lgl_result {
    LGL_OK,
    LGL_ERROR_ARGUMENT,    /* the call was wrong */
    LGL_ERROR_COMPILE,     /* the GLSL was wrong */
    LGL_ERROR_UNSUPPORTED, /* the context lacks a feature */
    LGL_ERROR_LIMIT,       /* the job is past a limit, which the message names */
    LGL_ERROR_MEMORY,
    LGL_ERROR_NUMERIC,    /* a singular matrix, or no convergence */
    LGL_ERROR_NO_CONTEXT, /* no driver, no suitable GPU, or nothing current */
    LGL_ERROR_DRIVER
} lgl_result;

/* The message and code of this thread's last error. The message is never NULL. */
LGL_API const char *lgl_last_error(void);
LGL_API lgl_result lgl_last_result(void);

typedef struct lgl_context_desc {
    /* Works in the caller's current context, of either profile, which must then be current at every
     * call. Each call puts back the GL state that it changes. Make none during conditional
     * rendering or an occlusion query, and set subroutine uniforms again after one.
     * Default: a headless EGL context. */
    bool use_current;
    /* For the headless context: part of a renderer's name, in any case. Default: the device with
     * the 16 bytes of `uuid`, if that is given and found, or else the first real GPU. */
    const char *name;
    const uint8_t *uuid;
    /* Holds textures to this many texels a side, at least 16, to test what a small GPU would do. */
    int max_texture_size;
} lgl_context_desc;

typedef struct lgl_context_info {
    char renderer[256], version[256];
    uint8_t uuid[16]; /* as Vulkan reports it; zeros where the driver does not tell */
    bool software;
    bool has_control; /* OpenGL 4.3 */
    int max_texture_size;
    int row_texels;   /* where vectors wrap: a power of two, and ROW_TEXELS in kernels */
    size_t max_count; /* of a vector */
} lgl_context_info;

/* `desc` may be NULL. */
LGL_API lgl_context *lgl_context_open(const lgl_context_desc *desc);

/* Frees the context with all that was made from it. */
LGL_API void lgl_context_close(lgl_context *gl);

/* Valid until the context closes. NULL for NULL. */
LGL_API const lgl_context_info *lgl_context_get_info(const lgl_context *gl);

/* Frees the scratch arrays and tables that operations keep for their next call. */
LGL_API void lgl_context_trim(lgl_context *gl);

typedef enum lgl_mode {
    LGL_FRAGMENT, /* the default: launches are draw calls */
    LGL_CONTROL   /* the same kernels, on the same textures, run as compute shaders */
} lgl_mode;

/* For all later launches. LGL_ERROR_UNSUPPORTED for the control before OpenGL 4.3. */
LGL_API lgl_result lgl_set_mode(lgl_context *gl, lgl_mode mode);

/* How many launches there have been. */
LGL_API uint64_t lgl_pass_count(const lgl_context *gl);

/* Waits for the GPU, and returns the context's first error. */
LGL_API lgl_result lgl_wait(lgl_context *gl);

LGL_API void lgl_clear_error(lgl_context *gl);

/* Open and close an operation: a name for errors and a scope for scratch arrays, in which a host's
 * GL state is saved and restored just once. Operations nest, and hold no GL calls of your own.
 * Always close one, even if lgl_begin returns false, as it does when the context has an error.
 * `label` must live until then. lgl_end returns the context's first error. */
LGL_API bool lgl_begin(lgl_context *gl, const char *label);
LGL_API lgl_result lgl_end(lgl_context *gl);

/* Times the work between a start and a stop on the GPU's clock. Where there is none to trust, as
 * on a software driver, both wait and read the host's. Reading waits for the stop. */
LGL_API lgl_timer *lgl_timer_create(lgl_context *gl);
LGL_API void lgl_timer_destroy(lgl_timer *timer);
LGL_API lgl_result lgl_timer_start(lgl_context *gl, lgl_timer *timer);
LGL_API lgl_result lgl_timer_stop(lgl_context *gl, lgl_timer *timer);
LGL_API lgl_result lgl_timer_read(lgl_context *gl, lgl_timer *timer, double *seconds);

#endif
