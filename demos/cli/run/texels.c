#include "texels.h"

#include "io/picture.h"

/* A packed format is one u32 a texel. */
static uint32_t stored_channels(const wpl_format_info *format) {
    return format->texel_size / wpl_type_size(format->stored);
}

/* The declared format, or else the first that holds such values; WPL_FORMAT_ANY if none does. */
static wpl_format format_for(const wpl_parameter *image, array_dtype dtype, uint64_t channels) {
    wpl_format format = image->format == WPL_FORMAT_ANY ? WPL_FORMAT_RGBA8 : image->format;
    for (; image->format == WPL_FORMAT_ANY && format < WPL_FORMAT_ANY; format++) {
        const wpl_format_info *info = wpl_format_get_info(format);
        if (info->seen == image->texel_type && block_dtype(info->stored) == dtype &&
            info->channels == channels && stored_channels(info) == channels)
            break;
    }
    return format;
}

wpl_result texels_describe(const wpl_parameter *image, const array *texels, wpl_image_desc *desc) {
    const array_shape *shape = &texels->shape;
    const uint32_t axes = image->dimensions;
    const char *sides = axes == 3 ? "depth, height, width" : "height, width";
    const array_dtype_info *given = array_dtype_get_info(texels->type.dtype);
    if (shape->rank < axes || shape->rank > axes + 1 || texels->count == 0)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the image takes an array of shape (%s[, channels]), "
                        "not %s",
                        sides, array_shape_text(shape).text);
    const uint64_t channels = shape->rank > axes ? shape->size[axes] : 1;
    const wpl_format format = format_for(image, texels->type.dtype, channels);
    const wpl_format_info *info = wpl_format_get_info(format);
    if (!info)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "no image format gives %s texels from %llu channels of "
                        "%s; use 1, 2 or 4 channels of %s",
                        wpl_type_name(image->texel_type), (unsigned long long)channels,
                        given->numpy_name,
                        array_dtype_get_info(block_dtype(image->texel_type))->numpy_name);
    if (block_dtype(info->stored) != texels->type.dtype || stored_channels(info) != channels)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the image is %s in the shader, so it takes %s of shape "
                        "(%s, %u), not %s of shape %s",
                        info->name, array_dtype_get_info(block_dtype(info->stored))->numpy_name,
                        sides, stored_channels(info), given->numpy_name,
                        array_shape_text(shape).text);
    for (uint32_t axis = 0; axis < axes; axis++)
        if (shape->size[axis] > UINT32_MAX)
            return wpl_fail(WPL_ERROR_LIMIT, "no device has images that large");
    *desc = (wpl_image_desc){.width = (uint32_t)shape->size[axes - 1],
                             .height = (uint32_t)shape->size[axes - 2],
                             .depth = axes == 3 ? (uint32_t)shape->size[0] : 0,
                             .format = format,
                             .data = texels->data};
    return WPL_OK;
}

wpl_result texels_create(const wpl_parameter *image, const array_dtype *dtype,
                         const array_shape *shape, array *texels) {
    const wpl_format_info *declared = wpl_format_get_info(image->format);
    const array_dtype own = block_dtype(declared ? declared->stored : image->texel_type);
    const uint32_t channels = declared ? stored_channels(declared) : 4;
    array_shape whole = *shape;
    if (whole.rank == image->dimensions && channels > 1) whole.size[whole.rank++] = channels;
    return array_create(texels, array_type_of(dtype ? *dtype : own), &whole);
}

/* A kernel sees a picture's values from 0 to 1 as floats, and as they are as integers. */
static wpl_result convert_picture(const wpl_parameter *image, const array *pixels, array *texels) {
    const array_dtype from = pixels->type.dtype;
    const wpl_format_info *format = wpl_format_get_info(format_for(image, from, 4));
    if (format && stored_channels(format) != format->channels)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a packed %s image takes a .npy of uint32",
                        format->name);
    const array_dtype to = block_dtype(format ? format->stored : image->texel_type);
    const array_shape sides = {2, {pixels->shape.size[0], pixels->shape.size[1]}};
    WPL_TRY(texels_create(image, &to, &sides, texels));

    const double full = to == ARRAY_I8 ? INT8_MAX : picture_full_scale(to);
    const double scale = image->texel_type == WPL_F32 ? full / picture_full_scale(from) : 1;
    const size_t given = (size_t)pixels->shape.size[2], kept = format ? format->channels : 4;
    if (from == to && given == kept)
        memcpy(texels->data, pixels->data, array_size(pixels));
    else
        for (size_t i = 0; i < texels->count; i++)
            array_set(to, texels->data, i,
                      scale * array_get(from, pixels->data, i / kept * given + i % kept));
    return WPL_OK;
}

wpl_result texels_load(const wpl_parameter *image, const char *path, array *texels) {
    const file_kind kind = file_kind_of(path);
    if (kind == FILE_NPY) return array_load(path, texels);
    if (kind == FILE_RAW || image->dimensions != 2)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a %uD image takes a .npy file%s", image->dimensions,
                        image->dimensions == 2 ? ", a PNG or a JPEG" : "");
    const wpl_format_info *declared = wpl_format_get_info(image->format);
    array pixels;
    WPL_TRY(picture_load(path, declared && declared->channels == 1 ? 1 : 4, &pixels));
    const wpl_result result = convert_picture(image, &pixels, texels);
    array_free(&pixels);
    return result;
}
