/* Fast Fourier transforms. */
#ifndef WARPLINE_OPS_FFT_H
#define WARPLINE_OPS_FFT_H

#include "../warpline.h"

#endif
