/* Each Vulkan call and each allocation of the engine's fails in turn. The validation layer reports
 * any Vulkan object that is leaked, and the wrappers below any host memory. */
#include "tour.h"

#include <stdlib.h>

static struct {
    uint64_t calls, fail_at;
    int64_t live;
} heap;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

static bool may_allocate(bool is_new) {
    if (++heap.calls == heap.fail_at) return false;
    heap.live += is_new;
    return true;
}

void *__wrap_malloc(size_t size) { return may_allocate(true) ? __real_malloc(size) : NULL; }

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size) {
    return may_allocate(!memory) ? __real_realloc(memory, size) : NULL;
}

void __wrap_free(void *memory) {
    heap.live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Some failures are got round; none may be fatal, and the device must still work afterwards. */
static bool survives(void) {
    const int64_t live = heap.live;
    wpl_device *device = tour_open(0);
    const wpl_result result = device ? tour(device) : wpl_last_result();
    if (result != WPL_OK && result != WPL_ERROR_MEMORY)
        fail_msg("%d: %s", result, wpl_last_error());
    if (result != WPL_OK && device) assert_ok(tour(device));
    wpl_device_close(device);
    assert_int_equal(heap.live, live);
    return result != WPL_OK;
}

/* A first run fills the disk cache, so that all later ones make the same calls. */
static void count_calls(void) {
    for (int run = 0; run < 2; run++) {
        shim_reset();
        heap.calls = 0;
        assert_false(survives());
    }
}

static uint64_t fail_each(uint64_t count, size_t offset) {
    uint64_t errors = 0;
    for (uint64_t call = 1; call <= count; call++) {
        shim_reset();
        memcpy((char *)&shim.fail_at + offset, &call, sizeof call);
        errors += survives();
    }
    return errors;
}

TEST(each_vulkan_call_may_run_out_of_memory) {
    count_calls();
    shim_state counted = shim;
    counted.calls.vkGetFenceStatus = 3; /* it is polled */
    uint64_t errors = 0;
#define FAIL_EACH(name, parameters, arguments)                                                     \
    errors += fail_each(counted.calls.name,                                                        \
                        (size_t)((char *)&shim.fail_at.name - (char *)&shim.fail_at));
    SHIM_RESULT_CALLS(FAIL_EACH)
    assert_true(errors > 50);
}

TEST(each_host_allocation_may_fail) {
    count_calls();
    const uint64_t count = heap.calls;
    uint64_t errors = 0;
    for (uint64_t call = 1; call <= count; call++) {
        heap.calls = 0;
        heap.fail_at = call;
        errors += survives();
    }
    heap.fail_at = 0;
    assert_true(errors > count / 2);
}

GPU_MAIN(GPU_TEST(each_vulkan_call_may_run_out_of_memory), GPU_TEST(each_host_allocation_may_fail))
