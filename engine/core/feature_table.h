/* Optional features: one table says what a GPU offers, what to enable, and what a host enabled. */
#ifndef WPL_FEATURE_TABLE_H
#define WPL_FEATURE_TABLE_H

#include "loader.h"

enum { WPL_MAX_FEATURE_GROUPS = 32 };

/* What vkCreateDevice takes. It points into itself, so it must not move. */
typedef struct wpl_feature_request {
    VkPhysicalDeviceFeatures2 *features;
    const char *extensions[WPL_MAX_FEATURE_GROUPS];
    uint32_t extension_count;
    union {
        VkBaseOutStructure base;
        VkPhysicalDeviceFeatures2 largest;
    } structs[WPL_MAX_FEATURE_GROUPS];
} wpl_feature_request;

/* What a GPU offers at one Vulkan version. */
typedef struct wpl_offer {
    const wpl_instance *instance;
    VkPhysicalDevice physical;
    uint32_t version;
    VkExtensionProperties *extensions; /* for free() */
    uint32_t extension_count;
} wpl_offer;

wpl_result wpl_offer_open(wpl_offer *offer, const wpl_instance *instance,
                          VkPhysicalDevice physical);
bool wpl_offers(const wpl_offer *offer, const char *extension);

bool wpl_lists(const char *const *extensions, uint32_t count, const char *name);

void wpl_features_offered(const wpl_offer *offer, bool has[WPL_FEATURE_COUNT]);
void wpl_features_enabled(const VkDeviceCreateInfo *info, bool has[WPL_FEATURE_COUNT]);

/* Asks for what `wanted` has, as far as it is offered. */
void wpl_features_request(const wpl_offer *offer, const wpl_device_info *wanted,
                          wpl_feature_request *request);

#endif
