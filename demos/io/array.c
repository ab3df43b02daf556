#include "array.h"

#include "npy.h"
#include "picture.h"
#include "platform.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static const array_dtype_info dtypes[] = {
    [ARRAY_F32] = {"f32", "float32", 'f', 4, ARRAY_F32},
    [ARRAY_U32] = {"u32", "uint32", 'u', 4, ARRAY_U32},
    [ARRAY_I32] = {"i32", "int32", 'i', 4, ARRAY_I32},
    [ARRAY_F64] = {"f64", "float64", 'f', 8, ARRAY_F64},
    [ARRAY_U64] = {"u64", "uint64", 'u', 8, ARRAY_U64},
    [ARRAY_I64] = {"i64", "int64", 'i', 8, ARRAY_I64},
    [ARRAY_F16] = {"f16", "float16", 'f', 2, ARRAY_F16},
    [ARRAY_U16] = {"u16", "uint16", 'u', 2, ARRAY_U16},
    [ARRAY_I16] = {"i16", "int16", 'i', 2, ARRAY_I16},
    [ARRAY_U8] = {"u8", "uint8", 'u', 1, ARRAY_U8},
    [ARRAY_I8] = {"i8", "int8", 'i', 1, ARRAY_I8},
    [ARRAY_BOOL] = {"bool", "bool", 'b', 1, ARRAY_BOOL},
    [ARRAY_C64] = {"c64", "complex64", 'c', 8, ARRAY_F32},
    [ARRAY_C128] = {"c128", "complex128", 'c', 16, ARRAY_F64},
    [ARRAY_RECORD] = {"structured", "structured", 'V', 0, ARRAY_RECORD},
};

const array_dtype_info *array_dtype_get_info(array_dtype dtype) { return &dtypes[dtype]; }

bool array_dtype_parse(const char *name, array_dtype *dtype) {
    for (*dtype = ARRAY_F32; *dtype < ARRAY_RECORD; (*dtype)++)
        if (strcmp(name, dtypes[*dtype].name) == 0 || strcmp(name, dtypes[*dtype].numpy_name) == 0)
            return true;
    return false;
}

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE_ULPS = 1024 };

static double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits % HALF_ONE_ULPS;
    double value = ldexp(fraction + (exponent ? HALF_ONE_ULPS : 0), (exponent ? exponent : 1) - 25);
    if (exponent == 31) value = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -value : value;
}

static uint16_t to_half(double value) {
    if (isnan(value)) return HALF_NAN;
    int exponent;
    frexp(fmax(fmin(fabs(value), 0x1p16), 0x1p-14), &exponent);
    /* A fraction that rounds up to 2 carries into the exponent, as it should. */
    const double bits = (exponent + 13) * HALF_ONE_ULPS + rint(ldexp(fabs(value), 11 - exponent));
    return (uint16_t)((unsigned)fmin(bits, HALF_INFINITY) | (signbit(value) ? HALF_SIGN : 0));
}

typedef union number {
    float f32;
    double f64;
    uint16_t f16;
    uint64_t bits;
} number;

double array_get(array_dtype dtype, const void *values, size_t index) {
    const array_dtype_info *info = &dtypes[dtype];
    number as = {.bits = 0};
    memcpy(&as, (const char *)values + index * info->size, info->size);
    if (info->kind == 'f')
        return dtype == ARRAY_F32 ? as.f32 : dtype == ARRAY_F64 ? as.f64 : from_half(as.f16);
    const uint64_t sign = (uint64_t)1 << (8 * info->size - 1);
    return info->kind == 'i' ? (double)(int64_t)((as.bits ^ sign) - sign) : (double)as.bits;
}

void array_set(array_dtype dtype, void *values, size_t index, double value) {
    const array_dtype_info *info = &dtypes[dtype];
    number as;
    if (dtype == ARRAY_F32) {
        as.f32 = (float)value;
    } else if (dtype == ARRAY_F64) {
        as.f64 = value;
    } else if (dtype == ARRAY_F16) {
        as.f16 = to_half(value);
    } else {
        const bool is_signed = info->kind == 'i';
        const double end = dtype == ARRAY_BOOL ? 2 : ldexp(1, 8 * (int)info->size - is_signed);
        const double whole = isnan(value) ? 0 : rint(value);
        const double held = fmin(fmax(whole, is_signed ? -end : 0), floor(nextafter(end, 0)));
        as.bits = is_signed ? (uint64_t)(int64_t)held : (uint64_t)held;
    }
    memcpy((char *)values + index * info->size, &as, info->size);
}

uint64_t array_shape_count(const array_shape *shape) {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        if (shape->size[axis] == 0) return 0;
        count = count > UINT64_MAX / shape->size[axis] ? UINT64_MAX : count * shape->size[axis];
    }
    return count;
}

