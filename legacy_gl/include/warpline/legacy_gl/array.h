/* Arrays: RGBA32F textures, four floats to a texel.
 *
 * A vector wraps into rows of ROW_TEXELS texels. A matrix has a row of texels for each of its rows,
 * unless it is longer than a texture one way: then it is folded into strips, and of the operations
 * only lgl_gemm and lgl_transpose take it. Channels past the end of the data hold anything. */
#ifndef WARPLINE_LEGACY_GL_ARRAY_H
#define WARPLINE_LEGACY_GL_ARRAY_H

#include "context.h"

typedef struct lgl_array lgl_array;

typedef struct lgl_shape {
    size_t rows, columns; /* either may be 0 */
    bool vector;
} lgl_shape;

static inline lgl_shape lgl_vector(size_t count) {
    const lgl_shape shape = {1, count, true};
    return shape;
}

/* An RGBA image is a matrix of `height` rows and 4 * `width` columns. */
static inline lgl_shape lgl_matrix(size_t rows, size_t columns) {
    const lgl_shape shape = {rows, columns, false};
    return shape;
}

typedef struct lgl_array_desc {
    lgl_shape shape;
    const float *data; /* tightly packed rows to start with; default: zeros */
    const char *label;
} lgl_array_desc;

typedef struct lgl_array_info {
    lgl_shape shape;
    int width, height; /* of the texture */
    bool folded;
    unsigned texture; /* its GL name, until the array is next swapped or an operation's output */
} lgl_array_info;

/* LGL_ERROR_LIMIT for a shape that no texture holds. */
LGL_API lgl_array *lgl_array_create(lgl_context *gl, const lgl_array_desc *desc);
LGL_API void lgl_array_destroy(lgl_array *array);

/* All zero for NULL. */
LGL_API lgl_array_info lgl_array_get_info(const lgl_array *array);

/* The whole array, tightly packed: `count` must be its rows times its columns. Reading waits. */
LGL_API lgl_result lgl_write(lgl_context *gl, lgl_array *array, const float *data, size_t count);
LGL_API lgl_result lgl_read(lgl_context *gl, lgl_array *array, float *data, size_t count);

LGL_API lgl_result lgl_fill(lgl_context *gl, lgl_array *array, float value);

/* Ping-pong: two arrays of one shape exchange their contents, at no cost. */
LGL_API lgl_result lgl_swap(lgl_context *gl, lgl_array *a, lgl_array *b);

/* An uninitialized array that serves until the open operation ends. Do not destroy it. */
LGL_API lgl_array *lgl_scratch(lgl_context *gl, lgl_shape shape);

#endif
