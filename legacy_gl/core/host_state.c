/* Depth, stencil and multisample state is left alone: it does nothing to a framebuffer that has
 * only plain colour attachments. Where state is indexed, only the indices in use are touched. */
#include "host_state.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    COMPATIBILITY = 1 << 0,
    INDEXED_BLEND = 1 << 1,
    INDEXED_VIEWPORT = 1 << 2,
    PAUSED_FEEDBACK = 1 << 3,
    IMAGES = 1 << 4,
    QUERY_BUFFER = 1 << 5,
    CLIP_CONTROL = 1 << 6
};

typedef enum setter { SWITCH, STORE, TRANSFER, CLAMP, BUFFER, FRAMEBUFFER } setter;

/* State that is one integer, and that the library needs to be 0. */
static const struct setting {
    setter setter;
    GLenum name;
    unsigned needs;
    GLenum query; /* default: the name */
} settings[] = {
    {.setter = SWITCH, .name = GL_CULL_FACE},
    {.setter = SWITCH, .name = GL_RASTERIZER_DISCARD},
    {.setter = SWITCH, .name = GL_COLOR_LOGIC_OP},
    {.setter = SWITCH, .name = GL_POLYGON_SMOOTH},
    {.setter = SWITCH, .name = GL_PRIMITIVE_RESTART},
    {.setter = SWITCH, .name = GL_PROGRAM_POINT_SIZE},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE0},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE1},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE2},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE3},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE4},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE5},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE6},
    {.setter = SWITCH, .name = GL_CLIP_DISTANCE7},
    {.setter = SWITCH, .name = GL_ALPHA_TEST, .needs = COMPATIBILITY},
    {.setter = SWITCH, .name = GL_POLYGON_STIPPLE, .needs = COMPATIBILITY},
    {.setter = SWITCH, .name = GL_POINT_SMOOTH, .needs = COMPATIBILITY},
    {.setter = STORE, .name = GL_PACK_SWAP_BYTES},
    {.setter = STORE, .name = GL_PACK_ROW_LENGTH},
    {.setter = STORE, .name = GL_PACK_SKIP_ROWS},
    {.setter = STORE, .name = GL_PACK_SKIP_PIXELS},
    {.setter = STORE, .name = GL_UNPACK_SWAP_BYTES},
    {.setter = STORE, .name = GL_UNPACK_ROW_LENGTH},
    {.setter = STORE, .name = GL_UNPACK_SKIP_ROWS},
    {.setter = STORE, .name = GL_UNPACK_SKIP_PIXELS},
    {.setter = TRANSFER, .name = GL_MAP_COLOR, .needs = COMPATIBILITY},
    {.setter = CLAMP, .name = GL_CLAMP_READ_COLOR},
    {.setter = CLAMP, .name = GL_CLAMP_FRAGMENT_COLOR, .needs = COMPATIBILITY},
    {.setter = BUFFER, .name = GL_PIXEL_PACK_BUFFER, .query = GL_PIXEL_PACK_BUFFER_BINDING},
    {.setter = BUFFER, .name = GL_PIXEL_UNPACK_BUFFER, .query = GL_PIXEL_UNPACK_BUFFER_BINDING},
    {.setter = BUFFER,
     .name = GL_QUERY_BUFFER,
     .needs = QUERY_BUFFER,
     .query = GL_QUERY_BUFFER_BINDING},
    {.setter = FRAMEBUFFER, .name = GL_DRAW_FRAMEBUFFER, .query = GL_DRAW_FRAMEBUFFER_BINDING},
    {.setter = FRAMEBUFFER, .name = GL_READ_FRAMEBUFFER, .query = GL_READ_FRAMEBUFFER_BINDING}};
_Static_assert(COUNT(settings) <= LGL_MAX_SETTINGS, "lgl_host_state holds every setting");

static const GLenum pixel_transfer[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE,
                                        GL_RED_BIAS,  GL_GREEN_BIAS,  GL_BLUE_BIAS,  GL_ALPHA_BIAS};
