/* Memory that is freed all at once, and text that grows. */
#ifndef WPL_HEAP_H
#define WPL_HEAP_H

#include "util.h"

/* All zero is an empty heap. */
typedef struct wpl_heap {
    union wpl_heap_block *last;
    bool failed; /* some allocation has, so a run of copies needs one check */
} wpl_heap;

/* Zeroed memory, or NULL with the error set. */
void *wpl_heap_allocate(wpl_heap *heap, size_t size);
char *wpl_heap_print(wpl_heap *heap, const char *format, ...) WPL_PRINTF(2, 3);
const char *wpl_heap_copy_text(wpl_heap *heap, const char *text); /* NULL stays NULL */
void wpl_heap_free(wpl_heap *heap);

/* Bytes with a zero after them, once anything has been added; free(text.items) ends one. */
typedef WPL_ARRAY(char) wpl_text;

wpl_result wpl_text_add(wpl_text *text, const char *bytes, size_t size);
wpl_result wpl_text_print(wpl_text *text, const char *format, ...) WPL_PRINTF(2, 3);

#endif
