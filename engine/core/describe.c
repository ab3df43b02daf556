/* From Vulkan's properties to wpl_device_info. */
#include "physical.h"

#include "util.h"

#include <stdio.h>

enum { MAX_FAMILIES = 32 };

/* What Vulkan 1.1 guarantees. */
static const wpl_limits minimum_limits = {
    .group_invocations = 128,
    .group_size = {128, 128, 64},
    .group_count = {65535, 65535, 65535},
    .shared_memory = 16384,
    .push_constants = 128,
    .descriptor_sets = 4,
    .storage_buffers = 4,
    .uniform_buffers = 12,
    .storage_images = 4,
    .sampled_images = 16,
    .samplers = 16,
    .storage_alignment = 256,
    .uniform_alignment = 256,
    .storage_range = 128 * WPL_MIB,
    .uniform_range = 16384,
    .buffer_size = 1024 * WPL_MIB,
    .image_size_2d = 4096,
    .image_size_3d = 256,
};

static uint32_t get_families(const wpl_instance *instance, VkPhysicalDevice physical,
                             VkQueueFamilyProperties families[MAX_FAMILIES]) {
    uint32_t count = 0;
    instance->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    count = WPL_MIN(count, MAX_FAMILIES);
    instance->vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    return count;
}

static wpl_family family_at(const VkQueueFamilyProperties *families, uint32_t index) {
    return (wpl_family){index, families[index].queueCount, families[index].timestampValidBits};
}

/* A compute-only family submits with the least delay, and leaves the display's queue alone. */
wpl_families wpl_choose_families(const wpl_instance *instance, VkPhysicalDevice physical) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    const uint32_t count = get_families(instance, physical, families);
    wpl_families chosen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const VkQueueFlags flags =
            families[i].queueFlags &
            ~(VkQueueFlags)(VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT);
        const bool dedicated = !(flags & VK_QUEUE_GRAPHICS_BIT) && families[i].timestampValidBits;
        if ((flags & VK_QUEUE_COMPUTE_BIT) && (!chosen.compute.queue_count || dedicated))
            chosen.compute = family_at(families, i);
        if (flags == VK_QUEUE_TRANSFER_BIT && !chosen.transfer.queue_count)
            chosen.transfer = family_at(families, i);
    }
    return chosen;
}

wpl_family wpl_compute_family(const wpl_instance *instance, VkPhysicalDevice physical,
                              uint32_t index) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    const bool computes = index < get_families(instance, physical, families) &&
                          (families[index].queueFlags & VK_QUEUE_COMPUTE_BIT);
    return computes ? family_at(families, index) : (wpl_family){0};
}

static wpl_limits convert_limits(const VkPhysicalDeviceLimits *from) {
    wpl_limits limits = {
        .group_invocations = from->maxComputeWorkGroupInvocations,
        .shared_memory = from->maxComputeSharedMemorySize,
        .push_constants = from->maxPushConstantsSize,
        .descriptor_sets = from->maxBoundDescriptorSets,
        .storage_buffers = from->maxPerStageDescriptorStorageBuffers,
        .uniform_buffers = from->maxPerStageDescriptorUniformBuffers,
        .storage_images = from->maxPerStageDescriptorStorageImages,
        .sampled_images = from->maxPerStageDescriptorSampledImages,
        .samplers = from->maxPerStageDescriptorSamplers,
        .storage_alignment = (uint32_t)from->minStorageBufferOffsetAlignment,
        .uniform_alignment = (uint32_t)from->minUniformBufferOffsetAlignment,
        .storage_range = from->maxStorageBufferRange,
        .uniform_range = from->maxUniformBufferRange,
        .image_size_2d = from->maxImageDimension2D,
        .image_size_3d = from->maxImageDimension3D,
    };
    memcpy(limits.group_size, from->maxComputeWorkGroupSize, sizeof limits.group_size);
    memcpy(limits.group_count, from->maxComputeWorkGroupCount, sizeof limits.group_count);
    return limits;
}

/* Fills one struct of properties, if the GPU knows it; it stays zero otherwise. */
#define QUERY(offer, known, Struct, type, name)                                                    \
    VkPhysicalDevice##Struct name = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type};           \
    if (known) query(offer, &(name))

static void query(const wpl_offer *offer, void *properties) {
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        .pNext = properties};
    offer->instance->vkGetPhysicalDeviceProperties2(offer->physical, &head);
}

static void describe_identity(const wpl_offer *offer, wpl_device_info *info) {
    QUERY(offer, true, IDProperties, ID_PROPERTIES, id);
    memcpy(info->uuid, id.deviceUUID, sizeof info->uuid);
    memcpy(info->driver_uuid, id.driverUUID, sizeof info->driver_uuid);
    QUERY(offer,
          offer->version >= VK_API_VERSION_1_2 || wpl_offers(offer, "VK_KHR_driver_properties"),
          DriverProperties, DRIVER_PROPERTIES, driver);
    if (driver.driverName[0])
        snprintf(info->driver, sizeof info->driver, "%s %s", driver.driverName, driver.driverInfo);

    QUERY(offer, wpl_offers(offer, "VK_NV_shader_sm_builtins"), ShaderSMBuiltinsPropertiesNV,
          SHADER_SM_BUILTINS_PROPERTIES_NV, nvidia);
    QUERY(offer, wpl_offers(offer, "VK_AMD_shader_core_properties2"), ShaderCoreProperties2AMD,
          SHADER_CORE_PROPERTIES_2_AMD, amd);
    info->compute_units = nvidia.shaderSMCount + amd.activeComputeUnitCount;
}

