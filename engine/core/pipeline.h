/* From a reflected program to its Vulkan objects. */
#ifndef WPL_PIPELINE_H
#define WPL_PIPELINE_H

#include "kernel.h"
#include "spirv_module.h"

/* Whether the device can run this SPIR-V's version, capabilities and extensions. */
wpl_result wpl_check_requirements(const wpl_device *device, const wpl_spirv *module);

/* Whether the program's workgroup and bindings are within the device's limits. */
wpl_result wpl_check_program_limits(const wpl_device *device, const wpl_program *program);

/* The newest SPIR-V 1.x that the device takes. */
uint32_t wpl_spirv_minor_version(const wpl_device *device);

wpl_result wpl_pipeline_create(wpl_device *device, const wpl_kernel_desc *desc,
                               const wpl_spirv *module, const wpl_constant *constants,
                               uint32_t constant_count, wpl_program *program);

/* Also after a failed create. */
void wpl_pipeline_destroy(wpl_device *device, const wpl_program *program);

#endif
