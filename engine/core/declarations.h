/* A module's resources and their types, as SPIRV-Cross reflects them. */
#ifndef WPL_DECLARATIONS_H
#define WPL_DECLARATIONS_H

#include "spirv_module.h"

#include <spirv_cross_c.h>

typedef struct wpl_declarations {
    const wpl_spirv *module;
    spvc_context context;
    spvc_compiler compiler;
    spvc_resources resources;
} wpl_declarations;

/* `module` must be specialized. Close the declarations whatever this returns. */
wpl_result wpl_declarations_open(wpl_declarations *declared, const wpl_spirv *module);
void wpl_declarations_close(wpl_declarations *declared);

/* Returns how many there are. */
size_t wpl_declared_resources(const wpl_declarations *declared, spvc_resource_type kind,
                              const spvc_reflected_resource **resources);

/* The type of the scalars in `type`, or WPL_STRUCT. */
wpl_type wpl_declared_scalar(spvc_type type);

#endif
