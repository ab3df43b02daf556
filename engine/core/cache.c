#include "cache.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_ENTRY_SIZE = 64 << 20,
    MAX_CACHE_SIZE = 256 << 20,
    SIZE_AFTER_PRUNING = 192 << 20,
    DISK_BLOCK = 4096,
    WRITES_BETWEEN_PRUNINGS = 64,
    PATH_SIZE = 4096,
    DIGEST_DIGITS = 32,
};

static const char EXTENSION[] = ".wpl";

typedef struct entry_header {
    wpl_digest name, checksum;
    uint64_t size;
} entry_header;

char *wpl_cache_folder(void) {
    char path[PATH_SIZE];
    if (!wpl_get_environment("WARPLINE_CACHE", path, sizeof path) &&
        !wpl_user_cache_folder("warpline", path, sizeof path))
        return NULL;
    char *folder = *path ? malloc(strlen(path) + 1) : NULL;
    return folder ? strcpy(folder, path) : NULL;
}

wpl_key wpl_cache_key(const wpl_device *device, const char *kind) {
    wpl_key key = {0};
    wpl_key_add_text(&key, kind);
    wpl_key_add_text(&key, WPL_VERSION);
    wpl_key_add_number(&key, device->info.vulkan_minor);
    wpl_key_add(&key, device->info.has, sizeof device->info.has);
    return key;
}

static bool entry_path(const wpl_device *device, wpl_digest name, char path[PATH_SIZE]) {
    const char *folder = device->kernels->cache_folder;
    return folder && snprintf(path, PATH_SIZE, "%s/%016" PRIx64 "%016" PRIx64 "%s", folder,
                              name.high, name.low, EXTENSION) < PATH_SIZE;
}

static void *read_entry(FILE *file, wpl_digest name, size_t *size) {
    entry_header header;
    if (fread(&header, sizeof header, 1, file) != 1 || !wpl_digests_equal(header.name, name) ||
        header.size == 0 || header.size > MAX_ENTRY_SIZE)
        return NULL;
    void *data = malloc((size_t)header.size);
    if (data && fread(data, (size_t)header.size, 1, file) == 1 &&
        wpl_digests_equal(header.checksum, wpl_digest_of(data, (size_t)header.size))) {
        *size = (size_t)header.size;
        return data;
    }
    free(data);
    return NULL;
}

void *wpl_cache_load(const wpl_device *device, wpl_digest name, size_t *size) {
    char path[PATH_SIZE];
    *size = 0;
    FILE *file = entry_path(device, name, path) ? wpl_open_file(path, "rb") : NULL;
    if (!file) return NULL;
    void *data = read_entry(file, name, size);
    fclose(file);
    if (data) wpl_touch_file(path);
    return data;
}

typedef struct listing {
    wpl_file_info *files;
    size_t count, capacity;
    uint64_t size;
} listing;

static uint64_t size_on_disk(const wpl_file_info *file) {
    return wpl_align_up(file->size + 1, DISK_BLOCK);
}

/* The folder may be one that holds the user's files too. Those are never ours to count or delete.
 */
static void list_entry(const wpl_file_info *file, void *context) {
    listing *list = context;
    if (strspn(file->name, "0123456789abcdef") != DIGEST_DIGITS ||
        strncmp(file->name + DIGEST_DIGITS, EXTENSION, strlen(EXTENSION)) != 0)
        return;
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 64;
        wpl_file_info *grown = realloc(list->files, capacity * sizeof *grown);
        if (!grown) return;
        list->files = grown;
        list->capacity = capacity;
    }
    list->files[list->count++] = *file;
    list->size += size_on_disk(file);
}

static int oldest_first(const void *left, const void *right) {
    const wpl_file_info *a = left, *b = right;
    return (a->modified > b->modified) - (a->modified < b->modified);
}

static void prune(const char *folder) {
    listing list = {0};
    wpl_list_folder(folder, list_entry, &list);
    if (list.size > MAX_CACHE_SIZE) {
        qsort(list.files, list.count, sizeof *list.files, oldest_first);
        for (size_t i = 0; i < list.count && list.size > SIZE_AFTER_PRUNING; i++) {
            char path[PATH_SIZE];
            if (snprintf(path, sizeof path, "%s/%s", folder, list.files[i].name) < PATH_SIZE)
                wpl_remove_file(path);
            list.size -= size_on_disk(&list.files[i]);
        }
    }
    free(list.files);
}

void wpl_cache_store(const wpl_device *device, wpl_digest name, const void *data, size_t size) {
    struct wpl_kernels *kernels = device->kernels;
    char path[PATH_SIZE], draft[PATH_SIZE + 64];
    if (size > MAX_ENTRY_SIZE || !entry_path(device, name, path)) return;
    const unsigned number = kernels->cache_writes++;
    if (number % WRITES_BETWEEN_PRUNINGS == 0) prune(kernels->cache_folder);
    wpl_make_folders(kernels->cache_folder);

    /* Readers see the old entry or the new one. If a crash tears it, the checksum tells. */
    snprintf(draft, sizeof draft, "%s.%" PRIx64 "-%x", path, (uint64_t)(wpl_now() * 1e9), number);
    FILE *file = wpl_open_file(draft, "wbx");
    if (!file) return;
    const entry_header header = {name, wpl_digest_of(data, size), size};
    const bool written =
        fwrite(&header, sizeof header, 1, file) == 1 && fwrite(data, size, 1, file) == 1;
    if (fclose(file) != 0 || !written || !wpl_replace_file(draft, path)) wpl_remove_file(draft);
}
