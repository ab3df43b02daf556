/* volk's implementation, from the system's package. Its symbols never leave the library. */
#define VOLK_IMPLEMENTATION
#include <volk.h>
