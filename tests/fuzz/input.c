#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "input.h"

#include <stdio.h>
#include <stdlib.h>

static char folder[] = "fuzz-XXXXXX", path[256];

static void remove_files(void) {
    remove(path);
    remove(folder);
}

const char *fuzz_folder(void) {
    static bool made;
    if (!made) fuzz_require(mkdtemp(folder) && atexit(remove_files) == 0, "a scratch folder");
    made = true;
    return folder;
}

const char *fuzz_file(const char *name, const void *data, size_t size) {
    remove(path);
    snprintf(path, sizeof path, "%s/%s", fuzz_folder(), name);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
                 "a scratch file");
    return path;
}

char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text) abort();
    return memcpy(text, data, size);
}

void fuzz_require(bool holds, const char *promise) {
    if (holds) return;
    fprintf(stderr, "expected %s; the last error was: %s\n", promise, wpl_last_error());
    abort();
}

bool fuzz_accepted(wpl_result result) {
    fuzz_require(result == WPL_OK || *wpl_last_error(), "a message with each error");
    wpl_fail(WPL_ERROR_FILE, "%s", "");
    return result == WPL_OK;
}
