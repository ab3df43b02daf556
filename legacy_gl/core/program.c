/* Wraps a kernel's source into a GL program, and finds its uniforms. */
#include "kernel.h"

#include <stdio.h>
#include <stdlib.h>

static const lgl_uniform_type types[] = {
    {GL_SAMPLER_2D, "sampler2D", LGL_ARG_ARRAY, 1}, {GL_FLOAT, "float", LGL_ARG_FLOATS, 1},
    {GL_FLOAT_VEC2, "vec2", LGL_ARG_FLOATS, 2},     {GL_FLOAT_VEC3, "vec3", LGL_ARG_FLOATS, 3},
    {GL_FLOAT_VEC4, "vec4", LGL_ARG_FLOATS, 4},     {GL_FLOAT_MAT3, "mat3", LGL_ARG_FLOATS, 9},
    {GL_FLOAT_MAT4, "mat4", LGL_ARG_FLOATS, 16},    {GL_INT, "int", LGL_ARG_INTS, 1},
    {GL_INT_VEC2, "ivec2", LGL_ARG_INTS, 2},        {GL_INT_VEC3, "ivec3", LGL_ARG_INTS, 3},
    {GL_INT_VEC4, "ivec4", LGL_ARG_INTS, 4},        {GL_BOOL, "bool", LGL_ARG_INTS, 1}};

static bool attach(lgl_context *gl, GLuint program, GLenum stage, const char *const *texts,
                   GLsizei count) {
    const GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    char log[LGL_MESSAGE_SIZE] = "";
    glShaderSource(shader, count, texts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || lgl_fail(gl, LGL_ERROR_COMPILE, "it does not compile:\n%s", log);
}

static bool attach_file(lgl_context *gl, GLuint program, GLenum stage, const char *file) {
    const char *text = lgl_shader_text(file);
    return attach(gl, program, stage, &text, 1);
}

static bool attach_wrapped(const lgl_kernel *kernel, GLuint program, GLenum stage,
                           const char *wrapper) {
    lgl_context *gl = kernel->object.gl;
    char header[256];
    snprintf(header, sizeof header,
             "#version %d core\n#define OUTPUTS %d\n#define ROW_TEXELS %d\n"
             "#define LGL_GROUP_WIDTH %d\n#define LGL_GROUP_HEIGHT %d\n",
             stage == GL_COMPUTE_SHADER ? 430 : 330, kernel->outputs, gl->info.row_texels,
             LGL_GROUP_WIDTH, LGL_GROUP_HEIGHT);
    const char *texts[] = {header,
                           kernel->defines,
                           lgl_shader_text("wrappers/prelude.glsl"),
                           "#line 1 0\n",
                           kernel->source,
                           "\n#line 1 1\n",
                           lgl_shader_text(wrapper)};
    return attach(gl, program, stage, texts, sizeof texts / sizeof *texts);
}

static bool attach_stages(const lgl_kernel *kernel, GLuint program) {
    lgl_context *gl = kernel->object.gl;
    if (gl->mode == LGL_CONTROL && kernel->scatter)
        return lgl_fail(gl, LGL_ERROR_UNSUPPORTED, "a scatter kernel has no control");
    if (gl->mode == LGL_CONTROL)
        return attach_wrapped(kernel, program, GL_COMPUTE_SHADER, "wrappers/gather.comp");
    if (kernel->scatter)
        return attach_wrapped(kernel, program, GL_VERTEX_SHADER, "wrappers/scatter.vert") &&
               attach_file(gl, program, GL_FRAGMENT_SHADER, "wrappers/scatter.frag");
    return attach_file(gl, program, GL_VERTEX_SHADER, "wrappers/gather.vert") &&
           attach_wrapped(kernel, program, GL_FRAGMENT_SHADER, "wrappers/gather.frag");
}

static bool link_program(lgl_context *gl, GLuint program) {
    GLint linked = 0;
    char log[LGL_MESSAGE_SIZE] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || lgl_fail(gl, LGL_ERROR_COMPILE, "it does not link:\n%s", log);
}

static bool reflect_uniform(lgl_context *gl, lgl_program *program, GLuint index, GLuint *units) {
    lgl_uniform uniform = {0};
    GLsizei length = 0;
    GLenum type = 0;
    glGetActiveUniform(program->name, index, sizeof uniform.name, &length, &uniform.length, &type,
                       uniform.name);
    if (strncmp(uniform.name, "lgl_", 4) == 0 || strncmp(uniform.name, "gl_", 3) == 0) return true;
    uniform.is_array = length > 3 && strcmp(uniform.name + length - 3, "[0]") == 0;
    if (uniform.is_array) uniform.name[length - 3] = 0;
    uniform.location = glGetUniformLocation(program->name, uniform.name);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].type == type) uniform.type = &types[i];
    if (!uniform.type || uniform.location < 0 || (type == GL_SAMPLER_2D && uniform.length > 1))
        return lgl_fail(gl, LGL_ERROR_UNSUPPORTED,
                        "'%s' cannot be set: a uniform is one sampler2D, or floats, ints, vectors, "
                        "mat3, mat4 or bool, outside any block",
                        uniform.name);
    if (type == GL_SAMPLER_2D) {
        if (*units == LGL_MAX_INPUTS)
            return lgl_fail(gl, LGL_ERROR_LIMIT, "it has more than %d inputs", LGL_MAX_INPUTS);
        uniform.unit = (*units)++;
        glUniform1i(uniform.location, (GLint)uniform.unit);
    }
    program->uniforms[program->uniform_count++] = uniform;
    return true;
}

static bool reflect(lgl_context *gl, lgl_program *program) {
    GLint count = 0;
    GLuint units = 0;
    glUseProgram(program->name);
    glGetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
    program->region = glGetUniformLocation(program->name, "lgl_region");
    program->add = glGetUniformLocation(program->name, "lgl_add");
    program->uniforms = lgl_allocate(gl, (size_t)count, sizeof *program->uniforms);
    bool right = program->uniforms;
    for (GLint i = 0; right && i < count; i++)
        right = reflect_uniform(gl, program, (GLuint)i, &units);
    return right;
}

void lgl_program_release(lgl_context *gl, lgl_program *program) {
    if (gl->entered) glDeleteProgram(program->name);
    free(program->uniforms);
    *program = (lgl_program){0};
}

const lgl_program *lgl_program_for(lgl_kernel *kernel) {
    lgl_context *gl = kernel->object.gl;
    lgl_program *program = &kernel->programs[gl->mode];
    if (program->name) return program;
    program->name = glCreateProgram();
    if (attach_stages(kernel, program->name) && link_program(gl, program->name) &&
        reflect(gl, program))
        return program;
    lgl_program_release(gl, program);
    return NULL;
}
