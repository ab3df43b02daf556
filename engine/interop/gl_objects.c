/* glGetError would take the host's errors away, so success is judged by asking for sizes. */
#include "gl_objects.h"

#include "core/util.h"
#include "gl_pixels.h"

static GLuint level_integer(const wpl_gl_calls *calls, GLenum target, GLenum name) {
    GLint value = 0;
    calls->glGetTexLevelParameteriv(target, 0, name, &value);
    return (GLuint)value;
}

static uint64_t buffer_integer(const wpl_gl_calls *calls, GLenum name) {
    int64_t value = 0;
    calls->glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, name, &value);
    return (uint64_t)value;
}

static wpl_gl_shape shape_of(const wpl_image_desc *desc) {
    const uint64_t texels = (uint64_t)desc->width * desc->height * WPL_MAX(desc->depth, 1);
    return (wpl_gl_shape){
        .target = desc->depth ? GL_TEXTURE_3D : GL_TEXTURE_2D,
        .size = texels * wpl_format_get_info(desc->format)->texel_size,
        .image = {desc->width, desc->height, desc->depth, .format = desc->format}};
}

wpl_result wpl_gl_shape_of_image(const wpl_gl_calls *calls, const wpl_image_desc *desc,
                                 wpl_gl_shape *shape) {
    if (!wpl_gl_format_of(desc->format))
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "OpenGL has no textures of this format; try rgba8");
    const GLuint most =
        (GLuint)wpl_gl_integer(calls, desc->depth ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE);
    if (desc->width > most || desc->height > most || desc->depth > most)
        return wpl_fail(WPL_ERROR_LIMIT, "this context's textures have at most %u texels a side",
                        most);
    *shape = shape_of(desc);
    return WPL_OK;
}

static wpl_result inspect_texture(const wpl_gl_calls *calls, GLuint name, wpl_gl_shape *shape) {
    const GLenum target = GL_TEXTURE_2D;
    if ((GLuint)wpl_gl_integer(calls, GL_TEXTURE_BINDING_2D) != name)
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "texture %u is not a GL_TEXTURE_2D", name);
    const GLenum internal = level_integer(calls, target, GL_TEXTURE_INTERNAL_FORMAT);
    const bool unsized =
        internal == GL_RGBA && level_integer(calls, target, GL_TEXTURE_RED_SIZE) == 8;
    const wpl_image_desc desc = {.width = level_integer(calls, target, GL_TEXTURE_WIDTH),
                                 .height = level_integer(calls, target, GL_TEXTURE_HEIGHT),
                                 .format =
                                     unsized ? WPL_FORMAT_RGBA8 : wpl_format_from_gl(internal)};
    if (desc.width == 0 || desc.height == 0)
        return wpl_fail(WPL_ERROR_ARGUMENT, "texture %u has no storage at level 0", name);
    if (desc.format == WPL_FORMAT_ANY)
        return wpl_fail(WPL_ERROR_UNSUPPORTED,
                        "texture %u has the internal format 0x%04X, which is no wpl_format; "
                        "try GL_RGBA8 or GL_RGBA16F",
                        name, internal);
    *shape = shape_of(&desc);
    shape->unsized = unsized;
    return WPL_OK;
}

