/* Warpline's algorithms. The rules of warpline.h hold here too.
 *
 * Each records onto any stream (the engine's, a capture, a host's command buffer) and takes any
 * buffer, slice or wrapped host range whose start suits its element type. Results stay on the
 * device, scratch memory is the engine's business, and the same input gives the same bits on
 * every run, for one device, driver and tuning table. */
#ifndef WARPLINE_OPS_H
#define WARPLINE_OPS_H

#include "ops/blas.h"
#include "ops/fft.h"
#include "ops/knobs.h"
#include "ops/primitives.h"
#include "ops/solvers.h"
#include "ops/sort.h"
#include "ops/stencil.h"
#include "ops/work_queue.h"

#endif
