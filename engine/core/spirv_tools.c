#include "spirv_tools.h"

#include "pipeline.h"

#include <spirv-tools/libspirv.h>

/* The SPIR-V's own version decides, so that one too new for the device is told so afterwards. */
static spv_target_env environment_for(const wpl_device *device, const wpl_code *code) {
    const uint32_t minor = WPL_MAX(code->words[1] >> 8 & 0xff, wpl_spirv_minor_version(device));
    return minor >= 6 ? SPV_ENV_VULKAN_1_3 : minor >= 4 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_1;
}

wpl_result wpl_validate_spirv(const wpl_device *device, const wpl_code *code) {
    const bool *has = device->info.has;
    spv_context context = spvContextCreate(environment_for(device, code));
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, has[WPL_FEATURE_SCALAR_LAYOUT]);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, has[WPL_FEATURE_SCALAR_LAYOUT]);
    spvValidatorOptionsSetUniformBufferStandardLayout(options, has[WPL_FEATURE_UNIFORM_STD430]);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spv_const_binary_t binary = {code->words, code->word_count};
    spv_diagnostic diagnostic = NULL;
    wpl_result result = WPL_OK;
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS) {
        const char *reason = diagnostic ? diagnostic->error : "no reason given";
        const bool scalar = !has[WPL_FEATURE_SCALAR_LAYOUT] && strstr(reason, "layout rules");
        result = wpl_fail(WPL_ERROR_COMPILE, "the SPIR-V is not valid%s: %.*s",
                          scalar ? " without the feature scalar_layout (use std430)" : "",
                          (int)strcspn(reason, "\n"), reason);
    }
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result;
}

static spv_result_t note_type(void *types, const spv_parsed_instruction_t *instruction) {
    ((uint32_t *)types)[instruction->result_id] = instruction->type_id;
    return SPV_SUCCESS;
}

wpl_result wpl_spirv_find_types(wpl_spirv *module, uint32_t **types) {
    *types = wpl_heap_allocate(&module->heap, module->id_bound * sizeof **types);
    if (!*types) return WPL_ERROR_MEMORY;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    const spv_result_t parsed =
        spvBinaryParse(context, *types, module->words, module->word_count, NULL, note_type, NULL);
    spvContextDestroy(context);
    if (parsed == SPV_SUCCESS) return WPL_OK;
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "it is too new for this build's SPIRV-Tools, so it cannot "
                    "be debugged; set debug to WPL_DEBUG_OFF");
}