static void describe_subgroups(const wpl_offer *offer, wpl_device_info *info) {
    QUERY(offer, true, SubgroupProperties, SUBGROUP_PROPERTIES, subgroups);
    info->subgroup_size = subgroups.subgroupSize;
    info->subgroup_operations = subgroups.supportedOperations & (2 * WPL_SUBGROUP_PARTITIONED - 1);
    if (!wpl_offers(offer, VK_NV_SHADER_SUBGROUP_PARTITIONED_EXTENSION_NAME))
        info->subgroup_operations &= ~(uint32_t)WPL_SUBGROUP_PARTITIONED;

    bool *control = &info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL];
    QUERY(offer, *control, SubgroupSizeControlProperties, SUBGROUP_SIZE_CONTROL_PROPERTIES, sizes);
    info->subgroup_size_min = *control ? sizes.minSubgroupSize : subgroups.subgroupSize;
    info->subgroup_size_max = *control ? sizes.maxSubgroupSize : subgroups.subgroupSize;
    *control = sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
}

static void describe_memory(const wpl_offer *offer, wpl_device_info *info) {
    VkPhysicalDeviceMemoryProperties memory;
    offer->instance->vkGetPhysicalDeviceMemoryProperties(offer->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory = WPL_MAX(info->memory, memory.memoryHeaps[i].size);

    const VkMemoryPropertyFlags unified = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                          VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (const VkMemoryType *type = memory.memoryTypes;
         type < memory.memoryTypes + memory.memoryTypeCount; type++)
        if ((type->propertyFlags & unified) == unified && info->kind != WPL_DEVICE_DISCRETE &&
            memory.memoryHeaps[type->heapIndex].size == info->memory)
            info->unified_memory = true;

    QUERY(offer, true, Maintenance3Properties, MAINTENANCE_3_PROPERTIES, allocation);
    QUERY(offer, info->has[WPL_FEATURE_LOCAL_SIZE_ID], Maintenance4Properties,
          MAINTENANCE_4_PROPERTIES, buffer);
    info->limits.buffer_size = allocation.maxMemoryAllocationSize;
    if (buffer.maxBufferSize)
        info->limits.buffer_size = WPL_MIN(info->limits.buffer_size, buffer.maxBufferSize);
}

/* Timestamps stay: without them nothing could be measured under the profile. */
static void hold_to_minimum(wpl_device_info *info) {
    const bool robust = info->has[WPL_FEATURE_ROBUST_ACCESS];
    memset(info->has, 0, sizeof info->has);
    info->has[WPL_FEATURE_ROBUST_ACCESS] = robust;
    info->minimum_profile = true;
    info->limits = minimum_limits;
    info->subgroup_operations = WPL_SUBGROUP_BASIC;
    info->unified_memory = false;
    info->compute_queues = 1;
    info->transfer_queues = 0;
    info->matrix_shape_count = 0;
}

void wpl_describe(const wpl_offer *offer, bool minimum_profile, wpl_device_info *info) {
    VkPhysicalDeviceProperties properties;
    offer->instance->vkGetPhysicalDeviceProperties(offer->physical, &properties);
    const wpl_families families = wpl_choose_families(offer->instance, offer->physical);
    *info = (wpl_device_info){
        .kind = (wpl_device_kind)properties.deviceType,
        .usable = offer->version >= VK_API_VERSION_1_1 && families.compute.queue_count > 0,
        .vendor_id = properties.vendorID,
        .device_id = properties.deviceID,
        .driver_version = properties.driverVersion,
        .vulkan_major = VK_API_VERSION_MAJOR(offer->version),
        .vulkan_minor = VK_API_VERSION_MINOR(offer->version),
        .compute_queues = families.compute.queue_count,
        .transfer_queues = families.transfer.queue_count,
        .timestamp_period =
            families.compute.timestamp_bits ? properties.limits.timestampPeriod * 1e-9 : 0,
        .limits = convert_limits(&properties.limits)};
    snprintf(info->name, sizeof info->name, "%s", properties.deviceName);
    snprintf(info->driver, sizeof info->driver, "version %#x", properties.driverVersion);
    if (!info->usable) return;

    wpl_features_offered(offer, info->has);
    describe_identity(offer, info);
    describe_subgroups(offer, info);
    describe_memory(offer, info);
    wpl_describe_matrices(offer, info);
    if (minimum_profile) hold_to_minimum(info);
}
