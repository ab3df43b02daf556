/* A host that reaches Vulkan through libvulkan or, with OWN_VOLK, through volk's globals. Those
 * must stay its own while the engine runs, as a guest and on a second device. */
#ifdef OWN_VOLK
#define VOLK_IMPLEMENTATION
#include <volk.h>
#else
#include <vulkan/vulkan.h>
#define volkInitialize() VK_SUCCESS
#define volkLoadInstance(instance) (void)(instance)
#define volkLoadDevice(device) (void)(device)
#define volkGetLoadedInstance() vk.instance
#endif

#include "../halve.h"
#include "halve.comp.h"

#include <warpline/vulkan.h>

static wpl_vk_handles open_vulkan(void) {
    wpl_vk_handles vk = {0};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    CHECK(volkInitialize() == VK_SUCCESS);
    CHECK(vkCreateInstance(&instance, NULL, &vk.instance) == VK_SUCCESS);
    volkLoadInstance(vk.instance);
    CHECK(vkEnumeratePhysicalDevices(vk.instance, &(uint32_t){1}, &vk.physical_device) >= 0);

    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(vk.physical_device, &device, NULL, &vk.device) == VK_SUCCESS);
    volkLoadDevice(vk.device);
    vkGetDeviceQueue(vk.device, 0, 0, &vk.queue);
    vk.get_instance_proc_addr = vkGetInstanceProcAddr;
    return vk;
}

int main(void) {
    const wpl_vk_handles vk = open_vulkan();
    const PFN_vkQueueWaitIdle wait_idle = vkQueueWaitIdle;

    wpl_device *guest = wpl_vk_adopt(&(wpl_vk_host_desc){.handles = vk});
    check_halving_on_new_device(&halve_kernel, NULL);
    check_halving(guest, &halve_kernel, NULL);
    wpl_device_close(guest);

    CHECK(vkQueueWaitIdle == wait_idle && volkGetLoadedInstance() == vk.instance);
    CHECK(vkQueueWaitIdle(vk.queue) == VK_SUCCESS);
    vkDestroyDevice(vk.device, NULL);
    vkDestroyInstance(vk.instance, NULL);
    return 0;
}
