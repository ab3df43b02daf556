/* All that the engine asks of the operating system. */
#ifndef WPL_PLATFORM_H
#define WPL_PLATFORM_H

#include <warpline/warpline.h>

#include <stdio.h>

/* All zero is an unlocked lock, and none needs destroying. */
typedef struct wpl_lock {
    void *storage[8];
} wpl_lock;

void wpl_lock_acquire(wpl_lock *lock);
void wpl_lock_release(wpl_lock *lock);

/* Seconds on a monotonic clock. */
double wpl_now(void);

uint32_t wpl_processor_count(void);

enum { WPL_MAX_THREADS = 16 };

/* Calls work(context) `count` times, side by side where threads can be had, and waits for all. */
void wpl_in_parallel(uint32_t count, void (*work)(void *context), void *context);

/* Puts this thread, and no other, in the "C" locale until it leaves with what this returned. */
void *wpl_enter_c_locale(void);
void wpl_leave_c_locale(void *before);

/* Paths and values are UTF-8. These two return false for what is unset or does not fit. */
bool wpl_get_environment(const char *name, char *value, size_t size);
bool wpl_user_cache_folder(const char *program, char *path, size_t size);

/* As fopen, with errno. */
FILE *wpl_open_file(const char *path, const char *mode);

/* Renames a file over another in one step. */
bool wpl_replace_file(const char *from, const char *to);

/* These do their best, and say nothing. */
void wpl_remove_file(const char *path);
void wpl_touch_file(const char *path);
void wpl_make_folders(const char *path);

/* What changes when a file is saved. All zero but for is_old where there is no such file. */
typedef struct wpl_file_stamp {
    uint64_t size, modified, identity;
    bool is_old; /* by more than the 2 s in which the coarsest file systems count */
} wpl_file_stamp;

wpl_file_stamp wpl_stamp_file(const char *path);

typedef struct wpl_file_info {
    char name[80];
    uint64_t size;
    int64_t modified; /* later is larger */
} wpl_file_info;

/* Visits each plain file in a folder whose name fits. */
void wpl_list_folder(const char *path, void (*visit)(const wpl_file_info *file, void *context),
                     void *context);

#endif
