/* Between the engine's image formats and Vulkan's. */
#ifndef WPL_TYPES_H
#define WPL_TYPES_H

#include <warpline/vulkan.h>

VkFormat wpl_format_to_vulkan(wpl_format format);

/* WPL_FORMAT_ANY for one that the engine does not know. */
wpl_format wpl_format_from_vulkan(VkFormat vulkan);

#endif
