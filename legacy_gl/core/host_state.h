/* The GL state that a launch or a transfer changes or depends on. */
#ifndef LGL_HOST_STATE_H
#define LGL_HOST_STATE_H

#include <warpline/legacy_gl.h>

#include <epoxy/gl.h>

enum { LGL_MAX_SETTINGS = 64 };

typedef struct lgl_host_state {
    unsigned features; /* of the context */
    GLint settings[LGL_MAX_SETTINGS];
    GLfloat pixel_transfer[8], viewport[4], point_size;
    GLint program, vertex_array, active_texture, polygon_mode[2], clip_control[2];
    GLboolean scissor, paused_feedback;
    struct {
        GLint texture, sampler;
    } units[LGL_MAX_INPUTS];
    struct {
        GLboolean blends, mask[4];
        GLint blend[6], image[6];
    } outputs[LGL_MAX_OUTPUTS];
} lgl_host_state;

void lgl_host_state_init(lgl_host_state *state);

/* Sets what the library's drawing assumes. */
void lgl_host_state_reset(const lgl_host_state *state);

void lgl_set_viewport(const lgl_host_state *state, const GLfloat box[4]);

/* Saving also resets. */
void lgl_host_state_save(lgl_host_state *state);
void lgl_host_state_restore(const lgl_host_state *state);

#endif
