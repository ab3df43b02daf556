/* Windows first, then POSIX with macOS's few differences, then what builds on either. */
#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#elif defined(__APPLE__)
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#else
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "platform.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

enum { PATH_SIZE = 4096, OLD_FILE_SECONDS = 3 };

typedef struct job {
    void (*work)(void *context);
    void *context;
} job;

#ifdef _WIN32

#include <sys/utime.h>
#include <windows.h>

void wpl_lock_acquire(wpl_lock *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }

void wpl_lock_release(wpl_lock *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }

double wpl_now(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

uint32_t wpl_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

typedef HANDLE thread;

static DWORD WINAPI run_job(void *argument) {
    const job *task = argument;
    task->work(task->context);
    return 0;
}

static bool start_thread(thread *started, job *task) {
    *started = CreateThread(NULL, 0, run_job, task, 0, NULL);
    return *started != NULL;
}

static void join_thread(thread started) {
    WaitForSingleObject(started, INFINITE);
    CloseHandle(started);
}

typedef struct saved_locale {
    int mode;
    char numeric[256];
} saved_locale;

void *wpl_enter_c_locale(void) {
    saved_locale *before = malloc(sizeof *before);
    if (!before) return NULL;
    before->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (before->mode == -1) { /* an old C runtime, whose locale is the whole process's */
        free(before);
        return NULL;
    }
    snprintf(before->numeric, sizeof before->numeric, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
    return before;
}

void wpl_leave_c_locale(void *saved) {
    saved_locale *before = saved;
    if (!before) return;
    setlocale(LC_NUMERIC, before->numeric);
    _configthreadlocale(before->mode);
    free(before);
}

/* What does not fit becomes "", which names no file. */
static const wchar_t *widen(const char *text, wchar_t wide[PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, PATH_SIZE) ? wide : L"";
}
#define WIDE(text) widen(text, (wchar_t[PATH_SIZE]){0})

static bool narrow(const wchar_t *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) != 0;
}

bool wpl_get_environment(const char *name, char *value, size_t size) {
    wchar_t wide[PATH_SIZE] = L"";
    SetLastError(ERROR_SUCCESS);
    return GetEnvironmentVariableW(WIDE(name), wide, PATH_SIZE) < PATH_SIZE &&
           GetLastError() != ERROR_ENVVAR_NOT_FOUND && narrow(wide, value, size);
}

bool wpl_user_cache_folder(const char *program, char *path, size_t size) {
    char base[PATH_SIZE];
    return wpl_get_environment("LOCALAPPDATA", base, sizeof base) && *base &&
           (size_t)snprintf(path, size, "%s/%s", base, program) < size;
}

FILE *wpl_open_file(const char *path, const char *mode) { return _wfopen(WIDE(path), WIDE(mode)); }

bool wpl_replace_file(const char *from, const char *to) {
    return MoveFileExW(WIDE(from), WIDE(to), MOVEFILE_REPLACE_EXISTING);
}

void wpl_remove_file(const char *path) { DeleteFileW(WIDE(path)); }

void wpl_touch_file(const char *path) { _wutime(WIDE(path), NULL); }

static uint64_t ticks_of(FILETIME time) {
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

wpl_file_stamp wpl_stamp_file(const char *path) {
    const uint64_t ticks_a_second = 10000000;
    WIN32_FILE_ATTRIBUTE_DATA file;
    if (!GetFileAttributesExW(WIDE(path), GetFileExInfoStandard, &file))
        return (wpl_file_stamp){.is_old = true};
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    const uint64_t modified = ticks_of(file.ftLastWriteTime);
    return (wpl_file_stamp){(uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow, modified,
                            ticks_of(file.ftCreationTime),
                            modified + OLD_FILE_SECONDS * ticks_a_second < ticks_of(now)};
}

static void make_folder(const char *path) { CreateDirectoryW(WIDE(path), NULL); }

void wpl_list_folder(const char *path, void (*visit)(const wpl_file_info *file, void *context),
                     void *context) {
    char pattern[PATH_SIZE];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    WIN32_FIND_DATAW found;
    const HANDLE search = FindFirstFileW(WIDE(pattern), &found);
    if (search == INVALID_HANDLE_VALUE) return;
    do {
        wpl_file_info file = {.size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                              .modified = (int64_t)ticks_of(found.ftLastWriteTime)};
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) &&
            narrow(found.cFileName, file.name, sizeof file.name))
            visit(&file, context);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <os/lock.h>
#include <xlocale.h>

#define CACHES_IN_HOME "Library/Caches"

/* A pthread mutex there is not all zero at first. */
void wpl_lock_acquire(wpl_lock *lock) { os_unfair_lock_lock((os_unfair_lock *)lock); }

void wpl_lock_release(wpl_lock *lock) { os_unfair_lock_unlock((os_unfair_lock *)lock); }
#else
#define CACHES_IN_HOME ".cache"

_Static_assert(sizeof(wpl_lock) >= sizeof(pthread_mutex_t), "wpl_lock must hold a mutex");

void wpl_lock_acquire(wpl_lock *lock) { pthread_mutex_lock((pthread_mutex_t *)lock); }

void wpl_lock_release(wpl_lock *lock) { pthread_mutex_unlock((pthread_mutex_t *)lock); }
#endif

double wpl_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint32_t wpl_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

typedef pthread_t thread;

static void *run_job(void *argument) {
    const job *task = argument;
    task->work(task->context);
    return NULL;
}

static bool start_thread(thread *started, job *task) {
    return pthread_create(started, NULL, run_job, task) == 0;
}

static void join_thread(thread started) { pthread_join(started, NULL); }

void *wpl_enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void wpl_leave_c_locale(void *before) {
    if (before) freelocale(uselocale(before));
}

bool wpl_get_environment(const char *name, char *value, size_t size) {
    const char *found = getenv(name);
    return found && (size_t)snprintf(value, size, "%s", found) < size;
}

bool wpl_user_cache_folder(const char *program, char *path, size_t size) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && *base == '/') return (size_t)snprintf(path, size, "%s/%s", base, program) < size;
    return home && *home &&
           (size_t)snprintf(path, size, "%s/" CACHES_IN_HOME "/%s", home, program) < size;
}

FILE *wpl_open_file(const char *path, const char *mode) { return fopen(path, mode); }

bool wpl_replace_file(const char *from, const char *to) { return rename(from, to) == 0; }

void wpl_remove_file(const char *path) { unlink(path); }

void wpl_touch_file(const char *path) { utimensat(AT_FDCWD, path, NULL, 0); }

/* The time of the last change of status, which no program can set back. */
wpl_file_stamp wpl_stamp_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (wpl_file_stamp){.is_old = true};
    return (wpl_file_stamp){(uint64_t)status.st_size, (uint64_t)status.st_ctime, status.st_ino,
                            status.st_ctime + OLD_FILE_SECONDS < time(NULL)};
}

