#include "context.h"

#include "array.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEAST_TEXTURE_SIZE = 16, MOST_ROW_TEXELS = 4096, MOST_VALUES = 1 << 30 };

void *lgl_object_create(lgl_context *gl, lgl_object **list, size_t size,
                        void (*release)(lgl_object *object)) {
    lgl_object *object = lgl_allocate(gl, 1, size);
    if (!object) return NULL;
    *object = (lgl_object){*list, list, gl, release};
    if (*list) (*list)->link = &object->next;
    return *list = object;
}

void lgl_object_destroy(void *handle) {
    lgl_object *object = handle;
    if (!object) return;
    lgl_context *gl = object->gl;
    *object->link = object->next;
    if (object->next) object->next->link = object->link;
    lgl_begin(gl, NULL);
    object->release(object);
    lgl_end(gl);
    free(object);
}

void lgl_list_destroy(lgl_object *first) {
    for (lgl_object *next; first; first = next) {
        next = first->next;
        lgl_object_destroy(first);
    }
}

void *lgl_end_create(lgl_context *gl, void *handle) {
    if (!gl || gl->error != LGL_OK) {
        lgl_object_destroy(handle);
        handle = NULL;
    }
    lgl_end(gl);
    return handle;
}

static bool has_current_context(lgl_context *gl) {
    return glGetString(GL_VERSION) ||
           lgl_fail(gl, LGL_ERROR_NO_CONTEXT, "no OpenGL context is current on this thread");
}

static bool enter(lgl_context *gl) {
    if (gl->headless)
        return lgl_headless_enter(gl->headless) ||
               lgl_fail(gl, LGL_ERROR_NO_CONTEXT,
                        "the context cannot be made current: use it on the thread that opened it");
    if (!has_current_context(gl)) return false;
    lgl_host_state_save(&gl->host);
    glBindVertexArray(gl->vertex_array);
    return true;
}

static void leave(lgl_context *gl) {
    if (!gl->headless) {
        lgl_host_state_restore(&gl->host); /* and the errors are the host's to read */
        return;
    }
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        lgl_fail(gl, LGL_ERROR_MEMORY, "out of GPU memory");
    else if (error != GL_NO_ERROR)
        lgl_fail(gl, LGL_ERROR_DRIVER, "OpenGL reported error 0x%04x", error);
    lgl_headless_leave(gl->headless);
}

bool lgl_begin(lgl_context *gl, const char *label) {
    if (!gl) return false;
    if (gl->depth < LGL_MAX_DEPTH) gl->labels[gl->depth] = label;
    if (gl->depth++ == 0) gl->entered = enter(gl);
    return gl->entered && gl->error == LGL_OK;
}

lgl_result lgl_end(lgl_context *gl) {
    if (gl && gl->depth == 0) {
        lgl_fail(gl, LGL_ERROR_ARGUMENT, "lgl_end without an lgl_begin");
    } else if (gl) {
        lgl_pool_end_scope(gl);
        if (gl->depth == 1 && gl->entered) leave(gl);
        gl->depth--;
    }
    return lgl_repeat_error(gl);
}

lgl_context_info lgl_describe_current(void) {
    static const char *const software[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    lgl_context_info info = {.has_control = epoxy_gl_version() >= 43};
    snprintf(info.renderer, sizeof info.renderer, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(info.version, sizeof info.version, "%s", (const char *)glGetString(GL_VERSION));
    for (size_t i = 0; i < sizeof software / sizeof *software; i++)
        if (strstr(info.renderer, software[i])) info.software = true;
    if (epoxy_has_gl_extension("GL_EXT_memory_object"))
        glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, info.uuid);
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &info.max_texture_size);
    return info;
}

static void set_limits(lgl_context_info *info, int max_texture_size) {
    if (max_texture_size && max_texture_size < info->max_texture_size)
        info->max_texture_size = max_texture_size;
    info->row_texels = MOST_ROW_TEXELS;
    while (info->row_texels > info->max_texture_size) info->row_texels /= 2;
    info->max_count =
        lgl_least(4 * (size_t)info->row_texels * (size_t)info->max_texture_size, MOST_VALUES);
}

static bool set_up(lgl_context *gl, const lgl_context_desc *desc) {
    if (!has_current_context(NULL)) return false;
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 33)
        return lgl_fail(NULL, LGL_ERROR_UNSUPPORTED, "OpenGL 3.3 is needed, and the context is %s",
                        (const char *)glGetString(GL_VERSION));
    gl->info = lgl_describe_current();
    set_limits(&gl->info, desc->max_texture_size);
    glGenVertexArrays(1, &gl->vertex_array);
    glGenFramebuffers(1, &gl->framebuffer);
    lgl_host_state_init(&gl->host);
    if (gl->headless) {
        lgl_host_state_reset(&gl->host);
        glBindVertexArray(gl->vertex_array);
        lgl_headless_leave(gl->headless);
    }
    return true;
}

static bool check_desc(const lgl_context_desc *desc) {
    if (desc->use_current && (desc->name || desc->uuid))
        return lgl_fail(NULL, LGL_ERROR_ARGUMENT, "'use_current' leaves no device to choose");
    return desc->max_texture_size == 0 || desc->max_texture_size >= LEAST_TEXTURE_SIZE ||
           lgl_fail(NULL, LGL_ERROR_ARGUMENT, "'max_texture_size' is %d, and must be at least %d",
                    desc->max_texture_size, LEAST_TEXTURE_SIZE);
}

lgl_context *lgl_context_open(const lgl_context_desc *desc) {
    const lgl_context_desc defaults = {0};
    if (!desc) desc = &defaults;
    lgl_context *gl = check_desc(desc) ? lgl_allocate(NULL, 1, sizeof *gl) : NULL;
    if (!gl) return NULL;
    if (!desc->use_current) gl->headless = lgl_headless_open(desc->name, desc->uuid);
    if ((desc->use_current || gl->headless) && set_up(gl, desc)) return gl;
    lgl_headless_close(gl->headless);
    free(gl);
    return NULL;
}

void lgl_context_close(lgl_context *gl) {
    if (!gl) return;
    lgl_begin(gl, NULL);
    lgl_list_destroy(gl->owned);
    lgl_list_destroy(gl->builtins);
    lgl_list_destroy(gl->pool);
    if (gl->entered) {
        glDeleteVertexArrays(1, &gl->vertex_array);
        glDeleteFramebuffers(1, &gl->framebuffer);
        glDeleteBuffers(2, gl->upload_buffers);
        leave(gl);
    }
    lgl_headless_close(gl->headless);
    free(gl);
}

const lgl_context_info *lgl_context_get_info(const lgl_context *gl) {
    return gl ? &gl->info : NULL;
}

lgl_result lgl_set_mode(lgl_context *gl, lgl_mode mode) {
    if (!gl) return lgl_repeat_error(gl);
    if (mode != LGL_FRAGMENT && mode != LGL_CONTROL)
        lgl_fail(gl, LGL_ERROR_ARGUMENT, "%d is no lgl_mode", (int)mode);
    else if (mode == LGL_CONTROL && !gl->info.has_control)
        lgl_fail(gl, LGL_ERROR_UNSUPPORTED, "the control needs OpenGL 4.3, and the context is %s",
                 gl->info.version);
    if (gl->error == LGL_OK) gl->mode = mode;
    return lgl_repeat_error(gl);
}

uint64_t lgl_pass_count(const lgl_context *gl) { return gl ? gl->passes : 0; }

lgl_result lgl_wait(lgl_context *gl) {
    if (lgl_begin(gl, "wait")) glFinish();
    return lgl_end(gl);
}
