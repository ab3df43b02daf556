/* The context in which the program runs the legacy back end. */
#ifndef WORKLOADS_GL_CONTEXT_H
#define WORKLOADS_GL_CONTEXT_H

#include <warpline/legacy_gl.h>
#include <warpline/warpline.h>

/* On the device that WARPLINE_GL_DEVICE names, or else beside `vulkan` (which may be NULL) if that
 * can be. It is headless, or where EGL gives nothing, a hidden window's.
 * NULL, with lgl_last_error() set, if neither works. One may be open at a time. */
lgl_context *gl_context_open(const wpl_device_info *vulkan);
void gl_context_close(lgl_context *gl);

#endif
