/* Handles, results and scalar types. */
#ifndef WARPLINE_CORE_BASE_H
#define WARPLINE_CORE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WPL_LINKAGE extern "C"
#else
#define WPL_LINKAGE extern
#endif

#if defined(_WIN32) && defined(WPL_BUILDING_SHARED)
#define WPL_API WPL_LINKAGE __declspec(dllexport)
#elif defined(_WIN32)
#define WPL_API WPL_LINKAGE
#else
#define WPL_API WPL_LINKAGE __attribute__((visibility("default")))
#endif

#if defined(__MINGW32__)
#define WPL_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define WPL_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define WPL_PRINTF(string, first)
#endif

#define WPL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* As a size: everything from the offset to the end of the buffer. */
#define WPL_WHOLE UINT64_MAX

typedef struct wpl_device wpl_device;
typedef struct wpl_buffer wpl_buffer;
typedef struct wpl_image wpl_image;
typedef struct wpl_kernel wpl_kernel;
typedef struct wpl_stream wpl_stream;
typedef struct wpl_graph wpl_graph;
typedef struct wpl_timer wpl_timer;

typedef enum wpl_result {
    WPL_OK,
    WPL_PENDING,           /* not an error: the GPU has not got there yet */
    WPL_ERROR_ARGUMENT,    /* the call was wrong */
    WPL_ERROR_COMPILE,     /* the GLSL or SPIR-V was wrong */
    WPL_ERROR_FILE,        /* a file could not be read or written */
    WPL_ERROR_UNSUPPORTED, /* the device or this build lacks a feature */
    WPL_ERROR_LIMIT,       /* the job is past a limit, which the message names */
    WPL_ERROR_MEMORY,      /* out of host or device memory; the device stays usable */
    WPL_ERROR_KERNEL,      /* a kernel reported a failure through its status block */
    WPL_ERROR_NO_DEVICE,   /* no driver, or no suitable GPU */
    WPL_ERROR_DEVICE_LOST, /* final: close the device */
    WPL_ERROR_DRIVER       /* any other failure of the driver */
} wpl_result;

typedef enum wpl_type {
    WPL_F32, /* the default */
    WPL_U32,
    WPL_I32,
    WPL_F64,
    WPL_U64,
    WPL_I64,
    WPL_F16,
    WPL_U16,
    WPL_I16,
    WPL_U8,
    WPL_I8,
    WPL_BOOL,    /* four bytes, as in GLSL */
    WPL_ADDRESS, /* a buffer_reference */
    WPL_STRUCT
} wpl_type;

/* The message of this thread's last error, valid until its next one. Never NULL. */
WPL_API const char *wpl_last_error(void);

/* The code of this thread's last error: what a create that returned NULL would have said. */
WPL_API wpl_result wpl_last_result(void);

/* "f32", "u8" and so on. */
WPL_API const char *wpl_type_name(wpl_type type);

/* The bytes of one value; 0 for WPL_STRUCT and for what is no type. */
WPL_API uint32_t wpl_type_size(wpl_type type);

/* The library's version, such as "0.1.0". */
WPL_API const char *wpl_version(void);

#endif
