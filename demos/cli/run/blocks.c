#include "blocks.h"

#include <stdlib.h>

uint64_t block_scalar_count(const wpl_layout *layout) {
    if (layout->element) return layout->length * block_scalar_count(layout->element);
    uint64_t count = (uint64_t)layout->rows * layout->columns;
    for (uint32_t i = 0; i < layout->member_count; i++)
        count += block_scalar_count(&layout->members[i]);
    return count;
}

const wpl_layout *block_open_array(const wpl_layout *layout) {
    if (layout->member_count > 0) layout = &layout->members[layout->member_count - 1];
    return layout->element && layout->length == 0 ? layout : NULL;
}

const wpl_layout *block_contents(const wpl_layout *layout) {
    return layout->member_count == 1 ? layout->members : layout;
}

array_dtype block_dtype(wpl_type type) {
    if (type == WPL_STRUCT) return ARRAY_RECORD;
    return type == WPL_BOOL ? ARRAY_U32 : type == WPL_ADDRESS ? ARRAY_U64 : (array_dtype)type;
}

array_text block_type_text(const wpl_layout *layout) {
    static const struct {
        const char *scalar, *prefix;
    } names[] = {[WPL_F32] = {"float", ""},        [WPL_U32] = {"uint", "u"},
                 [WPL_I32] = {"int", "i"},         [WPL_F64] = {"double", "d"},
                 [WPL_U64] = {"uint64_t", "u64"},  [WPL_I64] = {"int64_t", "i64"},
                 [WPL_F16] = {"float16_t", "f16"}, [WPL_U16] = {"uint16_t", "u16"},
                 [WPL_I16] = {"int16_t", "i16"},   [WPL_U8] = {"uint8_t", "u8"},
                 [WPL_I8] = {"int8_t", "i8"},      [WPL_BOOL] = {"bool", "b"},
                 [WPL_ADDRESS] = {"address", ""},  [WPL_STRUCT] = {"struct", ""}};
    const wpl_layout *base = layout;
    while (base->element) base = base->element;
    const char *prefix = names[base->type].prefix;
    array_text out;
    if (base->columns > 1 && base->columns != base->rows)
        snprintf(out.text, sizeof out.text, "%smat%ux%u", prefix, base->columns, base->rows);
    else if (base->rows > 1)
        snprintf(out.text, sizeof out.text, "%s%s%u", prefix, base->columns > 1 ? "mat" : "vec",
                 base->rows);
    else
        snprintf(out.text, sizeof out.text, "%s", names[base->type].scalar);
    for (; layout->element; layout = layout->element) {
        const size_t used = strlen(out.text);
        snprintf(out.text + used, sizeof out.text - used, "[%.0u]", layout->length);
    }
    return out;
}

static wpl_result add_axis(array_shape *shape, uint64_t size) {
    if (shape->rank == ARRAY_MAX_RANK)
        return wpl_fail(WPL_ERROR_LIMIT, "an array has at most %d dimensions", ARRAY_MAX_RANK);
    shape->size[shape->rank++] = size;
    return WPL_OK;
}

/* Adds the layout's axes to `shape`. A run-time array gets those of `open`. */
static wpl_result describe(const wpl_layout *layout, const array_shape *open, array_type *type,
                           array_shape *shape) {
    for (; layout->element; layout = layout->element) {
        if (layout->length > 0) WPL_TRY(add_axis(shape, layout->length));
        if (layout->length == 0) *shape = *open;
    }
    if (layout->columns > 1) WPL_TRY(add_axis(shape, layout->columns));
    if (layout->rows > 1) WPL_TRY(add_axis(shape, layout->rows));
    *type = array_type_of(block_dtype(layout->type));
    if (layout->member_count == 0) return WPL_OK;

    type->fields = calloc(layout->member_count, sizeof *type->fields);
    if (!type->fields) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    type->field_count = layout->member_count;
    for (uint32_t i = 0; i < layout->member_count; i++) {
        array_field *field = &type->fields[i];
        snprintf(field->name, sizeof field->name, "%s", layout->members[i].name);
        WPL_TRY(describe(&layout->members[i], open, &field->type, &field->shape));
        const uint64_t count = array_shape_count(&field->shape);
        if (count > (size_t)PTRDIFF_MAX / 2 / (field->type.size + 1))
            return wpl_fail(WPL_ERROR_LIMIT, "that shape is impossibly large");
        field->offset = type->size;
        type->size += (size_t)count * field->type.size;
    }
    return WPL_OK;
}

static array_dtype first_dtype(const wpl_layout *layout) {
    while (layout->element || layout->member_count)
        layout = layout->element ? layout->element : layout->members;
    return block_dtype(layout->type);
}

wpl_result block_create_array(const wpl_layout *block, const array_shape *elements, bool plain,
                              array *values) {
    const wpl_layout *layout = block_contents(block);
    array_shape shape = {0};
    if (elements && layout->element) {
        shape = *elements;
        layout = layout->element;
    }
    const uint64_t scalars = block_scalar_count(layout);
    /* 100x4 for an array of vec4 is the shape of the file, as 100 would have made it. */
    const bool spelled_out = !plain && shape.rank > 1 && shape.size[shape.rank - 1] == scalars;
    if (plain && shape.rank > 0) WPL_TRY(add_axis(&shape, scalars));
    if (plain || spelled_out)
        return array_create(values, array_type_of(first_dtype(layout)), &shape);

    array_type type = {0};
    const array_shape none = {1, {0}};
    const wpl_result result = describe(layout, elements ? elements : &none, &type, &shape);
    if (result == WPL_OK) return array_create(values, type, &shape);
    array_type_free(&type);
    return result;
}
