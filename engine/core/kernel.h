/* What the recorder needs of a kernel. */
#ifndef WPL_KERNEL_H
#define WPL_KERNEL_H

#include "device.h"
#include "heap.h"

enum { WPL_MAX_BINDINGS = 64, WPL_MAX_SETS = 8, WPL_MAX_ADDRESSES = 16 };

/* One compiled state of a kernel. It never changes, and lives as long as its kernel. */
typedef struct wpl_program {
    wpl_kernel_info info;
    uint32_t binding_count; /* info.parameters starts with these */

    VkPipeline pipeline;
    VkPipelineLayout layout;
    /* They hold only the bindings that the code reads or writes. */
    VkDescriptorSetLayout set_layouts[WPL_MAX_SETS];
    uint32_t set_count;
    bool pushes_first_set; /* set 0 is made of push descriptors */

    /* A launch's values are one run of bytes: the push block, then each uniform block. */
    uint32_t push_size; /* a multiple of 4; the push range starts at 0 */
    uint32_t value_size;
    uint32_t value_offsets[WPL_MAX_BINDINGS]; /* of the uniform buffers among the bindings */

    uint64_t used_bindings;  /* a bit for each that the code reads or writes */
    uint8_t *needed_values;  /* non-zero for each byte of the values that the code loads */
    struct wpl_names *names; /* the resolver's */
    wpl_heap heap;           /* holds all that the program points to */

    struct wpl_debug *debug;           /* NULL unless it asserts, prints or checks bounds */
    bool has_statistics;               /* the driver can be asked about the pipeline */
    const struct wpl_program *earlier; /* what it replaced at a reload */
} wpl_program;

struct wpl_kernel {
    wpl_object object;
    _Atomic(const wpl_program *) program;
    struct wpl_watch *watch; /* NULL unless it is reloaded */
    bool shared;             /* the device's own, which wpl_kernel_destroy leaves alone */
};

/* Whether a description names one source, and holds no NULL that it should not. */
wpl_result wpl_check_kernel_desc(const wpl_kernel_desc *desc);

/* wpl_kernel_create for the engine's own use: the one reference is the caller's to release. */
wpl_kernel *wpl_kernel_build(wpl_device *device, const wpl_kernel_desc *desc);

/* Builds a program from `desc`, and makes it the kernel's present one. */
wpl_result wpl_kernel_add_program(wpl_kernel *kernel, const wpl_kernel_desc *desc);

/* Who gets a kernel's messages. */
typedef struct wpl_listener {
    wpl_message_fn on_message; /* may be NULL */
    void *user;
} wpl_listener;

wpl_listener wpl_listener_of(const wpl_device *device, const wpl_kernel_desc *desc);
void wpl_tell(wpl_listener listener, const char *format, ...) WPL_PRINTF(2, 3);

/* With their names and values. Check heap->failed afterwards. */
const wpl_arg *wpl_copy_arguments(wpl_heap *heap, const wpl_arg *args, size_t count);

/* wpl_kernel_resolve, without the label before the message. */
wpl_result wpl_resolve(const wpl_program *program, const char *name, wpl_target *target);

/* A launch's arguments, sorted by the parameter that each is for. */
typedef struct wpl_match {
    /* Of a kind that suits the binding. NULL for one that the code does not use, and for a
     * uniform block that was given by value. */
    const wpl_arg *bindings[WPL_MAX_BINDINGS];
    /* Buffers given for buffer_reference members, and where in the values each address goes. */
    struct {
        const wpl_arg *arg;
        uint32_t value_offset;
    } addresses[WPL_MAX_ADDRESSES];
    uint32_t address_count;
} wpl_match;

/* Resolves every name and checks kinds, types and value sizes, and that nothing is missing or
 * given twice. `values` has room for twice value_size: the first half is filled, with padding
 * zero (but for uniform blocks not given by value), and the second is this function's. Handles are
 * the caller's to check, and the caller puts the kernel's label before the message. Allocates
 * nothing. */
wpl_result wpl_match_arguments(const wpl_program *program, const wpl_arg *args, size_t count,
                               wpl_match *match, uint8_t *values);

/* Checks a scalar, values or bytes argument against its target, and writes it into `block`. */
wpl_result wpl_store_value(const wpl_target *target, const wpl_arg *arg, uint8_t *block);

/* The device's caches of compiled code and its shared kernels. */
enum { WPL_SHARED_BUCKETS = 1024 };
struct wpl_kernels {
    char *cache_folder; /* NULL when the disk cache is off */
    atomic_uint cache_writes;
    bool holds_glslang; /* under glslang's lock */
    _Atomic(struct wpl_shared_kernel *) shared[WPL_SHARED_BUCKETS];
};

wpl_result wpl_kernels_open(wpl_device *device);
void wpl_kernels_close(wpl_device *device); /* also after a failed or missing open */

static inline VkDescriptorType wpl_descriptor_type(wpl_parameter_kind kind) {
    static const VkDescriptorType types[] = {
        [WPL_PARAMETER_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [WPL_PARAMETER_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        [WPL_PARAMETER_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [WPL_PARAMETER_COMBINED_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        [WPL_PARAMETER_TEXTURE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        [WPL_PARAMETER_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    };
    return types[kind];
}

#endif
