/* From SPIR-V to a program's parameters. */
#ifndef WPL_REFLECT_H
#define WPL_REFLECT_H

#include "declarations.h"
#include "resolve.h"

/* <warpline/grid.glsl> uses this constant to say that the kernel can take a folded grid. */
enum { WPL_FOLDED_GRID_ID = 2046 };

typedef struct wpl_reflector {
    wpl_spirv *module;
    wpl_declarations declared;
    wpl_program *program;
    wpl_parameter *parameters; /* with room for all */
    wpl_name_list names;
} wpl_reflector;

/* Specializes the module by desc's constants, and sets `constants` (room for constant_count). */
wpl_result wpl_reflect(wpl_spirv *module, const wpl_kernel_desc *desc, wpl_program *program,
                       wpl_constant *constants, uint32_t *constant_count);

/* Copies `text`, with the parameter's index after it if `indexed`. An empty one is skipped. */
wpl_result wpl_reflect_name(wpl_reflector *reflector, const char *text, bool indexed,
                            wpl_name name);

/* Each appends its parameters. */
wpl_result wpl_reflect_bindings(wpl_reflector *reflector);
wpl_result wpl_reflect_constants(wpl_reflector *reflector);

/* Names a block's parameter, and its members. */
wpl_result wpl_reflect_block_names(wpl_reflector *reflector, const char *instance, bool indexed,
                                   const wpl_parameter *parameter, const wpl_layout *layout);

#endif
