/* Finds the preprocessor's directives in GLSL, past comments and continued lines. */
#ifndef WPL_DIRECTIVES_H
#define WPL_DIRECTIVES_H

#include <warpline/warpline.h>

/* A line as the preprocessor sees it, which may span several in the file. */
typedef struct wpl_line {
    const char *start, *end; /* the end is past its line break */
    uint32_t breaks;
    bool blank;         /* but for comments */
    bool beyond_ascii;  /* outside comments and strings */
    bool open_comment;  /* the text ends inside one */
    char directive[16]; /* "include", "ifndef" and so on; "" for any other line */
    char operand[1024]; /* what follows that, without comments or space around it */
} wpl_line;

/* Reads the line at `start`, in a text that ends with a zero. False at that end. */
bool wpl_read_line(const char *start, wpl_line *line);

enum { WPL_MACRO_SIZE = 128 };

/* Sets `macro` to that of the #ifndef, #define and #endif that wrap all of `text`, or to "".
 * `once` tells whether it starts with #pragma once instead. */
void wpl_find_guard(const char *text, char macro[WPL_MACRO_SIZE], bool *once);

#endif
