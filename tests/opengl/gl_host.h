/* The tests' OpenGL application: a headless context, and a bridge on each path in turn. */
#ifndef TESTS_GL_HOST_H
#define TESTS_GL_HOST_H

#include "egl/egl_context.h"
#include "support/gpu.h"

extern wpl_gl_loader gl_loader;

/* Runs `body` in a new context. Skips the test where there is none, or the path is not offered. */
void on_gl_path(wpl_gl_path path, bool compatibility, void (*body)(wpl_gl *bridge));

/* A test body that takes `bridge`, listed as GPU_TESTS_ON_EACH_PATH(name). */
#define TEST_ON_EACH_PATH(name, compatibility)                                                     \
    static void name(wpl_gl *bridge);                                                              \
    TEST(name##_shared) { on_gl_path(WPL_GL_SHARED, compatibility, name); }                        \
    TEST(name##_waiting) { on_gl_path(WPL_GL_SHARED_WAITING, compatibility, name); }               \
    TEST(name##_copied) { on_gl_path(WPL_GL_COPIED, compatibility, name); }                        \
    static void name(wpl_gl *bridge)

#define GPU_TESTS_ON_EACH_PATH(name)                                                               \
    GPU_TEST(name##_shared), GPU_TEST(name##_waiting), GPU_TEST(name##_copied)

void *random_bytes(uint64_t seed, size_t size);

/* The host's own objects. The texture keeps the default filter, which leaves it incomplete. */
GLuint host_texture(GLenum internal_format, int width, int height, const void *rgba8);
GLuint host_gl_buffer(size_t size, const void *data);

void *read_rgba8(GLuint texture, size_t size);
void *read_gl_buffer(GLuint buffer, size_t size);

/* One hand-over in which a kernel turns each byte b of an RGBA8 texture into 255 - b. */
wpl_result invert_texture(wpl_gl *bridge, wpl_gl_resource *texture);
void assert_inverse(const uint8_t *got, const uint8_t *original, size_t size);

#endif
