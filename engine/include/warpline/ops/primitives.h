/* Map, reduce, scan, select, histogram and transpose. */
#ifndef WARPLINE_OPS_PRIMITIVES_H
#define WARPLINE_OPS_PRIMITIVES_H

#include "../warpline.h"

#endif
