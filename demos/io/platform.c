#if defined(__APPLE__)
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#elif !defined(_WIN32)
#define _XOPEN_SOURCE 700    /* NOLINT(bugprone-reserved-identifier) */
#define _FILE_OFFSET_BITS 64 /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "platform.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

/* The program's manifest makes UTF-8 the encoding of every narrow string here. */
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <psapi.h>

FILE *platform_binary(FILE *stream) {
    _setmode(_fileno(stream), _O_BINARY);
    return stream;
}

double platform_resident_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters;
    if (!K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)) return NAN;
    return (double)counters.WorkingSetSize;
}

platform_file_kind platform_kind_of(const char *path) {
    if (_stricmp(path, "nul") == 0 || _stricmp(path, "con") == 0 ||
        strncmp(path, "\\\\.\\", 4) == 0)
        return PLATFORM_DEVICE;
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) return PLATFORM_ABSENT;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return PLATFORM_FOLDER;
    return attributes & FILE_ATTRIBUTE_READONLY ? PLATFORM_READ_ONLY_FILE : PLATFORM_FILE;
}

int64_t platform_bytes_left(FILE *file) {
    struct _stat64 status;
    if (_fstat64(_fileno(file), &status) != 0 || (status.st_mode & _S_IFMT) != _S_IFREG) return -1;
    return status.st_size - _ftelli64(file);
}

bool platform_full_path(const char *path, char full[PLATFORM_PATH_SIZE]) {
    return _fullpath(full, path, PLATFORM_PATH_SIZE) != NULL;
}

FILE *platform_create_like(const char *path, const char *model) {
    (void)model; /* a file takes its permissions from its folder */
    return fopen(path, "wbx");
}

bool platform_sync(FILE *file) { return _commit(_fileno(file)) == 0; }

bool platform_link(const char *path, const char *second) {
    errno = EACCES;
    return CreateHardLinkA(second, path, NULL) || CopyFileA(path, second, TRUE);
}

bool platform_replace(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

bool platform_make_folder(const char *path) {
    errno = EACCES;
    return CreateDirectoryA(path, NULL);
}

unsigned long platform_process_id(void) { return GetCurrentProcessId(); }

void platform_sleep(unsigned milliseconds) { Sleep(milliseconds); }

#else

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach/mach.h>

double platform_resident_bytes(void) {
    mach_task_basic_info_data_t info;
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    if (task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&info, &count)) return NAN;
    return (double)info.resident_size;
}
#else
double platform_resident_bytes(void) {
    double bytes = NAN;
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmRSS:", 6) == 0) bytes = strtod(line + 6, NULL) * 1024;
    if (status) fclose(status);
    return bytes;
}
#endif

FILE *platform_binary(FILE *stream) { return stream; }

platform_file_kind platform_kind_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return PLATFORM_ABSENT;
    if (S_ISDIR(status.st_mode)) return PLATFORM_FOLDER;
    if (!S_ISREG(status.st_mode)) return PLATFORM_DEVICE;
    return access(path, W_OK) == 0 ? PLATFORM_FILE : PLATFORM_READ_ONLY_FILE;
}

int64_t platform_bytes_left(FILE *file) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return -1;
    return status.st_size - ftello(file);
}

static bool join_real(const char *existing, const char *rest, char full[PLATFORM_PATH_SIZE]) {
    char *real = realpath(existing, NULL);
    if (!real) return false;
    const int length = snprintf(full, PLATFORM_PATH_SIZE, "%s%s%s", real, *rest ? "/" : "", rest);
    free(real);
    errno = ENAMETOOLONG;
    return length < PLATFORM_PATH_SIZE;
}

bool platform_full_path(const char *path, char full[PLATFORM_PATH_SIZE]) {
    if (join_real(path, "", full)) return true;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (errno != ENOENT || !*name) return false;
    char folder[PLATFORM_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    return join_real(folder, name, full);
}

FILE *platform_create_like(const char *path, const char *model) {
    struct stat status;
    const bool exists = stat(model, &status) == 0;
    const mode_t mode = exists ? status.st_mode & 0777 : 0666;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (descriptor < 0) return NULL;
    if (exists) fchmod(descriptor, mode); /* past the umask */
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        unlink(path);
    }
    return file;
}

bool platform_sync(FILE *file) {
#ifdef __APPLE__ /* whose fsync leaves the data in the drive's cache */
    if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true;
#endif
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

bool platform_link(const char *path, const char *second) { return link(path, second) == 0; }

bool platform_replace(const char *from, const char *to) { return rename(from, to) == 0; }

bool platform_make_folder(const char *path) { return mkdir(path, 0777) == 0; }

unsigned long platform_process_id(void) { return (unsigned long)getpid(); }

void platform_sleep(unsigned milliseconds) { poll(NULL, 0, (int)milliseconds); }

#endif
