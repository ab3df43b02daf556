/* Questions about a block's layout. */
#ifndef RUN_BLOCKS_H
#define RUN_BLOCKS_H

#include "io/array.h"

/* A run-time array counts as empty. */
uint64_t block_scalar_count(const wpl_layout *layout);

/* The run-time array that `layout` is or ends with, or NULL. */
const wpl_layout *block_open_array(const wpl_layout *layout);

/* The only member, if that is all there is to `layout`. */
const wpl_layout *block_contents(const wpl_layout *layout);

array_dtype block_dtype(wpl_type type);

/* As GLSL spells it: block_type_text(layout).text is "vec3[4]". */
array_text block_type_text(const wpl_layout *layout);

/* Zeros of the block's own type. `elements` counts those of its array, and may be NULL where the
 * block has a fixed size. With `plain`, structs become rows of scalars instead of records. */
wpl_result block_create_array(const wpl_layout *block, const array_shape *elements, bool plain,
                              array *values);

#endif
