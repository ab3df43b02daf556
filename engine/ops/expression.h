/* A caller's GLSL expression: checking it, and binding its arrays and values. */
#ifndef WPL_OPS_EXPRESSION_H
#define WPL_OPS_EXPRESSION_H

#include "walk.h"

enum { WPL_LONGEST_NAME = 40 };

/* A wpl_expression that has passed its checks, with the unused entries left out. */
typedef struct wpl_formula {
    const char *glsl, *functions;
    wpl_named_array arrays[WPL_MAX_EXPRESSION_ARRAYS];
    wpl_arg values[WPL_MAX_EXPRESSION_VALUES];
    uint32_t array_count, value_count;
    /* Arrays from this one on have no binding of their own, and are copied into one scratch. */
    uint32_t first_packed;
    wpl_buffer *packed;
    char value_paths[WPL_MAX_EXPRESSION_VALUES][sizeof "given." + WPL_LONGEST_NAME];
} wpl_formula;

/* `first`, if not NULL, goes before the expression's own arrays. The kernel needs `other_bindings`
 * storage buffers besides the arrays. */
wpl_result wpl_formula_init(wpl_formula *formula, wpl_stream *stream,
                            const wpl_expression *expression, const wpl_named_array *first,
                            uint64_t count, uint32_t other_bindings);

/* wpl_check_apart for each array. */
wpl_result wpl_formula_check_apart(const wpl_formula *formula, wpl_stream *stream, uint64_t count,
                                   const wpl_buffer *output, uint64_t output_size, bool in_place);

/* For wpl_walk.widest, with elements of `other_size` bytes in the kernel's other arrays. */
uint32_t wpl_formula_widest(const wpl_formula *formula, uint32_t other_size);

void wpl_formula_bind(wpl_formula *formula, wpl_walk *walk);

/* Checks that the device can compute with this type in GLSL. */
wpl_result wpl_check_arithmetic(wpl_stream *stream, wpl_type type);

#endif
