#include "gl_host.h"

#include "support/kernels.h"

wpl_gl_loader gl_loader;

void on_gl_path(wpl_gl_path path, bool compatibility, void (*body)(wpl_gl *bridge)) {
    gl_loader = egl_context_open(gpu_info, compatibility);
    if (!gl_loader) skip();
    wpl_gl *bridge = wpl_gl_create(gpu, &(wpl_gl_desc){gl_loader, path});
    assert_ok(created(bridge));
    const bool offered = wpl_gl_get_info(bridge)->path == path;
    if (offered) body(bridge);
    wpl_gl_destroy(bridge);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    egl_context_close();
    if (!offered) skip();
}

void *random_bytes(uint64_t seed, size_t size) {
    uint8_t *bytes = host_array(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_u32(seed, i);
    return bytes;
}

GLuint host_texture(GLenum internal_format, int width, int height, const void *rgba8) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal_format, width, height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, rgba8);
    return texture;
}

GLuint host_gl_buffer(size_t size, const void *data) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    if (epoxy_has_gl_extension("GL_ARB_buffer_storage")) /* immutable, the harder case */
        glBufferStorage(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_MAP_READ_BIT);
    else
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

void *read_rgba8(GLuint texture, size_t size) {
    void *texels = host_array(size);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texels;
}

void *read_gl_buffer(GLuint buffer, size_t size) {
    void *bytes = host_array(size);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, bytes);
    return bytes;
}

wpl_result invert_texture(wpl_gl *bridge, wpl_gl_resource *texture) {
    const wpl_image_desc desc = wpl_image_get_desc(wpl_gl_image(texture));
    wpl_stream *recorder = wpl_gl_begin(bridge, &(wpl_gl_use){texture, WPL_GL_READ_WRITE}, 1);
    WPL_LAUNCH(recorder, test_kernel(gpu, "invert_image"), wpl_threads2(desc.width, desc.height),
               wpl_img("picture", wpl_gl_image(texture)));
    return wpl_gl_end(bridge);
}

void assert_inverse(const uint8_t *got, const uint8_t *original, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (got[i] != 255 - original[i])
            fail_msg("byte %zu is %u, not %u", i, got[i], 255U - original[i]);
}
