/* Finding, opening and asking about GPUs. */
#ifndef WARPLINE_CORE_DEVICE_H
#define WARPLINE_CORE_DEVICE_H

#include "base.h"

typedef enum wpl_device_kind {
    WPL_DEVICE_OTHER,
    WPL_DEVICE_INTEGRATED,
    WPL_DEVICE_DISCRETE,
    WPL_DEVICE_VIRTUAL,
    WPL_DEVICE_SOFTWARE
} wpl_device_kind;

/* What a device offers beyond Vulkan 1.1's floor. The engine turns on all that it finds. */
typedef enum wpl_feature {
    WPL_FEATURE_F64,
    WPL_FEATURE_F16,
    WPL_FEATURE_I64,
    WPL_FEATURE_I16,
    WPL_FEATURE_I8,
    WPL_FEATURE_STORAGE_16,
    WPL_FEATURE_UNIFORM_16,
    WPL_FEATURE_PUSH_16,
    WPL_FEATURE_STORAGE_8,
    WPL_FEATURE_UNIFORM_8,
    WPL_FEATURE_PUSH_8,
    WPL_FEATURE_ATOMIC_I64,
    WPL_FEATURE_ATOMIC_F32_ADD,
    WPL_FEATURE_SCALAR_LAYOUT,
    WPL_FEATURE_UNIFORM_STD430,
    WPL_FEATURE_MEMORY_MODEL,
    WPL_FEATURE_BUFFER_ADDRESS,
    WPL_FEATURE_VARIABLE_POINTERS,
    WPL_FEATURE_DESCRIPTOR_INDEXING, /* arrays of bindings under a uniform, variable index */
    WPL_FEATURE_IMAGE_EXTENDED_FORMATS,
    WPL_FEATURE_IMAGE_READ_ANY_FORMAT,
    WPL_FEATURE_IMAGE_WRITE_ANY_FORMAT,
    WPL_FEATURE_SUBGROUP_SIZE_CONTROL,
    WPL_FEATURE_SUBGROUP_EXTENDED_TYPES,
    WPL_FEATURE_SHARED_ALIASING, /* GL_EXT_shared_memory_block */
    WPL_FEATURE_LOCAL_SIZE_ID,
    WPL_FEATURE_CLOCK,
    WPL_FEATURE_COOPERATIVE_MATRIX,    /* needs Vulkan headers 1.3.255 or later at build time */
    WPL_FEATURE_COOPERATIVE_MATRIX_NV, /* its forerunner, which older toolchains know */
    WPL_FEATURE_ROBUST_ACCESS,
    WPL_FEATURE_ROBUST_RANGES, /* robustBufferAccess2: bounds are exact, in slices too */
    WPL_FEATURE_ROBUST_IMAGES,
    WPL_FEATURE_PIPELINE_ROBUSTNESS,
    WPL_FEATURE_PIPELINE_STATISTICS,
    WPL_FEATURE_PUSH_DESCRIPTORS,
    WPL_FEATURE_TIMELINE_SEMAPHORES,
    WPL_FEATURE_CALIBRATED_TIMESTAMPS,
    WPL_FEATURE_EXTERNAL_MEMORY,
    WPL_FEATURE_EXTERNAL_SEMAPHORES,
    WPL_FEATURE_HOST_QUERY_RESET,
    WPL_FEATURE_COUNT
} wpl_feature;

/* The same values as VkSubgroupFeatureFlagBits. */
typedef enum wpl_subgroup_operation {
    WPL_SUBGROUP_BASIC = 1 << 0,
    WPL_SUBGROUP_VOTE = 1 << 1,
    WPL_SUBGROUP_ARITHMETIC = 1 << 2,
    WPL_SUBGROUP_BALLOT = 1 << 3,
    WPL_SUBGROUP_SHUFFLE = 1 << 4,
    WPL_SUBGROUP_SHUFFLE_RELATIVE = 1 << 5,
    WPL_SUBGROUP_CLUSTERED = 1 << 6,
    WPL_SUBGROUP_QUAD = 1 << 7,
    WPL_SUBGROUP_PARTITIONED = 1 << 8
} wpl_subgroup_operation;

