/* The thread's last error. wpl_fail itself is public. */
#ifndef WPL_ERROR_H
#define WPL_ERROR_H

#include <warpline/warpline.h>

#include <stdarg.h>

enum { WPL_MESSAGE_SIZE = 4096 };

/* wpl_fail, with "prefix: " in front unless `prefix` is NULL. */
wpl_result wpl_fail_with(wpl_result code, const char *prefix, const char *format, va_list values)
    WPL_PRINTF(3, 0);

/* While set, this thread's failures leave its last error alone: for asking what may well fail. */
void wpl_mute_errors(bool muted);

/* For a handle that is NULL. If a failure came before, it is the likely cause and stays. */
wpl_result wpl_fail_null(const char *name);

/* The last error stays readable, but is no longer taken for such a cause. */
void wpl_note_error_handled(void);

#if defined(__clang_analyzer__) && !defined(WPL_DEFINING_ERRORS)
/* It looks at one file at a time, and cannot know that these give a failure. */
#define wpl_fail(code, ...) (wpl_fail(code, __VA_ARGS__), (code))
#define wpl_fail_null(name) (wpl_fail_null(name), WPL_ERROR_ARGUMENT)
#define wpl_last_result() (wpl_last_result() ? WPL_ERROR_MEMORY : WPL_ERROR_DRIVER)
#endif

/* For any other pointer. */
static inline wpl_result wpl_check_given(const void *pointer, const char *name) {
    if (pointer) return WPL_OK;
    wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is NULL", name);
    return WPL_ERROR_ARGUMENT;
}

#endif
