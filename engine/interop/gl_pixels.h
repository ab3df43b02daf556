/* How texels travel between GL and host memory. */
#ifndef WPL_GL_PIXELS_H
#define WPL_GL_PIXELS_H

#include "gl_calls.h"

enum { GL_RGBA = 0x1908 };

/* The layout and type are those in which GL converts nothing. */
typedef struct wpl_gl_format {
    GLenum internal, layout, type;
} wpl_gl_format;

/* NULL for one that GL lacks. */
const wpl_gl_format *wpl_gl_format_of(wpl_format format);

/* WPL_FORMAT_ANY for one that the engine lacks. */
wpl_format wpl_format_from_gl(GLenum internal);

typedef enum wpl_gl_direction { WPL_GL_PACK, WPL_GL_UNPACK } wpl_gl_direction;

enum { WPL_GL_STORE_SETTINGS = 7, WPL_GL_TRANSFER_SETTINGS = 9 };

typedef struct wpl_gl_pixel_state {
    wpl_gl_direction direction;
    GLint buffer, store[WPL_GL_STORE_SETTINGS];
    float transfer[WPL_GL_TRANSFER_SETTINGS];
} wpl_gl_pixel_state;

/* Makes transfers tightly packed, unchanged and to or from host memory, until the restore. */
wpl_gl_pixel_state wpl_gl_plain_pixels(const wpl_gl_calls *calls, wpl_gl_direction direction);
void wpl_gl_restore_pixels(const wpl_gl_calls *calls, const wpl_gl_pixel_state *saved);

#endif
