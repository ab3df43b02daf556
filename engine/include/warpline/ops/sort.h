/* Stable radix sort. */
#ifndef WARPLINE_OPS_SORT_H
#define WARPLINE_OPS_SORT_H

#include "../warpline.h"

#endif
