/* Textures and buffers on GL's side. Each function leaves GL's state as it found it. */
#ifndef WPL_GL_OBJECTS_H
#define WPL_GL_OBJECTS_H

#include "gl_calls.h"

/* What a texture or buffer holds. */
typedef struct wpl_gl_shape {
    GLenum target; /* GL_COPY_WRITE_BUFFER for a buffer */
    uint64_t size; /* in bytes, tightly packed */
    wpl_image_desc image;
    bool unsized; /* a texture made as plain GL_RGBA, which GL will not copy to a sized one */
} wpl_gl_shape;

static inline bool wpl_gl_is_buffer(const wpl_gl_shape *shape) {
    return shape->target == GL_COPY_WRITE_BUFFER;
}

/* Of a new texture. Fails for one that GL cannot make. */
wpl_result wpl_gl_shape_of_image(const wpl_gl_calls *calls, const wpl_image_desc *desc,
                                 wpl_gl_shape *shape);

/* Of the host's GL_TEXTURE_2D or buffer. Fails for one that cannot be copied as it is now. */
wpl_result wpl_gl_inspect(const wpl_gl_calls *calls, GLenum target, GLuint name,
                          wpl_gl_shape *shape);

/* In a memory object, or with storage of GL's own if that is 0. Gives 0 if GL refuses. */
GLuint wpl_gl_object_create(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint memory);
void wpl_gl_object_delete(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name);

void wpl_gl_download(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name, void *data);
void wpl_gl_upload(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name,
                   const void *data);

/* On the GPU. Textures need has_copy_image. */
void wpl_gl_copy(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint to, GLuint from);

#endif