static wpl_result inspect_buffer(const wpl_gl_calls *calls, GLuint name, wpl_gl_shape *shape) {
    *shape = (wpl_gl_shape){.target = GL_COPY_WRITE_BUFFER,
                            .size = buffer_integer(calls, GL_BUFFER_SIZE)};
    if (shape->size == 0) return wpl_fail(WPL_ERROR_ARGUMENT, "buffer %u has no storage", name);
    if (buffer_integer(calls, GL_BUFFER_MAPPED) &&
        !(buffer_integer(calls, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
        return wpl_fail(WPL_ERROR_ARGUMENT, "buffer %u is mapped; call glUnmapBuffer first", name);
    return WPL_OK;
}

wpl_result wpl_gl_inspect(const wpl_gl_calls *calls, GLenum target, GLuint name,
                          wpl_gl_shape *shape) {
    const bool texture = target == GL_TEXTURE_2D;
    if (!(texture ? calls->glIsTexture : calls->glIsBuffer)(name))
        return wpl_fail(WPL_ERROR_ARGUMENT, "%u is not a %s of the current context", name,
                        texture ? "texture" : "buffer");
    const GLuint previous = wpl_gl_bind(calls, target, name);
    const wpl_result result = (texture ? inspect_texture : inspect_buffer)(calls, name, shape);
    wpl_gl_bind(calls, target, previous);
    return result;
}

static bool give_texture_storage(const wpl_gl_calls *calls, const wpl_gl_shape *shape,
                                 GLuint memory) {
    const wpl_image_desc *image = &shape->image;
    const wpl_gl_format *format = wpl_gl_format_of(image->format);
    const GLenum target = shape->target;
    /* The default filter needs mipmaps, and a linear one does not suit integers. */
    const GLint filter =
        wpl_format_get_info(image->format)->seen == WPL_F32 ? GL_LINEAR : GL_NEAREST;
    calls->glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    calls->glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);

    const wpl_gl_pixel_state saved = wpl_gl_plain_pixels(calls, WPL_GL_UNPACK);
    if (memory && image->depth)
        calls->glTexStorageMem3DEXT(target, 1, format->internal, image->width, image->height,
                                    image->depth, memory, 0);
    else if (memory)
        calls->glTexStorageMem2DEXT(target, 1, format->internal, image->width, image->height,
                                    memory, 0);
    else if (image->depth)
        calls->glTexImage3D(target, 0, format->internal, image->width, image->height, image->depth,
                            0, format->layout, format->type, NULL);
    else
        calls->glTexImage2D(target, 0, format->internal, image->width, image->height, 0,
                            format->layout, format->type, NULL);
    wpl_gl_restore_pixels(calls, &saved);
    return level_integer(calls, target, GL_TEXTURE_WIDTH) == image->width;
}

static bool give_buffer_storage(const wpl_gl_calls *calls, const wpl_gl_shape *shape,
                                GLuint memory) {
    if (memory)
        calls->glBufferStorageMemEXT(shape->target, (size_t)shape->size, memory, 0);
    else
        calls->glBufferData(shape->target, (size_t)shape->size, NULL, GL_DYNAMIC_COPY);
    return buffer_integer(calls, GL_BUFFER_SIZE) == shape->size;
}

GLuint wpl_gl_object_create(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint memory) {
    const bool buffer = wpl_gl_is_buffer(shape);
    GLuint name = 0;
    (buffer ? calls->glGenBuffers : calls->glGenTextures)(1, &name);
    const GLuint previous = wpl_gl_bind(calls, shape->target, name);
    const bool made = (buffer ? give_buffer_storage : give_texture_storage)(calls, shape, memory);
    wpl_gl_bind(calls, shape->target, previous);
    if (!made) wpl_gl_object_delete(calls, shape, name);
    return made ? name : 0;
}

void wpl_gl_object_delete(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name) {
    (wpl_gl_is_buffer(shape) ? calls->glDeleteBuffers : calls->glDeleteTextures)(1, &name);
}

void wpl_gl_download(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name,
                     void *data) {
    const GLuint previous = wpl_gl_bind(calls, shape->target, name);
    if (wpl_gl_is_buffer(shape)) {
        calls->glGetBufferSubData(shape->target, 0, (size_t)shape->size, data);
    } else {
        const wpl_gl_format *format = wpl_gl_format_of(shape->image.format);
        const wpl_gl_pixel_state saved = wpl_gl_plain_pixels(calls, WPL_GL_PACK);
        calls->glGetTexImage(shape->target, 0, format->layout, format->type, data);
        wpl_gl_restore_pixels(calls, &saved);
    }
    wpl_gl_bind(calls, shape->target, previous);
}

static void upload_texels(const wpl_gl_calls *calls, const wpl_image_desc *image,
                          const void *data) {
    const wpl_gl_format *format = wpl_gl_format_of(image->format);
    const wpl_gl_pixel_state saved = wpl_gl_plain_pixels(calls, WPL_GL_UNPACK);
    if (image->depth)
        calls->glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, image->width, image->height, image->depth,
                               format->layout, format->type, data);
    else
        calls->glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, format->layout,
                               format->type, data);
    wpl_gl_restore_pixels(calls, &saved);
}

void wpl_gl_upload(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint name,
                   const void *data) {
    const GLuint previous = wpl_gl_bind(calls, shape->target, name);
    if (wpl_gl_is_buffer(shape))
        calls->glBufferSubData(shape->target, 0, (size_t)shape->size, data);
    else
        upload_texels(calls, &shape->image, data);
    wpl_gl_bind(calls, shape->target, previous);
}

typedef struct sampling {
    GLint values[3];
} sampling;

/* Returns what the texture had. */
static sampling exchange_sampling(const wpl_gl_calls *calls, GLuint texture, sampling next) {
    static const GLenum names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER,
                                   GL_TEXTURE_BASE_LEVEL};
    sampling had = {{0}};
    const GLuint previous = wpl_gl_bind(calls, GL_TEXTURE_2D, texture);
    for (size_t i = 0; i < WPL_COUNT(names); i++) {
        calls->glGetTexParameteriv(GL_TEXTURE_2D, names[i], &had.values[i]);
        if (had.values[i] != next.values[i])
            calls->glTexParameteri(GL_TEXTURE_2D, names[i], next.values[i]);
    }
    wpl_gl_bind(calls, GL_TEXTURE_2D, previous);
    return had;
}

/* GL copies only textures that are complete, which one with the default filter is not. */
static void copy_texture(const wpl_gl_calls *calls, const wpl_image_desc *image, GLuint to,
                         GLuint from) {
    const sampling complete = {{GL_NEAREST, GL_NEAREST, 0}};
    const sampling of_to = exchange_sampling(calls, to, complete);
    const sampling of_from = exchange_sampling(calls, from, complete);
    calls->glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0,
                              image->width, image->height, 1);
    exchange_sampling(calls, from, of_from);
    exchange_sampling(calls, to, of_to);
}

void wpl_gl_copy(const wpl_gl_calls *calls, const wpl_gl_shape *shape, GLuint to, GLuint from) {
    if (!wpl_gl_is_buffer(shape)) {
        copy_texture(calls, &shape->image, to, from);
        return;
    }
    const GLuint was_read = wpl_gl_bind(calls, GL_COPY_READ_BUFFER, from);
    const GLuint was_written = wpl_gl_bind(calls, GL_COPY_WRITE_BUFFER, to);
    calls->glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                               (size_t)shape->size);
    wpl_gl_bind(calls, GL_COPY_WRITE_BUFFER, was_written);
    wpl_gl_bind(calls, GL_COPY_READ_BUFFER, was_read);
}
