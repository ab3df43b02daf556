/* The shim poses as GPUs that the machine does not have. */
#include "tour.h"

#include <stdio.h>

static void take_the_tour(uint32_t queue_count, wpl_device_info *info) {
    wpl_device *device = tour_open(queue_count);
    assert_ok(created(device));
    *info = *wpl_device_get_info(device);
    assert_ok(tour(device));
    wpl_device_close(device);
}

static void skip_on_hardware(void) {
    if (gpu_info->kind != WPL_DEVICE_SOFTWARE)
        skip(); /* the disguises fit one type and one queue */
    shim_reset();
}

enum { ON_DEVICE, CACHED_BUT_NOT_COHERENT, COHERENT, TYPE_COUNT };
static uint32_t types_used;

static VKAPI_ATTR void VKAPI_CALL three_types(VkPhysicalDevice physical,
                                              VkPhysicalDeviceMemoryProperties *memory) {
    shim.real.vkGetPhysicalDeviceMemoryProperties(physical, memory);
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    memory->memoryTypeCount = TYPE_COUNT;
    memory->memoryTypes[ON_DEVICE] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    memory->memoryTypes[CACHED_BUT_NOT_COHERENT] =
        (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0};
    memory->memoryTypes[COHERENT] =
        (VkMemoryType){visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0};
}

static VKAPI_ATTR void VKAPI_CALL any_type(VkDevice device, VkBuffer buffer,
                                           VkMemoryRequirements *needs) {
    shim.real.vkGetBufferMemoryRequirements(device, buffer, needs);
    needs->memoryTypeBits = (1 << TYPE_COUNT) - 1;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *callbacks,
                                               VkDeviceMemory *memory) {
    VkMemoryAllocateInfo real = *info;
    types_used |= 1U << info->memoryTypeIndex;
    real.memoryTypeIndex = 0;
    return shim.real.vkAllocateMemory(device, &real, callbacks, memory);
}

TEST(memory_that_is_not_coherent_is_never_mapped) {
    skip_on_hardware();
    shim.replaced.vkGetPhysicalDeviceMemoryProperties = three_types;
    shim.replaced.vkGetBufferMemoryRequirements = any_type;
    shim.replaced.vkAllocateMemory = allocate;
    wpl_device_info info;
    take_the_tour(0, &info);
    assert_false(info.unified_memory);
    assert_int_equal(types_used, 1 << ON_DEVICE | 1 << COHERENT);
}

enum { GRAPHICS_FAMILY, COPY_FAMILY, COMPUTE_FAMILY, FAMILY_COUNT };
static uint32_t timestamp_bits, families_used, semaphore_waits;

static VKAPI_ATTR void VKAPI_CALL three_families(VkPhysicalDevice physical, uint32_t *count,
                                                 VkQueueFamilyProperties *families) {
    (void)physical;
    const VkQueueFlags flags[] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
                                  VK_QUEUE_TRANSFER_BIT, VK_QUEUE_COMPUTE_BIT};
    *count = FAMILY_COUNT;
    for (uint32_t i = 0; families && i < FAMILY_COUNT; i++)
        families[i] = (VkQueueFamilyProperties){flags[i], 2, timestamp_bits, {1, 1, 1}};
}

static VKAPI_ATTR VkResult VKAPI_CALL create_with_one_queue(VkPhysicalDevice physical,
                                                            const VkDeviceCreateInfo *info,
                                                            const VkAllocationCallbacks *callbacks,
                                                            VkDevice *device) {
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    VkDeviceCreateInfo real = *info;
    queue.queueFamilyIndex = 0;
    queue.queueCount = real.queueCreateInfoCount = 1;
    real.pQueueCreateInfos = &queue;
    return shim.real.vkCreateDevice(physical, &real, callbacks, device);
}

