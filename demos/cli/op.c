#include "op.h"

wpl_buffer *op_upload(const op_call *call, const array *values) {
    return wpl_buffer_create(call->device,
                             &(wpl_buffer_desc){.size = array_size(values), .data = values->data});
}

wpl_buffer *op_allocate(const op_call *call, uint64_t size) {
    return wpl_buffer_create(call->device, &(wpl_buffer_desc){.size = size, .uninitialized = true});
}

int op_download(op_call *call, wpl_buffer *result, array_dtype dtype, const array_shape *shape) {
    array *output = &call->output;
    if (wpl_flush(call->stream) != WPL_OK ||
        array_create(output, array_type_of(dtype), shape) != WPL_OK ||
        wpl_read(call->stream, result, 0, output->data, array_size(output)) != WPL_OK)
        return cli_fail_engine();
    return CLI_OK;
}

/* Signed values are extended to 64 bits. */
static uint64_t integer_at(array_dtype dtype, const void *values, int64_t index) {
    switch (dtype) {
    case ARRAY_BOOL: return ((const uint8_t *)values)[index] != 0;
    case ARRAY_U8: return ((const uint8_t *)values)[index];
    case ARRAY_I8: return (uint64_t)((const int8_t *)values)[index];
    case ARRAY_U16: return ((const uint16_t *)values)[index];
    case ARRAY_I16: return (uint64_t)((const int16_t *)values)[index];
    case ARRAY_U32: return ((const uint32_t *)values)[index];
    case ARRAY_I32: return (uint64_t)((const int32_t *)values)[index];
    default: return ((const uint64_t *)values)[index];
    }
}

static void set_integer(size_t size, void *values, int64_t index, uint64_t value) {
    switch (size) {
    case 1: ((uint8_t *)values)[index] = (uint8_t)value; break;
    case 2: ((uint16_t *)values)[index] = (uint16_t)value; break;
    case 4: ((uint32_t *)values)[index] = (uint32_t)value; break;
    default: ((uint64_t *)values)[index] = value;
    }
}

static bool convert_integers(const array *from, array *to) {
    int changed = 0;
#pragma omp parallel for reduction(| : changed)
    for (int64_t i = 0; i < (int64_t)from->count; i++) {
        const uint64_t value = integer_at(from->type.dtype, from->data, i);
        set_integer(to->type.size, to->data, i, value);
        changed |= integer_at(to->type.dtype, to->data, i) != value;
    }
    return changed;
}

static void convert_reals(const array *from, array *to) {
    const array_dtype_info *source = array_dtype_get_info(from->type.dtype);
    const array_dtype target = array_dtype_get_info(to->type.dtype)->part;
    const int64_t count = (int64_t)from->count * (source->kind == 'c' ? 2 : 1);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        array_set(target, to->data, (size_t)i, array_get(source->part, from->data, (size_t)i));
}

int op_convert(array *values, array_dtype dtype, bool *changed) {
    bool wrapped = false;
    if (values->type.dtype != dtype) {
        array converted;
        if (array_create(&converted, array_type_of(dtype), &values->shape) != WPL_OK)
            return cli_fail_engine();
        if (is_integer(array_dtype_get_info(values->type.dtype)) &&
            is_integer(array_dtype_get_info(dtype)))
            wrapped = convert_integers(values, &converted);
        else
            convert_reals(values, &converted);
        array_free(values);
        *values = converted;
    }
    if (changed) *changed = wrapped;
    return CLI_OK;
}

array_dtype op_device_dtype(array_dtype dtype) {
    const array_dtype_info *info = array_dtype_get_info(dtype);
    if (info->size >= 4) return dtype;
    return info->kind == 'f' ? ARRAY_F32 : info->kind == 'i' ? ARRAY_I32 : ARRAY_U32;
}

bool op_lacks_f64(const op_call *call) {
    const wpl_device_info *info = call->legacy ? NULL : wpl_device_get_info(cli_device());
    return info && !info->has[WPL_FEATURE_F64];
}

int op_require_real(const op_call *call, size_t input) {
    const array_dtype_info *info = array_dtype_get_info(call->inputs[input].type.dtype);
    if (info->kind != 'c' && info->kind != 'V') return CLI_OK;
    return cli_fail("%s holds %s, and %s takes real numbers", call->paths[input],
                    info->kind == 'c' ? info->numpy_name : "records", call->name);
}
