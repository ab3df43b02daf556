/* The operations' tile sizes and thresholds, for `warpline tune`. Set one with wpl_set_tuned. */
#ifndef WARPLINE_OPS_KNOBS_H
#define WARPLINE_OPS_KNOBS_H

#include "../warpline.h"

enum { WPL_MAX_CANDIDATES = 8 };

typedef struct wpl_knob_info {
    const char *name;
    uint32_t shipped;  /* the default on this device */
    uint32_t portable; /* the default on the weakest */
    uint32_t candidates[WPL_MAX_CANDIDATES], candidate_count;
} wpl_knob_info;

/* False for an index past the last knob. */
WPL_API bool wpl_knob_get_info(const wpl_device *device, uint32_t index, wpl_knob_info *info);

#endif
