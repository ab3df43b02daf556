#include "recipe.h"

#include "sources.h"

#include <stdio.h>

enum { ENTRY_SIZE = sizeof "X(0, 0, bool, ) " + WPL_LONGEST_NAME };

/* What the compiler is given besides the kernel's own file. */
typedef struct variant {
    const char *defines[12];
    wpl_include includes[16];
    size_t define_count, include_count;
    char element[32], arrays[16 + WPL_MAX_EXPRESSION_ARRAYS * ENTRY_SIZE];
    char values[16 + WPL_MAX_EXPRESSION_VALUES * ENTRY_SIZE];
} variant;

static void define(variant *parts, const char *text) {
    if (text) parts->defines[parts->define_count++] = text;
}

static void include(variant *parts, const char *name, const char *text) {
    parts->includes[parts->include_count++] = (wpl_include){name, text ? text : ""};
}

static void add_formula(variant *parts, const wpl_formula *formula, bool predicate) {
    char *end = parts->arrays + snprintf(parts->arrays, ENTRY_SIZE, "WPL_ARRAYS(X)= ");
    for (uint32_t k = 0; k < formula->array_count; k++)
        end += snprintf(end, ENTRY_SIZE, "X(%u, %u, %s, %s) ", k, WPL_MIN(k, formula->first_packed),
                        wpl_type_name(formula->arrays[k].type), formula->arrays[k].name);
    end = parts->values + snprintf(parts->values, ENTRY_SIZE, "WPL_VALUES(X)= ");
    for (uint32_t k = 0; k < formula->value_count; k++)
        end += snprintf(end, ENTRY_SIZE, "X(%s, %s) ", wpl_type_name(formula->values[k].type),
                        formula->values[k].name);
    define(parts, parts->arrays);
    define(parts, parts->values);
    define(parts, predicate ? "WPL_RESULT=bool" : "WPL_RESULT=wpl_element");
    include(parts, "expression", formula->glsl);
    include(parts, "functions", formula->functions);
}

static void add_operator(variant *parts, const wpl_custom_operator *custom,
                         const char *earlier_functions) {
    const bool repeated =
        custom->functions && earlier_functions && strcmp(custom->functions, earlier_functions) == 0;
    define(parts, "WPL_CUSTOM");
    include(parts, "operator", custom->glsl);
    include(parts, "identity", custom->identity);
    include(parts, "operator_functions", repeated ? NULL : custom->functions);
}

static void describe(variant *parts, const wpl_recipe *recipe) {
    static const char *const shared[] = {"primitives/user_glsl.glsl", "primitives/piece.glsl",
                                         "primitives/words.glsl",     "primitives/operator.glsl",
                                         "primitives/flags.glsl",     "primitives/look_back.glsl",
                                         "primitives/recount.glsl"};
    for (size_t k = 0; k < WPL_COUNT(shared); k++)
        include(parts, strchr(shared[k], '/') + 1, wpl_operation_source(shared[k]));
    snprintf(parts->element, sizeof parts->element, "WPL_ELEMENT=%s", wpl_type_name(recipe->type));
    define(parts, parts->element);
    define(parts, wpl_type_size(recipe->type) == 8 ? "WPL_WIDE=1" : NULL);
    define(parts, recipe->type == WPL_F64 ? "WPL_F64=1" : NULL);
    for (size_t k = 0; k < WPL_COUNT(recipe->defines); k++) define(parts, recipe->defines[k]);
    if (recipe->formula) add_formula(parts, recipe->formula, recipe->predicate);
    if (recipe->custom)
        add_operator(parts, recipe->custom, recipe->formula ? recipe->formula->functions : NULL);
}

wpl_kernel *wpl_recipe_kernel(wpl_stream *stream, const wpl_recipe *recipe,
                              const wpl_arg *constants, size_t constant_count) {
    wpl_kernel_desc desc = {.constants = constants,
                            .constant_count = constant_count,
                            .unchecked = true,
                            .label = recipe->label};
    variant parts = {0};
    if (recipe->formula || recipe->custom) {
        describe(&parts, recipe);
        desc.source = wpl_operation_source(recipe->file);
        desc.defines = parts.defines;
        desc.includes = parts.includes;
        desc.include_count = parts.include_count;
    } else {
        desc.embedded = recipe->embedded;
    }
    wpl_kernel *kernel = wpl_kernel_shared(wpl_stream_device(stream), &desc);
    if (!kernel) wpl_stream_fail(stream, wpl_last_result(), "%s", wpl_last_error());
    return kernel;
}

wpl_result wpl_check_operator(wpl_stream *stream, wpl_type type, wpl_operator op,
                              const wpl_custom_operator *custom) {
    WPL_TRY(wpl_check_element_type(stream, "the elements", type));
    if ((unsigned)op > WPL_ARGMAX)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "`op` is %d, which is no wpl_operator",
                               (int)op);
    if (!custom->glsl && !custom->identity)
        return type == WPL_F64 && op == WPL_SUM ? wpl_check_arithmetic(stream, type) : WPL_OK;
    if (!custom->glsl || !custom->identity)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "a custom operator needs both its `glsl` and its `identity`");
    if (op != WPL_SUM)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "give `op` or `custom`, not both");
    return wpl_check_arithmetic(stream, type);
}

wpl_arg wpl_kind_constant(wpl_type type) {
    enum { FLOAT, UNSIGNED, SIGNED };
    if (type == WPL_F32 || type == WPL_F64) return wpl_u32("KIND", FLOAT);
    return wpl_u32("KIND", type == WPL_I32 || type == WPL_I64 ? SIGNED : UNSIGNED);
}

wpl_arg wpl_operator_constant(wpl_operator op) {
    return wpl_u32("OPERATOR", op == WPL_ARGMIN   ? WPL_MINIMUM
                               : op == WPL_ARGMAX ? WPL_MAXIMUM
                                                  : op);
}
