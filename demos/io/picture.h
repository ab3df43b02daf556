/* PNG and JPEG files as arrays of (height, width, channels), with the top row first. */
#ifndef IO_PICTURE_H
#define IO_PICTURE_H

#include "array.h"

/* Gives u8, or u16 for a 16-bit PNG, with 1 (grey) or 4 channels as asked. */
wpl_result picture_load(const char *path, uint32_t channels, array *pixels);

/* Whether picture_write takes this type and shape: (height, width) or (height, width, 1 to 4), of
 * u8, u16 or floats. Two channels are red and green. */
wpl_result picture_check(const array *pixels);

/* Writes 8 bits a channel; floats run from 0 to 1. Use it through array_write. */
wpl_result picture_write(FILE *file, file_kind kind, const array *pixels);

/* What a stored value is divided by to run from 0 to 1. */
double picture_full_scale(array_dtype dtype);

#endif
