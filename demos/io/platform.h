/* All that the program's files ask of the operating system. What returns false sets errno. */
#ifndef IO_PLATFORM_H
#define IO_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { PLATFORM_PATH_SIZE = 4096 };

#ifdef _WIN32
#define PLATFORM_SEPARATORS "/\\"
#else
#define PLATFORM_SEPARATORS "/"
#endif

typedef enum platform_file_kind {
    PLATFORM_ABSENT,
    PLATFORM_FILE,
    PLATFORM_READ_ONLY_FILE,
    PLATFORM_FOLDER,
    PLATFORM_DEVICE /* or a pipe */
} platform_file_kind;

platform_file_kind platform_kind_of(const char *path);

/* From here to the end of a plain file; -1 for anything else. */
int64_t platform_bytes_left(FILE *file);

/* The one name of a file that need not exist yet: absolute, and with links followed. */
bool platform_full_path(const char *path, char full[PLATFORM_PATH_SIZE]);

/* A new file for writing, with the permissions of `model` if that exists. */
FILE *platform_create_like(const char *path, const char *model);

/* Waits until what was flushed is on the disk. */
bool platform_sync(FILE *file);

bool platform_make_folder(const char *path);

/* Gives a file a second name. */
bool platform_link(const char *path, const char *second);

/* Renames a file over another in one step. */
bool platform_replace(const char *from, const char *to);

/* Keeps stdin or stdout from translating line ends, and returns it. */
FILE *platform_binary(FILE *stream);

unsigned long platform_process_id(void);

/* Of this process; NAN where the system does not tell. */
double platform_resident_bytes(void);

void platform_sleep(unsigned milliseconds);

#endif
