/* Shared ownership. The user's handle, each recording that uses an object and each graph hold one
 * reference, which is all that deferred release takes. */
#ifndef WPL_OBJECT_H
#define WPL_OBJECT_H

#include "error.h"

#include <stdatomic.h>

enum { WPL_LABEL_SIZE = 64 };

/* The first member of everything that is shared. */
typedef struct wpl_object wpl_object;
struct wpl_object {
    wpl_device *device;
    void (*destroy)(wpl_object *object);
    atomic_uint references;
    _Atomic uint64_t last_holder; /* lets a recording skip an object that it already holds */
    wpl_object *previous, *next;  /* among the handles that the user holds */
    char label[WPL_LABEL_SIZE];
};

/* Starts with one reference. */
void wpl_object_init(wpl_object *object, wpl_device *device, void (*destroy)(wpl_object *),
                     const char *label);

static inline void wpl_retain(wpl_object *object) {
    atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
}

static inline void wpl_release(wpl_object *object) {
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) == 1)
        object->destroy(object);
}

/* Makes a reference the user's, which closing the device then drops. Passes NULL through. */
void *wpl_hand_out(void *handle);

/* Drops the user's reference: the body of each public destroy. Takes NULL. */
void wpl_take_back(void *handle);

/* Fails unless the handle, known to the caller as `name`, is one of this device's. */
static inline wpl_result wpl_check_handle(const void *handle, const wpl_device *device,
                                          const char *name) {
    const wpl_object *object = handle;
    if (!object) return wpl_fail_null(name);
    if (object->device == device) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' (%s) belongs to another device; make it on this one",
                    name, object->label);
}

#endif
