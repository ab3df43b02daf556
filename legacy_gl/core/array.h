#ifndef LGL_ARRAY_H
#define LGL_ARRAY_H

#include "context.h"

/* A folded array is cut into strips of row_texels texels: a wide one's are stacked, and a tall
 * one's stand side by side. A vector is a wide matrix of one row. */
typedef enum lgl_fold { LGL_FLAT, LGL_WIDE, LGL_TALL } lgl_fold;

typedef struct lgl_layout {
    lgl_fold fold;
    int width, height;
} lgl_layout;

typedef void (*lgl_table_fn)(float *values, size_t count, size_t key);

struct lgl_array {
    lgl_object object;
    lgl_shape shape;
    lgl_layout layout;
    GLuint texture, framebuffer;
    char label[LGL_LABEL_SIZE];

    /* In the pool only. */
    int lent_at_depth;
    uint64_t last_used;
    lgl_table_fn table;
    size_t key;
};

typedef struct lgl_texel {
    int x, y;
} lgl_texel;

/* Fails the context if no texture holds the shape. */
bool lgl_lay_out(lgl_context *gl, lgl_shape shape, lgl_layout *layout);

/* An uninitialized array in one of the context's lists. */
lgl_array *lgl_array_allocate(lgl_context *gl, lgl_object **list, lgl_shape shape);

/* The texel that holds an element. */
lgl_texel lgl_locate(const lgl_array *array, size_t row, size_t column);

static inline size_t lgl_count(const lgl_array *array) {
    return array->shape.rows * array->shape.columns;
}

static inline size_t lgl_texels(size_t count) { return lgl_divide_up(count, 4); }

/* Check that `array`, known to the caller as `name`, is of this context and of a shape. */
bool lgl_require_shape(lgl_context *gl, const char *name, const lgl_array *array, lgl_shape shape);
bool lgl_require_vector(lgl_context *gl, const char *name, const lgl_array *array);
bool lgl_require_flat_matrix(lgl_context *gl, const char *name, const lgl_array *array);

/* A vector of constants, which `fill` writes only if the pool has none for it and this key. */
lgl_array *lgl_table(lgl_context *gl, size_t count, lgl_table_fn fill, size_t key);

/* Takes back the scratch of the operation that is ending. */
void lgl_pool_end_scope(lgl_context *gl);

#endif
