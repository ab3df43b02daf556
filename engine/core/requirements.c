/* Drivers may crash on a kernel that asks for more than they have, so none gets to see one. */
#include "pipeline.h"

/* Newer than the oldest spirv.h that we build with. */
enum { CAPABILITY_COOPERATIVE_MATRIX = 6022 };

#define NEEDS(capability, feature)                                                                 \
    { SpvCapability##capability, WPL_FEATURE_##feature }
static const struct {
    uint32_t capability;
    wpl_feature feature;
} features[] = {
    NEEDS(Float64, F64),
    NEEDS(Float16, F16),
    NEEDS(Int64, I64),
    NEEDS(Int16, I16),
    NEEDS(Int8, I8),
    NEEDS(StorageBuffer16BitAccess, STORAGE_16),
    NEEDS(UniformAndStorageBuffer16BitAccess, UNIFORM_16),
    NEEDS(StoragePushConstant16, PUSH_16),
    NEEDS(StorageBuffer8BitAccess, STORAGE_8),
    NEEDS(UniformAndStorageBuffer8BitAccess, UNIFORM_8),
    NEEDS(StoragePushConstant8, PUSH_8),
    NEEDS(Int64Atomics, ATOMIC_I64),
    NEEDS(AtomicFloat32AddEXT, ATOMIC_F32_ADD),
    NEEDS(VulkanMemoryModel, MEMORY_MODEL),
    NEEDS(VulkanMemoryModelDeviceScope, MEMORY_MODEL),
    NEEDS(PhysicalStorageBufferAddresses, BUFFER_ADDRESS),
    NEEDS(VariablePointers, VARIABLE_POINTERS),
    NEEDS(VariablePointersStorageBuffer, VARIABLE_POINTERS),
    NEEDS(UniformBufferArrayDynamicIndexing, DESCRIPTOR_INDEXING),
    NEEDS(SampledImageArrayDynamicIndexing, DESCRIPTOR_INDEXING),
    NEEDS(StorageBufferArrayDynamicIndexing, DESCRIPTOR_INDEXING),
    NEEDS(StorageImageArrayDynamicIndexing, DESCRIPTOR_INDEXING),
    NEEDS(StorageImageExtendedFormats, IMAGE_EXTENDED_FORMATS),
    NEEDS(StorageImageReadWithoutFormat, IMAGE_READ_ANY_FORMAT),
    NEEDS(StorageImageWriteWithoutFormat, IMAGE_WRITE_ANY_FORMAT),
    NEEDS(WorkgroupMemoryExplicitLayoutKHR, SHARED_ALIASING),
    NEEDS(WorkgroupMemoryExplicitLayout8BitAccessKHR, SHARED_ALIASING),
    NEEDS(WorkgroupMemoryExplicitLayout16BitAccessKHR, SHARED_ALIASING),
    NEEDS(ShaderClockKHR, CLOCK),
    NEEDS(CooperativeMatrixNV, COOPERATIVE_MATRIX_NV),
    {CAPABILITY_COOPERATIVE_MATRIX, WPL_FEATURE_COOPERATIVE_MATRIX},
};
#undef NEEDS

#define NEEDS(capability, operation, name)                                                         \
    { SpvCapabilityGroupNonUniform##capability, WPL_SUBGROUP_##operation, name }
static const struct {
    uint32_t capability, operation;
    const char *name;
} subgroup_operations[] = {
    NEEDS(, BASIC, "basic"),
    NEEDS(Vote, VOTE, "vote"),
    NEEDS(Arithmetic, ARITHMETIC, "arithmetic"),
    NEEDS(Ballot, BALLOT, "ballot"),
    NEEDS(Shuffle, SHUFFLE, "shuffle"),
    NEEDS(ShuffleRelative, SHUFFLE_RELATIVE, "relative shuffle"),
    NEEDS(Clustered, CLUSTERED, "clustered"),
    NEEDS(Quad, QUAD, "quad"),
    NEEDS(PartitionedNV, PARTITIONED, "partitioned"),
};
#undef NEEDS

static const char *device_name(const wpl_device *device) {
    return device->info.minimum_profile ? "the minimum profile" : device->info.name;
}

static wpl_result lacks_feature(const wpl_device *device, wpl_feature feature) {
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "it needs the feature %s, which %s lacks; do without it, or pick another "
                    "device (`warpline info` lists their features)",
                    wpl_feature_name(feature), device_name(device));
}

static bool needs_no_feature(const wpl_device *device, uint32_t capability) {
    switch (capability) {
    case SpvCapabilityMatrix:
    case SpvCapabilityShader:
    case SpvCapabilitySampled1D:
    case SpvCapabilityImage1D:
    case SpvCapabilitySampledBuffer:
    case SpvCapabilityImageBuffer:
    case SpvCapabilityImageQuery:
    case SpvCapabilityDerivativeControl:
    case SpvCapabilityDeviceGroup: return true;
    default: /* float controls are part of Vulkan 1.2 */
        return capability >= SpvCapabilityDenormPreserve &&
               capability <= SpvCapabilityRoundingModeRTZ && device->info.vulkan_minor >= 2;
    }
}

static wpl_result check_capability(const wpl_device *device, uint32_t capability) {
    for (size_t i = 0; i < WPL_COUNT(features); i++)
        if (features[i].capability == capability)
            return device->info.has[features[i].feature]
                       ? WPL_OK
                       : lacks_feature(device, features[i].feature);
    for (size_t i = 0; i < WPL_COUNT(subgroup_operations); i++) {
        if (subgroup_operations[i].capability != capability) continue;
        if (device->info.subgroup_operations & subgroup_operations[i].operation) return WPL_OK;
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "it needs %s subgroup operations, which %s lacks; use shared memory where "
                        "WPL_SUBGROUPS is 0, as the workgroup functions in <warpline/...> do",
                        subgroup_operations[i].name, device_name(device));
    }
    if (capability == SpvCapabilityRayQueryKHR)
        return wpl_fail(
            WPL_ERROR_UNSUPPORTED,
            "it needs ray queries, whose acceleration structures the engine cannot bind");
    /* A host may have turned on features that the engine knows nothing of. */
    if (needs_no_feature(device, capability) || device->adopted) return WPL_OK;
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "it needs SPIR-V capability %u, which the engine does not turn on; do without "
                    "it, or make the device yourself and pass it to wpl_vk_adopt",
                    capability);
}

