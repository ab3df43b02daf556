/* Stencils. */
#ifndef WARPLINE_OPS_STENCIL_H
#define WARPLINE_OPS_STENCIL_H

#include "../warpline.h"

#endif