static VKAPI_ATTR void VKAPI_CALL the_one_queue(VkDevice device, uint32_t family, uint32_t index,
                                                VkQueue *queue) {
    (void)family, (void)index;
    shim.real.vkGetDeviceQueue(device, 0, 0, queue);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice device,
                                                  const VkCommandPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *callbacks,
                                                  VkCommandPool *pool) {
    VkCommandPoolCreateInfo real = *info;
    families_used |= 1U << info->queueFamilyIndex;
    real.queueFamilyIndex = 0;
    return shim.real.vkCreateCommandPool(device, &real, callbacks, pool);
}

/* What two families use must be shared between them. */
#define CREATE_SHARED(name, function, Info, Handle)                                                \
    static VKAPI_ATTR VkResult VKAPI_CALL name(VkDevice device, const Info *info,                  \
                                               const VkAllocationCallbacks *callbacks,             \
                                               Handle handle) {                                    \
        Info real = *info;                                                                         \
        assert_int_equal(info->sharingMode, VK_SHARING_MODE_CONCURRENT);                           \
        assert_int_equal(info->pQueueFamilyIndices[0] + info->pQueueFamilyIndices[1],              \
                         COPY_FAMILY + COMPUTE_FAMILY);                                            \
        real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;                                              \
        return shim.real.function(device, &real, callbacks, handle);                               \
    }
CREATE_SHARED(create_buffer, vkCreateBuffer, VkBufferCreateInfo, VkBuffer *)
CREATE_SHARED(create_image, vkCreateImage, VkImageCreateInfo, VkImage *)

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *work, VkFence fence) {
    semaphore_waits += work->waitSemaphoreCount;
    return shim.real.vkQueueSubmit(queue, count, work, fence);
}

TEST(streams_on_separate_families_meet_through_semaphores) {
    if (!gpu_info->has[WPL_FEATURE_TIMELINE_SEMAPHORES]) skip();
    skip_on_hardware();
    timestamp_bits = 36;
    shim.replaced.vkGetPhysicalDeviceQueueFamilyProperties = three_families;
    shim.replaced.vkCreateDevice = create_with_one_queue;
    shim.replaced.vkGetDeviceQueue = the_one_queue;
    shim.replaced.vkCreateCommandPool = create_pool;
    shim.replaced.vkCreateBuffer = create_buffer;
    shim.replaced.vkCreateImage = create_image;
    shim.replaced.vkQueueSubmit = submit;
    wpl_device_info info;
    take_the_tour(8, &info);
    assert_int_equal(info.compute_queues + info.transfer_queues, 4);
    assert_int_equal(families_used, 1 << COPY_FAMILY | 1 << COMPUTE_FAMILY);
    assert_true(semaphore_waits >= 1);
}

TEST(a_gpu_without_timestamps_does_all_but_time) {
    skip_on_hardware();
    timestamp_bits = 0;
    shim.replaced.vkGetPhysicalDeviceQueueFamilyProperties = three_families;
    wpl_device *device = tour_open(0);
    assert_ok(tour(device));
    assert_fails(created(wpl_timer_create(device)), WPL_ERROR_UNSUPPORTED, "has no timestamps");
    assert_fails(wpl_profile_start(device, NULL), WPL_ERROR_UNSUPPORTED, "has no timestamps");
    wpl_device_close(device);
}

static uint32_t api_version;

static VKAPI_ATTR void VKAPI_CALL coarse_properties(VkPhysicalDevice physical,
                                                    VkPhysicalDeviceProperties *properties) {
    shim.real.vkGetPhysicalDeviceProperties(physical, properties);
    properties->apiVersion = api_version;
    properties->limits.minStorageBufferOffsetAlignment = 256;
    properties->limits.minUniformBufferOffsetAlignment = 256;
}

