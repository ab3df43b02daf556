/* Feeds the hazard model from the Vulkan calls of one stream, and can spoil its barriers. */
#ifndef TESTS_BARRIER_SPY_H
#define TESTS_BARRIER_SPY_H

#include "hazard_model.h"

/* Opens a device behind the shim. It poses as a discrete GPU, so that what is mapped is what the
 * host reads, and its fences signal only when waited for, so that every run is the same. */
wpl_device *spy_open(const wpl_device_desc *desc);

/* Counting from 1; 0 for none. */
typedef struct spy_mischief {
    uint32_t drop_barrier, add_before_command;
} spy_mischief;

/* Starts a new judgement. The device must be idle. */
void spy_restart(spy_mischief mischief);

#endif
