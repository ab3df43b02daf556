/* Seeded arrays of any real type, for the BLAS tests. */
#ifndef TESTS_BLAS_VALUES_H
#define TESTS_BLAS_VALUES_H

#include "io/reals.h"
#include "support/targets.h"

#include <warpline/ops.h>

/* One array, as doubles on the host and in its own type on the device. */
typedef struct values {
    wpl_type type;
    uint64_t count;
    double *host;
    wpl_buffer *buffer;
} values;

static inline void need_feature(wpl_feature feature) {
    if (!gpu_info->has[feature]) skip();
}

/* Sends `host` to the device, and rounds it to what arrives there. */
static inline void upload(const values *array) {
    void *typed = host_array(array->count * wpl_type_size(array->type));
    for (uint64_t i = 0; i < array->count; i++) {
        real_set(typed, array->type, i, array->host[i]);
        array->host[i] = real_at(typed, array->type, i);
    }
    assert_ok(
        wpl_write(stream, array->buffer, 0, typed, array->count * wpl_type_size(array->type)));
}

/* In a slice that starts `skipped` values into its buffer. */
static inline values random_values(wpl_type type, uint64_t count, uint64_t skipped, uint64_t seed) {
    const uint64_t size = wpl_type_size(type);
    const values array = {
        type, count, host_array(count * sizeof(double)),
        slice_of(device_array(NULL, (skipped + count) * size), skipped * size, WPL_WHOLE)};
    for (uint64_t i = 0; i < count; i++)
        array.host[i] = random_signed(seed, i) * (1 + 0x1p-25 * random_unit(~seed, i));
    upload(&array);
    return array;
}

static inline void poison(const values *array) {
    for (uint64_t i = 0; i < array->count; i++) array->host[i] = NAN;
    upload(array);
}

/* The device holds what `host` does, NaNs included. */
static inline void assert_values(const values *array, double tolerance) {
    const void *typed = download(array->buffer);
    for (uint64_t i = 0; i < array->count; i++) {
        const double got = real_at(typed, array->type, i), wanted = array->host[i];
        const double allowed = tolerance + real_epsilon(array->type) * fabs(wanted);
        if (isnan(wanted) ? !isnan(got) : got != wanted && !(fabs(got - wanted) <= allowed))
            fail_msg("value %llu is %.17g, not %.17g", (unsigned long long)i, got, wanted);
    }
}

#endif
