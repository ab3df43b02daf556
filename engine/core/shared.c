/* The device's own kernels, found by the digest of their description. Operations ask at every
 * call, so a hit takes no lock: entries are only ever added, at the head of their bucket. */
#include "cache.h"
#include "source.h"

#include <stdlib.h>

typedef struct wpl_shared_kernel {
    wpl_digest description;
    wpl_kernel *kernel;
    struct wpl_shared_kernel *next;
} entry;

static void add_list(wpl_key *key, const char *const *texts) {
    while (texts && *texts) wpl_key_add_text(key, *texts++);
    wpl_key_add_text(key, NULL);
}

static void add_code(wpl_key *key, const wpl_kernel_desc *desc) {
    if (desc->embedded && !desc->defines) { /* its words are constant, so their place will do */
        wpl_key_add_number(key, (uintptr_t)desc->embedded->spirv);
        return;
    }
    wpl_key_add_number(key, desc->include_count);
    wpl_key_add_text(key, desc->path);
    wpl_key_add_text(key, desc->source);
    if (desc->spirv) wpl_key_fold(key, desc->spirv, desc->spirv_size);
    if (desc->embedded) wpl_key_add_number(key, (uintptr_t)desc->embedded->spirv);
    add_list(key, desc->defines);
    add_list(key, desc->include_dirs);
    for (size_t i = 0; i < desc->include_count; i++) {
        wpl_key_add_text(key, desc->includes[i].name);
        wpl_key_add_text(key, desc->includes[i].text);
    }
}

static void add_constant(wpl_key *key, const wpl_arg *constant) {
    const uint8_t tags[] = {(uint8_t)constant->kind, (uint8_t)constant->type};
    wpl_key_add(key, tags, sizeof tags);
    wpl_key_add_text(key, constant->name);
    if (constant->kind == WPL_ARG_SCALAR) {
        wpl_key_add(key, constant->as.scalar, sizeof constant->as.scalar);
    } else if (constant->kind >= WPL_ARG_VALUES && constant->as.array.data) {
        const size_t size = constant->as.array.count * wpl_type_size(constant->type);
        wpl_key_add_number(key, size);
        wpl_key_add(key, constant->as.array.data, WPL_MIN(size, sizeof(uint64_t)));
    }
}

static wpl_digest describe(const wpl_kernel_desc *desc) {
    wpl_key key;
    key.size = 0;
    add_code(&key, desc);
    wpl_key_add_number(&key,
                       desc->subgroup_size * 4ULL + desc->unchecked * 2ULL + desc->reflect_only);
    if (desc->debug || desc->watch || desc->on_message) {
        wpl_key_add_number(&key, desc->debug * 2ULL + desc->watch);
        wpl_key_add(&key, &desc->on_message, sizeof desc->on_message);
        wpl_key_add(&key, &desc->user, sizeof desc->user);
    }
    wpl_key_add_text(&key, desc->label);
    for (size_t i = 0; i < desc->constant_count; i++)
        if (desc->constants[i].kind != WPL_ARG_NONE) add_constant(&key, &desc->constants[i]);
    return wpl_key_digest(&key);
}

static wpl_kernel *find(const entry *first, wpl_digest description) {
    for (const entry *known = first; known; known = known->next)
        if (wpl_digests_equal(known->description, description)) return known->kernel;
    return NULL;
}

/* Compiles outside any lock. If another thread gets there first, its kernel is the one. */
static wpl_kernel *add(wpl_device *device, const wpl_kernel_desc *desc, wpl_digest description,
                       _Atomic(entry *) *bucket) {
    entry *added = wpl_allocate(sizeof *added);
    wpl_kernel *kernel = added ? wpl_kernel_build(device, desc) : NULL;
    if (!kernel) {
        free(added);
        return NULL;
    }
    kernel->shared = true;
    *added = (entry){description, kernel, atomic_load(bucket)};
    wpl_kernel *earlier;
    while (!(earlier = find(added->next, description)))
        if (atomic_compare_exchange_weak(bucket, &added->next, added)) return kernel;
    wpl_release(&kernel->object);
    free(added);
    return earlier;
}

wpl_kernel *wpl_kernel_shared(wpl_device *device, const wpl_kernel_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_kernel_desc(desc) != WPL_OK) return NULL;
    const wpl_digest description = describe(desc);
    _Atomic(entry *) *bucket = &device->kernels->shared[description.low % WPL_SHARED_BUCKETS];
    wpl_kernel *kernel = find(atomic_load_explicit(bucket, memory_order_acquire), description);
    return kernel ? kernel : add(device, desc, description, bucket);
}

wpl_result wpl_kernels_open(wpl_device *device) {
    device->kernels = wpl_allocate(sizeof *device->kernels);
    if (!device->kernels) return WPL_ERROR_MEMORY;
    device->kernels->cache_folder = wpl_cache_folder();
    return WPL_OK;
}

void wpl_kernels_close(wpl_device *device) {
    struct wpl_kernels *kernels = device->kernels;
    if (!kernels) return;
    for (size_t i = 0; i < WPL_SHARED_BUCKETS; i++) {
        for (entry *known = kernels->shared[i], *next; known; known = next) {
            next = known->next;
            wpl_release(&known->kernel->object);
            free(known);
        }
    }
    wpl_compiler_close(device);
    free(kernels->cache_folder);
    free(kernels);
    device->kernels = NULL;
}
