/* Judges the barriers of one queue by the "Synchronization" chapter of the Vulkan specification.
 * It shares nothing with the engine's tracker: it keeps every unfinished access in a list, and
 * follows each through each barrier. */
#ifndef TESTS_HAZARD_MODEL_H
#define TESTS_HAZARD_MODEL_H

#include <warpline/vulkan.h>

typedef struct model_access {
    VkBuffer buffer;
    VkDeviceSize begin, end;
    VkPipelineStageFlags stage;
    VkAccessFlags kind; /* one bit; whatever reads and writes is two accesses */
} model_access;

typedef struct model_barrier {
    VkPipelineStageFlags from_stages, to_stages;
    VkAccessFlags from_access, to_access;
} model_barrier;

typedef struct model_verdict {
    uint32_t commands, barriers;
    uint32_t missing;  /* commands that race with an earlier one */
    uint32_t needless; /* barriers that the next command does not need, or that name the slow
                          indirect stage for nothing */
    char first_fault[256];
} model_verdict;

void model_reset(void);
void model_add_barrier(model_barrier barrier);
void model_add_command(const model_access *accesses, size_t count);

/* Ends a submission, after which the host may read what it wrote to these buffers.
 * Returns its number. */
uint64_t model_submit(const VkBuffer *mapped, size_t count);

/* The host has seen this submission's fence. */
void model_finish(uint64_t submission);

model_verdict model_judge(void);

#endif