/* What is cached there will run on the GPU, so only its owner may write it. */
static void make_folder(const char *path) { mkdir(path, S_IRWXU); }

void wpl_list_folder(const char *path, void (*visit)(const wpl_file_info *file, void *context),
                     void *context) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *found; (found = readdir(folder));) {
        struct stat status;
        wpl_file_info file;
        if (strlen(found->d_name) >= sizeof file.name ||
            fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        strcpy(file.name, found->d_name);
        file.size = (uint64_t)status.st_size;
        file.modified = status.st_mtime;
        visit(&file, context);
    }
    closedir(folder);
}

#endif

void wpl_in_parallel(uint32_t count, void (*work)(void *context), void *context) {
    job task = {work, context};
    thread threads[WPL_MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < count && started < WPL_MAX_THREADS &&
           start_thread(&threads[started], &task))
        started++;
    for (uint32_t i = started; i < count; i++) work(context);
    while (started > 0) join_thread(threads[--started]);
}

void wpl_make_folders(const char *path) {
    char partial[PATH_SIZE];
    for (size_t i = 0; path[i] && i + 1 < sizeof partial; i++) {
        partial[i] = path[i];
        partial[i + 1] = '\0';
        if (!path[i + 1] || path[i + 1] == '/' || path[i + 1] == '\\') make_folder(partial);
    }
}