static bool is_extended_type(const wpl_spirv *module, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(module, type);
    const wpl_type scalar =
        wpl_spirv_scalar(module, wpl_opcode(op) == SpvOpTypeVector ? op[2] : type);
    return scalar != WPL_F64 && wpl_type_size(scalar) != 4;
}

static wpl_result check_instruction(const wpl_device *device, const wpl_spirv *module,
                                    const uint32_t *op) {
    const SpvOp code = wpl_opcode(op);
    const bool *has = device->info.has;
    if (code == SpvOpCapability) return check_capability(device, op[1]);
    if (code == SpvOpExecutionModeId && op[2] == SpvExecutionModeLocalSizeId &&
        !has[WPL_FEATURE_LOCAL_SIZE_ID])
        return lacks_feature(device, WPL_FEATURE_LOCAL_SIZE_ID);
    if (code >= SpvOpGroupNonUniformElect && code <= SpvOpGroupNonUniformQuadSwap &&
        !has[WPL_FEATURE_SUBGROUP_EXTENDED_TYPES] && is_extended_type(module, op[1]))
        return lacks_feature(device, WPL_FEATURE_SUBGROUP_EXTENDED_TYPES);
    if (code == SpvOpExtension && device->info.vulkan_minor < 3 && !device->adopted &&
        strcmp((const char *)&op[1], "SPV_KHR_non_semantic_info") == 0)
        return wpl_fail(
            WPL_ERROR_UNSUPPORTED,
            "it holds a debugger's information, which needs Vulkan 1.3; compile it without -gV");
    return WPL_OK;
}

uint32_t wpl_spirv_minor_version(const wpl_device *device) {
    const uint32_t vulkan = device->info.vulkan_minor;
    return vulkan >= 3 ? 6 : vulkan == 2 ? 5 : 3;
}

