/* Checks a launch against its kernel, and makes it a draw call or a dispatch. */
#include "kernel.h"

#include <ctype.h>
#include <stdio.h>

typedef struct launch {
    lgl_context *gl;
    const lgl_kernel *kernel;
    const lgl_program *program;
    lgl_target target;
    const lgl_arg *args;
    size_t arg_count;
} launch;

static bool is_output(const launch *call, const lgl_array *array, int among_first) {
    for (int i = 0; i < among_first; i++)
        if (call->target.arrays[i] == array) return true;
    return false;
}

static bool check_outputs(const launch *call) {
    lgl_array *const *arrays = call->target.arrays;
    const int outputs = call->kernel->outputs;
    for (int i = 0; i < LGL_MAX_OUTPUTS; i++) {
        if (!arrays[i] != (i >= outputs))
            return lgl_fail(call->gl, LGL_ERROR_ARGUMENT,
                            "it has %d output%s, and the target's array %d is %s", outputs,
                            outputs == 1 ? "" : "s", i, arrays[i] ? "one too many" : "NULL");
        if (!arrays[i]) continue;
        if (!lgl_require_shape(call->gl, "target", arrays[i], arrays[0]->shape)) return false;
        if (is_output(call, arrays[i], i))
            return lgl_fail(call->gl, LGL_ERROR_ARGUMENT, "the target has one array%s twice",
                            arrays[i]->label);
    }
    return true;
}

static bool settle_region(launch *call) {
    lgl_target *target = &call->target;
    const lgl_layout *layout = &target->arrays[0]->layout;
    if (target->points > (call->kernel->scatter ? INT32_MAX : 0))
        return lgl_fail(call->gl, LGL_ERROR_ARGUMENT,
                        "'points' is %zu: it is for scatter kernels, and below 2^31",
                        target->points);
    if (!target->clipped) *target = lgl_clip(*target, 0, 0, layout->width, layout->height);
    return (target->x >= 0 && target->y >= 0 && target->width >= 0 && target->height >= 0 &&
            target->width <= layout->width - target->x &&
            target->height <= layout->height - target->y) ||
           lgl_fail(call->gl, LGL_ERROR_ARGUMENT,
                    "%d x %d texels at (%d, %d) are not inside the target's %d x %d", target->width,
                    target->height, target->x, target->y, layout->width, layout->height);
}

static bool is_name_letter(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

/* Drivers drop the uniforms that do not affect the result, so only the source tells of those. */
static bool is_mentioned(const char *source, const char *name) {
    const size_t length = strcspn(name, ".[");
    for (const char *at = source; length > 0 && (at = strchr(at, name[0])); at++)
        if (strncmp(at, name, length) == 0 && !is_name_letter(at[length]) &&
            (at == source || !is_name_letter(at[-1])))
            return true;
    return false;
}

static bool is_known(const launch *call, const char *name) {
    const lgl_program *program = call->program;
    for (size_t i = 0; i < program->uniform_count; i++)
        if (strcmp(program->uniforms[i].name, name) == 0) return true;
    if (is_mentioned(call->kernel->source, name)) return true;
    char choices[1024] = "";
    for (size_t i = 0; i < program->uniform_count; i++) {
        const size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "",
                 program->uniforms[i].name);
    }
    return lgl_fail(call->gl, LGL_ERROR_ARGUMENT, "it has no uniform '%s'; it has %s", name,
                    *choices ? choices : "none");
}

static const lgl_arg *find_arg(const launch *call, const char *name) {
    for (size_t i = 0; i < call->arg_count; i++)
        if (strcmp(call->args[i].name, name) == 0) return &call->args[i];
    return NULL;
}

static bool check_names(const launch *call) {
    if (call->arg_count > 0 && !lgl_require(call->gl, "args", call->args)) return false;
    for (size_t i = 0; i < call->arg_count; i++) {
        const char *name = call->args[i].name;
        if (!lgl_require(call->gl, "name", name) || !is_known(call, name)) return false;
        if (find_arg(call, name) != &call->args[i])
            return lgl_fail(call->gl, LGL_ERROR_ARGUMENT, "'%s' is given twice", name);
    }
    return true;
}

static bool bind_input(const launch *call, const lgl_uniform *uniform, const lgl_array *array) {
    if (!lgl_require_object(call->gl, uniform->name, array)) return false;
    if (is_output(call, array, call->kernel->outputs))
        return lgl_fail(call->gl, LGL_ERROR_ARGUMENT,
                        "'%s'%s is also the target: write to another array, then lgl_swap them",
                        uniform->name, array->label);
    glActiveTexture(GL_TEXTURE0 + uniform->unit);
    glBindTexture(GL_TEXTURE_2D, array->texture);
    return true;
}

