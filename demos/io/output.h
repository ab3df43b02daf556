/* Output files that are replaced all together, or not at all.
 *
 *     output_set outputs = {0};
 *     FILE *page = output_open(&outputs, path);
 *     if (page) fputs(html, page);
 *     if (output_finish(&outputs, page ? WPL_OK : wpl_last_result()) != WPL_OK) ...
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <warpline/warpline.h>

#include <stdio.h>

/* All zero is an empty set. */
typedef struct output_set {
    struct output_file *first;
} output_set;

/* A draft beside `path`; a device or a pipe is written directly. NULL with the error set.
 * Do not close it, and leave write errors to output_finish. */
FILE *output_open(output_set *outputs, const char *path);

/* If `result` is WPL_OK, puts every draft in its place; otherwise, or if any of that fails, leaves
 * all files as they were. Empties the set, and returns the first failure. */
wpl_result output_finish(output_set *outputs, wpl_result result);

/* Whether `path` could be written, for asking before long work. */
wpl_result output_check(const char *path);

#endif
