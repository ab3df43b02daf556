/* Where the GPU's time goes. WARPLINE_TRACE=file.json turns this on for any program. */
#ifndef WARPLINE_CORE_PROFILE_H
#define WARPLINE_CORE_PROFILE_H

#include "base.h"

/* From now on, times each launch and transfer that is recorded, on any stream. With a path, also
 * writes them and the host's calls to a trace for Perfetto or chrome://tracing, which is complete
 * once the device closes. Call it once, while no other thread uses the device. */
WPL_API wpl_result wpl_profile_start(wpl_device *device, const char *trace_path);

typedef struct wpl_profile_row {
    char label[64]; /* a kernel's, or "copy", "fill" and so on */
    uint64_t count;
    double seconds, shortest, longest;
    uint32_t registers;     /* of one invocation; 0 where the driver does not tell */
    uint32_t shared_memory; /* of one workgroup */
} wpl_profile_row;

/* Gives up to `capacity` totals of the work that was seen to finish since the last call, longest
 * first, and returns how many it gave. */
WPL_API uint32_t wpl_profile_take(wpl_device *device, wpl_profile_row *rows, uint32_t capacity);

#endif
