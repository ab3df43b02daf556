/* Describing and choosing GPUs. */
#ifndef WPL_PHYSICAL_H
#define WPL_PHYSICAL_H

#include "feature_table.h"

typedef struct wpl_family {
    uint32_t index, queue_count, timestamp_bits; /* no queues: there is no such family */
} wpl_family;

typedef struct wpl_families {
    wpl_family compute, transfer;
} wpl_families;

wpl_families wpl_choose_families(const wpl_instance *instance, VkPhysicalDevice physical);

/* No queues if it cannot compute. */
wpl_family wpl_compute_family(const wpl_instance *instance, VkPhysicalDevice physical,
                              uint32_t index);

/* Fills all of `info` but its index. */
void wpl_describe(const wpl_offer *offer, bool minimum_profile, wpl_device_info *info);

/* Lists the matrix shapes of the newest extension that `info` has. */
void wpl_describe_matrices(const wpl_offer *offer, wpl_device_info *info);

/* Applies the defaults and the environment. `desc` may be NULL. */
wpl_result wpl_complete_desc(const wpl_device_desc *desc, wpl_device_desc *complete);

wpl_result wpl_choose_device(const wpl_instance *instance, const char *name,
                             VkPhysicalDevice *physical, uint32_t *index);

#endif
