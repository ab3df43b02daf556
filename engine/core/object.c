#include "object.h"

#include "device.h"

void wpl_object_init(wpl_object *object, wpl_device *device, void (*destroy)(wpl_object *),
                     const char *label) {
    object->device = device;
    object->destroy = destroy;
    atomic_init(&object->references, 1);
    atomic_init(&object->last_holder, 0);
    object->label[0] = '\0';
    strncat(object->label, label, sizeof object->label - 1);
}

void *wpl_hand_out(void *handle) {
    wpl_object *object = handle;
    if (!object) return NULL;
    wpl_device *device = object->device;
    wpl_lock_acquire(&device->handles_lock);
    object->previous = NULL;
    object->next = device->handles;
    if (object->next) object->next->previous = object;
    device->handles = object;
    wpl_lock_release(&device->handles_lock);
    return object;
}

void wpl_take_back(void *handle) {
    wpl_object *object = handle;
    if (!object) return;
    wpl_device *device = object->device;
    wpl_lock_acquire(&device->handles_lock);
    *(object->previous ? &object->previous->next : &device->handles) = object->next;
    if (object->next) object->next->previous = object->previous;
    wpl_lock_release(&device->handles_lock);
    wpl_release(object);
}
