#ifndef LGL_SPARSE_H
#define LGL_SPARSE_H

#include "ops.h"

/* As spmv.glsl reads it. */
struct lgl_sparse {
    lgl_object object;
    size_t rows;
    lgl_array *slices, *values, *columns;
    lgl_array *inverse_diagonal; /* 1 where the diagonal is 0 */
    lgl_object *arrays;          /* the list of those four */
};

#endif
