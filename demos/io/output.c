#include "output.h"

#include "platform.h"

#include <errno.h>
#include <stdlib.h>

typedef struct output_file {
    struct output_file *next;
    FILE *file;
    char target[PLATFORM_PATH_SIZE]; /* with links followed */
    char draft[PLATFORM_PATH_SIZE];  /* "" where the target is written directly */
    char backup[PLATFORM_PATH_SIZE]; /* the old file's second name, while others may yet fail */
    bool existed;
} output_file;

static wpl_result cannot_write(const char *path, const char *reason) {
    return wpl_fail(WPL_ERROR_FILE, "cannot write '%s': %s", path, reason);
}

/* In the target's folder, so that a rename can move it there, and short whatever the target is. */
static bool name_beside(const output_file *output, const char *ending, char *name) {
    size_t folder = strlen(output->target);
    while (folder > 0 && !strchr(PLATFORM_SEPARATORS, output->target[folder - 1])) folder--;
    errno = ENAMETOOLONG;
    return snprintf(name, PLATFORM_PATH_SIZE, "%.*s.warpline-%lu-%p.%s", (int)folder,
                    output->target, platform_process_id(), (const void *)output,
                    ending) < PLATFORM_PATH_SIZE;
}

static wpl_result start(const output_set *outputs, const char *path, output_file *output) {
    const platform_file_kind kind = platform_kind_of(path);
    if (kind == PLATFORM_FOLDER) return cannot_write(path, "it is a folder");
    if (kind == PLATFORM_READ_ONLY_FILE) return cannot_write(path, "it is read-only");
    if (kind == PLATFORM_DEVICE) {
        snprintf(output->target, sizeof output->target, "%s", path);
        output->file = fopen(path, "wb");
    } else if (platform_full_path(path, output->target)) {
        for (const output_file *other = outputs->first; other; other = other->next)
            if (strcmp(other->target, output->target) == 0)
                return cannot_write(path, "two outputs go to this one file");
        output->existed = kind == PLATFORM_FILE;
        if (name_beside(output, "new", output->draft))
            output->file = platform_create_like(output->draft, output->target);
    }
    return output->file ? WPL_OK : cannot_write(path, strerror(errno));
}

FILE *output_open(output_set *outputs, const char *path) {
    output_file *output = calloc(1, sizeof *output);
    if (!output) wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    if (!output || start(outputs, path, output) != WPL_OK) {
        free(output);
        return NULL;
    }
    output->next = outputs->first;
    outputs->first = output;
    return output->file;
}

static wpl_result close_draft(output_file *output, wpl_result result) {
    if (result == WPL_OK && (fflush(output->file) != 0 || ferror(output->file) ||
                             (*output->draft && !platform_sync(output->file))))
        result = cannot_write(output->target, strerror(errno));
    if (fclose(output->file) != 0 && result == WPL_OK)
        result = cannot_write(output->target, strerror(errno));
    return result;
}

/* Replaces this file and those after it, and takes that back if a later one fails. */
static wpl_result replace(output_file *output) {
    if (!output) return WPL_OK;
    if (!*output->draft) return replace(output->next);
    const bool backed_up = output->existed && output->next &&
                           name_beside(output, "old", output->backup) &&
                           platform_link(output->target, output->backup);
    const bool moved = platform_replace(output->draft, output->target);
    const wpl_result result =
        moved ? replace(output->next) : cannot_write(output->target, strerror(errno));
    if (moved && result != WPL_OK && backed_up)
        platform_replace(output->backup, output->target);
    else if (backed_up)
        remove(output->backup);
    if (moved && result != WPL_OK && !output->existed) remove(output->target);
    return result;
}

wpl_result output_finish(output_set *outputs, wpl_result result) {
    for (output_file *output = outputs->first; output; output = output->next)
        result = close_draft(output, result);
    if (result == WPL_OK) result = replace(outputs->first);
    while (outputs->first) {
        output_file *output = outputs->first;
        outputs->first = output->next;
        if (result != WPL_OK && *output->draft) remove(output->draft);
        free(output);
    }
    return result;
}

wpl_result output_check(const char *path) {
    if (platform_kind_of(path) == PLATFORM_DEVICE) return WPL_OK; /* a pipe opens only once */
    output_set trial = {0};
    const bool writable = output_open(&trial, path) != NULL;
    output_finish(&trial, WPL_PENDING);
    return writable ? WPL_OK : wpl_last_result();
}