static void set_values(const lgl_uniform *uniform, const void *values) {
    const GLint at = uniform->location, length = uniform->length;
    switch (uniform->type->type) {
    case GL_FLOAT: glUniform1fv(at, length, values); break;
    case GL_FLOAT_VEC2: glUniform2fv(at, length, values); break;
    case GL_FLOAT_VEC3: glUniform3fv(at, length, values); break;
    case GL_FLOAT_VEC4: glUniform4fv(at, length, values); break;
    case GL_FLOAT_MAT3: glUniformMatrix3fv(at, length, GL_FALSE, values); break;
    case GL_FLOAT_MAT4: glUniformMatrix4fv(at, length, GL_FALSE, values); break;
    case GL_INT_VEC2: glUniform2iv(at, length, values); break;
    case GL_INT_VEC3: glUniform3iv(at, length, values); break;
    case GL_INT_VEC4: glUniform4iv(at, length, values); break;
    default: glUniform1iv(at, length, values); break;
    }
}

static bool set_uniform(const launch *call, const lgl_uniform *uniform) {
    static const char *const kinds[] = {"array", "float", "int"};
    const lgl_uniform_type *type = uniform->type;
    const lgl_arg *arg = find_arg(call, uniform->name);
    if (!arg)
        return lgl_fail(call->gl, LGL_ERROR_ARGUMENT, "the %s '%s' has no argument", type->name,
                        uniform->name);
    /* Drivers may cut an array's unused end off, so one can be given more than it reports. */
    const size_t count = type->components * (size_t)uniform->length;
    const bool fits = arg->count == count || (uniform->is_array && arg->count > count);
    if (arg->kind != type->kind || !fits)
        return lgl_fail(call->gl, LGL_ERROR_ARGUMENT, "the %s '%s' takes %zu %s%s, not %zu %s%s",
                        type->name, uniform->name, count, kinds[type->kind], count == 1 ? "" : "s",
                        arg->count, kinds[(unsigned)arg->kind % 3], arg->count == 1 ? "" : "s");
    if (type->kind == LGL_ARG_ARRAY) return bind_input(call, uniform, arg->as.array);
    if (count > 2 && !lgl_require(call->gl, uniform->name, arg->values)) return false;
    set_values(uniform, arg->values ? arg->values : &arg->as);
    return true;
}

static void attach_outputs(const launch *call, bool attach) {
    GLenum buffers[LGL_MAX_OUTPUTS];
    for (int i = 0; i < call->kernel->outputs; i++) {
        buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture(GL_FRAMEBUFFER, buffers[i],
                             attach ? call->target.arrays[i]->texture : 0, 0);
    }
    glDrawBuffers(call->kernel->outputs, buffers);
}

static void draw(const launch *call) {
    const lgl_target *target = &call->target;
    const GLuint outputs = (GLuint)call->kernel->outputs;
    glBindFramebuffer(GL_FRAMEBUFFER,
                      outputs > 1 ? call->gl->framebuffer : target->arrays[0]->framebuffer);
    if (outputs > 1) attach_outputs(call, true);
    lgl_set_viewport(&call->gl->host, (GLfloat[]){(GLfloat)target->x, (GLfloat)target->y,
                                                  (GLfloat)target->width, (GLfloat)target->height});
    for (GLuint i = 0; target->add && i < outputs; i++) glEnablei(GL_BLEND, i);
    if (call->kernel->scatter)
        glDrawArrays(GL_POINTS, 0, (GLsizei)target->points);
    else
        glDrawArrays(GL_TRIANGLES, 0, 3);
    for (GLuint i = 0; target->add && i < outputs; i++) glDisablei(GL_BLEND, i);
    if (outputs > 1) attach_outputs(call, false); /* attached textures could not be freed */
}

static void dispatch(const launch *call) {
    const lgl_target *target = &call->target;
    for (int i = 0; i < call->kernel->outputs; i++)
        glBindImageTexture((GLuint)i, target->arrays[i]->texture, 0, GL_FALSE, 0, GL_READ_WRITE,
                           GL_RGBA32F);
    glUniform1i(call->program->add, target->add);
    glDispatchCompute((GLuint)lgl_divide_up((size_t)target->width, LGL_GROUP_WIDTH),
                      (GLuint)lgl_divide_up((size_t)target->height, LGL_GROUP_HEIGHT), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

static void run(launch *call) {
    const lgl_target *target = &call->target;
    if (!call->program || !check_outputs(call) || !settle_region(call) || !check_names(call))
        return;
    glUseProgram(call->program->name);
    for (size_t i = 0; i < call->program->uniform_count; i++)
        if (!set_uniform(call, &call->program->uniforms[i])) return;
    if (target->width == 0 || target->height == 0) return;
    glUniform4i(call->program->region, target->x, target->y, target->width, target->height);
    (call->gl->mode == LGL_CONTROL ? dispatch : draw)(call);
    call->gl->passes++;
}

lgl_result lgl_launch(lgl_context *gl, lgl_kernel *kernel, lgl_target target, const lgl_arg *args,
                      size_t arg_count) {
    if (lgl_begin(gl, kernel ? kernel->label : "launch") &&
        lgl_require_object(gl, "kernel", kernel))
        run(&(launch){gl, kernel, lgl_program_for(kernel), target, args, arg_count});
    return lgl_end(gl);
}
