#include "feature_table.h"

#include "util.h"

#ifdef _WIN32
#define EXTERNAL_HANDLE "win32"
#else
#define EXTERNAL_HANDLE "fd"
#endif

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

/* Where a VkBool32 lies in a pNext chain. A type of 0 stands for nowhere. */
typedef struct place {
    VkStructureType type;
    size_t offset;
} place;

/* One thing that a feature needs; it may have several rows. */
typedef struct row {
    wpl_feature feature;
    const char *extension; /* needed below the core version */
    uint32_t core_version; /* 0: never core */
    place own;
    place merged; /* the same flag in a VkPhysicalDeviceVulkan1xFeatures, which a host may use */
} row;

/* clang-format off */
#define CORE(feature, field) \
    {WPL_FEATURE_##feature, NULL, VK_API_VERSION_1_0, \
     {STRUCTURE(FEATURES_2), offsetof(VkPhysicalDeviceFeatures2, features.field)}, {0, 0}}
#define PROMOTED(feature, minor, extension, type, Struct, field) \
    {WPL_FEATURE_##feature, extension, VK_API_VERSION_1_##minor, \
     {STRUCTURE(type##_FEATURES), offsetof(VkPhysicalDevice##Struct##Features, field)}, \
     {STRUCTURE(VULKAN_1_##minor##_FEATURES), offsetof(VkPhysicalDeviceVulkan1##minor##Features, field)}}
#define EXTENDED(feature, vendor, extension, type, Struct, field) \
    {WPL_FEATURE_##feature, "VK_" #vendor "_" extension, 0, \
     {STRUCTURE(type##_FEATURES_##vendor), offsetof(VkPhysicalDevice##Struct##Features##vendor, field)}, {0, 0}}
#define PLAIN(feature, extension) {WPL_FEATURE_##feature, extension, 0, {0, 0}, {0, 0}}

static const row rows[] = {
    CORE(F64, shaderFloat64),
    CORE(I64, shaderInt64),
    CORE(I16, shaderInt16),
    CORE(ROBUST_ACCESS, robustBufferAccess),
    CORE(DESCRIPTOR_INDEXING, shaderStorageBufferArrayDynamicIndexing),
    CORE(DESCRIPTOR_INDEXING, shaderUniformBufferArrayDynamicIndexing),
    CORE(DESCRIPTOR_INDEXING, shaderStorageImageArrayDynamicIndexing),
    CORE(DESCRIPTOR_INDEXING, shaderSampledImageArrayDynamicIndexing),
    CORE(IMAGE_EXTENDED_FORMATS, shaderStorageImageExtendedFormats),
    CORE(IMAGE_READ_ANY_FORMAT, shaderStorageImageReadWithoutFormat),
    CORE(IMAGE_WRITE_ANY_FORMAT, shaderStorageImageWriteWithoutFormat),
    PROMOTED(STORAGE_16, 1, NULL, 16BIT_STORAGE, 16BitStorage, storageBuffer16BitAccess),
    PROMOTED(UNIFORM_16, 1, NULL, 16BIT_STORAGE, 16BitStorage, uniformAndStorageBuffer16BitAccess),
    PROMOTED(PUSH_16, 1, NULL, 16BIT_STORAGE, 16BitStorage, storagePushConstant16),
    PROMOTED(VARIABLE_POINTERS, 1, NULL, VARIABLE_POINTERS, VariablePointers, variablePointersStorageBuffer),
    PROMOTED(VARIABLE_POINTERS, 1, NULL, VARIABLE_POINTERS, VariablePointers, variablePointers),
    PROMOTED(F16, 2, "VK_KHR_shader_float16_int8", SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderFloat16),
    PROMOTED(I8, 2, "VK_KHR_shader_float16_int8", SHADER_FLOAT16_INT8, ShaderFloat16Int8, shaderInt8),
    PROMOTED(STORAGE_8, 2, "VK_KHR_8bit_storage", 8BIT_STORAGE, 8BitStorage, storageBuffer8BitAccess),
    PROMOTED(UNIFORM_8, 2, "VK_KHR_8bit_storage", 8BIT_STORAGE, 8BitStorage, uniformAndStorageBuffer8BitAccess),
    PROMOTED(PUSH_8, 2, "VK_KHR_8bit_storage", 8BIT_STORAGE, 8BitStorage, storagePushConstant8),
    PROMOTED(ATOMIC_I64, 2, "VK_KHR_shader_atomic_int64", SHADER_ATOMIC_INT64, ShaderAtomicInt64, shaderBufferInt64Atomics),
    PROMOTED(SCALAR_LAYOUT, 2, "VK_EXT_scalar_block_layout", SCALAR_BLOCK_LAYOUT, ScalarBlockLayout, scalarBlockLayout),
    PROMOTED(UNIFORM_STD430, 2, "VK_KHR_uniform_buffer_standard_layout", UNIFORM_BUFFER_STANDARD_LAYOUT, UniformBufferStandardLayout, uniformBufferStandardLayout),
    PROMOTED(MEMORY_MODEL, 2, "VK_KHR_vulkan_memory_model", VULKAN_MEMORY_MODEL, VulkanMemoryModel, vulkanMemoryModel),
    PROMOTED(MEMORY_MODEL, 2, "VK_KHR_vulkan_memory_model", VULKAN_MEMORY_MODEL, VulkanMemoryModel, vulkanMemoryModelDeviceScope),
    PROMOTED(BUFFER_ADDRESS, 2, "VK_KHR_buffer_device_address", BUFFER_DEVICE_ADDRESS, BufferDeviceAddress, bufferDeviceAddress),
    PROMOTED(SUBGROUP_EXTENDED_TYPES, 2, "VK_KHR_shader_subgroup_extended_types", SHADER_SUBGROUP_EXTENDED_TYPES, ShaderSubgroupExtendedTypes, shaderSubgroupExtendedTypes),
    PROMOTED(TIMELINE_SEMAPHORES, 2, "VK_KHR_timeline_semaphore", TIMELINE_SEMAPHORE, TimelineSemaphore, timelineSemaphore),
    PROMOTED(HOST_QUERY_RESET, 2, NULL, HOST_QUERY_RESET, HostQueryReset, hostQueryReset),
    PROMOTED(SUBGROUP_SIZE_CONTROL, 3, "VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL, SubgroupSizeControl, subgroupSizeControl),
    PROMOTED(SUBGROUP_SIZE_CONTROL, 3, "VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL, SubgroupSizeControl, computeFullSubgroups),
    PROMOTED(LOCAL_SIZE_ID, 3, "VK_KHR_maintenance4", MAINTENANCE_4, Maintenance4, maintenance4),
    PROMOTED(ROBUST_IMAGES, 3, "VK_EXT_image_robustness", IMAGE_ROBUSTNESS, ImageRobustness, robustImageAccess),
    EXTENDED(ATOMIC_F32_ADD, EXT, "shader_atomic_float", SHADER_ATOMIC_FLOAT, ShaderAtomicFloat, shaderBufferFloat32Atomics),
    EXTENDED(ATOMIC_F32_ADD, EXT, "shader_atomic_float", SHADER_ATOMIC_FLOAT, ShaderAtomicFloat, shaderBufferFloat32AtomicAdd),
    EXTENDED(ATOMIC_F32_ADD, EXT, "shader_atomic_float", SHADER_ATOMIC_FLOAT, ShaderAtomicFloat, shaderSharedFloat32AtomicAdd),
    EXTENDED(SHARED_ALIASING, KHR, "workgroup_memory_explicit_layout", WORKGROUP_MEMORY_EXPLICIT_LAYOUT, WorkgroupMemoryExplicitLayout, workgroupMemoryExplicitLayout),
    EXTENDED(CLOCK, KHR, "shader_clock", SHADER_CLOCK, ShaderClock, shaderSubgroupClock),
    EXTENDED(ROBUST_RANGES, EXT, "robustness2", ROBUSTNESS_2, Robustness2, robustBufferAccess2),
    EXTENDED(PIPELINE_ROBUSTNESS, EXT, "pipeline_robustness", PIPELINE_ROBUSTNESS, PipelineRobustness, pipelineRobustness),
    EXTENDED(PIPELINE_STATISTICS, KHR, "pipeline_executable_properties", PIPELINE_EXECUTABLE_PROPERTIES, PipelineExecutableProperties, pipelineExecutableInfo),
#ifdef VK_KHR_cooperative_matrix
    EXTENDED(COOPERATIVE_MATRIX, KHR, "cooperative_matrix", COOPERATIVE_MATRIX, CooperativeMatrix, cooperativeMatrix),
#endif
    EXTENDED(COOPERATIVE_MATRIX_NV, NV, "cooperative_matrix", COOPERATIVE_MATRIX, CooperativeMatrix, cooperativeMatrix),
    PLAIN(PUSH_DESCRIPTORS, "VK_KHR_push_descriptor"),
    PLAIN(CALIBRATED_TIMESTAMPS, "VK_EXT_calibrated_timestamps"),
    PLAIN(EXTERNAL_MEMORY, "VK_KHR_external_memory_" EXTERNAL_HANDLE),
    PLAIN(EXTERNAL_SEMAPHORES, "VK_KHR_external_semaphore_" EXTERNAL_HANDLE),
};

static const char *const names[WPL_FEATURE_COUNT] = {
    "f64", "f16", "i64", "i16", "i8", "storage_16", "uniform_16", "push_16", "storage_8",
    "uniform_8", "push_8", "atomic_i64", "atomic_f32_add", "scalar_layout", "uniform_std430",
    "memory_model", "buffer_address", "variable_pointers", "descriptor_indexing",
    "image_extended_formats", "image_read_any_format", "image_write_any_format",
    "subgroup_size_control", "subgroup_extended_types", "shared_aliasing", "local_size_id", "clock",
    "cooperative_matrix", "cooperative_matrix_nv", "robust_access", "robust_ranges", "robust_images",
    "pipeline_robustness", "pipeline_statistics", "push_descriptors", "timeline_semaphores",
    "calibrated_timestamps", "external_memory", "external_semaphores", "host_query_reset",
};
/* clang-format on */

const char *wpl_feature_name(wpl_feature feature) {
    return (size_t)feature < WPL_COUNT(names) ? names[feature] : "an unknown feature";
}

wpl_result wpl_offer_open(wpl_offer *offer, const wpl_instance *instance,
                          VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    instance->vkGetPhysicalDeviceProperties(physical, &properties);
    *offer = (wpl_offer){instance, physical, WPL_MIN(properties.apiVersion, instance->api_version),
                         NULL, 0};
    uint32_t count = 0;
    VkResult result = instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL);
    if (result == VK_SUCCESS) {
        offer->extensions = wpl_allocate(count * sizeof *offer->extensions);
        if (!offer->extensions) return WPL_ERROR_MEMORY;
        result = instance->vkEnumerateDeviceExtensionProperties(physical, NULL, &count,
                                                                offer->extensions);
    }
    if (result < 0) return wpl_fail_vulkan(result, "vkEnumerateDeviceExtensionProperties");
    offer->extension_count = count;
    return WPL_OK;
}

bool wpl_offers(const wpl_offer *offer, const char *extension) {
    return wpl_has_extension(offer->extensions, offer->extension_count, extension);
}

static bool is_core(const row *need, uint32_t version) {
    return need->core_version != 0 && version >= need->core_version;
}

static VkBool32 *find_flag(const void *chain, place where) {
    for (const VkBaseInStructure *link = chain; link && where.type; link = link->pNext)
        if (link->sType == where.type) return (VkBool32 *)((const char *)link + where.offset);
    return NULL;
}

static bool is_set(const void *chain, place where) {
    const VkBool32 *flag = find_flag(chain, where);
    return flag && *flag;
}

bool wpl_lists(const char *const *extensions, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i], name) == 0) return true;
    return false;
}

void wpl_features_enabled(const VkDeviceCreateInfo *info, bool has[WPL_FEATURE_COUNT]) {
    memset(has, 0, WPL_FEATURE_COUNT * sizeof *has);
    if (!info) return;
    VkPhysicalDeviceFeatures2 first = {STRUCTURE(FEATURES_2), (void *)info->pNext, {0}};
    if (info->pEnabledFeatures) first.features = *info->pEnabledFeatures;
    const void *chain = info->pEnabledFeatures ? &first : info->pNext;

    for (size_t i = 0; i < WPL_COUNT(rows); i++) has[rows[i].feature] = true;
    for (const row *need = rows; need < rows + WPL_COUNT(rows); need++) {
        const bool listed =
            need->core_version ||
            wpl_lists(info->ppEnabledExtensionNames, info->enabledExtensionCount, need->extension);
        const bool set = !need->own.type || is_set(chain, need->own) || is_set(chain, need->merged);
        if (!listed || !set) has[need->feature] = false;
    }
}

static void request_rows(const wpl_offer *offer, const bool wanted[WPL_FEATURE_COUNT],
                         wpl_feature_request *request) {
    memset(request, 0, sizeof *request);
    request->features = &request->structs[0].largest;
    request->features->sType = STRUCTURE(FEATURES_2);
    size_t last = 0;
    for (const row *need = rows; need < rows + WPL_COUNT(rows); need++) {
        if (!wanted[need->feature]) continue;
        if (!is_core(need, offer->version)) {
            if (!need->extension || !wpl_offers(offer, need->extension)) continue;
            if (!wpl_lists(request->extensions, request->extension_count, need->extension))
                request->extensions[request->extension_count++] = need->extension;
        }
        if (!need->own.type) continue;
        if (!find_flag(request->features, need->own)) {
            request->structs[last].base.pNext = &request->structs[last + 1].base;
            request->structs[++last].base.sType = need->own.type;
        }
        *find_flag(request->features, need->own) = VK_TRUE;
    }
}

void wpl_features_request(const wpl_offer *offer, const wpl_device_info *wanted,
                          wpl_feature_request *request) {
    request_rows(offer, wanted->has, request);
    if (wanted->subgroup_operations & WPL_SUBGROUP_PARTITIONED)
        request->extensions[request->extension_count++] =
            VK_NV_SHADER_SUBGROUP_PARTITIONED_EXTENSION_NAME;
}

/* Asks for everything, lets the driver overwrite the request, and reads it back. */
void wpl_features_offered(const wpl_offer *offer, bool has[WPL_FEATURE_COUNT]) {
    for (size_t i = 0; i < WPL_FEATURE_COUNT; i++) has[i] = true;
    wpl_feature_request request;
    request_rows(offer, has, &request);
    offer->instance->vkGetPhysicalDeviceFeatures2(offer->physical, request.features);
    wpl_features_enabled(&(VkDeviceCreateInfo){.pNext = request.features,
                                               .enabledExtensionCount = request.extension_count,
                                               .ppEnabledExtensionNames = request.extensions},
                         has);
    /* Its SPIR-V extension needs SPIR-V 1.4. */
    if (offer->version < VK_API_VERSION_1_2) has[WPL_FEATURE_SHARED_ALIASING] = false;
}