typedef struct wpl_limits {
    uint32_t group_invocations;
    uint32_t group_size[3];
    uint32_t group_count[3];
    uint32_t shared_memory;
    uint32_t push_constants;
    uint32_t descriptor_sets;
    uint32_t storage_buffers, uniform_buffers, storage_images, sampled_images, samplers;
    uint32_t storage_alignment, uniform_alignment; /* of a binding's offset */
    uint64_t storage_range, uniform_range;         /* the most that one binding covers */
    uint64_t buffer_size;
    uint32_t image_size_2d, image_size_3d;
} wpl_limits;

/* A subgroup-wide product of an m x k and a k x n matrix that the hardware offers. */
typedef struct wpl_matrix_shape {
    uint32_t m, n, k;
    wpl_type input, accumulator;
} wpl_matrix_shape;

enum { WPL_MAX_MATRIX_SHAPES = 32 };

typedef struct wpl_device_info {
    char name[256];
    char driver[512]; /* its name and version, in words */
    wpl_device_kind kind;
    uint32_t index; /* in wpl_device_list */
    bool usable;    /* it has Vulkan 1.1 and a compute queue */
    bool minimum_profile;
    uint32_t vendor_id, device_id, driver_version;
    uint32_t vulkan_major, vulkan_minor; /* the version in use, which the instance may hold down */
    uint8_t uuid[16], driver_uuid[16];

    uint64_t memory;        /* the largest device-local heap */
    bool unified_memory;    /* the host can map all of it */
    uint32_t compute_units; /* multiprocessors; 0 where the driver does not tell */
    uint32_t compute_queues, transfer_queues;
    double timestamp_period; /* seconds a tick; 0 without timestamps */

    uint32_t subgroup_size, subgroup_size_min, subgroup_size_max;
    uint32_t subgroup_operations; /* wpl_subgroup_operation bits */
    bool has[WPL_FEATURE_COUNT];
    wpl_limits limits;
    uint32_t matrix_shape_count;
    wpl_matrix_shape matrix_shapes[WPL_MAX_MATRIX_SHAPES];
} wpl_device_info;

/* Called on any thread, from inside a Warpline call. */
typedef void (*wpl_message_fn)(const char *message, void *user);

typedef struct wpl_device_desc {
    /* An index into wpl_device_list ("1") or part of a name in any case ("rtx").
     * Default: WARPLINE_DEVICE, or else the best GPU. */
    const char *name;
    /* Holds the device to Vulkan 1.1's guarantees, as WARPLINE_LIMITS=minimum does. */
    bool minimum_profile;
    /* How many streams should be able to run at once: opens that many compute queues, up to 8, and
     * the copy queues. Default: one queue for all streams, since each takes up to 20 ms to open. */
    uint32_t queue_count;
    /* Turns on the Khronos validation layer with synchronization checks. Needs on_message. */
    bool validate;
    wpl_message_fn on_message;
    void *user;
} wpl_device_desc;

/* Running totals, to check that a loop allocates, submits or waits no more than you meant. */
typedef struct wpl_device_stats {
    uint64_t launches, barriers; /* in retired recordings */
    uint64_t submits, waits, staged_bytes;
    uint64_t reserved_memory; /* taken from the driver, now */
    uint64_t buffer_memory;   /* in live buffers and images, now */
} wpl_device_stats;

/* Describes up to `capacity` devices and sets `count` to how many there are. */
WPL_API wpl_result wpl_device_list(wpl_device_info *infos, uint32_t capacity, uint32_t *count);

/* `desc` may be NULL. Any number of devices may be open at once, the same GPU too. */
WPL_API wpl_device *wpl_device_open(const wpl_device_desc *desc);

/* Finishes the device's work and frees it with all that was made from it.
 * No other thread may be using it. */
WPL_API void wpl_device_close(wpl_device *device);

/* Valid until the device closes. NULL for NULL. */
WPL_API const wpl_device_info *wpl_device_get_info(const wpl_device *device);

WPL_API wpl_device_stats wpl_device_get_stats(const wpl_device *device);

/* Gives the driver back the memory that the pool keeps for reuse. */
WPL_API void wpl_device_trim(wpl_device *device);

/* "f64", "push_descriptors" and so on. */
WPL_API const char *wpl_feature_name(wpl_feature feature);

#endif
