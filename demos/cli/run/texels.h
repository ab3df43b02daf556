/* An image's contents as an array of ([depth,] height, width[, channels]). */
#ifndef RUN_TEXELS_H
#define RUN_TEXELS_H

#include "blocks.h"

/* From a picture or a .npy file, in the format that the kernel declares or that suits the file. */
wpl_result texels_load(const wpl_parameter *image, const char *path, array *texels);

/* Zeros. `dtype` may be NULL, and `shape` may leave the channels out. */
wpl_result texels_create(const wpl_parameter *image, const array_dtype *dtype,
                         const array_shape *shape, array *texels);

/* The image that holds them; fails where they do not suit the parameter. */
wpl_result texels_describe(const wpl_parameter *image, const array *texels, wpl_image_desc *desc);

#endif
