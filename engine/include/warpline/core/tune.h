/* Finding the values that suit a device. What is found is kept in the disk cache, for that device,
 * driver and version of Warpline. */
#ifndef WARPLINE_CORE_TUNE_H
#define WARPLINE_CORE_TUNE_H

#include "kernel.h"

/* The values to try for one integer specialization constant. */
typedef struct wpl_candidates {
    const char *name;
    const uint32_t *values;
    size_t count;
} wpl_candidates;

typedef struct wpl_tune_desc {
    wpl_kernel_desc kernel;
    const wpl_candidates *candidates; /* at most 8, with at most 4,096 combinations */
    size_t candidate_count;

    /* A typical launch. */
    const wpl_arg *args;
    size_t arg_count;
    wpl_grid grid;
    /* Optional: in place of `grid`, where it depends on the values, which come in their order. */
    wpl_grid (*grid_for)(const uint32_t *values, void *user);
    void *user;

    uint32_t *chosen; /* optional: gets the winning values */
    bool again;       /* times them even if a winner is remembered */
} wpl_tune_desc;

/* Creates the kernel with the fastest combination. Those past a limit of the device, and those that
 * report a failure, are passed over. Each runs on copies of what it writes, so your buffers and
 * images stay as they are. Unless the winner is remembered, this submits and waits. */
WPL_API wpl_kernel *wpl_kernel_tune(wpl_device *device, const wpl_tune_desc *desc);

/* The device's value for `name`, or `fallback`: how an algorithm of several kernels is tuned.
 * WARPLINE_TUNING=name=value,... overrides what was saved. */
WPL_API uint32_t wpl_tuned(wpl_device *device, const char *name, uint32_t fallback);

/* Sets one until the device closes. */
WPL_API wpl_result wpl_set_tuned(wpl_device *device, const char *name, uint32_t value);

/* Forgets them all, until the device closes. */
WPL_API void wpl_clear_tuned(wpl_device *device);

/* Makes the present values those that this device starts with from now on.
 * WPL_ERROR_FILE if the disk cache is off or cannot be written. */
WPL_API wpl_result wpl_save_tuned(wpl_device *device);

#endif
