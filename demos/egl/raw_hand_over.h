/* The floor under any hand-over: OpenGL and Vulkan pass a pair of semaphores back and forth, with
 * no work, no resource and none of the engine's code. */
#ifndef EGL_RAW_HAND_OVER_H
#define EGL_RAW_HAND_OVER_H

#include <warpline/warpline.h>

/* Seconds a round trip, in each of `runs` runs of `trips`. The device must be idle, and able to
 * share semaphores with the current context. False if a call fails. */
bool time_raw_hand_overs(wpl_device *device, int trips, double *seconds, size_t runs);

#endif
