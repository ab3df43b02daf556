#include "loader.h"

#include "platform.h"
#include "util.h"

#include <stdlib.h>

#define INSTALL_A_DRIVER                                                                           \
    "Install your GPU's Vulkan driver, or Mesa's to run on the CPU (Debian and Ubuntu: "           \
    "libvulkan1 and mesa-vulkan-drivers)"

/* volk loads through globals. Nothing calls through them outside this lock. */
static wpl_lock volk_lock;

wpl_result wpl_fail_vulkan(VkResult result, const char *function) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return wpl_fail(WPL_ERROR_MEMORY, "out of host memory in %s", function);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return wpl_fail(WPL_ERROR_MEMORY, "out of device memory in %s", function);
    case VK_ERROR_DEVICE_LOST:
        return wpl_fail(WPL_ERROR_DEVICE_LOST,
                        "the device was lost (a kernel ran too long or faulted, or the driver was "
                        "reset); close it and open it again");
    default: return wpl_fail(WPL_ERROR_DRIVER, "%s failed with VkResult %d", function, result);
    }
}

static PFN_vkGetInstanceProcAddr system_loader(void) {
    wpl_lock_acquire(&volk_lock);
    const PFN_vkGetInstanceProcAddr entry =
        volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : NULL;
    wpl_lock_release(&volk_lock);
    return entry;
}

void wpl_instance_load(wpl_instance *instance) {
#define LOAD(function)                                                                             \
    instance->function = (PFN_##function)instance->get_proc_addr(instance->handle, #function);
    WPL_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
}

void wpl_load_device_table(const wpl_instance *instance, VkDevice device,
                           struct VolkDeviceTable *table) {
    wpl_lock_acquire(&volk_lock);
    vkGetDeviceProcAddr =
        (PFN_vkGetDeviceProcAddr)instance->get_proc_addr(instance->handle, "vkGetDeviceProcAddr");
    volkLoadDeviceTable(table, device);
    wpl_lock_release(&volk_lock);
}

bool wpl_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, name) == 0) return true;
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity;
    (void)types;
    const wpl_instance *instance = user;
    instance->on_message(data->pMessage, instance->user);
    return VK_FALSE;
}

static wpl_result listen_to_validation(wpl_instance *instance) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = instance};
    VkDebugUtilsMessengerEXT messenger;
    const VkResult result =
        instance->vkCreateDebugUtilsMessengerEXT(instance->handle, &info, NULL, &messenger);
    if (result != VK_SUCCESS) return wpl_fail_vulkan(result, "vkCreateDebugUtilsMessengerEXT");
    instance->messenger = messenger;
    return WPL_OK;
}

/* Asks for the two extensions that are wanted wherever they exist. */
static wpl_result choose_extensions(wpl_instance *instance, VkInstanceCreateInfo *info,
                                    const char **names) {
    const PFN_vkEnumerateInstanceExtensionProperties enumerate =
        (PFN_vkEnumerateInstanceExtensionProperties)instance->get_proc_addr(
            NULL, "vkEnumerateInstanceExtensionProperties");
    VkExtensionProperties offered[128];
    uint32_t count = WPL_COUNT(offered);
    const VkResult result = enumerate(NULL, &count, offered);
    if (result < 0) return wpl_fail_vulkan(result, "vkEnumerateInstanceExtensionProperties");

    instance->debug_utils = wpl_has_extension(offered, count, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (instance->debug_utils)
        names[info->enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (wpl_has_extension(offered, count, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        names[info->enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        info->flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    return WPL_OK;
}

wpl_result wpl_instance_create(wpl_instance *instance, const wpl_device_desc *desc,
                               PFN_vkGetInstanceProcAddr get_proc_addr) {
    if (desc->validate && !desc->on_message)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'validate' needs 'on_message' to report to");
    *instance = (wpl_instance){.get_proc_addr = get_proc_addr ? get_proc_addr : system_loader(),
                               .api_version =
                                   desc->minimum_profile ? VK_API_VERSION_1_1 : VK_API_VERSION_1_3,
                               .on_message = desc->on_message,
                               .user = desc->user};
    if (!instance->get_proc_addr)
        return wpl_fail(WPL_ERROR_NO_DEVICE, "there is no Vulkan loader. " INSTALL_A_DRIVER);

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "Warpline",
                                           .apiVersion = instance->api_version};
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronization};
    const char *layer = "VK_LAYER_KHRONOS_validation", *extensions[3];
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = desc->validate ? &checks : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = desc->validate,
                                 .ppEnabledLayerNames = &layer,
                                 .ppEnabledExtensionNames = extensions};
    WPL_TRY(choose_extensions(instance, &info, extensions));
    if (desc->validate)
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;

    VkInstance handle;
    const VkResult result =
        ((PFN_vkCreateInstance)instance->get_proc_addr(NULL, "vkCreateInstance"))(&info, NULL,
                                                                                  &handle);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return wpl_fail(WPL_ERROR_NO_DEVICE, "there is no Vulkan 1.1 driver. " INSTALL_A_DRIVER);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "validation needs the Khronos validation layer: install the Vulkan SDK, or "
                        "vulkan-validationlayers on Debian and Ubuntu");
    if (result != VK_SUCCESS) return wpl_fail_vulkan(result, "vkCreateInstance");
    instance->handle = handle;
    wpl_instance_load(instance);
    return desc->validate ? listen_to_validation(instance) : WPL_OK;
}

void wpl_instance_destroy(wpl_instance *instance) {
    if (instance->messenger)
        instance->vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    if (instance->handle) instance->vkDestroyInstance(instance->handle, NULL);
}

wpl_result wpl_physical_devices(const wpl_instance *instance,
                                VkPhysicalDevice devices[WPL_MAX_DEVICES], uint32_t *count) {
    *count = WPL_MAX_DEVICES;
    const VkResult result = instance->vkEnumeratePhysicalDevices(instance->handle, count, devices);
    /* The loader says INITIALIZATION_FAILED when no driver finds its hardware. */
    if (result < 0 && result != VK_ERROR_INITIALIZATION_FAILED)
        return wpl_fail_vulkan(result, "vkEnumeratePhysicalDevices");
    if (result >= 0 && *count > 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_NO_DEVICE, "no Vulkan driver found a GPU. " INSTALL_A_DRIVER);
}
