/* A recording: a command buffer's worth of work, and all that must live until it is over.
 * Scratch, descriptors, uniform data and destroyed objects are all freed by its retirement. */
#ifndef WPL_RECORDING_H
#define WPL_RECORDING_H

#include "profile.h"

typedef struct wpl_recording {
    wpl_device *device;
    uint64_t id; /* new at each start */
    VkCommandBuffer commands;
    uint32_t stages; /* that its queue has */
    WPL_ARRAY(wpl_object *) held;
    WPL_ARRAY(wpl_task) tasks;
    uint32_t host_writers; /* the stages that wrote what the host will read */
    uint64_t command_count, launches, barriers, staged_bytes;

    WPL_ARRAY(VkDescriptorPool) descriptor_pools;
    size_t pools_used;
    uint32_t descriptors_left;

    wpl_timings timings;

    const wpl_program *bound; /* NULL: nothing is known to be bound */
    wpl_descriptor bound_descriptors[WPL_MAX_BINDINGS];

    /* Where the command buffer is the engine's own. */
    VkCommandPool command_pool;
    VkFence fence;
    wpl_buffer *receipt; /* a word that the GPU sets last, if the host will read what it wrote */
    uint64_t end;        /* the stream's position when it was submitted */
    double work;         /* see wpl_work_limit */
    uint32_t waiters;
    struct wpl_recording *next;
} wpl_recording;

static inline volatile uint32_t *wpl_receipt_of(const wpl_recording *recording) {
    return (volatile uint32_t *)wpl_buffer_bytes(recording->receipt);
}

wpl_recording *wpl_recording_create(wpl_device *device);

/* Retires it first, as never run. Takes NULL. */
void wpl_recording_destroy(wpl_recording *recording);

/* Readies a retired recording for more commands. */
void wpl_recording_start(wpl_recording *recording);

/* Runs the tasks and lets go of everything. Returns the first failure of a task. */
wpl_result wpl_recording_retire(wpl_recording *recording, bool ran);

wpl_result wpl_recording_hold(wpl_recording *recording, wpl_object *object);

/* Holds all that the command uses, and takes on its tasks. */
wpl_result wpl_recording_adopt(wpl_recording *recording, const wpl_command *command);

wpl_result wpl_recording_allocate_set(wpl_recording *recording, VkDescriptorSetLayout layout,
                                      uint32_t descriptor_count, VkDescriptorSet *set);

/* Allocates a command buffer, from a pool that the first call makes. */
wpl_result wpl_recording_allocate_commands(wpl_recording *recording, uint32_t family,
                                           VkCommandBufferLevel level);

/* Some of the engine's stages, in Vulkan's terms. */
typedef struct wpl_scope {
    VkPipelineStageFlags stages;
    VkAccessFlags reads, writes;
} wpl_scope;

wpl_scope wpl_scope_of(uint32_t stage_bits);

/* emit.c is the only place that writes Vulkan commands. */
void wpl_emit_barrier(wpl_recording *recording, wpl_barrier barrier);
wpl_result wpl_emit_untimed(wpl_recording *recording, const wpl_command *command);

static inline bool wpl_is_timed(const wpl_recording *recording) {
    return recording->device->profile && recording->timings.queue;
}

static inline wpl_result wpl_emit(wpl_recording *recording, const wpl_command *command) {
    return wpl_is_timed(recording) ? wpl_emit_timed(recording, command)
                                   : wpl_emit_untimed(recording, command);
}

/* A fence alone does not make writes visible to the host. Also signs the receipt, if there is one.
 */
void wpl_emit_host_barrier(wpl_recording *recording);

#endif
