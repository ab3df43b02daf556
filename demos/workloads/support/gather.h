/* A workload made of one gather kernel, whose source runs unchanged on every back end. Each sampler
 * gets an array of random texels, as large as the output. */
#ifndef WORKLOADS_GATHER_H
#define WORKLOADS_GATHER_H

#include "workloads/workload.h"

enum { GATHER_MAX_INPUTS = 3, GATHER_MAX_VALUES = 7, GATHER_NAME_SIZE = 64 };

typedef struct gather_value {
    char name[GATHER_NAME_SIZE];
    bool integer, given;
    size_t count;
    union {
        float floats[4];
        int32_t ints[4];
    } as;
} gather_value;

typedef struct gather_kernel {
    workload_spec workload;
    const char *source;
    const wpl_embedded_kernel *embedded; /* optional: the source, already wrapped for Vulkan */
    char inputs[GATHER_MAX_INPUTS][GATHER_NAME_SIZE];
    gather_value values[GATHER_MAX_VALUES];
    size_t input_count, value_count;
} gather_kernel;

/* `settings` are NAME=NUMBER[,NUMBER...], one for each uniform but the samplers and an `ivec2
 * size`, which by default is the arrays' width and height. The kernel keeps the other two pointers,
 * and must stay where it is. Fails with wpl_fail. */
wpl_result gather_kernel_init(gather_kernel *kernel, const char *name, const char *source,
                              const char *const *settings, size_t setting_count);

/* Finds the source's uniforms and reads the settings: the first half of the above. */
wpl_result gather_read_uniforms(gather_kernel *kernel, const char *const *settings, size_t count);

/* A kernel of nothing but multiply-adds, with a reference. */
void gather_arithmetic_init(gather_kernel *kernel);

#endif
