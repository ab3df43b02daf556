/* A stencil on a grid of which each rank keeps a slab of rows up to date. */
#ifndef CLUSTER_SLAB_H
#define CLUSTER_SLAB_H

#include "ranks.h"

#include <warpline/ops.h>

/* wpl_stencil in place, for a 2D grid of single floats with fixed edges and a radius of 1. The rule
 * must not use `position`. With several ranks it waits for the stream. */
void slab_stencil(wpl_stream *stream, const wpl_stencil_desc *desc);

#endif
