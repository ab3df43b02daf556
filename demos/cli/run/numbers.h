/* Numbers on the command line. */
#ifndef RUN_NUMBERS_H
#define RUN_NUMBERS_H

#include "blocks.h"

/* Whether `text` is a list of numbers, rather than a file's name. */
bool numbers_start(const char *text);

/* "1,2.5,3" as the bytes of `layout`: each number takes the type of the scalar that it fills. */
wpl_result numbers_pack(const char *text, const wpl_layout *layout, array *bytes);

/* Sizes such as "64x64" or "640,480": false unless `text` is that and no more. */
bool numbers_parse_sizes(const char *text, array_shape *sizes);

#endif
