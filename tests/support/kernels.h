/* Small kernels that tests of the recorder share, from support/kernels. */
#ifndef TESTS_KERNELS_H
#define TESTS_KERNELS_H

#include "gpu.h"

/* The path of NAME.comp, until this thread's next call. */
const char *test_kernel_path(const char *name);

/* The device's kernel from NAME.comp. */
wpl_kernel *test_kernel(wpl_device *device, const char *name);

/* to[i] = to[i] * 3 + from[i] + add, for each word of `to`. The order of two such launches shows.
 */
wpl_result launch_mix(wpl_stream *recorder, wpl_buffer *to, wpl_buffer *from, uint32_t add);

/* Adds `add` to each word. */
wpl_result launch_add(wpl_stream *recorder, wpl_buffer *words, uint32_t add);

/* Asserts that each word of a buffer of `recorder`'s device is `value`. */
void assert_words(wpl_stream *recorder, wpl_buffer *words, uint32_t value);

#endif
