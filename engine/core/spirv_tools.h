/* What the engine asks of SPIRV-Tools. Its header defines a constant, so in C only one file can
 * include it. */
#ifndef WPL_SPIRV_TOOLS_H
#define WPL_SPIRV_TOOLS_H

#include "source.h"
#include "spirv_module.h"

wpl_result wpl_validate_spirv(const wpl_device *device, const wpl_code *code);

/* The type of each id, in the module's heap. */
wpl_result wpl_spirv_find_types(wpl_spirv *module, uint32_t **types);

#endif
