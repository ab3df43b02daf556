/* The little of OpenGL that the engine uses, declared here so that it needs no GL to build. */
#ifndef WPL_GL_CALLS_H
#define WPL_GL_CALLS_H

#include <warpline/gl.h>

#ifdef _WIN32
#define GL_CALL __stdcall
#else
#define GL_CALL
#endif

typedef uint32_t GLenum, GLuint;
typedef int32_t GLint;

enum {
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
    GL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 2,
    GL_TEXTURE_UPDATE_BARRIER_BIT = 0x100,
    GL_BUFFER_UPDATE_BARRIER_BIT = 0x200,

    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_3D = 0x806F,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_3D = 0x806A,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_MAX_3D_TEXTURE_SIZE = 0x8073,
    GL_TEXTURE_WIDTH = 0x1000,
    GL_TEXTURE_HEIGHT = 0x1001,
    GL_TEXTURE_INTERNAL_FORMAT = 0x1003,
    GL_TEXTURE_RED_SIZE = 0x805C,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_BASE_LEVEL = 0x813C,
    GL_NEAREST = 0x2600,
    GL_LINEAR = 0x2601,

    /* A buffer's target is also the name under which its binding is asked for. */
    GL_COPY_READ_BUFFER = 0x8F36,
    GL_COPY_WRITE_BUFFER = 0x8F37,
    GL_BUFFER_SIZE = 0x8764,
    GL_BUFFER_MAPPED = 0x88BC,
    GL_BUFFER_ACCESS_FLAGS = 0x911F,
    GL_MAP_PERSISTENT_BIT = 0x40,
    GL_DYNAMIC_COPY = 0x88EA,

    GL_DEDICATED_MEMORY_OBJECT_EXT = 0x9581,
    GL_HANDLE_TYPE_OPAQUE_FD_EXT = 0x9586,
    GL_LAYOUT_GENERAL_EXT = 0x958D,
    GL_NUM_DEVICE_UUIDS_EXT = 0x9596,
    GL_DEVICE_UUID_EXT = 0x9597,
    GL_DRIVER_UUID_EXT = 0x9598
};

/* clang-format off */
#define WPL_GL_CORE_CALLS(X) \
    X(const char *, GetString, (GLenum)) \
    X(const char *, GetStringi, (GLenum, GLuint)) \
    X(void, GetIntegerv, (GLenum, GLint *)) \
    X(void, GetFloatv, (GLenum, float *)) \
    X(void, Flush, (void)) \
    X(void, Finish, (void)) \
    X(void, PixelStorei, (GLenum, GLint)) \
    X(void, GenTextures, (GLint, GLuint *)) \
    X(void, DeleteTextures, (GLint, const GLuint *)) \
    X(uint8_t, IsTexture, (GLuint)) \
    X(void, BindTexture, (GLenum, GLuint)) \
    X(void, TexParameteri, (GLenum, GLenum, GLint)) \
    X(void, GetTexParameteriv, (GLenum, GLenum, GLint *)) \
    X(void, GetTexLevelParameteriv, (GLenum, GLint, GLenum, GLint *)) \
    X(void, GetTexImage, (GLenum, GLint, GLenum, GLenum, void *)) \
    X(void, TexImage2D, (GLenum, GLint, GLenum, GLuint, GLuint, GLint, GLenum, GLenum, \
                         const void *)) \
    X(void, TexImage3D, (GLenum, GLint, GLenum, GLuint, GLuint, GLuint, GLint, GLenum, GLenum, \
                         const void *)) \
    X(void, TexSubImage2D, (GLenum, GLint, GLint, GLint, GLuint, GLuint, GLenum, GLenum, \
                            const void *)) \
    X(void, TexSubImage3D, (GLenum, GLint, GLint, GLint, GLint, GLuint, GLuint, GLuint, GLenum, \
                            GLenum, const void *)) \
    X(void, GenBuffers, (GLint, GLuint *)) \
    X(void, DeleteBuffers, (GLint, const GLuint *)) \
    X(uint8_t, IsBuffer, (GLuint)) \
    X(void, BindBuffer, (GLenum, GLuint)) \
    X(void, GetBufferParameteri64v, (GLenum, GLenum, int64_t *)) \
    X(void, BufferData, (GLenum, size_t, const void *, GLenum)) \
    X(void, BufferSubData, (GLenum, size_t, size_t, const void *)) \
    X(void, GetBufferSubData, (GLenum, size_t, size_t, void *)) \
    X(void, CopyBufferSubData, (GLenum, GLenum, size_t, size_t, size_t))

/* A loader may return a pointer for any name, so these go by the context's abilities. */
#define WPL_GL_OPTIONAL_CALLS(X) \
    X(void, PixelTransferf, (GLenum, float)) \
    X(void, MemoryBarrier, (GLuint)) \
    X(void, CopyImageSubData, (GLuint, GLenum, GLint, GLint, GLint, GLint, GLuint, GLenum, GLint, \
                               GLint, GLint, GLint, GLuint, GLuint, GLuint)) \
    X(void, GetUnsignedBytevEXT, (GLenum, uint8_t *)) \
    X(void, GetUnsignedBytei_vEXT, (GLenum, GLuint, uint8_t *)) \
    X(void, CreateMemoryObjectsEXT, (GLint, GLuint *)) \
    X(void, DeleteMemoryObjectsEXT, (GLint, const GLuint *)) \
    X(void, MemoryObjectParameterivEXT, (GLuint, GLenum, const GLint *)) \
    X(void, ImportMemoryFdEXT, (GLuint, uint64_t, GLenum, GLint)) \
    X(void, TexStorageMem2DEXT, (GLenum, GLint, GLenum, GLuint, GLuint, GLuint, uint64_t)) \
    X(void, TexStorageMem3DEXT, (GLenum, GLint, GLenum, GLuint, GLuint, GLuint, GLuint, uint64_t)) \
    X(void, BufferStorageMemEXT, (GLenum, size_t, GLuint, uint64_t)) \
    X(void, GenSemaphoresEXT, (GLint, GLuint *)) \
    X(void, DeleteSemaphoresEXT, (GLint, const GLuint *)) \
    X(void, ImportSemaphoreFdEXT, (GLuint, GLenum, GLint)) \
    X(void, SignalSemaphoreEXT, (GLuint, GLuint, const GLuint *, GLuint, const GLuint *, \
                                 const GLenum *)) \
    X(void, WaitSemaphoreEXT, (GLuint, GLuint, const GLuint *, GLuint, const GLuint *, \
                               const GLenum *))
/* clang-format on */

typedef struct wpl_gl_calls {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define WPL_DECLARE(type, name, parameters) type(GL_CALL *gl##name) parameters;
    WPL_GL_CORE_CALLS(WPL_DECLARE)
    WPL_GL_OPTIONAL_CALLS(WPL_DECLARE)
#undef WPL_DECLARE
    bool compatibility, has_memory_barrier, has_copy_image, has_memory_objects, has_semaphores;
} wpl_gl_calls;

wpl_result wpl_gl_load(wpl_gl_calls *calls, wpl_gl_loader get_proc_address);

/* Whether the context runs on this GPU and driver, as sharing requires. */
bool wpl_gl_runs_on(const wpl_gl_calls *calls, const wpl_device_info *device);

GLint wpl_gl_integer(const wpl_gl_calls *calls, GLenum name);

/* For a texture target or a copy target. Returns what was bound, to bind again afterwards. */
GLuint wpl_gl_bind(const wpl_gl_calls *calls, GLenum target, GLuint name);

#endif
