#include "util.h"

#include <stdlib.h>

static wpl_result out_of_memory(size_t size) {
    return wpl_fail(WPL_ERROR_MEMORY, "out of host memory (asked for %zu bytes)", size);
}

wpl_result wpl_grow(void **items, size_t *capacity, size_t needed, size_t item_size) {
    const size_t grown = WPL_MAX(needed, WPL_MAX(*capacity * 2, 4));
    void *moved = grown <= SIZE_MAX / item_size ? realloc(*items, grown * item_size) : NULL;
    if (!moved) return out_of_memory(grown * item_size);
    *items = moved;
    *capacity = grown;
    return WPL_OK;
}

void *wpl_allocate(size_t size) {
    void *memory = calloc(1, WPL_MAX(size, 1));
    if (!memory) out_of_memory(size);
    return memory;
}
