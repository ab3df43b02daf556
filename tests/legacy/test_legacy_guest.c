/* In a host's context the library works whatever the state, and leaves that state as it was. */
#include "egl/egl_context.h"
#include "support/gpu.h"

#include <warpline/legacy_gl.h>

typedef struct host {
    bool compatibility;
    GLuint buffer, texture, sampler;
} host;

static const GLenum SWITCHES[] = {GL_BLEND,
                                  GL_SCISSOR_TEST,
                                  GL_CULL_FACE,
                                  GL_DEPTH_TEST,
                                  GL_STENCIL_TEST,
                                  GL_RASTERIZER_DISCARD,
                                  GL_COLOR_LOGIC_OP,
                                  GL_POLYGON_SMOOTH,
                                  GL_PROGRAM_POINT_SIZE,
                                  GL_CLIP_DISTANCE0,
                                  GL_FRAMEBUFFER_SRGB,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_PRIMITIVE_RESTART};
static const GLenum STORE[] = {GL_PACK_SWAP_BYTES,   GL_PACK_ROW_LENGTH,  GL_PACK_SKIP_ROWS,
                               GL_PACK_SKIP_PIXELS,  GL_PACK_ALIGNMENT,   GL_UNPACK_SWAP_BYTES,
                               GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                               GL_UNPACK_ALIGNMENT};
static const GLenum OTHERS[] = {GL_CURRENT_PROGRAM,
                                GL_VERTEX_ARRAY_BINDING,
                                GL_DRAW_FRAMEBUFFER_BINDING,
                                GL_READ_FRAMEBUFFER_BINDING,
                                GL_PIXEL_PACK_BUFFER_BINDING,
                                GL_PIXEL_UNPACK_BUFFER_BINDING,
                                GL_QUERY_BUFFER_BINDING,
                                GL_ACTIVE_TEXTURE,
                                GL_POLYGON_MODE,
                                GL_POINT_SIZE,
                                GL_CLAMP_READ_COLOR,
                                GL_CLIP_ORIGIN,
                                GL_TRANSFORM_FEEDBACK_ACTIVE,
                                GL_TRANSFORM_FEEDBACK_PAUSED};
static const GLenum INDEXED[] = {
    GL_VIEWPORT,           GL_COLOR_WRITEMASK,    GL_BLEND_SRC_RGB,        GL_BLEND_DST_ALPHA,
    GL_BLEND_EQUATION_RGB, GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
static const GLenum OLD[] = {GL_ALPHA_TEST,          GL_POLYGON_STIPPLE, GL_POINT_SMOOTH,
                             GL_MAP_COLOR,           GL_RED_SCALE,       GL_ALPHA_BIAS,
                             GL_CLAMP_FRAGMENT_COLOR};

typedef struct snapshot {
    GLint values[512][4];
} snapshot;

static snapshot look(const host *app) {
    snapshot state = {{{0}}};
    GLint(*next)[4] = state.values;
    for (size_t i = 0; i < WPL_COUNT(SWITCHES); i++) glGetIntegerv(SWITCHES[i], *next++);
    for (size_t i = 0; i < WPL_COUNT(STORE); i++) glGetIntegerv(STORE[i], *next++);
    for (size_t i = 0; i < WPL_COUNT(OTHERS); i++) glGetIntegerv(OTHERS[i], *next++);
    for (size_t i = 0; i < WPL_COUNT(OLD) && app->compatibility; i++)
        glGetIntegerv(OLD[i], *next++);
    for (GLuint index = 0; index < 8; index++) {
        for (size_t i = 0; i < WPL_COUNT(INDEXED); i++) glGetIntegeri_v(INDEXED[i], index, *next++);
        **next++ = glIsEnabledi(GL_BLEND, index) + 2 * glIsEnabledi(GL_SCISSOR_TEST, index);
    }
    for (GLenum unit = 0; unit <= 20; unit++) { /* it ends on the host's own active unit */
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, *next++);
        glGetIntegerv(GL_SAMPLER_BINDING, *next++);
    }
    return state;
}

static void start_capturing_vertices(const host *app) {
    const char *source = "#version 330\nout float v; void main() { v = 1.0; }", *captured = "v";
    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, app->buffer);
    glBeginTransformFeedback(GL_LINES);
}

