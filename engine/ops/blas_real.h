/* What the BLAS operations share about their types. */
#ifndef WPL_OPS_BLAS_REAL_H
#define WPL_OPS_BLAS_REAL_H

#include <warpline/ops/blas.h>

/* The bytes that a kernel moves with one instruction: see blas_real.glsl. */
enum { BLAS_PACK_BYTES = 16 };

static inline const wpl_device_info *blas_device_info(const wpl_stream *stream) {
    return wpl_device_get_info(wpl_stream_device(stream));
}

static inline wpl_result blas_check_real(wpl_stream *stream, wpl_type type) {
    if (type != WPL_F32 && type != WPL_F64)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the type must be f32 or f64, not %s",
                               wpl_type_name(type));
    if (type == WPL_F64 && !blas_device_info(stream)->has[WPL_FEATURE_F64])
        return wpl_stream_fail(stream, WPL_ERROR_UNSUPPORTED, "this device has no f64: use f32");
    return WPL_OK;
}

static inline wpl_arg blas_real_arg(const char *name, wpl_type type, double value) {
    return type == WPL_F64 ? wpl_f64(name, value) : wpl_f32(name, (float)value);
}

/* The most values that a window holds, wherever it starts. */
static inline uint64_t blas_window_capacity(const wpl_device_info *info, wpl_type type) {
    const uint64_t longest_lead = 256;
    return (WPL_MIN(info->limits.storage_range, UINT32_MAX) - longest_lead) / wpl_type_size(type);
}

#endif
