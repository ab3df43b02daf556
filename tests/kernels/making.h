/* Kernels from a line or two of GLSL. The device frees them when it closes. */
#ifndef TESTS_MAKING_H
#define TESTS_MAKING_H

#include "support/gpu.h"

#define GLSL(text) "#version 450\n" text

#define CONSTANTS(...)                                                                             \
    .constants = (const wpl_arg[]){__VA_ARGS__},                                                   \
    .constant_count = sizeof((const wpl_arg[]){__VA_ARGS__}) / sizeof(wpl_arg)

#define assert_refused(code, text, ...)                                                            \
    assert_fails(created(wpl_kernel_create(gpu, &(wpl_kernel_desc){__VA_ARGS__})), code, text)

static inline wpl_kernel *made(const wpl_kernel_desc *desc) {
    wpl_kernel *kernel = wpl_kernel_create(gpu, desc);
    assert_ok(created(kernel));
    return kernel;
}

#define MAKE(...) made(&(wpl_kernel_desc){__VA_ARGS__})

/* Spares the driver's compiler. */
#define REFLECT(...) MAKE(.reflect_only = true, __VA_ARGS__)

static inline wpl_target target_of(const wpl_kernel *kernel, const char *name) {
    wpl_target target;
    assert_ok(wpl_kernel_resolve(kernel, name, &target));
    return target;
}

#endif
