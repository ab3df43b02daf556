#include "gl_pixels.h"

enum {
    RED = 0x1903,
    RG = 0x8227,
    RED_INTEGER = 0x8D94,
    RG_INTEGER = 0x8228,
    RGB = 0x1907,
    RGBA_INTEGER = 0x8D99,

    I8 = 0x1400,
    U8 = 0x1401,
    I16 = 0x1402,
    U16 = 0x1403,
    I32 = 0x1404,
    U32 = 0x1405,
    F32 = 0x1406,
    F16 = 0x140B,
    PACKED_2_10_10_10 = 0x8368,
    PACKED_10F_11F_11F = 0x8C3B
};

/* Each internal format is GL's of the same name. */
static const wpl_gl_format FORMATS[WPL_FORMAT_ANY] = {
    [WPL_FORMAT_RGBA8] = {0x8058, GL_RGBA, U8},
    [WPL_FORMAT_RG8] = {0x822B, RG, U8},
    [WPL_FORMAT_R8] = {0x8229, RED, U8},
    [WPL_FORMAT_RGBA8_SNORM] = {0x8F97, GL_RGBA, I8},
    [WPL_FORMAT_RGBA16] = {0x805B, GL_RGBA, U16},
    [WPL_FORMAT_RG16] = {0x822C, RG, U16},
    [WPL_FORMAT_R16] = {0x822A, RED, U16},
    [WPL_FORMAT_RGB10_A2] = {0x8059, GL_RGBA, PACKED_2_10_10_10},
    [WPL_FORMAT_R11F_G11F_B10F] = {0x8C3A, RGB, PACKED_10F_11F_11F},
    [WPL_FORMAT_RGBA16F] = {0x881A, GL_RGBA, F16},
    [WPL_FORMAT_RG16F] = {0x822F, RG, F16},
    [WPL_FORMAT_R16F] = {0x822D, RED, F16},
    [WPL_FORMAT_RGBA32F] = {0x8814, GL_RGBA, F32},
    [WPL_FORMAT_RG32F] = {0x8230, RG, F32},
    [WPL_FORMAT_R32F] = {0x822E, RED, F32},
    [WPL_FORMAT_RGBA32UI] = {0x8D70, RGBA_INTEGER, U32},
    [WPL_FORMAT_RG32UI] = {0x823C, RG_INTEGER, U32},
    [WPL_FORMAT_R32UI] = {0x8236, RED_INTEGER, U32},
    [WPL_FORMAT_RGBA16UI] = {0x8D76, RGBA_INTEGER, U16},
    [WPL_FORMAT_R16UI] = {0x8234, RED_INTEGER, U16},
    [WPL_FORMAT_RGBA8UI] = {0x8D7C, RGBA_INTEGER, U8},
    [WPL_FORMAT_R8UI] = {0x8232, RED_INTEGER, U8},
    [WPL_FORMAT_RGBA32I] = {0x8D82, RGBA_INTEGER, I32},
    [WPL_FORMAT_RG32I] = {0x823B, RG_INTEGER, I32},
    [WPL_FORMAT_R32I] = {0x8235, RED_INTEGER, I32},
    [WPL_FORMAT_RGBA16I] = {0x8D88, RGBA_INTEGER, I16},
    [WPL_FORMAT_RGBA8I] = {0x8D8E, RGBA_INTEGER, I8},
    [WPL_FORMAT_SRGB8_A8] = {0x8C43, GL_RGBA, U8}};

const wpl_gl_format *wpl_gl_format_of(wpl_format format) {
    return (size_t)format < WPL_COUNT(FORMATS) && FORMATS[format].internal ? &FORMATS[format]
                                                                           : NULL;
}

wpl_format wpl_format_from_gl(GLenum internal) {
    for (size_t i = 0; i < WPL_COUNT(FORMATS); i++)
        if (internal && FORMATS[i].internal == internal) return (wpl_format)i;
    return WPL_FORMAT_ANY;
}

/* GL_PACK_* and GL_UNPACK_*, by direction. */
static const struct {
    GLenum name[2];
    GLint plain;
} STORE[WPL_GL_STORE_SETTINGS] = {
    {{0x0D00, 0x0CF0}, 0}, /* SWAP_BYTES */
    {{0x0D02, 0x0CF2}, 0}, /* ROW_LENGTH */
    {{0x0D03, 0x0CF3}, 0}, /* SKIP_ROWS */
    {{0x0D04, 0x0CF4}, 0}, /* SKIP_PIXELS */
    {{0x0D05, 0x0CF5}, 1}, /* ALIGNMENT */
    {{0x806B, 0x806D}, 0}, /* SKIP_IMAGES */
    {{0x806C, 0x806E}, 0}, /* IMAGE_HEIGHT */
};
static const GLenum PIXEL_BUFFER[] = {0x88EB, 0x88EC}, PIXEL_BUFFER_BINDING[] = {0x88ED, 0x88EF};

/* What a compatibility context still does to pixels on their way. */
static const struct {
    GLenum name;
    float plain;
} TRANSFER[WPL_GL_TRANSFER_SETTINGS] = {
    {0x0D10, 0},              /* MAP_COLOR */
    {0x0D14, 1}, {0x0D15, 0}, /* RED_SCALE, RED_BIAS */
    {0x0D18, 1}, {0x0D19, 0}, /* GREEN */
    {0x0D1A, 1}, {0x0D1B, 0}, /* BLUE */
    {0x0D1C, 1}, {0x0D1D, 0}, /* ALPHA */
};

wpl_gl_pixel_state wpl_gl_plain_pixels(const wpl_gl_calls *calls, wpl_gl_direction direction) {
    wpl_gl_pixel_state saved = {.direction = direction};
    saved.buffer = wpl_gl_integer(calls, PIXEL_BUFFER_BINDING[direction]);
    calls->glBindBuffer(PIXEL_BUFFER[direction], 0);
    for (size_t i = 0; i < WPL_COUNT(STORE); i++) {
        saved.store[i] = wpl_gl_integer(calls, STORE[i].name[direction]);
        calls->glPixelStorei(STORE[i].name[direction], STORE[i].plain);
    }
    for (size_t i = 0; calls->compatibility && i < WPL_COUNT(TRANSFER); i++) {
        calls->glGetFloatv(TRANSFER[i].name, &saved.transfer[i]);
        calls->glPixelTransferf(TRANSFER[i].name, TRANSFER[i].plain);
    }
    return saved;
}

void wpl_gl_restore_pixels(const wpl_gl_calls *calls, const wpl_gl_pixel_state *saved) {
    calls->glBindBuffer(PIXEL_BUFFER[saved->direction], (GLuint)saved->buffer);
    for (size_t i = 0; i < WPL_COUNT(STORE); i++)
        calls->glPixelStorei(STORE[i].name[saved->direction], saved->store[i]);
    for (size_t i = 0; calls->compatibility && i < WPL_COUNT(TRANSFER); i++)
        calls->glPixelTransferf(TRANSFER[i].name, saved->transfer[i]);
}
