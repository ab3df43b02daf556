#include "context.h"

#if LGL_HAS_EGL

#include <epoxy/egl.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEVICES = 32 };

typedef struct binding {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
    EGLenum api;
} binding;

struct lgl_headless {
    EGLDisplay display; /* never terminated: the process has one for each device, uncounted */
    EGLContext context;
    binding previous;
};

bool lgl_headless_enter(lgl_headless *headless) {
    headless->previous.context = eglGetCurrentContext();
    if (headless->previous.context == headless->context) return true;
    headless->previous =
        (binding){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                  eglGetCurrentSurface(EGL_READ), eglGetCurrentContext(), eglQueryAPI()};
    eglBindAPI(EGL_OPENGL_API);
    const bool current =
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context);
    eglBindAPI(headless->previous.api);
    return current;
}

/* With nobody to give way to it stays current, since each switch flushes. */
void lgl_headless_leave(lgl_headless *headless) {
    const binding *previous = &headless->previous;
    if (previous->context != EGL_NO_CONTEXT && previous->context != headless->context)
        eglMakeCurrent(previous->display, previous->draw, previous->read, previous->context);
}

static void destroy(lgl_headless *headless) {
    if (eglGetCurrentContext() == headless->context) lgl_headless_leave(headless);
    if (eglGetCurrentContext() == headless->context)
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
}

void lgl_headless_close(lgl_headless *headless) {
    if (headless) destroy(headless);
    free(headless);
}

/* Drivers give their newest version that runs what was asked for. */
static bool create(lgl_headless *headless, EGLDisplay display) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint versions[][5] = {
        {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE},
        {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE}};
    EGLConfig config;
    EGLint count = 0;
    *headless = (lgl_headless){.display = display};
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0)
        return false;
    const EGLenum api = eglQueryAPI();
    eglBindAPI(EGL_OPENGL_API);
    for (size_t i = 0; i < 2 && !headless->context; i++)
        headless->context = eglCreateContext(display, config, EGL_NO_CONTEXT, versions[i]);
    eglBindAPI(api);
    if (!headless->context) return false;
    if (lgl_headless_enter(headless)) return true;
    destroy(headless);
    return false;
}

/* These are looked up by hand because epoxy aborts on a function that it cannot find. */
static EGLint list_displays(EGLDisplay displays[MAX_DEVICES]) {
    if (!epoxy_has_egl()) return 0;
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query_devices || !get_display || !query_devices(MAX_DEVICES, devices, &count)) return 0;
    for (EGLint i = 0; i < count; i++)
        displays[i] = get_display(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
    return count;
}

static bool contains_in_any_case(const char *text, const char *part) {
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

typedef enum fit { FIT_NONE, FIT_SOFTWARE, FIT_HARDWARE, FIT_EXACT } fit;

static fit rate(const lgl_context_info *info, const char *name, const uint8_t *uuid) {
    if (name) return contains_in_any_case(info->renderer, name) ? FIT_EXACT : FIT_NONE;
    if (uuid && memcmp(uuid, info->uuid, sizeof info->uuid) == 0) return FIT_EXACT;
    if (info->software) return FIT_SOFTWARE;
    return uuid ? FIT_HARDWARE : FIT_EXACT;
}

static bool choose(lgl_headless *headless, const char *name, const uint8_t *uuid) {
    EGLDisplay displays[MAX_DEVICES], best = EGL_NO_DISPLAY;
    const EGLint count = list_displays(displays);
    fit best_fit = FIT_NONE;
    char seen[1024] = "";
    for (EGLint i = 0; i < count; i++) {
        if (!create(headless, displays[i])) continue;
        const lgl_context_info info = lgl_describe_current();
        const fit rating = rate(&info, name, uuid);
        if (rating == FIT_EXACT || (rating > best_fit && i == count - 1)) return true;
        if (rating > best_fit) {
            best = displays[i];
            best_fit = rating;
        }
        const size_t length = strlen(seen);
        snprintf(seen + length, sizeof seen - length, "%s%s", length ? ", " : "", info.renderer);
        destroy(headless);
    }
    if (best_fit != FIT_NONE && create(headless, best)) return true;
    if (name && *seen)
        return lgl_fail(NULL, LGL_ERROR_NO_CONTEXT, "no OpenGL device is named '%s'; there is %s",
                        name, seen);
    return lgl_fail(NULL, LGL_ERROR_NO_CONTEXT,
                    "no EGL device gives an OpenGL 3.3 context: install the GPU's driver or Mesa, "
                    "or make a context current and set 'use_current'");
}

lgl_headless *lgl_headless_open(const char *name, const uint8_t *uuid) {
    lgl_headless *headless = lgl_allocate(NULL, 1, sizeof *headless);
    if (headless && choose(headless, name, uuid)) return headless;
    free(headless);
    return NULL;
}

#else

lgl_headless *lgl_headless_open(const char *name, const uint8_t *uuid) {
    (void)name;
    (void)uuid;
    lgl_fail(NULL, LGL_ERROR_NO_CONTEXT,
             "this platform has no EGL: make a context current and set 'use_current'");
    return NULL;
}

void lgl_headless_close(lgl_headless *headless) { (void)headless; }
bool lgl_headless_enter(lgl_headless *headless) { return headless; }
void lgl_headless_leave(lgl_headless *headless) { (void)headless; }

#endif
