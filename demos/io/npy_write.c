#include "npy.h"

#include <stdarg.h>

/* The header is written twice: first with no file, to learn its length. */
typedef struct writer {
    FILE *file;
    size_t size;
    bool beyond_ascii;
} writer;

WPL_PRINTF(2, 3) static void put(writer *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int size =
        out->file ? vfprintf(out->file, format, values) : vsnprintf(NULL, 0, format, values);
    va_end(values);
    out->size += size > 0 ? (size_t)size : 0;
}

static void put_name(writer *out, const char *name) {
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        put(out, *c < ' ' || *c == '\'' || *c == '\\' ? "\\x%02x" : "%c", *c);
        out->beyond_ascii |= *c >= 0x80;
    }
}

static void put_type(writer *out, const array_type *type) {
    if (type->field_count == 0) {
        const char kind = array_dtype_get_info(type->dtype)->kind;
        put(out, "'%c%c%zu'", type->size == 1 || kind == 'V' ? '|' : '<', kind, type->size);
        return;
    }
    for (size_t i = 0; i < type->field_count; i++) {
        const array_field *field = &type->fields[i];
        put(out, "%s('", i ? ", " : "[");
        put_name(out, field->name);
        put(out, "', ");
        put_type(out, &field->type);
        if (field->shape.rank > 0) put(out, ", %s", array_shape_text(&field->shape).text);
        put(out, ")");
    }
    put(out, "]");
}

static void put_dictionary(writer *out, const array *values) {
    put(out, "{'descr': ");
    put_type(out, &values->type);
    put(out, ", 'fortran_order': False, 'shape': %s, }", array_shape_text(&values->shape).text);
}

void npy_write_header(FILE *file, const array *values) {
    enum { ALIGNMENT = 64, MAGIC_SIZE = 8 };
    writer trial = {0}, out = {.file = file};
    put_dictionary(&trial, values);
    const int version = trial.beyond_ascii ? 3 : trial.size + ALIGNMENT > UINT16_MAX ? 2 : 1;
    const size_t length_size = version == 1 ? 2 : 4;
    const size_t padding = ALIGNMENT - (MAGIC_SIZE + length_size + trial.size) % ALIGNMENT;
    const uint32_t length = (uint32_t)(trial.size + padding);
    put(&out, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, length_size, 1, file);
    put_dictionary(&out, values);
    put(&out, "%*s\n", (int)padding - 1, "");
}
