/* A short run that touches each part of the engine. */
#ifndef TESTS_FAULTS_TOUR_H
#define TESTS_FAULTS_TOUR_H

#include "support/gpu.h"

#include "shim/shim.h"

/* Opens a validated device behind the shim, which the caller has reset and set up. */
wpl_device *tour_open(uint32_t queue_count);

/* Returns the first error, and leaves the device clean. Asserts that what is said to have worked
 * gave the right result. */
wpl_result tour(wpl_device *device);

#endif
