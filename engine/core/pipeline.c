#include "pipeline.h"

#include "cache.h"

#include <stdlib.h>

enum { GUARANTEED_PUSH_DESCRIPTORS = 32 };

static wpl_result create_set_layout(wpl_device *device, wpl_program *program, uint32_t set) {
    VkDescriptorSetLayoutBinding bindings[WPL_MAX_BINDINGS];
    uint32_t count = 0, descriptors = 0;
    for (uint32_t i = 0; i < program->binding_count; i++) {
        const wpl_parameter *parameter = &program->info.parameters[i];
        if (parameter->set != set || !(program->used_bindings >> i & 1)) continue;
        descriptors++;
        if (parameter->array_index > 0 && count > 0)
            bindings[count - 1].descriptorCount++;
        else
            bindings[count++] = (VkDescriptorSetLayoutBinding){
                parameter->binding, wpl_descriptor_type(parameter->kind), 1,
                VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    /* Arrays of bindings are not pushed: lavapipe 22 puts their elements in the wrong places. */
    const bool pushed = set == 0 && device->info.has[WPL_FEATURE_PUSH_DESCRIPTORS] && count > 0 &&
                        count == descriptors && count <= GUARANTEED_PUSH_DESCRIPTORS;
    program->pushes_first_set |= pushed;
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = pushed ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0,
        .bindingCount = count,
        .pBindings = bindings};
    VkDescriptorSetLayout layout;
    WPL_TRY(WPL_VK(device, vkCreateDescriptorSetLayout, &info, NULL, &layout));
    program->set_layouts[program->set_count++] = layout;
    return WPL_OK;
}

static wpl_result create_layout(wpl_device *device, wpl_program *program) {
    for (uint32_t i = 0; i < program->binding_count; i++)
        while (program->used_bindings >> i & 1 &&
               program->set_count <= program->info.parameters[i].set)
            WPL_TRY(create_set_layout(device, program, program->set_count));
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, program->push_size};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = program->set_count,
                                             .pSetLayouts = program->set_layouts,
                                             .pushConstantRangeCount = program->push_size > 0,
                                             .pPushConstantRanges = &push};
    VkPipelineLayout layout;
    WPL_TRY(WPL_VK(device, vkCreatePipelineLayout, &info, NULL, &layout));
    program->layout = layout;
    return WPL_OK;
}

/* Sets `must_ask` unless `size` is the only one that the device has. */
static wpl_result check_subgroup_size(const wpl_device *device, const wpl_program *program,
                                      uint32_t size, bool *must_ask) {
    if (!device->info.has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL])
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "subgroup_size needs the feature %s, which this "
                        "device lacks; leave it 0 and read gl_SubgroupSize",
                        wpl_feature_name(WPL_FEATURE_SUBGROUP_SIZE_CONTROL));
    VkPhysicalDeviceSubgroupSizeControlProperties control = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &control};
    device->instance.vkGetPhysicalDeviceProperties2(device->physical, &properties);
    *must_ask = control.minSubgroupSize != control.maxSubgroupSize;

    const uint32_t *group = program->info.group_size;
    if (size & (size - 1) || size < control.minSubgroupSize || size > control.maxSubgroupSize)
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "subgroup_size is %u, and this device has the "
                        "powers of two from %u to %u",
                        size, control.minSubgroupSize, control.maxSubgroupSize);
    if (*must_ask && !(control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "this device picks a kernel's subgroup size itself; "
                                               "leave subgroup_size 0 and read gl_SubgroupSize");
    if (group[0] % size != 0)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "full subgroups of %u need a local_size_x that is a "
                        "multiple of %u, not %u",
                        size, size, group[0]);
    if (*must_ask && group[0] * group[1] * group[2] / size > control.maxComputeWorkgroupSubgroups)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "a workgroup may have at most %u subgroups; make "
                        "local_size smaller",
                        control.maxComputeWorkgroupSubgroups);
    return WPL_OK;
}

/* All that the driver's code for this pipeline depends on. */
static wpl_digest pipeline_digest(const wpl_device *device, const wpl_kernel_desc *desc,
                                  const wpl_spirv *module,
                                  const VkComputePipelineCreateInfo *info) {
    const VkSpecializationInfo *constants = info->stage.pSpecializationInfo;
    wpl_key key = wpl_cache_key(device, "pipeline");
    wpl_key_add(&key, device->properties.pipelineCacheUUID, VK_UUID_SIZE);
    wpl_key_add(&key, device->info.driver_uuid, sizeof device->info.driver_uuid);
    wpl_key_add_number(&key, device->properties.driverVersion);
    wpl_key_add_number(&key, device->properties.vendorID);
    wpl_key_add_number(&key, device->properties.deviceID);
    wpl_key_add_number(&key, sizeof(void *));
    wpl_key_add_number(&key, (uint64_t)desc->subgroup_size << 1 | desc->unchecked);
    wpl_key_fold(&key, module->words, module->word_count * sizeof *module->words);
    wpl_key_add_number(&key, info->flags);
    if (constants) wpl_key_fold(&key, constants->pData, constants->dataSize);
    return wpl_key_digest(&key);
}

