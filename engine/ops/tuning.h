/* The one table of tile sizes and thresholds.
 *
 * A row is KNOB(name, portable, roomy, candidates...). `portable` suits every device, down to
 * Vulkan's minimum limits. `roomy` is for a hardware GPU with 1,024 invocations, 48 KiB of shared
 * memory and every subgroup operation. A value tuned on the device overrides both. */
#ifndef WPL_OPS_TUNING_H
#define WPL_OPS_TUNING_H

#include <warpline/warpline.h>

typedef enum wpl_knob {
#define KNOB(name, ...) KNOB_##name,
#include "tuning/table.def"
#undef KNOB
    WPL_KNOB_COUNT
} wpl_knob;

uint32_t wpl_knob_value(wpl_device *device, wpl_knob knob);

/* The device's multiprocessors, or a guess where the driver does not tell. */
static inline uint32_t wpl_compute_units(const wpl_device_info *info) {
    enum { GUESSED_UNITS = 32 };
    return info->compute_units ? info->compute_units : GUESSED_UNITS;
}

#endif
