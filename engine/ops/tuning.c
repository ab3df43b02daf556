#include "tuning.h"

#include <warpline/ops.h>

/* `shipped` holds the roomy value here. */
static const wpl_knob_info knobs[WPL_KNOB_COUNT] = {
#define KNOB(name, portable, roomy, ...)                                                           \
    {#name, roomy, portable, {__VA_ARGS__}, WPL_COUNT(((uint32_t[]){__VA_ARGS__}))},
#include "tuning/table.def"
#undef KNOB
};

static bool is_roomy(const wpl_device_info *info) {
    const uint32_t operations = WPL_SUBGROUP_VOTE | WPL_SUBGROUP_ARITHMETIC | WPL_SUBGROUP_BALLOT |
                                WPL_SUBGROUP_SHUFFLE | WPL_SUBGROUP_SHUFFLE_RELATIVE;
    return info->kind != WPL_DEVICE_SOFTWARE && info->limits.group_invocations >= 1024 &&
           info->limits.shared_memory >= 48 * 1024 &&
           (info->subgroup_operations & operations) == operations;
}

static uint32_t shipped(const wpl_device *device, const wpl_knob_info *knob) {
    const wpl_device_info *info = wpl_device_get_info(device);
    return info && is_roomy(info) ? knob->shipped : knob->portable;
}

uint32_t wpl_knob_value(wpl_device *device, wpl_knob knob) {
    return wpl_tuned(device, knobs[knob].name, shipped(device, &knobs[knob]));
}

bool wpl_knob_get_info(const wpl_device *device, uint32_t index, wpl_knob_info *info) {
    if (index >= WPL_KNOB_COUNT || !info) return false;
    *info = knobs[index];
    info->shipped = shipped(device, &knobs[index]);
    return true;
}
