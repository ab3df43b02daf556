/* Host arrays of f16, f32 or f64, read and written as doubles. */
#ifndef IO_REALS_H
#define IO_REALS_H

#include <warpline/warpline.h>

#include <math.h>

static inline double half_to_double(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                                       : fraction * 0x1p-24;
    return half >> 15 ? -size : size;
}

/* Rounds to the nearest, and ties to even. */
static inline uint16_t half_from_double(double value) {
    const int sign = signbit(value) ? 0x8000 : 0;
    if (!(fabs(value) < 65520)) return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    const int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)(sign |
                      (((exponent + 14) << 10) + (int)rint(ldexp(fabs(value), 10 - exponent))));
}

static inline double real_at(const void *values, wpl_type type, uint64_t index) {
    if (type == WPL_F16) return half_to_double(((const uint16_t *)values)[index]);
    return type == WPL_F64 ? ((const double *)values)[index] : ((const float *)values)[index];
}

static inline void real_set(void *values, wpl_type type, uint64_t index, double value) {
    if (type == WPL_F16)
        ((uint16_t *)values)[index] = half_from_double(value);
    else if (type == WPL_F64)
        ((double *)values)[index] = value;
    else
        ((float *)values)[index] = (float)value;
}

/* The distance from 1 to the next value. */
static inline double real_epsilon(wpl_type type) {
    return type == WPL_F16 ? 0x1p-10 : type == WPL_F64 ? 0x1p-52 : 0x1p-23;
}

#endif
