/* Scratch arrays and tables, kept from one operation to the next, since textures are slow to make.
 * One that several operations in a row have had no use for is freed. */
#include "array.h"

#include <stdlib.h>

enum { IDLE_OPERATIONS = 16 };

static lgl_array *lend(lgl_context *gl, lgl_array *array) {
    if (!array) return NULL;
    if (array->lent_at_depth == 0) array->lent_at_depth = gl->depth;
    array->last_used = gl->pool_clock;
    gl->pool_used = true;
    return array;
}

lgl_array *lgl_scratch(lgl_context *gl, lgl_shape shape) {
    lgl_layout layout = {0};
    if (gl && gl->depth == 0)
        lgl_fail(gl, LGL_ERROR_ARGUMENT, "lgl_scratch needs an open operation: see lgl_begin");
    if (lgl_repeat_error(gl) != LGL_OK || !gl->entered || !lgl_lay_out(gl, shape, &layout))
        return NULL;
    for (lgl_object *object = gl->pool; object; object = object->next) {
        lgl_array *array = (lgl_array *)object;
        if (array->lent_at_depth == 0 && !array->table && array->layout.width == layout.width &&
            array->layout.height == layout.height) {
            array->shape = shape;
            array->layout = layout;
            return lend(gl, array);
        }
    }
    return lend(gl, lgl_array_allocate(gl, &gl->pool, shape));
}

lgl_array *lgl_table(lgl_context *gl, size_t count, lgl_table_fn fill, size_t key) {
    for (lgl_object *object = gl->pool; object; object = object->next) {
        lgl_array *array = (lgl_array *)object;
        if (array->table == fill && array->key == key) return lend(gl, array);
    }
    lgl_array *array = lgl_scratch(gl, lgl_vector(count));
    float *values = array ? lgl_allocate(gl, count, sizeof *values) : NULL;
    if (!values) return NULL;
    fill(values, count, key);
    if (lgl_write(gl, array, values, count) == LGL_OK) {
        array->table = fill;
        array->key = key;
    }
    free(values);
    return array;
}

static void free_unused(lgl_context *gl, uint64_t idle_operations) {
    for (lgl_object *object = gl->pool, *next; object; object = next) {
        const lgl_array *array = (const lgl_array *)object;
        next = object->next;
        if (array->lent_at_depth == 0 && gl->pool_clock - array->last_used >= idle_operations)
            lgl_object_destroy(object);
    }
}

void lgl_pool_end_scope(lgl_context *gl) {
    if (!gl->pool_used) return;
    for (lgl_object *object = gl->pool; object; object = object->next) {
        lgl_array *array = (lgl_array *)object;
        if (array->lent_at_depth >= gl->depth) array->lent_at_depth = 0;
    }
    if (gl->depth > 1) return;
    gl->pool_used = false;
    free_unused(gl, IDLE_OPERATIONS);
    gl->pool_clock++;
}

void lgl_context_trim(lgl_context *gl) {
    if (gl) free_unused(gl, 0);
}
