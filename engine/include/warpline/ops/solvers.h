/* LU, sparse products and conjugate gradients. */
#ifndef WARPLINE_OPS_SOLVERS_H
#define WARPLINE_OPS_SOLVERS_H

#include "../warpline.h"

#endif
