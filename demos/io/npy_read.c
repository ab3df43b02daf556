#include "npy.h"

#include "platform.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_HEADER_SIZE = 1 << 20, MAX_NESTING = 16, MAX_FIELDS = 4096 };

static wpl_result damaged(const char *what) {
    return wpl_fail(WPL_ERROR_FILE, "its .npy header is damaged: %s", what);
}

static wpl_result parse_shape(const json_t *sizes, array_shape *shape) {
    if (!json_is_array(sizes)) return damaged("a shape is not a tuple");
    if (json_array_size(sizes) > ARRAY_MAX_RANK)
        return wpl_fail(WPL_ERROR_LIMIT, "it has more than %d dimensions", ARRAY_MAX_RANK);
    shape->rank = (uint32_t)json_array_size(sizes);
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        const json_t *size = json_array_get(sizes, axis);
        if (!json_is_integer(size) || json_integer_value(size) < 0)
            return damaged("a shape holds something other than sizes");
        shape->size[axis] = (uint64_t)json_integer_value(size);
    }
    return WPL_OK;
}

/* Such as "<f4". Plain bytes, as in "|V4", become a record without fields. */
static wpl_result parse_scalar(const char *code, array_type *type) {
    const char *kind = code + (*code && strchr("<>|=", *code));
    char *end = NULL;
    const bool sized = *kind && isdigit((unsigned char)kind[1]);
    const unsigned long long size = sized ? strtoull(kind + 1, &end, 10) : 0;
    if (size > PTRDIFF_MAX) return damaged("an item is impossibly large");
    for (array_dtype dtype = ARRAY_F32; end && !*end && dtype <= ARRAY_RECORD; dtype++) {
        const array_dtype_info *info = array_dtype_get_info(dtype);
        if (info->kind != *kind || (info->size != size && dtype != ARRAY_RECORD)) continue;
        *type = (array_type){.dtype = dtype, .size = (size_t)size};
        return WPL_OK;
    }
    const char *what = *kind == 'O'                   ? "Python objects"
                       : *kind == 'U' || *kind == 'S' ? "text"
                       : *kind == 'M' || *kind == 'm' ? "dates or durations"
                                                      : "values";
    return wpl_fail(WPL_ERROR_FILE,
                    "it holds %s of dtype '%.32s', which no GPU has; convert "
                    "them with astype()",
                    what, code);
}

static wpl_result parse_type(const json_t *descr, uint32_t depth, array_type *type);

/* (name, type) or (name, type, shape), where the name may be (title, name). */
static wpl_result parse_field(const json_t *entry, uint32_t depth, array_field *field) {
    const json_t *title = json_array_get(entry, 0), *shape = json_array_get(entry, 2);
    const char *name = json_string_value(json_is_array(title) ? json_array_get(title, 1) : title);
    if (!name) return damaged("a field has no name");
    if (strlen(name) >= sizeof field->name)
        return wpl_fail(WPL_ERROR_LIMIT, "a field's name is longer than %zu bytes",
                        sizeof field->name - 1);
    strcpy(field->name, name);
    const wpl_result result = parse_type(json_array_get(entry, 1), depth + 1, &field->type);
    return result == WPL_OK && shape ? parse_shape(shape, &field->shape) : result;
}

static wpl_result parse_type(const json_t *descr, uint32_t depth, array_type *type) {
    if (json_is_string(descr)) return parse_scalar(json_string_value(descr), type);
    if (!json_is_array(descr)) return damaged("it has no dtype");
    const size_t count = json_array_size(descr);
    if (depth >= MAX_NESTING || count > MAX_FIELDS)
        return wpl_fail(WPL_ERROR_LIMIT, "its dtype has more than %d levels or %d fields",
                        MAX_NESTING, MAX_FIELDS);
    *type = (array_type){ARRAY_RECORD, 0, calloc(count + 1, sizeof *type->fields), 0};
    if (!type->fields) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    while (type->field_count < count) {
        array_field *field = &type->fields[type->field_count];
        const wpl_result result =
            parse_field(json_array_get(descr, type->field_count++), depth, field);
        if (result != WPL_OK) return result;
        const uint64_t items = array_shape_count(&field->shape);
        if (field->type.size > 0 && items > ((size_t)PTRDIFF_MAX - type->size) / field->type.size)
            return damaged("a field is impossibly large");
        field->offset = type->size;
        type->size += (size_t)items * field->type.size;
    }
    return WPL_OK;
}

/* Each field has a byte order of its own, which only the header's `descr` knows. */
static void fix_byte_order(const json_t *descr, const array_type *type, uint8_t *items,
                           size_t count, size_t stride, size_t run) {
    if (run == 0 || type->size == 0) return;
    for (size_t f = 0; f < type->field_count; f++) {
        const array_field *field = &type->fields[f];
        for (size_t i = 0; i < run; i++)
            fix_byte_order(json_array_get(json_array_get(descr, f), 1), &field->type,
                           items + i * type->size + field->offset, count, stride,
                           (size_t)array_shape_count(&field->shape));
    }
    if (type->dtype == ARRAY_RECORD || json_string_value(descr)[0] != '>') return;
    const size_t width = array_dtype_get_info(array_dtype_get_info(type->dtype)->part)->size;
    for (size_t item = 0; item < count; item++) {
        for (size_t start = 0; start < run * type->size; start += width) {
            for (uint8_t *a = items + item * stride + start, *b = a + width - 1; a < b; a++, b--) {
                const uint8_t kept = *a;
                *a = *b;
                *b = kept;
            }
        }
    }
}

