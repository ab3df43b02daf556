/* Host memory, and arrays that grow. */
#ifndef WPL_UTIL_H
#define WPL_UTIL_H

#include <warpline/warpline.h>

/* All zero is an empty array; free(array.items) ends one. */
#define WPL_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `more` items, or fails with WPL_ERROR_MEMORY and changes nothing. */
#define WPL_RESERVE(array, more)                                                                   \
    ((array).count + (more) <= (array).capacity                                                    \
         ? WPL_OK                                                                                  \
         : wpl_grow((void **)&(array).items, &(array).capacity, (array).count + (more),            \
                    sizeof *(array).items))

wpl_result wpl_grow(void **items, size_t *capacity, size_t needed, size_t item_size);

/* Zeroed memory for free(), or NULL with the error set. */
void *wpl_allocate(size_t size);

#endif
