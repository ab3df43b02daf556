/* Kernels and launches.
 *
 * A kernel is GLSL 3.30 without a #version or a main. It declares plain uniforms, reads any texel
 * of its inputs, and returns the one texel that it is run for:
 *
 *     uniform sampler2D x, y;
 *     uniform float a;
 *     vec4 gather(ivec2 at) { return a * texel(x, at) + texel(y, at); }
 *
 * With several outputs it is `void gather(ivec2 at, out vec4 results[OUTPUTS])`. A scatter kernel
 * is a vertex shader, `ivec2 scatter(int point, out vec4 value)`, that says where a value goes.
 * Mesa 22's llvmpipe ends all loops after 65,535 turns in one call: split long ones into passes. */
#ifndef WARPLINE_LEGACY_GL_KERNEL_H
#define WARPLINE_LEGACY_GL_KERNEL_H

#include "array.h"

#include <string.h>

enum { LGL_MAX_INPUTS = 16, LGL_MAX_OUTPUTS = 8 };

typedef struct lgl_kernel lgl_kernel;

typedef struct lgl_kernel_desc {
    const char *source;
    const char *const *defines; /* "NAME" or "NAME=VALUE", ended by NULL */
    int outputs;                /* default: 1 */
    bool scatter;               /* it has one output, and cannot run as the control */
    const char *label;
} lgl_kernel_desc;

/* LGL_ERROR_COMPILE comes with the driver's messages, whose line numbers are the source's. */
LGL_API lgl_kernel *lgl_kernel_create(lgl_context *gl, const lgl_kernel_desc *desc);
LGL_API void lgl_kernel_destroy(lgl_kernel *kernel);

typedef enum lgl_arg_kind { LGL_ARG_ARRAY, LGL_ARG_FLOATS, LGL_ARG_INTS } lgl_arg_kind;

/* The value of one uniform. Build one with the functions below. */
typedef struct lgl_arg {
    const char *name;
    lgl_arg_kind kind;
    size_t count;
    const void *values; /* NULL if they are in `as` */
    union {
        lgl_array *array;
        float f32;
        int32_t i32[2];
    } as;
} lgl_arg;

static inline lgl_arg lgl_make_arg(const char *name, lgl_arg_kind kind, const void *values,
                                   size_t count) {
    const lgl_arg arg = {name, kind, count, values, {NULL}};
    return arg;
}

/* Tightly packed scalars for a vector, a mat3 or mat4 (column by column), or an array. */
static inline lgl_arg lgl_floats(const char *name, const float *values, size_t count) {
    return lgl_make_arg(name, LGL_ARG_FLOATS, values, count);
}
static inline lgl_arg lgl_ints(const char *name, const int32_t *values, size_t count) {
    return lgl_make_arg(name, LGL_ARG_INTS, values, count);
}

/* For a sampler2D. */
static inline lgl_arg lgl_in(const char *name, lgl_array *input) {
    lgl_arg arg = lgl_make_arg(name, LGL_ARG_ARRAY, NULL, 1);
    arg.as.array = input;
    return arg;
}

static inline lgl_arg lgl_f32(const char *name, float value) {
    lgl_arg arg = lgl_floats(name, NULL, 1);
    arg.as.f32 = value;
    return arg;
}

/* For an int or a bool. */
static inline lgl_arg lgl_i32(const char *name, int32_t value) {
    lgl_arg arg = lgl_ints(name, NULL, 1);
    arg.as.i32[0] = value;
    return arg;
}

static inline lgl_arg lgl_ivec2(const char *name, int32_t x, int32_t y) {
    lgl_arg arg = lgl_ints(name, NULL, 2);
    arg.as.i32[0] = x;
    arg.as.i32[1] = y;
    return arg;
}

/* Where a launch writes: one array for each of the kernel's outputs, all of one size. */
typedef struct lgl_target {
    lgl_array *arrays[LGL_MAX_OUTPUTS];
    bool add;      /* results are added to what is there, by blending */
    size_t points; /* how many times a scatter kernel runs */
    bool clipped;  /* only the rectangle below is written; default: every texel */
    int x, y, width, height;
} lgl_target;

static inline lgl_target lgl_into(lgl_array *output) {
    lgl_target target;
    memset(&target, 0, sizeof target);
    target.arrays[0] = output;
    return target;
}

static inline lgl_target lgl_clip(lgl_target target, int x, int y, int width, int height) {
    target.clipped = true;
    target.x = x;
    target.y = y;
    target.width = width;
    target.height = height;
    return target;
}

/* Checks the arguments against the kernel, and draws. Every uniform that the kernel uses needs an
 * argument of its type and size, and no array may be both an input and an output. */
LGL_API lgl_result lgl_launch(lgl_context *gl, lgl_kernel *kernel, lgl_target target,
                              const lgl_arg *args, size_t arg_count);

#ifdef __cplusplus
template <size_t count>
inline lgl_result lgl_launch_list(lgl_context *gl, lgl_kernel *kernel, lgl_target target,
                                  const lgl_arg (&args)[count]) {
    return lgl_launch(gl, kernel, target, args, count);
}
#define LGL_LAUNCH(gl, kernel, target, ...) lgl_launch_list(gl, kernel, target, {__VA_ARGS__})
#else
#define LGL_LAUNCH(gl, kernel, target, ...)                                                        \
    lgl_launch(gl, kernel, target, (const lgl_arg[]){__VA_ARGS__},                                 \
               sizeof((const lgl_arg[]){__VA_ARGS__}) / sizeof(lgl_arg))
#endif

#endif
