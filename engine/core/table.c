#include "table.h"

#include "stream.h"

#include <stdlib.h>

enum { MAX_TABLES = 512 };
static const uint64_t MAX_TABLE_BYTES = 128 * WPL_MIB;

typedef struct table {
    struct table *next;
    wpl_buffer *buffer;
    wpl_table_fn fill;
    size_t key_size;
    uint8_t key[];
} table;

struct wpl_tables {
    wpl_lock lock;
    table *first; /* the most recently used */
};

/* Moves a table to the front, and gives a reference to its buffer. */
static wpl_buffer *promote(struct wpl_tables *tables, table *used) {
    used->next = tables->first;
    tables->first = used;
    wpl_retain(&used->buffer->resource.object);
    return used->buffer;
}

static wpl_buffer *find(struct wpl_tables *tables, uint64_t size, wpl_table_fn fill,
                        const void *key, size_t key_size) {
    wpl_buffer *buffer = NULL;
    wpl_lock_acquire(&tables->lock);
    for (table **link = &tables->first; *link; link = &(*link)->next) {
        table *known = *link;
        if (known->fill != fill || known->buffer->size != size || known->key_size != key_size ||
            (key_size && memcmp(known->key, key, key_size) != 0))
            continue;
        *link = known->next;
        buffer = promote(tables, known);
        break;
    }
    wpl_lock_release(&tables->lock);
    return buffer;
}

static void free_table(table *old) {
    if (old->buffer) wpl_release(&old->buffer->resource.object);
    free(old);
}

static wpl_buffer *make(wpl_device *device, uint64_t size, wpl_table_fn fill, const void *key,
                        size_t key_size) {
    table *made = wpl_allocate(sizeof *made + key_size);
    if (!made) return NULL;
    made->fill = fill;
    made->key_size = key_size;
    if (key_size) memcpy(made->key, key, key_size);
    made->buffer = wpl_buffer_allocate(device, WPL_MEMORY_UPLOAD, size, "a table");
    if (!made->buffer || fill(wpl_buffer_bytes(made->buffer), size, key) != WPL_OK) {
        free_table(made);
        return NULL;
    }
    wpl_tables_trim(device, MAX_TABLE_BYTES);
    wpl_lock_acquire(&device->tables->lock);
    wpl_buffer *buffer = promote(device->tables, made);
    wpl_lock_release(&device->tables->lock);
    return buffer;
}

wpl_buffer *wpl_table(wpl_stream *stream, uint64_t size, wpl_table_fn fill, const void *key,
                      size_t key_size) {
    if (wpl_need_operation(stream, "wpl_table") != WPL_OK ||
        wpl_keep(stream, WPL_RESERVE(stream->tables, 1)) != WPL_OK)
        return NULL;
    wpl_buffer *buffer = find(stream->device->tables, size, fill, key, key_size);
    if (!buffer) buffer = make(stream->device, size, fill, key, key_size);
    if (buffer)
        stream->tables.items[stream->tables.count++] = buffer;
    else
        wpl_keep(stream, wpl_last_result());
    return buffer;
}

void wpl_tables_trim(wpl_device *device, uint64_t kept) {
    wpl_lock_acquire(&device->tables->lock);
    table **link = &device->tables->first;
    for (size_t count = 0; *link && count < MAX_TABLES && (*link)->buffer->size < kept; count++) {
        kept -= (*link)->buffer->size;
        link = &(*link)->next;
    }
    while (*link) {
        table *old = *link;
        *link = old->next;
        free_table(old);
    }
    wpl_lock_release(&device->tables->lock);
}

wpl_result wpl_tables_open(wpl_device *device) {
    device->tables = wpl_allocate(sizeof *device->tables);
    return device->tables ? WPL_OK : WPL_ERROR_MEMORY;
}

void wpl_tables_close(wpl_device *device) {
    if (device->tables) wpl_tables_trim(device, 0);
    free(device->tables);
}
