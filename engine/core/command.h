/* A command: one checked piece of work, which does not know where it will be recorded. */
#ifndef WPL_COMMAND_H
#define WPL_COMMAND_H

#include "hazards.h"
#include "kernel.h"

/* An indirect launch's last access is to its size. */
enum { WPL_MAX_ACCESSES = WPL_MAX_BINDINGS + WPL_MAX_ADDRESSES + 1 };

typedef union wpl_descriptor {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
} wpl_descriptor;

/* A binding whose memory is the engine's to provide: a status block, or else a uniform block that
 * was given by value. */
typedef struct wpl_engine_block {
    uint32_t binding; /* an index into the program's parameters */
    bool is_status;
    size_t size;
    wpl_status_fn read;
    void *user;
} wpl_engine_block;

/* A launch as it was asked for. */
typedef struct wpl_call {
    wpl_grid grid;
    const wpl_arg *args;
    size_t count;
    const wpl_program *newest;        /* the first to try */
    const uint32_t *fixed_group_size; /* where its groups were counted for good; or NULL */
} wpl_call;

/* Records it with the newest of the kernel's programs that suits it. */
wpl_result wpl_launch_call(wpl_stream *stream, wpl_kernel *kernel, const wpl_call *call);

typedef struct wpl_dispatch {
    wpl_kernel *kernel;
    const wpl_program *program;
    wpl_descriptor *descriptors; /* one for each binding */
    uint8_t *values;
    wpl_engine_block *blocks;
    uint32_t block_count;
    uint32_t groups[3];
    VkBuffer indirect; /* overrides the groups */
    uint64_t indirect_offset;
    const wpl_call *call; /* of a watched kernel only */
} wpl_dispatch;

/* What the host does once a recording is over. `ran` is false if it never reached the GPU's end. */
typedef struct wpl_task wpl_task;
struct wpl_task {
    wpl_result (*finish)(const wpl_task *task, bool ran);
    wpl_object *object; /* held until then; may be NULL */
    const void *from;
    void *to;
    size_t size;
    wpl_status_fn read;
};

typedef enum wpl_command_kind {
    WPL_COMMAND_COPY, /* from the first access to the second */
    WPL_COMMAND_FILL, /* the first access */
    WPL_COMMAND_COPY_TO_IMAGE,
    WPL_COMMAND_COPY_FROM_IMAGE,
    WPL_COMMAND_LAST_TRANSFER = WPL_COMMAND_COPY_FROM_IMAGE,
    WPL_COMMAND_DISPATCH,
    WPL_COMMAND_START_IMAGE, /* into the general layout, and zeroed */
    WPL_COMMAND_TIMESTAMP,
    WPL_COMMAND_HANDOVER, /* to or from a host: a barrier of its own for the first access */
    WPL_COMMAND_REPLAY
} wpl_command_kind;

typedef struct wpl_handover {
    bool is_image;
    VkPipelineStageFlags from_stages, to_stages;
    VkAccessFlags from_access, to_access;
    VkImageLayout from_layout, to_layout;
    uint32_t from_family, to_family;
} wpl_handover;

typedef struct wpl_command {
    wpl_command_kind kind;
    wpl_access *accesses;
    size_t access_count;
    union {
        wpl_dispatch dispatch;
        uint32_t word;

        struct {
            VkQueryPool pool;
            uint32_t query, resets; /* that many queries are reset first */
        } timestamp;
        wpl_handover handover;
        struct wpl_baked_graph *replay;
    } as;
    const wpl_task *tasks;
    size_t task_count;
    uint64_t staged_bytes; /* that pass through staging memory */
} wpl_command;

/* The buffer behind an access that is not an image's. */
static inline wpl_buffer *wpl_accessed_buffer(const wpl_access *access) {
    return (wpl_buffer *)access->resource;
}

/* The task that reads a launch's status block, found at `words`. */
wpl_task wpl_status_task(wpl_kernel *kernel, const wpl_engine_block *block, const void *words);

#endif
