/* Splicing includes ends, within its limits. The input is a kernel and then the files a, b, c and
 * d, with a ~ before each. The linker sends the engine's opens here, so no real file is read. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "input.h"

#include "core/source.h"

#include <errno.h>
#include <stdlib.h>

enum { FILES = 5 };
static char *files[FILES];

/* NOLINTBEGIN(bugprone-reserved-identifier) */
FILE *__wrap_wpl_open_file(const char *path, const char *mode);
FILE *__wrap_wpl_open_file(const char *path, const char *mode) {
    const size_t index = *path ? (size_t)(path[strlen(path) - 1] - 'a' + 1) : FILES;
    errno = ENOENT;
    return index < FILES && files[index] ? fmemopen(files[index], strlen(files[index]), mode)
                                         : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    files[0] = fuzz_text(data, size);
    for (size_t i = 1; i < FILES; i++) {
        files[i] = files[i - 1] ? strchr(files[i - 1], '~') : NULL;
        if (files[i]) *files[i]++ = '\0';
    }
    const wpl_include in_memory = {"folder/text", files[1] ? files[1] : ""};
    const wpl_kernel_desc desc = {.path = size & 1 ? "kernel" : NULL,
                                  .includes = &in_memory,
                                  .include_count = 1,
                                  .include_dirs = (const char *[]){"folder", NULL}};
    wpl_glsl glsl = {.with_lines = size & 2};
    wpl_text_add(&glsl.preamble, "", 0);
    const size_t length = files[1] ? strlen(files[0]) : size;
    if (fuzz_accepted(wpl_expand_includes(&desc, "kernel", files[0], length, &glsl)))
        fuzz_require(strlen(glsl.text.items) == glsl.text.count &&
                         glsl.text.count <= WPL_MAX_SOURCE_SIZE,
                     "plain text within the limit");
    wpl_glsl_free(&glsl);
    free(files[0]);
    return 0;
}
