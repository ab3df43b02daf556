/* The fixture of the GPU tests: one device under the validation layer, where any message fails. */
#ifndef TESTS_GPU_H
#define TESTS_GPU_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <warpline/warpline.h>

#include "workloads/random.h"

extern wpl_device *gpu;
extern wpl_stream *stream;
extern const wpl_device_info *gpu_info;

static inline bool on_hardware(void) { return gpu_info->kind != WPL_DEVICE_SOFTWARE; }

/* A test body: `TEST(sums_nothing) { ... }`, listed as `GPU_TEST(sums_nothing)`. */
#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

#define GPU_TEST(name) cmocka_unit_test_teardown(name, gpu_after_test)

/* The program's main. Its argument, if any, is a pattern of the tests to run. */
#define GPU_MAIN(...) GPU_MAIN_FOR(0, __VA_ARGS__)
#define GPU_MAIN_FOR(queue_count, ...)                                                             \
    int main(int argc, char **argv) {                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        gpu_queue_count = queue_count;                                                             \
        if (argc > 1) cmocka_set_test_filter(argv[1]);                                             \
        return cmocka_run_group_tests(tests, gpu_open, NULL) + gpu_close();                        \
    }

/* The same for tests of streams, which should get queues of their own. */
#define GPU_MAIN_WITH_QUEUES(...) GPU_MAIN_FOR(3, __VA_ARGS__)

extern uint32_t gpu_queue_count;
int gpu_open(void **state);
int gpu_after_test(void **state);
int gpu_close(void);

/* For a further device or instance whose messages count too. */
wpl_device_desc gpu_desc(void);

#define assert_ok(call) check_result(call, WPL_OK, "", __FILE__, __LINE__)

/* The call fails with this code and a message that holds `text`. Clears the stream's error. */
#define assert_fails(call, code, text) check_result(call, code, text, __FILE__, __LINE__)

/* For a create: `assert_fails(created(wpl_buffer_create(...)), ...)`. */
static inline wpl_result created(const void *handle) { return handle ? WPL_OK : wpl_last_result(); }

void check_result(wpl_result got, wpl_result wanted, const char *text, const char *file, int line);

/* These are freed when the test ends. `data` may be NULL, for zeros. */
void *host_array(size_t size);
wpl_buffer *device_array(const void *data, uint64_t size);
wpl_buffer *slice_of(wpl_buffer *buffer, uint64_t offset, uint64_t size);
void *download(wpl_buffer *buffer);

#endif
