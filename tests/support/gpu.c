#include "gpu.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

wpl_device *gpu;
wpl_stream *stream;
const wpl_device_info *gpu_info;

uint32_t gpu_queue_count;

static atomic_int messages;

typedef struct leftover {
    struct leftover *next;
    void *memory;
    wpl_buffer *buffer;
} leftover;
static leftover *leftovers;

static void on_message(const char *message, void *user) {
    (void)user;
    messages++;
    fprintf(stderr, "validation: %s\n", message);
}

wpl_device_desc gpu_desc(void) {
    return (wpl_device_desc){.validate = true, .on_message = on_message};
}

int gpu_open(void **state) {
    (void)state;
    wpl_device_desc desc = gpu_desc();
    desc.queue_count = gpu_queue_count;
    gpu = wpl_device_open(&desc);
    stream = wpl_device_stream(gpu);
    gpu_info = wpl_device_get_info(gpu);
    if (!gpu) fprintf(stderr, "%s\n", wpl_last_error());
    return gpu ? 0 : -1;
}

int gpu_after_test(void **state) {
    (void)state;
    const wpl_result result = wpl_wait(stream);
    if (result != WPL_OK) fprintf(stderr, "left on the stream: %s\n", wpl_last_error());
    wpl_stream_clear_error(stream);
    while (leftovers) {
        leftover *item = leftovers;
        leftovers = item->next;
        wpl_buffer_destroy(item->buffer);
        free(item->memory);
        free(item);
    }
    return atomic_exchange(&messages, 0) > 0 || result != WPL_OK ? -1 : 0;
}

int gpu_close(void) {
    wpl_device_close(gpu);
    return messages > 0;
}

void check_result(wpl_result got, wpl_result wanted, const char *text, const char *file, int line) {
    if (got != wanted || !strstr(wpl_last_error(), text)) {
        print_error("wanted result %d \"%s\", got %d \"%s\"\n", wanted, text, got,
                    got > WPL_PENDING ? wpl_last_error() : "");
        _fail(file, line);
    }
    if (wanted > WPL_PENDING && stream) wpl_stream_clear_error(stream);
}

static void keep(void *memory, wpl_buffer *buffer) {
    leftover *item = malloc(sizeof *item);
    if (!item) abort();
    *item = (leftover){leftovers, memory, buffer};
    leftovers = item;
}

void *host_array(size_t size) {
    void *memory = calloc(size + 1, 1);
    if (!memory) abort();
    keep(memory, NULL);
    return memory;
}

static wpl_buffer *kept(wpl_buffer *buffer) {
    assert_ok(created(buffer));
    keep(NULL, buffer);
    return buffer;
}

wpl_buffer *device_array(const void *data, uint64_t size) {
    return kept(wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = size, .data = data}));
}

wpl_buffer *slice_of(wpl_buffer *buffer, uint64_t offset, uint64_t size) {
    return kept(wpl_buffer_slice(buffer, offset, size));
}

void *download(wpl_buffer *buffer) {
    void *data = host_array(wpl_buffer_size(buffer));
    assert_ok(wpl_read(stream, buffer, 0, data, wpl_buffer_size(buffer)));
    return data;
}
