#include "tuning.h"

static const struct {
    const char *name;
    uint32_t portable, roomy;
} knobs[WPL_KNOB_COUNT + 1] = {
#define KNOB(name, portable, roomy, ...) {#name, portable, roomy},
#include "tuning/table.def"
#undef KNOB
    {NULL, 0, 0}};

static bool is_roomy(const wpl_device_info *info) {
    const uint32_t operations = WPL_SUBGROUP_VOTE | WPL_SUBGROUP_ARITHMETIC | WPL_SUBGROUP_BALLOT |
                                WPL_SUBGROUP_SHUFFLE | WPL_SUBGROUP_SHUFFLE_RELATIVE;
    return info->kind != WPL_DEVICE_SOFTWARE && info->limits.group_invocations >= 1024 &&
           info->limits.shared_memory >= 48 * 1024 &&
           (info->subgroup_operations & operations) == operations;
}

uint32_t wpl_knob_value(wpl_device *device, wpl_knob knob) {
    const wpl_device_info *info = wpl_device_get_info(device);
    const bool roomy = info && is_roomy(info);
    return wpl_tuned(device, knobs[knob].name, roomy ? knobs[knob].roomy : knobs[knob].portable);
}
