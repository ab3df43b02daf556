#ifndef CLI_BENCH_RANDOM_REALS_H
#define CLI_BENCH_RANDOM_REALS_H

#include "io/reals.h"
#include "workloads/random.h"

#include <stdlib.h>

/* A new buffer whose value i is random_signed(seed, i). */
static inline wpl_buffer *random_reals(wpl_device *device, wpl_type type, uint64_t count,
                                       uint64_t seed) {
    const uint64_t size = count * wpl_type_size(type);
    void *values = malloc(size + 1);
    if (!values) return NULL;
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)count; i++)
        real_set(values, type, (uint64_t)i, random_signed(seed, (uint64_t)i));
    wpl_buffer *buffer = wpl_buffer_create(device, &(wpl_buffer_desc){size, .data = values});
    free(values);
    return buffer;
}

#endif
