#ifndef WPL_DEVICE_H
#define WPL_DEVICE_H

#include "error.h"
#include "loader.h"
#include "object.h"
#include "platform.h"
#include "util.h"

enum { WPL_MAX_STREAMS = 64, WPL_MAX_QUEUES = 10, WPL_WRAP_COUNT = WPL_WRAP_ZERO + 1 };

typedef struct wpl_queue {
    VkQueue handle;
    uint32_t family;
    bool transfers_only, can_profile;
    wpl_lock lock;
} wpl_queue;

struct wpl_device {
    struct VolkDeviceTable vk;
    VkDevice handle;
    VkPhysicalDevice physical;
    wpl_instance instance;
    wpl_device_info info;
    VkPhysicalDeviceProperties properties; /* the driver's own; info.limits are those in force */
    uint64_t timestamp_mask;

    bool adopted; /* the instance and device are a host's */
    void (*lock_queue)(void *user), (*unlock_queue)(void *user);
    void *queue_user;
    atomic_bool lost;

    wpl_queue queues[WPL_MAX_QUEUES]; /* the first is the default stream's */
    uint32_t queue_count;
    VkSampler samplers[2][WPL_WRAP_COUNT]; /* by "is linear" and wrap */

    wpl_lock handles_lock;
    wpl_object *handles;
    _Atomic uint64_t last_recording;

    /* Each belongs to the file of its name. */
    struct wpl_pool *pool;
    struct wpl_streams *streams;
    struct wpl_kernels *kernels;
    struct wpl_tables *tables;
    struct wpl_tuning *tuning;
    struct wpl_profile *profile; /* NULL when off */

    struct {
        _Atomic uint64_t launches, barriers, submits, waits, staged_bytes;
        _Atomic uint64_t reserved_memory, buffer_memory;
    } stats;
};

/* Readies a device whose Vulkan handles, info and queues are set, or closes it and gives NULL. */
wpl_device *wpl_device_start(wpl_device *device);

/* For a resource that each of the device's queues may use: the count of families, or 0 if one. */
uint32_t wpl_shared_families(const wpl_device *device, uint32_t families[2]);

/* Calls a device-level function that takes the VkDevice first, and turns failure into an error. */
#define WPL_VK(device, function, ...)                                                              \
    wpl_check_vulkan(device, (device)->vk.function((device)->handle, __VA_ARGS__), #function)

/* The same for a vkCreate or vkAllocate with callbacks. Vulkan leaves the output of a failed call
 * undefined; this leaves it null, so that clean-up can destroy it regardless. */
#define WPL_CREATE(device, function, info, output)                                                 \
    (WPL_VK(device, function, info, NULL, &(output)) == WPL_OK                                     \
         ? WPL_OK                                                                                  \
         : ((output) = VK_NULL_HANDLE, wpl_last_result()))

/* Also remembers the loss of the device. */
wpl_result wpl_check_vulkan(wpl_device *device, VkResult result, const char *function);

/* Fails for NULL and for a lost device: the first line of each create. */
wpl_result wpl_check_device(wpl_device *device);

/* Shows the label in RenderDoc and in validation messages. */
void wpl_name_object(const wpl_device *device, VkObjectType type, uint64_t handle,
                     const char *label);

#endif
