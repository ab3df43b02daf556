/* The values that override an algorithm's defaults on one device. */
#ifndef WPL_TUNED_H
#define WPL_TUNED_H

#include "device.h"

wpl_result wpl_tuning_open(wpl_device *device);
void wpl_tuning_close(wpl_device *device);

#endif
