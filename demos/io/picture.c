#include "picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <limits.h>
#include <stdlib.h>

/* stb counts bytes in an int. */
enum { MAX_PIXELS = 16384 * 16384 - 1, MAX_JPEG_SIDE = 65535, JPEG_QUALITY = 95 };

static wpl_result decode(const array *file, int channels, array *pixels) {
    const int size = file->count < INT_MAX ? (int)file->count : 0;
    int width, height;
    if (!stbi_info_from_memory(file->data, size, &width, &height, NULL))
        return wpl_fail(WPL_ERROR_FILE, "it is not a PNG or JPEG picture that can be read");
    if ((int64_t)width * height > MAX_PIXELS)
        return wpl_fail(WPL_ERROR_LIMIT, "%dx%d is too large for a picture; use .npy", width,
                        height);

    const bool deep = stbi_is_16_bit_from_memory(file->data, size);
    int stored;
    void *decoded =
        deep
            ? (void *)stbi_load_16_from_memory(file->data, size, &width, &height, &stored, channels)
            : stbi_load_from_memory(file->data, size, &width, &height, &stored, channels);
    if (!decoded) {
        const char *reason = stbi_failure_reason();
        return wpl_fail(WPL_ERROR_FILE, "the picture is damaged (%s)", reason ? reason : "");
    }
    const array_shape shape = {3, {(uint64_t)height, (uint64_t)width, (uint64_t)channels}};
    const wpl_result result =
        array_create(pixels, array_type_of(deep ? ARRAY_U16 : ARRAY_U8), &shape);
    if (result == WPL_OK) memcpy(pixels->data, decoded, array_size(pixels));
    stbi_image_free(decoded);
    return result;
}

wpl_result picture_load(const char *path, uint32_t channels, array *pixels) {
    array file;
    *pixels = (array){0};
    if (array_load_bytes(path, &file) != WPL_OK) return wpl_last_result();
    const wpl_result result = decode(&file, (int)channels, pixels);
    array_free(&file);
    return result == WPL_OK ? WPL_OK : wpl_fail(result, "%s: %s", path, wpl_last_error());
}

double picture_full_scale(array_dtype dtype) {
    return dtype == ARRAY_U8 ? UINT8_MAX : dtype == ARRAY_U16 ? UINT16_MAX : 1;
}

static size_t channel_count(const array *pixels) {
    return pixels->shape.rank == 3 ? (size_t)pixels->shape.size[2] : 1;
}

wpl_result picture_check(const array *pixels) {
    const array_dtype dtype = pixels->type.dtype;
    const array_dtype_info *info = array_dtype_get_info(dtype);
    if (info->kind != 'f' && dtype != ARRAY_U8 && dtype != ARRAY_U16)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a picture cannot hold %s values; save them as .npy",
                        info->name);
    if (pixels->shape.rank < 2 || pixels->shape.rank > 3 || channel_count(pixels) > 4 ||
        pixels->count == 0 || pixels->count / channel_count(pixels) > MAX_PIXELS)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a picture cannot have the shape %s; save it as .npy",
                        array_shape_text(&pixels->shape).text);
    return WPL_OK;
}

static void put_bytes(void *file, void *data, int size) { fwrite(data, 1, (size_t)size, file); }

wpl_result picture_write(FILE *file, file_kind kind, const array *pixels) {
    if (picture_check(pixels) != WPL_OK) return WPL_ERROR_ARGUMENT;
    const int height = (int)pixels->shape.size[0], width = (int)pixels->shape.size[1];
    if (kind == FILE_JPEG && (width > MAX_JPEG_SIDE || height > MAX_JPEG_SIDE))
        return wpl_fail(WPL_ERROR_LIMIT, "a JPEG's sides end at %d; use .png", MAX_JPEG_SIDE);
    const size_t given = channel_count(pixels), channels = given == 2 ? 3 : given;
    uint8_t *bytes = calloc(pixels->count / given, channels);
    if (!bytes) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");

    const array_dtype dtype = pixels->type.dtype;
    const double scale = UINT8_MAX / picture_full_scale(dtype);
    if (dtype == ARRAY_U8 && given == channels)
        memcpy(bytes, pixels->data, pixels->count);
    else
        for (size_t i = 0; i < pixels->count; i++)
            array_set(ARRAY_U8, bytes, i / given * channels + i % given,
                      scale * array_get(dtype, pixels->data, i));
    const int done = kind == FILE_JPEG ? stbi_write_jpg_to_func(put_bytes, file, width, height,
                                                                (int)channels, bytes, JPEG_QUALITY)
                                       : stbi_write_png_to_func(put_bytes, file, width, height,
                                                                (int)channels, bytes, 0);
    free(bytes);
    return done ? WPL_OK : wpl_fail(WPL_ERROR_MEMORY, "out of memory");
}
