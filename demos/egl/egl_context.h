/* An OpenGL context without a window, for the benchmark and the tests that play a GL host. */
#ifndef EGL_EGL_CONTEXT_H
#define EGL_EGL_CONTEXT_H

#include <epoxy/gl.h>
#include <warpline/gl.h>

/* Makes a 3.3 context current, on the same GPU as `beside` if EGL offers that. One at a time.
 * Returns its loader, or NULL if there is no EGL or no device of its will do. */
wpl_gl_loader egl_context_open(const wpl_device_info *beside, bool compatibility);
void egl_context_close(void);

#endif