static void save_code(wpl_device *device, VkPipelineCache cache, wpl_digest digest) {
    size_t size = 0;
    if (device->vk.vkGetPipelineCacheData(device->handle, cache, &size, NULL) != VK_SUCCESS ||
        size <= sizeof(VkPipelineCacheHeaderVersionOne))
        return;
    void *code = malloc(size);
    if (code && device->vk.vkGetPipelineCacheData(device->handle, cache, &size, code) == VK_SUCCESS)
        wpl_cache_store(device, digest, code, size);
    free(code);
}

/* Each pipeline has a VkPipelineCache and a file of its own, so that processes never have to merge
 * theirs, and a start loads only what it needs. */
static wpl_result create_cached(wpl_device *device, const VkComputePipelineCreateInfo *info,
                                wpl_digest digest, wpl_program *program) {
    VkPipelineCacheCreateInfo cache_info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    void *code = wpl_cache_load(device, digest, &cache_info.initialDataSize);
    cache_info.pInitialData = code;
    VkPipelineCache cache = VK_NULL_HANDLE;
    if (!device->kernels->cache_folder ||
        device->vk.vkCreatePipelineCache(device->handle, &cache_info, NULL, &cache) != VK_SUCCESS)
        cache = VK_NULL_HANDLE;

    VkPipeline pipeline;
    const wpl_result result =
        WPL_VK(device, vkCreateComputePipelines, cache, 1, info, NULL, &pipeline);
    if (result == WPL_OK) program->pipeline = pipeline;
    if (result == WPL_OK && cache && !code) save_code(device, cache, digest);
    device->vk.vkDestroyPipelineCache(device->handle, cache, NULL);
    free(code);
    return result;
}

static wpl_result create_pipeline(wpl_device *device, const wpl_kernel_desc *desc,
                                  const wpl_spirv *module, const VkSpecializationInfo *constants,
                                  wpl_program *program) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = desc->subgroup_size};
    const VkPipelineRobustnessCreateInfoEXT unchecked = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
        .uniformBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT,
        .images = VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = module->entry_name,
                  .pSpecializationInfo = constants->mapEntryCount ? constants : NULL},
        .layout = program->layout};
    if (desc->unchecked && device->info.has[WPL_FEATURE_PIPELINE_ROBUSTNESS])
        info.pNext = &unchecked;
    program->has_statistics = device->profile && device->info.has[WPL_FEATURE_PIPELINE_STATISTICS];
    if (program->has_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (desc->subgroup_size) {
        bool must_ask = false;
        WPL_TRY(check_subgroup_size(device, program, desc->subgroup_size, &must_ask));
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
        info.stage.pNext = must_ask ? &subgroup : NULL;
    }

    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = module->word_count * sizeof *module->words,
                                           .pCode = module->words};
    WPL_TRY(WPL_VK(device, vkCreateShaderModule, &code, NULL, &info.stage.module));
    const wpl_result result =
        create_cached(device, &info, pipeline_digest(device, desc, module, &info), program);
    device->vk.vkDestroyShaderModule(device->handle, info.stage.module, NULL);
    return result;
}

wpl_result wpl_pipeline_create(wpl_device *device, const wpl_kernel_desc *desc,
                               const wpl_spirv *module, const wpl_constant *constants,
                               uint32_t constant_count, wpl_program *program) {
    VkSpecializationMapEntry *entries =
        wpl_heap_allocate(&program->heap, constant_count * sizeof *entries);
    if (!entries) return WPL_ERROR_MEMORY;
    for (uint32_t i = 0; i < constant_count; i++) {
        const size_t offset = i * sizeof *constants + offsetof(wpl_constant, bits);
        entries[i] =
            (VkSpecializationMapEntry){constants[i].id, (uint32_t)offset, constants[i].size};
    }
    const VkSpecializationInfo specialization = {constant_count, entries,
                                                 constant_count * sizeof *constants, constants};
    WPL_TRY(create_layout(device, program));
    WPL_TRY(create_pipeline(device, desc, module, &specialization, program));
    wpl_name_object(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)program->pipeline,
                    program->info.label);
    return WPL_OK;
}

void wpl_pipeline_destroy(wpl_device *device, const wpl_program *program) {
    device->vk.vkDestroyPipeline(device->handle, program->pipeline, NULL);
    device->vk.vkDestroyPipelineLayout(device->handle, program->layout, NULL);
    for (uint32_t set = 0; set < program->set_count; set++)
        device->vk.vkDestroyDescriptorSetLayout(device->handle, program->set_layouts[set], NULL);
}