/* Fortran order has the first index run fastest. Tiles of the first and last axes keep both the
 * reads and the writes within the cache. */
static void transpose_plane(const array *from, size_t from_start, uint8_t *to, size_t to_start) {
    enum { TILE = 32 };
    const size_t rows = (size_t)from->shape.size[0], size = from->type.size;
    const size_t columns = (size_t)from->shape.size[from->shape.rank - 1];
    const size_t row_stride = from->count / rows, column_stride = from->count / columns;
    const uint8_t *source = from->data;
    for (size_t tile = 0; tile < columns; tile += TILE)
        for (size_t row = 0; row < rows; row++)
            for (size_t column = tile; column < columns && column < tile + TILE; column++)
                memcpy(to + (to_start + row * row_stride + column) * size,
                       source + (from_start + row + column * column_stride) * size, size);
}

static wpl_result fix_order(array *values) {
    const array_shape *shape = &values->shape;
    uint8_t *ordered = malloc(array_size(values));
    if (!ordered) return wpl_fail(WPL_ERROR_MEMORY, "there is not enough memory to reorder it");
    const size_t rows = (size_t)shape->size[0], columns = (size_t)shape->size[shape->rank - 1];
    for (size_t plane = 0; plane < values->count / rows / columns; plane++) {
        size_t mirrored = 0, rest = plane;
        for (uint32_t axis = 1; axis + 1 < shape->rank; rest /= (size_t)shape->size[axis++])
            mirrored = mirrored * (size_t)shape->size[axis] + rest % (size_t)shape->size[axis];
        transpose_plane(values, plane * rows, ordered, mirrored * columns);
    }
    free(values->data);
    values->data = ordered;
    return WPL_OK;
}

static wpl_result read_data(FILE *file, const json_t *header, array *values) {
    const json_t *descr = json_object_get(header, "descr");
    const json_t *fortran = json_object_get(header, "fortran_order");
    if (!json_is_boolean(fortran)) return damaged("it has no fortran_order");
    array_shape shape = {0};
    wpl_result result = parse_type(descr, 0, &values->type);
    if (result == WPL_OK) result = parse_shape(json_object_get(header, "shape"), &shape);
    if (result != WPL_OK) return result;
    if (values->type.size == 0) return damaged("its items have no size");

    const int64_t left = platform_bytes_left(file); /* unknown for a pipe */
    if (left >= 0 && array_shape_count(&shape) > (uint64_t)left / values->type.size)
        return wpl_fail(WPL_ERROR_FILE,
                        "it is cut short: its header promises shape %s, and only "
                        "%lld bytes follow",
                        array_shape_text(&shape).text, (long long)left);
    if (array_create(values, values->type, &shape) != WPL_OK) return WPL_ERROR_MEMORY;
    if (fread(values->data, values->type.size, values->count, file) != values->count)
        return wpl_fail(WPL_ERROR_FILE, "it is cut short");
    if (values->count == 0) return WPL_OK;
    fix_byte_order(descr, &values->type, values->data, values->count, values->type.size, 1);
    return json_is_true(fortran) && shape.rank > 1 ? fix_order(values) : WPL_OK;
}

static wpl_result not_npy(const uint8_t *start) {
    if (memcmp(start, "PK", 2) == 0)
        return wpl_fail(WPL_ERROR_FILE, "it is a .npz archive; save one array with numpy.save");
    return wpl_fail(WPL_ERROR_FILE, "it is not a .npy file; write one with numpy.save");
}

wpl_result npy_read(FILE *file, array *values) {
    uint8_t start[8] = {0};
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, "\x93NUMPY", 6) != 0)
        return not_npy(start);
    const unsigned version = start[6];
    if (version < 1 || version > 3)
        return wpl_fail(WPL_ERROR_FILE, "it is .npy version %u; 1 to 3 are known", version);
    uint32_t size = 0;
    if (fread(&size, version == 1 ? 2 : 4, 1, file) != 1) return damaged("it is cut short");
    if (size > MAX_HEADER_SIZE) return damaged("it claims to be longer than 1 MiB");

    char *text = malloc(size + 1);
    if (!text) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    const bool whole = fread(text, 1, size, file) == size;
    json_t *header = whole ? npy_parse_literal(text, size, version < 3) : NULL;
    free(text);
    const wpl_result result = json_is_object(header) ? read_data(file, header, values)
                              : whole                ? damaged("it is not a Python dictionary")
                                                     : damaged("it is cut short");
    json_decref(header);
    return result;
}
