#include "tuned.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct setting {
    char name[WPL_LABEL_SIZE];
    uint32_t value;
} setting;

struct wpl_tuning {
    wpl_lock lock;
    atomic_bool any; /* most devices have none, and skip the lock */
    WPL_ARRAY(setting) settings;
};

static setting *find(struct wpl_tuning *tuning, const char *name) {
    for (size_t i = 0; i < tuning->settings.count; i++)
        if (strcmp(tuning->settings.items[i].name, name) == 0) return &tuning->settings.items[i];
    return NULL;
}

uint32_t wpl_tuned(wpl_device *device, const char *name, uint32_t fallback) {
    if (!device || !name || !device->tuning->any) return fallback;
    wpl_lock_acquire(&device->tuning->lock);
    const setting *found = find(device->tuning, name);
    const uint32_t value = found ? found->value : fallback;
    wpl_lock_release(&device->tuning->lock);
    return value;
}

wpl_result wpl_set_tuned(wpl_device *device, const char *name, uint32_t value) {
    WPL_TRY(wpl_check_device(device));
    if (!name || strlen(name) >= WPL_LABEL_SIZE)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a tuned value needs a name of under %d bytes",
                        WPL_LABEL_SIZE);
    struct wpl_tuning *tuning = device->tuning;
    wpl_lock_acquire(&tuning->lock);
    setting *found = find(tuning, name);
    if (!found && WPL_RESERVE(tuning->settings, 1) == WPL_OK) {
        found = &tuning->settings.items[tuning->settings.count++];
        strcpy(found->name, name);
    }
    if (found) found->value = value;
    tuning->any = true;
    wpl_lock_release(&tuning->lock);
    return found ? WPL_OK : WPL_ERROR_MEMORY;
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
    return device->tuning ? read_settings(device, getenv("WARPLINE_TUNING")) : WPL_ERROR_MEMORY;
}

void wpl_tuning_close(wpl_device *device) {
    if (device->tuning) free(device->tuning->settings.items);
    free(device->tuning);
}
