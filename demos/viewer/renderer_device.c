/* The window, the instance and the device. */
#include "renderer_state.h"

#include <stdio.h>

enum { MAX_INSTANCE_EXTENSIONS = 16, MAX_OFFERED = 64 };

wpl_result renderer_check(VkResult result, const char *function) {
    if (result >= VK_SUCCESS) return WPL_OK;
    return wpl_fail(WPL_ERROR_DRIVER, "%s failed with VkResult %d", function, result);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user) {
    (void)severity, (void)types;
    ((renderer_state *)user)->complained = true;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    return VK_FALSE;
}

static wpl_result open_window(renderer_state *s, const renderer_desc *desc) {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        s->outside.window =
            glfwCreateWindow((int)desc->width, (int)desc->height, desc->title, NULL, NULL);
    }
    if (s->outside.window) return WPL_OK;
    const char *cause = NULL;
    glfwGetError(&cause);
    return wpl_fail(WPL_ERROR_UNSUPPORTED, "cannot open a window (%s); try --headless",
                    cause ? cause : "no reason given");
}

/* MoltenVK stays hidden unless this is asked for. */
static bool has_portability_enumeration(void) {
    VkExtensionProperties offered[MAX_OFFERED];
    uint32_t count = MAX_OFFERED;
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, offered) < VK_SUCCESS) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(offered[i].extensionName, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME))
            return true;
    return false;
}

static wpl_result create_instance(renderer_state *s, const renderer_desc *desc) {
    static const char *const layer = "VK_LAYER_KHRONOS_validation";
    static const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronization};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = desc->title,
                                           .apiVersion = VK_API_VERSION_1_3};
    const char *extensions[MAX_INSTANCE_EXTENSIONS];
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .ppEnabledExtensionNames = extensions};
    uint32_t count = 0;
    if (s->outside.window) {
        const char **needed = glfwGetRequiredInstanceExtensions(&count);
        if (!needed) return wpl_fail(WPL_ERROR_NO_DEVICE, "no Vulkan driver can draw in a window");
        memcpy(extensions, needed, count * sizeof *needed);
    }
    if (has_portability_enumeration()) {
        extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    if (desc->validate) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
    }
    info.enabledExtensionCount = count;

    wpl_vk_host_desc *host = &s->outside.host;
    const VkResult result = vkCreateInstance(&info, NULL, &host->handles.instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "the Khronos validation layer is not installed");
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return wpl_fail(WPL_ERROR_NO_DEVICE, "no Vulkan driver is installed");
    WPL_TRY(renderer_check(result, "vkCreateInstance"));
    volkLoadInstance(host->handles.instance);
    host->handles.get_instance_proc_addr = vkGetInstanceProcAddr;
    host->api_version = application.apiVersion;
    host->debug_utils = desc->validate;
    return WPL_OK;
}

static wpl_result listen_to_validation(renderer_state *s) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = s};
    TRY_VK(vkCreateDebugUtilsMessengerEXT, s->outside.host.handles.instance, &info, NULL,
           &s->messenger);
    return WPL_OK;
}

static bool find_family(const renderer_state *s, VkPhysicalDevice gpu, uint32_t *family) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_OFFERED];
    uint32_t count = MAX_OFFERED;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    for (*family = 0; *family < count; ++*family) {
        VkBool32 presents = !s->surface;
        if (s->surface) vkGetPhysicalDeviceSurfaceSupportKHR(gpu, *family, s->surface, &presents);
        if (presents && (families[*family].queueFlags & needed) == needed) return true;
    }
    return false;
}

/* 0 for a GPU that will not do. */
static int rank(VkPhysicalDevice gpu, const uint8_t *wanted_uuid) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_1) return 0;

    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    vkGetPhysicalDeviceProperties2(
        gpu, &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &id});
    if (wanted_uuid && memcmp(id.deviceUUID, wanted_uuid, VK_UUID_SIZE) != 0) return 0;
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return 1;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

static wpl_result choose_gpu(renderer_state *s, const uint8_t *wanted_uuid) {
    wpl_vk_handles *handles = &s->outside.host.handles;
    VkPhysicalDevice gpus[MAX_OFFERED];
    uint32_t count = MAX_OFFERED;
    TRY_VK(vkEnumeratePhysicalDevices, handles->instance, &count, gpus);
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t family = 0;
        const int this_rank = rank(gpus[i], wanted_uuid);
        if (this_rank <= best || !find_family(s, gpus[i], &family)) continue;
        best = this_rank;
        handles->physical_device = gpus[i];
        handles->queue_family = family;
    }
    if (best) return WPL_OK;
    return wpl_fail(WPL_ERROR_NO_DEVICE, "%s draw%s",
                    wanted_uuid ? "the chosen GPU cannot" : "no Vulkan 1.1 GPU can",
                    s->surface ? " in this window; try --headless" : "");
}

/* With all that the engine wishes for. It would work on a bare device too, more slowly. */
static wpl_result create_device(renderer_state *s) {
    static const float priority = 1;
    wpl_vk_host_desc *host = &s->outside.host;
    s->wishes = wpl_vk_wishes_create(host);
    if (!s->wishes) return wpl_last_result();
    uint32_t count = s->wishes->extension_count;
    if (count >= MAX_DEVICE_EXTENSIONS) return wpl_fail(WPL_ERROR_LIMIT, "too many extensions");
    for (uint32_t i = 0; i < count; i++) s->extensions[i] = s->wishes->extensions[i];
    if (s->surface) s->extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;

    s->queue_info = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                              .queueFamilyIndex = host->handles.queue_family,
                                              .queueCount = 1,
                                              .pQueuePriorities = &priority};
    s->device_info = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                          .pNext = s->wishes->features,
                                          .queueCreateInfoCount = 1,
                                          .pQueueCreateInfos = &s->queue_info,
                                          .enabledExtensionCount = count,
                                          .ppEnabledExtensionNames = s->extensions};
    TRY_VK(vkCreateDevice, host->handles.physical_device, &s->device_info, NULL, &s->device);
    vkGetDeviceQueue(s->device, host->handles.queue_family, 0, &host->handles.queue);
    host->handles.device = s->device;
    host->device_create_info = &s->device_info;
    return WPL_OK;
}

wpl_result renderer_open_device(renderer_state *s, const renderer_desc *desc) {
    if (volkInitialize() != VK_SUCCESS)
        return wpl_fail(WPL_ERROR_NO_DEVICE, "the Vulkan loader is not installed");
    if (!desc->headless) WPL_TRY(open_window(s, desc));
    WPL_TRY(create_instance(s, desc));
    if (desc->validate) WPL_TRY(listen_to_validation(s));
    if (s->outside.window)
        TRY_VK(glfwCreateWindowSurface, s->outside.host.handles.instance, s->outside.window, NULL,
               &s->surface);
    WPL_TRY(choose_gpu(s, desc->device_uuid));
    return create_device(s);
}

void renderer_close_device(renderer_state *s) {
    VkInstance instance = s->outside.host.handles.instance;
    if (s->device) vkDestroyDevice(s->device, NULL);
    wpl_vk_wishes_destroy(s->wishes);
    if (s->surface) vkDestroySurfaceKHR(instance, s->surface, NULL);
    if (s->messenger) vkDestroyDebugUtilsMessengerEXT(instance, s->messenger, NULL);
    if (s->outside.window) glfwTerminate();
    if (instance) vkDestroyInstance(instance, NULL);
}
