#include "frames.h"

#include "io/picture.h"

#include <errno.h>
#include <stdlib.h>

enum { ALIGNMENT = 256, RGBA = 4, ALPHA = 3 };

frame_layout frame_layout_of(sampling sampled, uint32_t width, uint32_t height) {
    frame_layout layout = {.sampled = sampled};
    for (uint32_t k = 0; k < sampled.planes; k++) {
        const uint32_t across = k ? sampled.step[0] : 1, down = k ? sampled.step[1] : 1;
        layout.planes[k] =
            (plane){{(width + across - 1) / across, (height + down - 1) / down}, layout.bytes};
        layout.bytes += (plane_samples(&layout.planes[k]) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return layout;
}

wpl_result frame_read(y4m_reader *reader, const frame_layout *layout, uint8_t *frame, bool *ended) {
    wpl_result result = y4m_begin_frame(reader, ended);
    for (uint32_t k = 0; k < layout->sampled.planes && result == WPL_OK && !*ended; k++)
        result = y4m_read_plane(reader, frame + layout->planes[k].offset,
                                plane_samples(&layout->planes[k]));
    return result;
}

int frame_write(FILE *file, const frame_layout *layout, const uint8_t *frame) {
    bool written = fputs("FRAME\n", file) >= 0;
    for (const plane *p = layout->planes; p < layout->planes + layout->sampled.planes; p++)
        written = written && fwrite(frame + p->offset, plane_samples(p), 1, file) == 1;
    return written && fflush(file) == 0 ? 0 : errno ? errno : EIO;
}

static wpl_result split_channels(const array *pixels, frame_layout *layout, uint8_t **frame) {
    /* Of a 16-bit sample, the high byte is near enough. */
    const size_t count = pixels->count / RGBA;
    const uint8_t *narrow = pixels->data;
    const uint16_t *wide = pixels->data;
    const uint32_t width = (uint32_t)pixels->shape.size[1],
                   height = (uint32_t)pixels->shape.size[0];
    *layout = frame_layout_of((sampling){.planes = RGBA, .step = {1, 1}}, width, height);
    *frame = calloc(layout->bytes, 1);
    if (!*frame) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for the picture");
    uint8_t alphas = UINT8_MAX;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < RGBA; k++)
            (*frame)[layout->planes[k].offset + i] =
                pixels->type.size == 1 ? narrow[RGBA * i + k] : (uint8_t)(wide[RGBA * i + k] >> 8);
        alphas &= (*frame)[layout->planes[ALPHA].offset + i];
    }
    if (alphas == UINT8_MAX)
        *layout = frame_layout_of((sampling){.planes = ALPHA, .step = {1, 1}}, width, height);
    return WPL_OK;
}

wpl_result frame_load_picture(const char *path, frame_layout *layout, uint8_t **frame) {
    array pixels = {0};
    *frame = NULL;
    wpl_result result = picture_load(path, RGBA, &pixels);
    if (result == WPL_OK) result = split_channels(&pixels, layout, frame);
    array_free(&pixels);
    return result;
}

wpl_result frame_save_picture(const char *path, const frame_layout *layout, const uint8_t *frame) {
    const uint32_t channels = layout->sampled.planes, *size = layout->planes[0].size;
    array pixels;
    if (array_create(&pixels, array_type_of(ARRAY_U8),
                     &(array_shape){3, {size[1], size[0], channels}}) != WPL_OK)
        return wpl_last_result();
    for (size_t i = 0; i < plane_samples(layout->planes); i++)
        for (size_t k = 0; k < channels; k++)
            ((uint8_t *)pixels.data)[channels * i + k] = frame[layout->planes[k].offset + i];
    const wpl_result result = array_save(path, &pixels);
    array_free(&pixels);
    return result;
}
