#include "y4m_write.h"

#include "platform.h"

#include <ctype.h>
#include <errno.h>

bool y4m_is_path(const char *path) {
    const char *dot = strrchr(path, '.');
    return strcmp(path, "-") == 0 ||
           (dot && strlen(dot) == 4 && tolower((unsigned char)dot[1]) == 'y' && dot[2] == '4' &&
            tolower((unsigned char)dot[3]) == 'm');
}

FILE *y4m_open_output(output_set *outputs, const char *path) {
    return strcmp(path, "-") == 0 ? platform_binary(stdout) : output_open(outputs, path);
}

void y4m_write_header(FILE *file, uint32_t width, uint32_t height, const char *tags) {
    fprintf(file, "YUV4MPEG2 W%u H%u %s\n", width, height, tags);
}

static size_t chroma_size(size_t width, size_t height) {
    return (width + 1) / 2 * ((height + 1) / 2);
}

size_t y4m_frame_size(uint32_t width, uint32_t height) {
    return (size_t)width * height + 2 * chroma_size(width, height);
}

wpl_result y4m_write_frame(FILE *file, const uint8_t *planes, size_t size) {
    if (fputs("FRAME\n", file) >= 0 && fwrite(planes, 1, size, file) == size) return WPL_OK;
    return wpl_fail(WPL_ERROR_FILE, "cannot write the video: %s", strerror(errno));
}

static const float RED_WEIGHT = 0.299F, BLUE_WEIGHT = 0.114F;

static float luma_of(const uint8_t *pixel) {
    return RED_WEIGHT * (float)pixel[0] + (1 - RED_WEIGHT - BLUE_WEIGHT) * (float)pixel[1] +
           BLUE_WEIGHT * (float)pixel[2];
}

static uint8_t to_chroma(float difference, float weight) {
    return (uint8_t)(128.5F + difference / (1 - weight) * 112 / 255);
}

void y4m_from_rgba(const uint8_t *pixels, uint32_t width, uint32_t height, uint8_t *planes) {
    const size_t count = (size_t)width * height;
    uint8_t *blue = planes + count, *red = blue + chroma_size(width, height);
    for (size_t i = 0; i < count; i++)
        planes[i] = (uint8_t)(16.5F + luma_of(pixels + 4 * i) * 219 / 255);
    for (size_t y = 0; y < height; y += 2)
        for (size_t x = 0; x < width; x += 2) {
            float more_blue = 0, more_red = 0;
            for (size_t corner = 0; corner < 4; corner++) {
                const size_t row = y + (corner / 2 && y + 1 < height),
                             column = x + (corner % 2 && x + 1 < width);
                const uint8_t *pixel = pixels + 4 * (row * width + column);
                more_blue += ((float)pixel[2] - luma_of(pixel)) / 4;
                more_red += ((float)pixel[0] - luma_of(pixel)) / 4;
            }
            *blue++ = to_chroma(more_blue, BLUE_WEIGHT);
            *red++ = to_chroma(more_red, RED_WEIGHT);
        }
}
