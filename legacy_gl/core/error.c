#include "context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local lgl_result last_code;
static _Thread_local char last_message[LGL_MESSAGE_SIZE];

const char *lgl_last_error(void) { return last_message; }

lgl_result lgl_last_result(void) { return last_code; }

lgl_result lgl_repeat_error(const lgl_context *gl) {
    if (!gl) {
        /* The failure of lgl_context_open says more than this would. */
        if (last_code == LGL_OK) lgl_fail(NULL, LGL_ERROR_ARGUMENT, "the context is NULL");
        return last_code;
    }
    if (gl->error != LGL_OK) {
        last_code = gl->error;
        strcpy(last_message, gl->message);
    }
    return gl->error;
}

static int write_labels(const lgl_context *gl) {
    int length = 0;
    for (int i = 0; gl && i < gl->depth && i < LGL_MAX_DEPTH; i++)
        if (gl->labels[i] && length < LGL_MESSAGE_SIZE / 2)
            length += sprintf(last_message + length, "%.*s: ", LGL_LABEL_SIZE, gl->labels[i]);
    return length;
}

bool lgl_fail(lgl_context *gl, lgl_result code, const char *format, ...) {
    if (gl && gl->error != LGL_OK) return false;
    const int start = write_labels(gl);
    va_list values;
    va_start(values, format);
    vsnprintf(last_message + start, sizeof last_message - (size_t)start, format, values);
    va_end(values);
    last_code = code;
    if (gl) {
        gl->error = code;
        strcpy(gl->message, last_message);
    }
    return false;
}

void lgl_clear_error(lgl_context *gl) {
    if (gl) gl->error = LGL_OK;
}

void *lgl_allocate(lgl_context *gl, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) lgl_fail(gl, LGL_ERROR_MEMORY, "out of host memory");
    return memory;
}
