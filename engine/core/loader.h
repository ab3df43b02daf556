/* Vulkan's entry points, in tables that belong to one instance or device. */
#ifndef WPL_LOADER_H
#define WPL_LOADER_H

#include <volk.h>

#include <warpline/vulkan.h>

#define WPL_INSTANCE_FUNCTIONS(X)                                                                  \
    X(vkDestroyInstance)                                                                           \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkGetPhysicalDeviceProperties)                                                               \
    X(vkGetPhysicalDeviceProperties2)                                                              \
    X(vkGetPhysicalDeviceFeatures2)                                                                \
    X(vkGetPhysicalDeviceMemoryProperties)                                                         \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                    \
    X(vkGetPhysicalDeviceFormatProperties)                                                         \
    X(vkCreateDevice)                                                                              \
    X(vkCreateDebugUtilsMessengerEXT)                                                              \
    X(vkDestroyDebugUtilsMessengerEXT)                                                             \
    X(vkSetDebugUtilsObjectNameEXT)

typedef struct wpl_instance {
    PFN_vkGetInstanceProcAddr get_proc_addr;
    VkInstance handle;
    uint32_t api_version;
    bool debug_utils;
    VkDebugUtilsMessengerEXT messenger;
    wpl_message_fn on_message;
    void *user;
#define WPL_DECLARE(function) PFN_##function function;
    WPL_INSTANCE_FUNCTIONS(WPL_DECLARE)
#undef WPL_DECLARE
} wpl_instance;

/* `get_proc_addr` may be NULL, for the system's loader. `instance` must not move afterwards,
 * and needs wpl_instance_destroy even if this fails. */
wpl_result wpl_instance_create(wpl_instance *instance, const wpl_device_desc *desc,
                               PFN_vkGetInstanceProcAddr get_proc_addr);
void wpl_instance_destroy(wpl_instance *instance);

/* Fills the table of an instance whose get_proc_addr and handle are set. */
void wpl_instance_load(wpl_instance *instance);

void wpl_load_device_table(const wpl_instance *instance, VkDevice device,
                           struct VolkDeviceTable *table);

enum { WPL_MAX_DEVICES = 64 };

/* Finding none is an error. */
wpl_result wpl_physical_devices(const wpl_instance *instance,
                                VkPhysicalDevice devices[WPL_MAX_DEVICES], uint32_t *count);

bool wpl_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name);

/* Sets the error for a failed Vulkan call, and returns its code. */
wpl_result wpl_fail_vulkan(VkResult result, const char *function);

#endif
