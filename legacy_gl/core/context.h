/* The context, the objects that it owns, and its errors. */
#ifndef LGL_CONTEXT_H
#define LGL_CONTEXT_H

#include "headless.h"
#include "host_state.h"

#include <warpline/legacy_gl.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define LGL_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define LGL_PRINTF(string, first)
#endif

enum { LGL_MESSAGE_SIZE = 2048, LGL_MAX_DEPTH = 32, LGL_LABEL_SIZE = 128 };

/* The first member of everything that a context makes, and a link in one of its lists. */
typedef struct lgl_object lgl_object;
struct lgl_object {
    lgl_object *next, **link;
    lgl_context *gl;
    void (*release)(lgl_object *object); /* frees what it holds */
};

struct lgl_context {
    lgl_context_info info;
    lgl_headless *headless; /* NULL for a guest */
    lgl_host_state host;
    bool entered; /* GL may be called, until the outermost operation ends */

    GLuint vertex_array, framebuffer, upload_buffers[2];
    lgl_mode mode;
    uint64_t passes;
    lgl_object *owned, *builtins, *pool;
    uint64_t pool_clock;
    bool pool_used;

    int depth;
    const char *labels[LGL_MAX_DEPTH];
    lgl_result error;
    char message[LGL_MESSAGE_SIZE];
};

/* Sets the thread's last error and, unless `gl` is NULL, the context's first. Returns false. */
bool lgl_fail(lgl_context *gl, lgl_result code, const char *format, ...) LGL_PRINTF(3, 4);

/* Makes the context's first error the thread's last, and returns it. */
lgl_result lgl_repeat_error(const lgl_context *gl);

/* Checks that a pointer is not NULL, or that a handle is this context's. */
static inline bool lgl_require(lgl_context *gl, const char *name, const void *pointer) {
    if (!pointer) lgl_fail(gl, LGL_ERROR_ARGUMENT, "'%s' is NULL", name);
    return pointer;
}

static inline bool lgl_require_object(lgl_context *gl, const char *name, const void *handle) {
    if (!lgl_require(gl, name, handle)) return false;
    return ((const lgl_object *)handle)->gl == gl ||
           lgl_fail(gl, LGL_ERROR_ARGUMENT, "'%s' belongs to another context", name);
}

/* Zeroed memory, or NULL and an error. */
void *lgl_allocate(lgl_context *gl, size_t count, size_t size);

void *lgl_object_create(lgl_context *gl, lgl_object **list, size_t size,
                        void (*release)(lgl_object *object));
void lgl_object_destroy(void *handle);
void lgl_list_destroy(lgl_object *first);

/* Ends the operation of a create: the handle, or NULL if the context has an error. */
void *lgl_end_create(lgl_context *gl, void *handle);

static inline size_t lgl_divide_up(size_t a, size_t b) { return a / b + (a % b != 0); }
static inline size_t lgl_least(size_t a, size_t b) { return a < b ? a : b; }

#endif
