/* For scenes that run on the legacy back end too. Failures go to the stream. */
#ifndef VIEWER_SCENE_LEGACY_H
#define VIEWER_SCENE_LEGACY_H

#include "scene.h"

#include <warpline/legacy_gl.h>

/* A .glsl file of shaders/demos/scenes. */
const char *scene_text(const char *file);

/* From a .glsl file of shaders/demos/scenes, with scene.glsl before it. `desc` may be NULL. */
lgl_kernel *scene_legacy_kernel(wpl_stream *stream, lgl_context *gl, const char *file,
                                const lgl_kernel_desc *desc);

/* Copies all of the array's floats to or from the start of the buffer. The second waits. */
void scene_from_legacy(wpl_stream *stream, wpl_buffer *to, lgl_context *gl, lgl_array *from);
void scene_to_legacy(lgl_context *gl, lgl_array *to, wpl_stream *stream, wpl_buffer *from);

/* Makes the frame's pixels of an array that has a colour in each texel. */
void scene_show_legacy(const scene_frame *frame, lgl_array *colours);

/* Makes the context's error, if it has one, the stream's. The viewer calls it after each frame. */
void scene_check_legacy(wpl_stream *stream, lgl_context *gl);

#endif
