/* The renderer's own copy of volk, as many applications carry one. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
