/* How blocks lie in memory. */
#ifndef WPL_LAYOUT_H
#define WPL_LAYOUT_H

#include "declarations.h"

/* The layout of a block's type, in `heap`; NULL with the error set. */
const wpl_layout *wpl_layout_reflect(const wpl_declarations *declared, uint32_t type,
                                     wpl_heap *heap);

/* The size less any padding at its end. */
uint32_t wpl_layout_extent(const wpl_layout *layout);

/* Of one scalar in a vector or matrix. */
static inline uint32_t wpl_layout_scalar_offset(const wpl_layout *layout, uint32_t column,
                                                uint32_t row) {
    const uint32_t size = wpl_type_size(layout->type);
    return layout->row_major ? row * layout->matrix_stride + column * size
                             : column * layout->matrix_stride + row * size;
}

/* Sets the bytes of `block` that the code may load through `variable`, padding apart. */
void wpl_layout_mark_loaded(const wpl_spirv *module, uint32_t variable, const wpl_layout *layout,
                            uint8_t *block);

#endif
