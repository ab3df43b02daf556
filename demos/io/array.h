/* Arrays on the host, and their files. What fails here sets wpl_last_error(), naming the file. */
#ifndef IO_ARRAY_H
#define IO_ARRAY_H

#include "output.h"

/* NumPy's types. The first eleven have the values of their wpl_type. */
typedef enum array_dtype {
    ARRAY_F32 = WPL_F32,
    ARRAY_U32 = WPL_U32,
    ARRAY_I32 = WPL_I32,
    ARRAY_F64 = WPL_F64,
    ARRAY_U64 = WPL_U64,
    ARRAY_I64 = WPL_I64,
    ARRAY_F16 = WPL_F16,
    ARRAY_U16 = WPL_U16,
    ARRAY_I16 = WPL_I16,
    ARRAY_U8 = WPL_U8,
    ARRAY_I8 = WPL_I8,
    ARRAY_BOOL, /* one byte */
    ARRAY_C64,  /* two f32 */
    ARRAY_C128,
    ARRAY_RECORD
} array_dtype;

typedef struct array_dtype_info {
    const char *name, *numpy_name; /* "f32", "float32" */
    char kind;                     /* NumPy's: 'f', 'u', 'i', 'b', 'c' or 'V' */
    size_t size;
    array_dtype part; /* of a complex number; otherwise the type itself */
} array_dtype_info;

const array_dtype_info *array_dtype_get_info(array_dtype dtype);

/* Booleans too. */
static inline bool is_integer(const array_dtype_info *info) { return strchr("uib", info->kind); }

/* By either name. */
bool array_dtype_parse(const char *name, array_dtype *dtype);

/* One value of any type but complex and record, rounded to nearest and held within range. */
double array_get(array_dtype dtype, const void *values, size_t index);
void array_set(array_dtype dtype, void *values, size_t index, double value);

enum { ARRAY_MAX_RANK = 32 };

typedef struct array_shape {
    uint32_t rank; /* 0 for a single value */
    uint64_t size[ARRAY_MAX_RANK];
} array_shape;

/* UINT64_MAX if it overflows. */
uint64_t array_shape_count(const array_shape *shape);

/* An axis counted from the last, as broadcasting does; 1 beyond the first. */
static inline uint64_t size_from_end(const array_shape *shape, uint32_t back) {
    return back < shape->rank ? shape->size[shape->rank - 1 - back] : 1;
}

/* As NumPy prints it, for messages: array_shape_text(&shape).text is "(3, 4)". */
typedef struct array_text {
    char text[22 * ARRAY_MAX_RANK + 4];
} array_text;
array_text array_shape_text(const array_shape *shape);

/* The type of one item. A record owns its fields, which are in the order of their offsets. */
typedef struct array_type {
    array_dtype dtype;
    size_t size;
    struct array_field *fields;
    size_t field_count;
} array_type;

typedef struct array_field {
    char name[128];
    array_type type;
    array_shape shape;
    size_t offset;
} array_field;

array_type array_type_of(array_dtype dtype);
wpl_result array_type_copy(const array_type *type, array_type *copy);
void array_type_free(array_type *type);

/* In C order and the host's byte order. All zero is an array that array_free accepts. */
typedef struct array {
    array_type type;
    array_shape shape;
    size_t count; /* of items */
    void *data;   /* never NULL, even when empty */
} array;

static inline size_t array_size(const array *values) { return values->count * values->type.size; }

/* Zeros. The array takes over `type`, also when this fails. */
wpl_result array_create(array *values, array_type type, const array_shape *shape);
void array_free(array *values);

/* Reads a .npy file of any version, order and byte order. */
wpl_result array_load(const char *path, array *values);

/* Reads any file as u8. */
wpl_result array_load_bytes(const char *path, array *bytes);

/* Writes raw bytes to a path that ends in .bin, a picture to .png or .jpg, and else .npy. */
wpl_result array_write(output_set *outputs, const char *path, const array *values);

/* The same for a program with one output, which it commits. */
wpl_result array_save(const char *path, const array *values);

typedef enum file_kind { FILE_NPY, FILE_RAW, FILE_PNG, FILE_JPEG } file_kind;

/* By its ending, in either case. */
file_kind file_kind_of(const char *path);

#endif