static void bind_objects(host *app) {
    GLuint vertex_array, framebuffers[2];
    glCreateBuffers(1, &app->buffer);
    glNamedBufferData(app->buffer, 16, NULL, GL_STATIC_DRAW);
    glCreateTextures(GL_TEXTURE_2D, 1, &app->texture);
    glTextureStorage2D(app->texture, 1, GL_RGBA8, 1, 1);
    glCreateSamplers(1, &app->sampler); /* whose filter needs mipmaps */
    glSamplerParameteri(app->sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glCreateVertexArrays(1, &vertex_array);
    glCreateFramebuffers(2, framebuffers);
    glBindVertexArray(vertex_array);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, app->buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, app->buffer);
    glBindBuffer(GL_QUERY_BUFFER, app->buffer);
    glActiveTexture(GL_TEXTURE20);
    for (GLuint i = 0; i < 8; i += 2) {
        glBindTextureUnit(i, app->texture);
        glBindSampler(i, app->sampler);
        glBindImageTexture(i, app->texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    }
    start_capturing_vertices(app);
}

static void make_a_mess(host *app) {
    if (app->compatibility) glPolygonStipple((const GLubyte[128]){0});
    bind_objects(app);
    for (size_t i = 0; i < WPL_COUNT(SWITCHES); i++) glEnable(SWITCHES[i]);
    for (size_t i = 0; i < WPL_COUNT(STORE); i++) glPixelStorei(STORE[i], 8);
    for (GLuint i = 0; i < 8; i++) {
        glViewportIndexedf(i, 1, 2, 3, (GLfloat)i);
        glColorMaski(i, i & 1, GL_FALSE, GL_TRUE, GL_FALSE);
        glBlendFunci(i, i & 1 ? GL_ZERO : GL_DST_COLOR, GL_SRC_ALPHA);
        glBlendEquationi(i, i & 1 ? GL_MIN : GL_FUNC_SUBTRACT);
    }
    glDisablei(GL_BLEND, 3);
    glDisablei(GL_SCISSOR_TEST, 3);
    glScissor(0, 0, 0, 0);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 0, 0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPointSize(5);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (!app->compatibility) return;
    for (size_t i = 0; i < 3; i++) glEnable(OLD[i]);
    for (size_t i = 3; i < 6; i++) glPixelTransferf(OLD[i], 3);
    glAlphaFunc(GL_NEVER, 0);
    glPolygonMode(GL_BACK, GL_POINT);
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
}

/* Draws with one target and with eight, blends, scatters, transfers and times. */
static void compute(lgl_context *gl, lgl_mode mode) {
    enum { DEPTH = 70 };
    float twos[2 * DEPTH], product[4], counts[70];
    double seconds = 0;
    for (size_t i = 0; i < WPL_COUNT(twos); i++) twos[i] = 2;
    lgl_array *a = lgl_array_create(gl, &(lgl_array_desc){lgl_matrix(2, DEPTH), .data = twos});
    lgl_array *b = lgl_array_create(gl, &(lgl_array_desc){lgl_matrix(DEPTH, 2), .data = twos});
    lgl_array *c = lgl_array_create(gl, &(lgl_array_desc){.shape = lgl_matrix(2, 2)});
    lgl_array *values = lgl_array_create(gl, &(lgl_array_desc){lgl_vector(DEPTH), .data = twos});
    lgl_timer *timer = lgl_timer_create(gl);
    lgl_timer_start(gl, timer);
    lgl_set_mode(gl, mode);
    lgl_gemm(gl, a, b, c);
    lgl_set_mode(gl, LGL_FRAGMENT);
    lgl_histogram(gl, values, 0, 70, values);
    lgl_timer_stop(gl, timer);
    lgl_timer_read(gl, timer, &seconds);
    lgl_read(gl, c, product, 4);
    if (lgl_read(gl, values, counts, 70) != LGL_OK) fail_msg("%s", lgl_last_error());
    assert_true(seconds > 0);
    for (int i = 0; i < 4; i++) assert_true(product[i] == 4 * DEPTH);
    for (int i = 0; i < 70; i++) assert_true(counts[i] == (i == 2 ? DEPTH : 0));
}

static void visit(bool compatibility) {
    if (!egl_context_open(gpu_info, compatibility)) skip();
    if (!epoxy_has_gl_extension("GL_ARB_direct_state_access") ||
        !epoxy_has_gl_extension("GL_ARB_clip_control"))
        skip();
    host app = {.compatibility = compatibility};
    make_a_mess(&app);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    const snapshot before = look(&app);
    glEnable(0); /* an error that the host has yet to collect */

    lgl_context *guest =
        lgl_context_open(&(lgl_context_desc){.use_current = true, .max_texture_size = 64});
    compute(guest, LGL_FRAGMENT);
    if (lgl_context_get_info(guest)->has_control) compute(guest, LGL_CONTROL);
    lgl_context_close(guest);
    lgl_context *headless = lgl_context_open(NULL); /* which must give the thread back each time */
    assert_int_equal(lgl_wait(headless), LGL_OK);
    lgl_context_close(headless);

    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    const snapshot after = look(&app);
    assert_memory_equal(&after, &before, sizeof before);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glEndTransformFeedback();
    egl_context_close();
}

TEST(in_a_core_context) { visit(false); }

TEST(in_a_compatibility_context) { visit(true); }

TEST(without_a_context) {
    assert_null(lgl_context_open(&(lgl_context_desc){.use_current = true}));
    assert_string_equal(lgl_last_error(), "no OpenGL context is current on this thread");
}

GPU_MAIN(GPU_TEST(without_a_context), GPU_TEST(in_a_core_context),
         GPU_TEST(in_a_compatibility_context))
