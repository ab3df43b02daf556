#define WPL_DEFINING_ERRORS
#include "error.h"

#include <stdio.h>

static _Thread_local struct {
    wpl_result code;
    bool muted;
    bool handled;   /* the caller has dealt with it, so it explains no later NULL */
    bool passed_on; /* the message already tells of a NULL that followed from it */
    char message[WPL_MESSAGE_SIZE];
} last;

const char *wpl_last_error(void) { return last.message; }

wpl_result wpl_last_result(void) { return last.code; }

void wpl_mute_errors(bool muted) { last.muted = muted; }

void wpl_note_error_handled(void) { last.handled = true; }

wpl_result wpl_fail_with(wpl_result code, const char *prefix, const char *format, va_list values) {
    if (last.muted) return code;
    char message[WPL_MESSAGE_SIZE]; /* the values may point into the last message */
    const int start = prefix ? snprintf(message, sizeof message, "%.200s: ", prefix) : 0;
    vsnprintf(message + start, sizeof message - (size_t)start, format, values);
    strcpy(last.message, message);
    last.handled = last.passed_on = false;
    return last.code = code;
}

wpl_result wpl_fail(wpl_result code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    wpl_fail_with(code, NULL, format, values);
    va_end(values);
    return code;
}

wpl_result wpl_fail_null(const char *name) {
    if (last.code == WPL_OK || last.handled)
        wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is NULL", name);
    else if (!last.passed_on)
        wpl_fail(last.code, "%s (and then '%s' was NULL)", last.message, name);
    last.passed_on = true;
    return last.code;
}