static void assert_aligned(uint32_t count, const VkWriteDescriptorSet *writes) {
    for (const VkWriteDescriptorSet *write = writes; write < writes + count; write++)
        if (write->descriptorType >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
            assert_int_equal(write->pBufferInfo->offset % 256, 0);
}

static VKAPI_ATTR void VKAPI_CALL update(VkDevice device, uint32_t count,
                                         const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                         const VkCopyDescriptorSet *copies) {
    assert_aligned(count, writes);
    shim.real.vkUpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static VKAPI_ATTR void VKAPI_CALL push(VkCommandBuffer commands, VkPipelineBindPoint point,
                                       VkPipelineLayout layout, uint32_t set, uint32_t count,
                                       const VkWriteDescriptorSet *writes) {
    assert_aligned(count, writes);
    shim.real.vkCmdPushDescriptorSetKHR(commands, point, layout, set, count, writes);
}

TEST(vulkan_1_1_with_coarse_alignment_works_and_1_0_is_told_what_to_do) {
    shim_reset();
    shim.replaced.vkGetPhysicalDeviceProperties = coarse_properties;
    shim.replaced.vkUpdateDescriptorSets = update;
    shim.replaced.vkCmdPushDescriptorSetKHR = push;
    api_version = VK_API_VERSION_1_1;
    wpl_device_info info;
    take_the_tour(0, &info);
    assert_int_equal(info.limits.storage_alignment, 256);
    api_version = VK_API_VERSION_1_0;
    assert_fails(created(tour_open(0)), WPL_ERROR_NO_DEVICE,
                 "has Vulkan 1.0, and Warpline needs 1.1");
}

static const char SUBSET[] = "VK_KHR_portability_subset";
static bool subset_enabled;

static VKAPI_ATTR VkResult VKAPI_CALL only_the_subset(VkPhysicalDevice physical, const char *layer,
                                                      uint32_t *count,
                                                      VkExtensionProperties *extensions) {
    (void)physical, (void)layer;
    *count = 1;
    if (extensions)
        snprintf(extensions->extensionName, sizeof extensions->extensionName, "%s", SUBSET);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_without_subset(VkPhysicalDevice physical,
                                                            const VkDeviceCreateInfo *info,
                                                            const VkAllocationCallbacks *callbacks,
                                                            VkDevice *device) {
    VkDeviceCreateInfo real = *info;
    subset_enabled =
        info->enabledExtensionCount == 1 && strcmp(info->ppEnabledExtensionNames[0], SUBSET) == 0;
    real.enabledExtensionCount = 0;
    return shim.real.vkCreateDevice(physical, &real, callbacks, device);
}

TEST(a_portability_subset_is_enabled) {
    shim_reset();
    shim.replaced.vkEnumerateDeviceExtensionProperties = only_the_subset;
    shim.replaced.vkCreateDevice = create_without_subset;
    wpl_device_info info;
    take_the_tour(0, &info);
    assert_true(subset_enabled);
}

TEST(no_driver_and_no_gpu_each_say_what_to_install) {
    shim_reset();
    shim.failure = VK_ERROR_INCOMPATIBLE_DRIVER;
    shim.fail_at.vkCreateInstance = 1;
    assert_fails(created(tour_open(0)), WPL_ERROR_NO_DEVICE, "no Vulkan 1.1 driver. Install");
    shim_reset();
    shim.failure = VK_ERROR_INITIALIZATION_FAILED;
    shim.fail_at.vkEnumeratePhysicalDevices = 1;
    assert_fails(created(tour_open(0)), WPL_ERROR_NO_DEVICE,
                 "no Vulkan driver found a GPU. Install");
}

GPU_MAIN(GPU_TEST(memory_that_is_not_coherent_is_never_mapped),
         GPU_TEST(streams_on_separate_families_meet_through_semaphores),
         GPU_TEST(a_gpu_without_timestamps_does_all_but_time),
         GPU_TEST(vulkan_1_1_with_coarse_alignment_works_and_1_0_is_told_what_to_do),
         GPU_TEST(a_portability_subset_is_enabled),
         GPU_TEST(no_driver_and_no_gpu_each_say_what_to_install))
