/* The work that every consumer does, in the common subset of C and C++. */
#ifndef CONSUMER_HALVE_H
#define CONSUMER_HALVE_H

#include <stdio.h>
#include <stdlib.h>
#include <warpline/ops.h>
#include <warpline/warpline.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (condition) break;                                                                      \
        fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, wpl_last_error());     \
        exit(EXIT_FAILURE);                                                                        \
    } while (0)

/* Halves and sums a few numbers with halve.comp: embedded, or else compiled from `path`. */
static inline void check_halving(wpl_device *gpu, const wpl_embedded_kernel *embedded,
                                 const char *path) {
    const float values[] = {1, 2, 3, 5};
    wpl_kernel_desc kernel;
    wpl_buffer_desc buffer;
    memset(&kernel, 0, sizeof kernel);
    memset(&buffer, 0, sizeof buffer);
    kernel.embedded = embedded;
    kernel.path = path;
    buffer.size = sizeof values;
    buffer.data = values;

    wpl_stream *stream = wpl_device_stream(gpu);
    wpl_buffer *input = wpl_buffer_create(gpu, &buffer), *total = wpl_buffer_create(gpu, &buffer);
    WPL_LAUNCH(stream, wpl_kernel_create(gpu, &kernel), wpl_threads(WPL_COUNT(values)),
               wpl_buf("values", input));
    wpl_sum(stream, total, input, WPL_COUNT(values));
    float sum = 0;
    CHECK(wpl_read(stream, total, 0, &sum, sizeof sum) == WPL_OK);
    CHECK(sum == 5.5F);
}

static inline void check_halving_on_new_device(const wpl_embedded_kernel *embedded,
                                               const char *path) {
    wpl_device *gpu = wpl_device_open(NULL);
    check_halving(gpu, embedded, path);
    wpl_device_close(gpu);
}

#endif
