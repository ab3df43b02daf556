/* What the operations share. Each writes into scratch and swaps that with its output, which is
 * free, and lets the output be one of the inputs. */
#ifndef LGL_OPS_H
#define LGL_OPS_H

#include "core/kernel.h"

/* Texels that one fragment of a reduction combines. */
#define LGL_FAN_IN 16

#define LGL_QUOTE(text) #text
#define LGL_DEFINE(name, value) #name "=" LGL_QUOTE(value)

/* Sizes were checked against the texture limits, so they fit a kernel's ints. */
static inline lgl_arg lgl_size(const char *name, size_t size) {
    return lgl_i32(name, (int32_t)size);
}

static inline lgl_arg lgl_origin(const char *name, lgl_texel at) {
    return lgl_ivec2(name, at.x, at.y);
}

/* A matrix's columns and rows. */
static inline lgl_arg lgl_extent(const char *name, const lgl_array *matrix) {
    return lgl_ivec2(name, (int32_t)matrix->shape.columns, (int32_t)matrix->shape.rows);
}

/* The texels of a block of a matrix, which must not cross a fold. */
static inline lgl_target lgl_block(lgl_array *matrix, size_t row, size_t column, size_t rows,
                                   size_t columns) {
    if (!matrix) return lgl_into(NULL);
    const lgl_texel at = lgl_locate(matrix, row, column);
    return lgl_clip(lgl_into(matrix), at.x, at.y, (int)lgl_texels(columns), (int)rows);
}

static inline lgl_target lgl_scratch_targets(lgl_context *gl, int count, lgl_shape shape) {
    lgl_target target = lgl_into(NULL);
    for (int i = 0; i < count; i++) target.arrays[i] = lgl_scratch(gl, shape);
    return target;
}

static inline bool lgl_require_exact(lgl_context *gl, size_t count, const char *things) {
    return count <= LGL_MAX_EXACT ||
           lgl_fail(gl, LGL_ERROR_LIMIT, "%zu %s are more than the %d that floats count exactly",
                    count, things, LGL_MAX_EXACT);
}

/* Adds up LGL_FAN_IN vectors like `out`, which lie above each other `stride` texels apart. */
void lgl_add_copies(lgl_context *gl, lgl_array *copies, size_t stride, lgl_array *out);

#endif