wpl_result wpl_check_requirements(const wpl_device *device, const wpl_spirv *module) {
    const uint32_t minor = module->words[1] >> 8 & 0xff;
    if (minor > wpl_spirv_minor_version(device))
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "it is SPIR-V 1.%u, and %s takes up to 1.%u; "
                        "compile it with --target-env vulkan1.%u",
                        minor, device_name(device), wpl_spirv_minor_version(device),
                        device->info.vulkan_minor);
    for (uint32_t i = 1; i < module->count; i++)
        WPL_TRY(check_instruction(device, module, module->instructions[i]));
    return WPL_OK;
}

typedef struct demand {
    uint64_t amount, limit;
    const char *what, *limit_name, *cure;
} demand;

static wpl_result check_demands(const wpl_device *device, const demand *demands, size_t count) {
    for (const demand *d = demands; d < demands + count; d++)
        if (d->amount > d->limit)
            return wpl_fail(WPL_ERROR_LIMIT, "it needs %llu %s, and %s allows %llu (%s); %s",
                            (unsigned long long)d->amount, d->what, device_name(device),
                            (unsigned long long)d->limit, d->limit_name, d->cure);
    return WPL_OK;
}

wpl_result wpl_check_program_limits(const wpl_device *device, const wpl_program *program) {
    const wpl_limits *limits = &device->info.limits;
    const uint32_t *size = program->info.group_size;
    uint64_t counts[WPL_PARAMETER_PUSH_BLOCK] = {0}, sets = 0, largest_uniform = 0;
    for (uint32_t i = 0; i < program->binding_count; i++) {
        const wpl_parameter *binding = &program->info.parameters[i];
        if (!(program->used_bindings >> i & 1)) continue;
        counts[binding->kind]++;
        sets = (uint64_t)binding->set + 1;
        if (binding->kind == WPL_PARAMETER_UNIFORM_BUFFER)
            largest_uniform = WPL_MAX(largest_uniform, binding->layout->size);
    }
    const uint64_t combined = counts[WPL_PARAMETER_COMBINED_SAMPLER];
    const char *const smaller = "make local_size smaller", *const fewer = "pack some into one";
    const demand demands[] = {
        {size[0], limits->group_size[0], "threads along x in a workgroup", "group_size", smaller},
        {size[1], limits->group_size[1], "threads along y in a workgroup", "group_size", smaller},
        {size[2], limits->group_size[2], "threads along z in a workgroup", "group_size", smaller},
        {(uint64_t)size[0] * size[1] * size[2], limits->group_invocations, "threads in a workgroup",
         "group_invocations", smaller},
        {program->info.shared_memory, limits->shared_memory, "bytes of shared memory",
         "shared_memory", "use smaller tiles"},
        {program->push_size, limits->push_constants, "bytes of push constants", "push_constants",
         "move some into a uniform block"},
        {largest_uniform, limits->uniform_range, "bytes in a uniform block", "uniform_range",
         "make it a storage buffer"},
        {sets, WPL_MIN(limits->descriptor_sets, WPL_MAX_SETS), "descriptor sets", "descriptor_sets",
         "use lower set numbers"},
        {counts[WPL_PARAMETER_STORAGE_BUFFER], limits->storage_buffers, "storage buffers",
         "storage_buffers",
         program->debug ? "debugging takes one; turn it off, or pack some into one" : fewer},
        {counts[WPL_PARAMETER_UNIFORM_BUFFER], limits->uniform_buffers, "uniform blocks",
         "uniform_buffers", fewer},
        {counts[WPL_PARAMETER_STORAGE_IMAGE], limits->storage_images, "storage images",
         "storage_images", fewer},
        {counts[WPL_PARAMETER_TEXTURE] + combined, limits->sampled_images, "sampled images",
         "sampled_images", fewer},
        {counts[WPL_PARAMETER_SAMPLER] + combined, limits->samplers, "samplers", "samplers",
         "share one sampler among several textures"},
    };
    return check_demands(device, demands, WPL_COUNT(demands));
}
