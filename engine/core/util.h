/* Arithmetic and growing arrays. */
#ifndef WPL_UTIL_H
#define WPL_UTIL_H

#include <warpline/warpline.h>

/* Returns from the calling function if the call fails. */
#define WPL_TRY(call)                                                                              \
    do {                                                                                           \
        const wpl_result tried = (call);                                                           \
        if (tried != WPL_OK) return tried;                                                         \
    } while (0)

#define WPL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WPL_MAX(a, b) ((a) > (b) ? (a) : (b))

#define WPL_KIB ((uint64_t)1 << 10)
#define WPL_MIB ((uint64_t)1 << 20)

static inline uint64_t wpl_divide_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t wpl_align_up(uint64_t value, uint64_t alignment) {
    return wpl_divide_up(value, alignment) * alignment;
}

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