static const GLenum blend[] = {GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                               GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
static const GLenum image[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                               GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                               GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};

static bool has(const lgl_host_state *state, unsigned features) {
    return (state->features & features) == features;
}

static GLint get(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static unsigned feature_if(unsigned feature, int version, const char *extension) {
    return epoxy_gl_version() >= version || epoxy_has_gl_extension(extension) ? feature : 0;
}

void lgl_host_state_init(lgl_host_state *state) {
    const bool core = get(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT ||
                      get(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT;
    state->features = (core ? 0 : COMPATIBILITY) | (epoxy_gl_version() >= 43 ? IMAGES : 0) |
                      feature_if(INDEXED_BLEND, 40, "GL_ARB_draw_buffers_blend") |
                      feature_if(PAUSED_FEEDBACK, 40, "GL_ARB_transform_feedback2") |
                      feature_if(INDEXED_VIEWPORT, 41, "GL_ARB_viewport_array") |
                      feature_if(QUERY_BUFFER, 44, "GL_ARB_query_buffer_object") |
                      feature_if(CLIP_CONTROL, 45, "GL_ARB_clip_control");
}

static void set(const struct setting *setting, GLint value) {
    switch (setting->setter) {
    case SWITCH: (value ? glEnable : glDisable)(setting->name); break;
    case STORE: glPixelStorei(setting->name, value); break;
    case TRANSFER: glPixelTransferi(setting->name, value); break;
    case CLAMP: glClampColor(setting->name, (GLenum)value); break;
    case BUFFER: glBindBuffer(setting->name, (GLuint)value); break;
    case FRAMEBUFFER: glBindFramebuffer(setting->name, (GLuint)value); break;
    }
}

static void set_blend(const lgl_host_state *state, GLuint output, const GLint values[6]) {
    GLenum b[6];
    for (size_t i = 0; i < 6; i++) b[i] = (GLenum)values[i];
    if (!has(state, INDEXED_BLEND)) {
        glBlendFuncSeparate(b[0], b[1], b[2], b[3]);
        glBlendEquationSeparate(b[4], b[5]);
        return;
    }
    glBlendFuncSeparatei(output, b[0], b[1], b[2], b[3]);
    if (b[4] == b[5]) /* the only call that takes the advanced equations */
        glBlendEquationi(output, b[4]);
    else
        glBlendEquationSeparatei(output, b[4], b[5]);
}

static void set_scissor(const lgl_host_state *state, bool on) {
    if (has(state, INDEXED_VIEWPORT))
        (on ? glEnablei : glDisablei)(GL_SCISSOR_TEST, 0);
    else
        (on ? glEnable : glDisable)(GL_SCISSOR_TEST);
}

void lgl_set_viewport(const lgl_host_state *state, const GLfloat box[4]) {
    if (has(state, INDEXED_VIEWPORT))
        glViewportIndexedfv(0, box);
    else
        glViewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

void lgl_host_state_reset(const lgl_host_state *state) {
    static const GLint adding[] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE, GL_FUNC_ADD, GL_FUNC_ADD};
    for (size_t i = 0; i < COUNT(settings); i++)
        if (has(state, settings[i].needs)) set(&settings[i], 0);
    for (size_t i = 0; i < COUNT(pixel_transfer) && has(state, COMPATIBILITY); i++)
        glPixelTransferi(pixel_transfer[i], i < 4);
    for (GLuint i = 0; i < LGL_MAX_INPUTS; i++) glBindSampler(i, 0);
    for (GLuint i = 0; i < LGL_MAX_OUTPUTS; i++) {
        glDisablei(GL_BLEND, i);
        glColorMaski(i, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        set_blend(state, i, adding);
    }
    if (has(state, CLIP_CONTROL)) glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    set_scissor(state, false);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glPointSize(1);
    glActiveTexture(GL_TEXTURE0);
}

static void save_inputs_and_outputs(lgl_host_state *state) {
    state->active_texture = get(GL_ACTIVE_TEXTURE);
    for (GLuint i = 0; i < LGL_MAX_INPUTS; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        state->units[i].texture = get(GL_TEXTURE_BINDING_2D);
        state->units[i].sampler = get(GL_SAMPLER_BINDING);
    }
    for (GLuint i = 0; i < LGL_MAX_OUTPUTS; i++) {
        state->outputs[i].blends = glIsEnabledi(GL_BLEND, i);
        glGetBooleani_v(GL_COLOR_WRITEMASK, i, state->outputs[i].mask);
        for (size_t j = 0; j < COUNT(blend); j++) {
            if (has(state, INDEXED_BLEND))
                glGetIntegeri_v(blend[j], i, &state->outputs[i].blend[j]);
            else
                state->outputs[i].blend[j] = get(blend[j]);
        }
        for (size_t j = 0; j < COUNT(image) && has(state, IMAGES); j++)
            glGetIntegeri_v(image[j], i, &state->outputs[i].image[j]);
    }
}

static void restore_inputs_and_outputs(const lgl_host_state *state) {
    for (GLuint i = 0; i < LGL_MAX_INPUTS; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, (GLuint)state->units[i].texture);
        glBindSampler(i, (GLuint)state->units[i].sampler);
    }
    glActiveTexture((GLenum)state->active_texture);
    for (GLuint i = 0; i < LGL_MAX_OUTPUTS; i++) {
        const GLboolean *mask = state->outputs[i].mask;
        const GLint *bound = state->outputs[i].image;
        (state->outputs[i].blends ? glEnablei : glDisablei)(GL_BLEND, i);
        glColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        set_blend(state, i, state->outputs[i].blend);
        if (has(state, IMAGES))
            glBindImageTexture(i, (GLuint)bound[0], bound[1], (GLboolean)bound[2], bound[3],
                               (GLenum)bound[4], (GLenum)bound[5]);
    }
}

void lgl_host_state_save(lgl_host_state *state) {
    state->paused_feedback = has(state, PAUSED_FEEDBACK) && get(GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                             !get(GL_TRANSFORM_FEEDBACK_PAUSED);
    if (state->paused_feedback) glPauseTransformFeedback();
    for (size_t i = 0; i < COUNT(settings); i++)
        if (has(state, settings[i].needs))
            state->settings[i] = get(settings[i].query ? settings[i].query : settings[i].name);
    for (size_t i = 0; i < COUNT(pixel_transfer) && has(state, COMPATIBILITY); i++)
        glGetFloatv(pixel_transfer[i], &state->pixel_transfer[i]);
    if (has(state, CLIP_CONTROL)) {
        state->clip_control[0] = get(GL_CLIP_ORIGIN);
        state->clip_control[1] = get(GL_CLIP_DEPTH_MODE);
    }
    state->program = get(GL_CURRENT_PROGRAM);
    state->vertex_array = get(GL_VERTEX_ARRAY_BINDING);
    state->scissor = glIsEnabled(GL_SCISSOR_TEST);
    glGetFloatv(GL_VIEWPORT, state->viewport);
    glGetFloatv(GL_POINT_SIZE, &state->point_size);
    glGetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    save_inputs_and_outputs(state);
    lgl_host_state_reset(state);
}

void lgl_host_state_restore(const lgl_host_state *state) {
    restore_inputs_and_outputs(state);
    for (size_t i = 0; i < COUNT(settings); i++)
        if (has(state, settings[i].needs)) set(&settings[i], state->settings[i]);
    for (size_t i = 0; i < COUNT(pixel_transfer) && has(state, COMPATIBILITY); i++)
        glPixelTransferf(pixel_transfer[i], state->pixel_transfer[i]);
    if (has(state, CLIP_CONTROL))
        glClipControl((GLenum)state->clip_control[0], (GLenum)state->clip_control[1]);
    /* A program that the host deleted while using it went when ours took its place. */
    glUseProgram(glIsProgram((GLuint)state->program) ? (GLuint)state->program : 0);
    glBindVertexArray((GLuint)state->vertex_array);
    set_scissor(state, state->scissor);
    lgl_set_viewport(state, state->viewport);
    glPointSize(state->point_size);
    glPolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    if (has(state, COMPATIBILITY)) glPolygonMode(GL_BACK, (GLenum)state->polygon_mode[1]);
    if (state->paused_feedback) glResumeTransformFeedback();
}
