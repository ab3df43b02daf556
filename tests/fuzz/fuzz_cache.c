/* A cache entry is a miss unless it is whole. The input is tried as an entry, and then as the
 * contents of one that is stored, read back, and damaged in one bit. */
#include "input.h"

#include "core/cache.h"
#include "core/source.h"

#include <stdlib.h>

static const char ENTRY[] = "00000000000000000000000000000000.wpl";
static const wpl_digest NAME = {0, 0};

static bool loads_as(const wpl_device *device, const uint8_t *data, size_t size, bool may_miss) {
    size_t loaded_size;
    void *loaded = wpl_cache_load(device, NAME, &loaded_size);
    const bool right =
        loaded ? loaded_size <= size && !memcmp(loaded, data, loaded_size) : may_miss;
    free(loaded);
    return right;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct wpl_kernels kernels;
    static wpl_device device = {.kernels = &kernels};
    const size_t header = 2 * sizeof NAME + sizeof(uint64_t), skipped = WPL_MIN(header, size);
    kernels.cache_folder = (char *)fuzz_folder();
    const char *path = fuzz_file(ENTRY, data, size);
    fuzz_require(loads_as(&device, data + skipped, size - skipped, true), "only the file's bytes");
    if (size < 2) return 0;

    wpl_cache_store(&device, NAME, data, size);
    fuzz_require(loads_as(&device, data, size, false), "what was stored");
    wpl_text entry = {0};
    wpl_read_file(path, &entry, NULL);
    const size_t bit = (data[0] + 256U * data[1]) % (8 * entry.count);
    ((uint8_t *)entry.items)[bit / 8] ^= (uint8_t)(1U << bit % 8);
    fuzz_file(ENTRY, entry.items, entry.count);
    fuzz_require(loads_as(&device, data, 0, true), "a miss for a damaged entry");
    free(entry.items);
    return 0;
}
