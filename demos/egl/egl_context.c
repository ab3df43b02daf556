#include "egl_context.h"

#if HAS_EGL
#include <epoxy/egl.h>

enum { MAX_DEVICES = 32 };

static wpl_gl_proc find_function(const char *name) { return eglGetProcAddress(name); }

/* Displays stay initialized: other code in the process may share them. */
void egl_context_close(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    if (context == EGL_NO_CONTEXT) return;
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

static bool open_on(EGLDeviceEXT device, bool compatibility) {
    const EGLint profile = compatibility ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
                                         : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                             3,
                             EGL_CONTEXT_MINOR_VERSION,
                             3,
                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                             profile,
                             EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static bool runs_on(const wpl_device_info *device) {
    GLubyte uuid[GL_UUID_SIZE_EXT] = {0};
    if (epoxy_has_gl_extension("GL_EXT_memory_object"))
        glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return memcmp(uuid, device->uuid, sizeof uuid) == 0;
}

wpl_gl_loader egl_context_open(const wpl_device_info *beside, bool compatibility) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_base") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count))
        return NULL;
    for (EGLint i = 0; i < count; i++) {
        if (open_on(devices[i], compatibility) && runs_on(beside)) return find_function;
        egl_context_close();
    }
    for (EGLint i = 0; i < count; i++)
        if (open_on(devices[i], compatibility)) return find_function;
    return NULL;
}
#else
wpl_gl_loader egl_context_open(const wpl_device_info *beside, bool compatibility) {
    (void)beside, (void)compatibility;
    return NULL;
}

void egl_context_close(void) {}
#endif
