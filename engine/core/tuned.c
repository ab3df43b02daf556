#include "tuned.h"

#include "cache.h"

#include <stdlib.h>

/* Saved as they are, after one with no name, since the cache keeps no empty entry. */
typedef struct setting {
    char name[WPL_LABEL_SIZE];
    uint32_t value;
} setting;

struct wpl_tuning {
    wpl_lock lock;
    atomic_bool any;             /* most devices have none, and skip the lock */
    WPL_ARRAY(setting) settings; /* by name */
};

wpl_key wpl_tuning_key(const wpl_device *device, const char *kind) {
    wpl_key key = {0};
    wpl_key_add_text(&key, kind);
    wpl_key_add_text(&key, WPL_VERSION);
    wpl_key_add_number(&key, (uint64_t)device->info.vendor_id << 32 | device->info.device_id);
    wpl_key_add_number(&key,
                       (uint64_t)device->info.driver_version << 1 | device->info.minimum_profile);
    wpl_key_add_number(&key, device->info.subgroup_size);
    wpl_key_fold(&key, device->info.driver_uuid, sizeof device->info.driver_uuid);
    return key;
}

static wpl_digest saved_name(const wpl_device *device) {
    const wpl_key key = wpl_tuning_key(device, "tuned");
    return wpl_key_digest(&key);
}

static int compare_name(const void *name, const void *item) {
    return strcmp(name, ((const setting *)item)->name);
}

static setting *find(const struct wpl_tuning *tuning, const char *name) {
    if (tuning->settings.count == 0) return NULL;
    return bsearch(name, tuning->settings.items, tuning->settings.count, sizeof(setting),
                   compare_name);
}

uint32_t wpl_tuned(wpl_device *device, const char *name, uint32_t fallback) {
    if (!device || !name || !device->tuning->any) return fallback;
    wpl_lock_acquire(&device->tuning->lock);
    const setting *found = find(device->tuning, name);
    const uint32_t value = found ? found->value : fallback;
    wpl_lock_release(&device->tuning->lock);
    return value;
}

static wpl_result put(struct wpl_tuning *tuning, const char *name, uint32_t value) {
    setting *found = find(tuning, name);
    if (!found) {
        WPL_TRY(WPL_RESERVE(tuning->settings, 1));
        found = &tuning->settings.items[tuning->settings.count++];
        for (; found > tuning->settings.items && strcmp(found[-1].name, name) > 0; found--)
            *found = found[-1];
        *found = (setting){"", 0};
        strcpy(found->name, name);
    }
    found->value = value;
    tuning->any = tuning->settings.count > 1;
    return WPL_OK;
}

wpl_result wpl_set_tuned(wpl_device *device, const char *name, uint32_t value) {
    WPL_TRY(wpl_check_device(device));
    if (!name || !name[0] || strlen(name) >= WPL_LABEL_SIZE)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a tuned value needs a name of 1 to %d bytes",
                        WPL_LABEL_SIZE - 1);
    wpl_lock_acquire(&device->tuning->lock);
    const wpl_result result = put(device->tuning, name, value);
    wpl_lock_release(&device->tuning->lock);
    return result;
}

void wpl_clear_tuned(wpl_device *device) {
    if (!device) return;
    wpl_lock_acquire(&device->tuning->lock);
    device->tuning->settings.count = 1;
    device->tuning->any = false;
    wpl_lock_release(&device->tuning->lock);
}

wpl_result wpl_save_tuned(wpl_device *device) {
    WPL_TRY(wpl_check_device(device));
    struct wpl_tuning *tuning = device->tuning;
    wpl_lock_acquire(&tuning->lock);
    const size_t size = tuning->settings.count * sizeof(setting);
    size_t saved_size;
    wpl_cache_store(device, saved_name(device), tuning->settings.items, size);
    void *saved = wpl_cache_load(device, saved_name(device), &saved_size);
    const bool kept =
        saved && saved_size == size && memcmp(saved, tuning->settings.items, size) == 0;
    wpl_lock_release(&tuning->lock);
    free(saved);
    if (kept) return WPL_OK;
    const char *folder = device->kernels->cache_folder;
    return wpl_fail(WPL_ERROR_FILE,
                    "cannot save the tuned values in the cache (%s); set WARPLINE_CACHE to a "
                    "folder that can be written",
                    folder ? folder : "it is off");
}

static wpl_result read_saved(wpl_device *device) {
    size_t size;
    setting *saved = wpl_cache_load(device, saved_name(device), &size);
    wpl_result result = put(device->tuning, "", 0);
    for (size_t i = 0; i < size / sizeof *saved && result == WPL_OK; i++) {
        saved[i].name[WPL_LABEL_SIZE - 1] = '\0';
        result = put(device->tuning, saved[i].name, saved[i].value);
    }
    free(saved);
    return result;
}

static wpl_result read_settings(wpl_device *device, const char *text) {
    while (text && *text) {
        char name[WPL_LABEL_SIZE], digits[10];
        int length = 0;
        if (sscanf(text, " %63[^=, ]=%9[0-9] %n", name, digits, &length) != 2 ||
            (text[length] && text[length] != ','))
            return wpl_fail(WPL_ERROR_ARGUMENT,
                            "WARPLINE_TUNING must be like name=16,other=4, but has '%s'", text);
        WPL_TRY(wpl_set_tuned(device, name, (uint32_t)strtoul(digits, NULL, 10)));
        text += length + (text[length] == ',');
    }
    return WPL_OK;
}

wpl_result wpl_tuning_open(wpl_device *device) {
    device->tuning = wpl_allocate(sizeof *device->tuning);
    if (!device->tuning) return WPL_ERROR_MEMORY;
    WPL_TRY(read_saved(device));
    return read_settings(device, getenv("WARPLINE_TUNING"));
}

void wpl_tuning_close(wpl_device *device) {
    if (device->tuning) free(device->tuning->settings.items);
    free(device->tuning);
}
