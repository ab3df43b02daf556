/* Which variant of a primitive's kernel a call needs. It is the embedded one, unless the call has
 * GLSL of its own: then the same text is compiled with that, as user_glsl.glsl describes. */
#ifndef WPL_OPS_RECIPE_H
#define WPL_OPS_RECIPE_H

#include "expression.h"

typedef struct wpl_recipe {
    const wpl_embedded_kernel *embedded;
    const char *file; /* under shaders/ops */
    const char *label;
    wpl_type type; /* of the elements that it writes */
    const wpl_formula *formula;
    bool predicate; /* the formula gives a bool, not an element */
    const wpl_custom_operator *custom;
    const char *defines[3]; /* at run time; any may be NULL */
} wpl_recipe;

/* NULL, with the stream failed, if the kernel cannot be made. */
wpl_kernel *wpl_recipe_kernel(wpl_stream *stream, const wpl_recipe *recipe,
                              const wpl_arg *constants, size_t constant_count);

/* Checks a descriptor's choice of operator, for elements of `type`. */
wpl_result wpl_check_operator(wpl_stream *stream, wpl_type type, wpl_operator op,
                              const wpl_custom_operator *custom);

/* The constants KIND and OPERATOR of operator.glsl. */
wpl_arg wpl_kind_constant(wpl_type type);
wpl_arg wpl_operator_constant(wpl_operator op);

#endif
