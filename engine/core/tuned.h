/* The values that override an algorithm's defaults on one device. */
#ifndef WPL_TUNED_H
#define WPL_TUNED_H

#include "device.h"
#include "digest.h"

/* The start of a cache key for what holds on one model of GPU, whichever features are on. */
wpl_key wpl_tuning_key(const wpl_device *device, const char *kind);

wpl_result wpl_tuning_open(wpl_device *device);
void wpl_tuning_close(wpl_device *device);

#endif