array_text array_shape_text(const array_shape *shape) {
    array_text out = {"("};
    for (uint32_t axis = 0; axis < shape->rank; axis++)
        sprintf(strchr(out.text, '\0'), "%s%llu", axis ? ", " : "",
                (unsigned long long)shape->size[axis]);
    strcpy(strchr(out.text, '\0'), shape->rank == 1 ? ",)" : ")");
    return out;
}

array_type array_type_of(array_dtype dtype) {
    return (array_type){.dtype = dtype, .size = dtypes[dtype].size};
}

wpl_result array_type_copy(const array_type *type, array_type *copy) {
    *copy = (array_type){type->dtype, type->size, NULL, 0};
    if (type->field_count == 0) return WPL_OK;
    copy->fields = calloc(type->field_count, sizeof *copy->fields);
    for (size_t i = 0; copy->fields && i < type->field_count; i++) {
        copy->fields[i] = type->fields[i];
        if (array_type_copy(&type->fields[i].type, &copy->fields[i].type) != WPL_OK) break;
        copy->field_count++;
    }
    if (copy->field_count == type->field_count) return WPL_OK;
    array_type_free(copy);
    return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
}

void array_type_free(array_type *type) {
    for (size_t i = 0; i < type->field_count; i++) array_type_free(&type->fields[i].type);
    free(type->fields);
    *type = (array_type){0};
}

wpl_result array_create(array *values, array_type type, const array_shape *shape) {
    const uint64_t count = array_shape_count(shape);
    *values = (array){type, *shape, (size_t)count, NULL};
    if (count < (size_t)PTRDIFF_MAX / (type.size + 1))
        values->data = calloc(array_size(values) + 1, 1);
    if (values->data) return WPL_OK;
    wpl_fail(WPL_ERROR_MEMORY, "there is not enough memory for an array of shape %s",
             array_shape_text(shape).text);
    array_free(values);
    return WPL_ERROR_MEMORY;
}

void array_free(array *values) {
    array_type_free(&values->type);
    free(values->data);
    *values = (array){0};
}

static wpl_result read_bytes(FILE *file, array *bytes) {
    const int64_t size = platform_bytes_left(file);
    if (size < 0) return wpl_fail(WPL_ERROR_FILE, "it is not a plain file");
    const array_shape shape = {1, {(uint64_t)size}};
    if (array_create(bytes, array_type_of(ARRAY_U8), &shape) != WPL_OK) return WPL_ERROR_MEMORY;
    if (fread(bytes->data, 1, bytes->count, file) == bytes->count) return WPL_OK;
    return wpl_fail(WPL_ERROR_FILE, "it could not be read to its end");
}

static wpl_result load(const char *path, wpl_result (*read)(FILE *, array *), array *values) {
    *values = (array){0};
    FILE *file = fopen(path, "rb");
    if (!file) return wpl_fail(WPL_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));
    const wpl_result result = read(file, values);
    fclose(file);
    if (result == WPL_OK) return WPL_OK;
    array_free(values);
    return wpl_fail(result, "%s: %s", path, wpl_last_error());
}

wpl_result array_load(const char *path, array *values) { return load(path, npy_read, values); }

wpl_result array_load_bytes(const char *path, array *bytes) {
    return load(path, read_bytes, bytes);
}

file_kind file_kind_of(const char *path) {
    const char *dot = strrchr(path, '.');
    char ending[8] = "";
    for (size_t i = 0; dot && dot[i] && i + 1 < sizeof ending; i++)
        ending[i] = (char)tolower((unsigned char)dot[i]);
    if (strcmp(ending, ".bin") == 0 || strcmp(ending, ".raw") == 0) return FILE_RAW;
    if (strcmp(ending, ".jpg") == 0 || strcmp(ending, ".jpeg") == 0) return FILE_JPEG;
    return strcmp(ending, ".png") == 0 ? FILE_PNG : FILE_NPY;
}

wpl_result array_write(output_set *outputs, const char *path, const array *values) {
    FILE *file = output_open(outputs, path);
    if (!file) return wpl_last_result();
    const file_kind kind = file_kind_of(path);
    wpl_result result = WPL_OK;
    if (kind == FILE_NPY) npy_write_header(file, values);
    if (kind == FILE_PNG || kind == FILE_JPEG)
        result = picture_write(file, kind, values);
    else if (fwrite(values->data, 1, array_size(values), file) != array_size(values))
        result = wpl_fail(WPL_ERROR_FILE, "%s", strerror(errno));
    return result == WPL_OK ? WPL_OK
                            : wpl_fail(result, "cannot write '%s': %s", path, wpl_last_error());
}

wpl_result array_save(const char *path, const array *values) {
    output_set outputs = {0};
    return output_finish(&outputs, array_write(&outputs, path, values));
}
