/* Computing as it was done before compute shaders: a texture is an array, a fragment shader is a
 * kernel and a draw call is a launch. It needs OpenGL 3.3, and nothing else of Warpline's.
 *
 * Rules that hold for every function, unless its comment says otherwise:
 *
 * Errors    A function returns an lgl_result, or NULL in place of a handle, and lgl_last_error()
 *           then names the cause. A context keeps its first error and does nothing more until that
 *           is cleared, so a chain of calls needs one check at its end.
 * Lifetime  Pointers in descriptors and arguments are read during the call only. Destroying what
 *           the GPU still uses is safe, and destroying NULL does nothing.
 * Threads   A context and all that is made from it belong to the thread that opened it.
 * Defaults  In a descriptor, zero means the default. Sizes count floats.
 */
#ifndef WARPLINE_LEGACY_GL_H
#define WARPLINE_LEGACY_GL_H

#include "legacy_gl/array.h"
#include "legacy_gl/context.h"
#include "legacy_gl/kernel.h"
#include "legacy_gl/ops.h"

#endif
