#include "expression.h"

#include <stdio.h>

wpl_result wpl_check_arithmetic(wpl_stream *stream, wpl_type type) {
    const wpl_device_info *info = wpl_device_get_info(wpl_stream_device(stream));
    const wpl_feature feature = type == WPL_F64 ? WPL_FEATURE_F64 : WPL_FEATURE_I64;
    if (wpl_type_size(type) < 8 || info->has[feature]) return WPL_OK;
    return wpl_stream_fail(
        stream, WPL_ERROR_UNSUPPORTED, "%s has no %s arithmetic%s; use a 32-bit type", info->name,
        wpl_type_name(type), info->minimum_profile ? " under the minimum profile" : "");
}

static bool is_identifier(const char *name) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const size_t length = strspn(name, characters);
    return length > 0 && length <= WPL_LONGEST_NAME && !name[length] &&
           !(name[0] >= '0' && name[0] <= '9');
}

static wpl_result check_name(const wpl_formula *formula, wpl_stream *stream, const char *name) {
    if (!name || !is_identifier(name))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "'%s' cannot name an array or value; use a GLSL identifier of at "
                               "most %d characters",
                               name ? name : "", WPL_LONGEST_NAME);
    bool taken = strcmp(name, "i") == 0;
    for (uint32_t k = 0; k < formula->array_count; k++)
        taken = taken || strcmp(name, formula->arrays[k].name) == 0;
    for (uint32_t k = 0; k < formula->value_count; k++)
        taken = taken || strcmp(name, formula->values[k].name) == 0;
    if (!taken) return WPL_OK;
    return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                           "'%s' already stands for an array, a value or the index", name);
}

static wpl_result add_array(wpl_formula *formula, wpl_stream *stream, const wpl_named_array *array,
                            uint64_t count) {
    if (formula->array_count == WPL_MAX_EXPRESSION_ARRAYS)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "an expression takes at most %d arrays, the input included",
                               WPL_MAX_EXPRESSION_ARRAYS);
    WPL_TRY(check_name(formula, stream, array->name));
    WPL_TRY(wpl_check_element_type(stream, array->name, array->type));
    WPL_TRY(wpl_check_arithmetic(stream, array->type));
    WPL_TRY(wpl_require(stream, array->name, array->buffer, count, wpl_type_size(array->type)));
    formula->arrays[formula->array_count++] = *array;
    return WPL_OK;
}

static wpl_result add_value(wpl_formula *formula, wpl_stream *stream, const wpl_arg *value) {
    WPL_TRY(check_name(formula, stream, value->name));
    if (value->kind != WPL_ARG_SCALAR)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the value '%s' must be one scalar, as wpl_f32 makes", value->name);
    if (value->type != WPL_BOOL) WPL_TRY(wpl_check_element_type(stream, value->name, value->type));
    WPL_TRY(wpl_check_arithmetic(stream, value->type));
    snprintf(formula->value_paths[formula->value_count], sizeof formula->value_paths[0], "given.%s",
             value->name);
    formula->values[formula->value_count++] = *value;
    return WPL_OK;
}

wpl_result wpl_formula_init(wpl_formula *formula, wpl_stream *stream,
                            const wpl_expression *expression, const wpl_named_array *first,
                            uint64_t count, uint32_t other_bindings) {
    *formula = (wpl_formula){.glsl = expression->glsl, .functions = expression->functions};
    if (!expression->glsl)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the expression has no `glsl`");
    if (first) WPL_TRY(add_array(formula, stream, first, count));
    for (size_t k = 0; k < WPL_MAX_EXPRESSION_ARRAYS; k++)
        if (expression->arrays[k].name || expression->arrays[k].buffer)
            WPL_TRY(add_array(formula, stream, &expression->arrays[k], count));
    for (size_t k = 0; k < WPL_MAX_EXPRESSION_VALUES; k++)
        if (expression->values[k].kind != WPL_ARG_NONE)
            WPL_TRY(add_value(formula, stream, &expression->values[k]));

    const wpl_device_info *info = wpl_device_get_info(wpl_stream_device(stream));
    const uint32_t bindings = info->limits.storage_buffers - other_bindings;
    formula->first_packed = formula->array_count <= bindings ? formula->array_count : bindings - 1;
    return WPL_OK;
}

wpl_result wpl_formula_check_apart(const wpl_formula *formula, wpl_stream *stream, uint64_t count,
                                   const wpl_buffer *output, uint64_t output_size, bool in_place) {
    for (uint32_t k = 0; k < formula->array_count; k++) {
        const wpl_named_array *array = &formula->arrays[k];
        WPL_TRY(wpl_check_apart(stream, output, output_size, array->name, array->buffer,
                                count * wpl_type_size(array->type), in_place));
    }
    return WPL_OK;
}

static uint32_t packed_element_size(const wpl_formula *formula) {
    uint32_t size = 0;
    for (uint32_t k = formula->first_packed; k < formula->array_count; k++)
        size += wpl_type_size(formula->arrays[k].type);
    return size;
}

uint32_t wpl_formula_widest(const wpl_formula *formula, uint32_t other_size) {
    uint32_t widest = WPL_MAX(other_size, packed_element_size(formula));
    for (uint32_t k = 0; k < formula->array_count; k++)
        widest = WPL_MAX(widest, wpl_type_size(formula->arrays[k].type));
    return widest;
}

static const char *const binding_names[WPL_MAX_EXPRESSION_ARRAYS] = {"0:0", "0:1", "0:2", "0:3",
                                                                     "0:4", "0:5", "0:6", "0:7"};

static void bind_packed(wpl_formula *formula, wpl_walk *walk) {
    const uint64_t room = wpl_align_up(WPL_MIN(walk->count, walk->piece_length), WPL_QUAD);
    if (!formula->packed)
        formula->packed = wpl_scratch(walk->stream, room * packed_element_size(formula));
    uint64_t offset = 0;
    for (uint32_t k = formula->first_packed; k < formula->array_count; k++) {
        const uint64_t size = wpl_type_size(formula->arrays[k].type);
        wpl_copy(walk->stream, formula->packed, offset, formula->arrays[k].buffer,
                 walk->piece.first * size, walk->piece.capacity * size);
        walk->piece.leads[k] = (uint32_t)(offset / size);
        offset += room * size;
    }
    wpl_walk_argument(walk, wpl_buf(binding_names[formula->first_packed], formula->packed));
}

void wpl_formula_bind(wpl_formula *formula, wpl_walk *walk) {
    for (uint32_t k = 0; k < formula->first_packed; k++)
        wpl_walk_array(walk, k, binding_names[k], formula->arrays[k].buffer,
                       wpl_type_size(formula->arrays[k].type));
    if (formula->first_packed < formula->array_count) bind_packed(formula, walk);
    for (uint32_t k = 0; k < formula->value_count; k++) {
        wpl_arg value = formula->values[k];
        value.name = formula->value_paths[k];
        wpl_walk_argument(walk, value);
    }
}
