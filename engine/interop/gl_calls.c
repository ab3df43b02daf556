#include "gl_calls.h"

#include "core/error.h"
#include "core/util.h"

GLint wpl_gl_integer(const wpl_gl_calls *calls, GLenum name) {
    GLint value = 0;
    calls->glGetIntegerv(name, &value);
    return value;
}

GLuint wpl_gl_bind(const wpl_gl_calls *calls, GLenum target, GLuint name) {
    const GLenum binding = target == GL_TEXTURE_2D   ? GL_TEXTURE_BINDING_2D
                           : target == GL_TEXTURE_3D ? GL_TEXTURE_BINDING_3D
                                                     : target;
    const GLuint previous = (GLuint)wpl_gl_integer(calls, binding);
    (binding == target ? calls->glBindBuffer : calls->glBindTexture)(target, name);
    return previous;
}

static bool has_extension(const wpl_gl_calls *calls, const char *name) {
    const GLuint count = (GLuint)wpl_gl_integer(calls, GL_NUM_EXTENSIONS);
    for (GLuint i = 0; i < count; i++)
        if (strcmp(calls->glGetStringi(GL_EXTENSIONS, i), name) == 0) return true;
    return false;
}

/* From the string, since asking an old context for the numbers would raise an error in it. */
static wpl_result check_version(const wpl_gl_calls *calls) {
    const char *version = calls->glGetString ? calls->glGetString(GL_VERSION) : NULL;
    if (!version)
        return wpl_fail(WPL_ERROR_ARGUMENT, "no OpenGL context is current on this thread, or "
                                            "get_proc_address does not find glGetString");
    if (version[0] >= '0' && version[0] <= '9' && strcmp(version, "3.3") >= 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "the context is '%s', and sharing needs desktop OpenGL 3.3 or later", version);
}

wpl_result wpl_gl_load(wpl_gl_calls *calls, wpl_gl_loader get_proc_address) {
    if (!get_proc_address) return wpl_fail(WPL_ERROR_ARGUMENT, "'get_proc_address' is NULL");
    const char *missing = NULL;
/* NOLINTBEGIN(bugprone-macro-parentheses): a type */
#define LOAD(type, name, parameters)                                                               \
    calls->gl##name = (type(GL_CALL *) parameters)get_proc_address("gl" #name);
/* NOLINTEND(bugprone-macro-parentheses) */
#define CHECK(type, name, parameters) missing = calls->gl##name ? missing : "gl" #name;
    WPL_GL_CORE_CALLS(LOAD)
    WPL_GL_OPTIONAL_CALLS(LOAD)
    WPL_TRY(check_version(calls));
    WPL_GL_CORE_CALLS(CHECK)
    if (missing) return wpl_fail(WPL_ERROR_ARGUMENT, "get_proc_address does not find %s", missing);

    calls->compatibility =
        calls->glPixelTransferf &&
        wpl_gl_integer(calls, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    calls->has_memory_barrier =
        calls->glMemoryBarrier && has_extension(calls, "GL_ARB_shader_image_load_store");
    calls->has_copy_image = calls->glCopyImageSubData && has_extension(calls, "GL_ARB_copy_image");
    calls->has_memory_objects =
        calls->glImportMemoryFdEXT && has_extension(calls, "GL_EXT_memory_object_fd");
    calls->has_semaphores =
        calls->glImportSemaphoreFdEXT && has_extension(calls, "GL_EXT_semaphore_fd");
    return WPL_OK;
}

bool wpl_gl_runs_on(const wpl_gl_calls *calls, const wpl_device_info *device) {
    /* Vulkan's memory lies on one GPU, so a context that spans several cannot import it. */
    if (!calls->has_memory_objects || wpl_gl_integer(calls, GL_NUM_DEVICE_UUIDS_EXT) != 1)
        return false;
    uint8_t gpu[sizeof device->uuid] = {0}, driver[sizeof device->driver_uuid] = {0};
    calls->glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, gpu);
    calls->glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver);
    return memcmp(gpu, device->uuid, sizeof gpu) == 0 &&
           memcmp(driver, device->driver_uuid, sizeof driver) == 0;
}
