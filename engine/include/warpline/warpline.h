/* Warpline runs GLSL compute kernels on any Vulkan GPU. This header is the whole core API.
 *
 * Rules that hold for every function, unless its comment says otherwise:
 *
 * Errors    A function returns a wpl_result, or NULL in place of a handle, and wpl_last_error()
 *           then names the cause. A stream keeps its first error, and the NULL from a failed
 *           create may be passed on, so a chain of calls needs one check at its end.
 * Lifetime  Pointers in descriptors and arguments are read during the call only. Destroying what
 *           the GPU or a graph still uses is safe, and destroying NULL does nothing.
 * Threads   A device and its buffers, images and kernels may be shared between threads.
 *           A stream, graph or timer belongs to one thread at a time.
 * Defaults  In a descriptor, zero means the default. Sizes and offsets are in bytes.
 */
#ifndef WARPLINE_WARPLINE_H
#define WARPLINE_WARPLINE_H

#include "core/algorithm.h"
#include "core/argument.h"
#include "core/base.h"
#include "core/device.h"
#include "core/graph.h"
#include "core/kernel.h"
#include "core/profile.h"
#include "core/resource.h"
#include "core/stream.h"
#include "core/tune.h"

#endif
