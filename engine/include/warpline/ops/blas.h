/* Dense linear algebra. */
#ifndef WARPLINE_OPS_BLAS_H
#define WARPLINE_OPS_BLAS_H

#include "../warpline.h"

#endif
