#include "heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef union wpl_heap_block {
    union wpl_heap_block *previous;
    uint64_t alignment[2];
} block;

void *wpl_heap_allocate(wpl_heap *heap, size_t size) {
    block *added = wpl_allocate(sizeof *added + size);
    heap->failed |= !added;
    if (!added) return NULL;
    added->previous = heap->last;
    heap->last = added;
    return added + 1;
}

void wpl_heap_free(wpl_heap *heap) {
    while (heap->last) {
        block *previous = heap->last->previous;
        free(heap->last);
        heap->last = previous;
    }
}

WPL_PRINTF(1, 0) static size_t printed_size(const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    const int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return (size_t)WPL_MAX(length, 0) + 1;
}

char *wpl_heap_print(wpl_heap *heap, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t size = printed_size(format, values);
    char *text = wpl_heap_allocate(heap, size);
    if (text) vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

const char *wpl_heap_copy_text(wpl_heap *heap, const char *text) {
    return text ? wpl_heap_print(heap, "%s", text) : NULL;
}

wpl_result wpl_text_add(wpl_text *text, const char *bytes, size_t size) {
    WPL_TRY(WPL_RESERVE(*text, size + 1));
    memcpy(text->items + text->count, bytes, size);
    text->count += size;
    text->items[text->count] = '\0';
    return WPL_OK;
}

wpl_result wpl_text_print(wpl_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t size = printed_size(format, values);
    const wpl_result result = WPL_RESERVE(*text, size);
    if (result == WPL_OK) {
        vsnprintf(text->items + text->count, size, format, values);
        text->count += size - 1;
    }
    va_end(values);
    return result;
}
