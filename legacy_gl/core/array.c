#include "array.h"

#include <stdio.h>

bool lgl_lay_out(lgl_context *gl, lgl_shape shape, lgl_layout *layout) {
    const size_t most = (size_t)gl->info.max_texture_size, strip = (size_t)gl->info.row_texels;
    if (shape.vector && shape.rows != 1)
        return lgl_fail(gl, LGL_ERROR_ARGUMENT, "a vector has one row: use lgl_vector()");
    if (shape.vector && shape.columns > gl->info.max_count)
        return lgl_fail(gl, LGL_ERROR_LIMIT,
                        "%zu values are more than the %zu that a texture holds", shape.columns,
                        gl->info.max_count);
    size_t width = lgl_texels(shape.columns), height = shape.rows;
    if (width == 0 || height == 0) width = height = 1;
    layout->fold = LGL_FLAT;
    if (width > (shape.vector ? strip : most) && lgl_divide_up(width, strip) <= most / height) {
        layout->fold = LGL_WIDE;
        height *= lgl_divide_up(width, strip);
        width = strip;
    } else if (height > most && lgl_divide_up(height, strip) <= most / width) {
        layout->fold = LGL_TALL;
        width *= lgl_divide_up(height, strip);
        height = strip;
    }
    layout->width = (int)width;
    layout->height = (int)height;
    return (width <= most && height <= most) ||
           lgl_fail(gl, LGL_ERROR_LIMIT, "a %zu x %zu matrix is more than %zu x %zu texels hold",
                    shape.rows, shape.columns, most, most);
}

lgl_texel lgl_locate(const lgl_array *array, size_t row, size_t column) {
    const size_t strip = (size_t)array->object.gl->info.row_texels, x = column / 4;
    switch (array->layout.fold) {
    case LGL_WIDE: return (lgl_texel){(int)(x % strip), (int)(row + x / strip * array->shape.rows)};
    case LGL_TALL:
        return (lgl_texel){(int)(x + row / strip * lgl_texels(array->shape.columns)),
                           (int)(row % strip)};
    default: return (lgl_texel){(int)x, (int)row};
    }
}

static void release(lgl_object *object) {
    lgl_array *array = (lgl_array *)object;
    if (!object->gl->entered) return;
    glDeleteFramebuffers(1, &array->framebuffer);
    glDeleteTextures(1, &array->texture);
}

static bool create_texture(lgl_array *array) {
    glGenTextures(1, &array->texture);
    glBindTexture(GL_TEXTURE_2D, array->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    /* The proxy finds out whether it fits without leaving an error in a host's context. */
    const GLenum targets[] = {GL_PROXY_TEXTURE_2D, GL_TEXTURE_2D};
    for (size_t i = 0; i < 2; i++) {
        GLint width = 0;
        glTexImage2D(targets[i], 0, GL_RGBA32F, array->layout.width, array->layout.height, 0,
                     GL_RGBA, GL_FLOAT, NULL);
        glGetTexLevelParameteriv(targets[i], 0, GL_TEXTURE_WIDTH, &width);
        if (width == 0) return false;
    }
    glGenFramebuffers(1, &array->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, array->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array->texture, 0);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

lgl_array *lgl_array_allocate(lgl_context *gl, lgl_object **list, lgl_shape shape) {
    lgl_layout layout = {0};
    if (!lgl_lay_out(gl, shape, &layout)) return NULL;
    lgl_array *array = lgl_object_create(gl, list, sizeof *array, release);
    if (!array) return NULL;
    array->shape = shape;
    array->layout = layout;
    if (create_texture(array)) return array;
    lgl_fail(gl, LGL_ERROR_MEMORY, "the driver has no room for a texture of %d x %d", layout.width,
             layout.height);
    lgl_object_destroy(array);
    return NULL;
}

lgl_array *lgl_array_create(lgl_context *gl, const lgl_array_desc *desc) {
    lgl_array *array = NULL;
    if (lgl_begin(gl, desc && desc->label ? desc->label : "array") && lgl_require(gl, "desc", desc))
        array = lgl_array_allocate(gl, &gl->owned, desc->shape);
    if (array) {
        if (desc->label) snprintf(array->label, sizeof array->label, " (\"%s\")", desc->label);
        lgl_fill(gl, array, 0);
        if (desc->data) lgl_write(gl, array, desc->data, lgl_count(array));
    }
    return lgl_end_create(gl, array);
}

void lgl_array_destroy(lgl_array *array) { lgl_object_destroy(array); }

lgl_array_info lgl_array_get_info(const lgl_array *array) {
    if (!array) return (lgl_array_info){0};
    return (lgl_array_info){array->shape, array->layout.width, array->layout.height,
                            !array->shape.vector && array->layout.fold != LGL_FLAT, array->texture};
}

lgl_result lgl_fill(lgl_context *gl, lgl_array *array, float value) {
    if (lgl_begin(gl, "fill") && lgl_require_object(gl, "array", array)) {
        glBindFramebuffer(GL_FRAMEBUFFER, array->framebuffer);
        glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){value, value, value, value});
    }
    return lgl_end(gl);
}

lgl_result lgl_swap(lgl_context *gl, lgl_array *a, lgl_array *b) {
    if (gl && gl->error == LGL_OK && lgl_require_object(gl, "a", a) &&
        lgl_require_shape(gl, "b", b, a->shape)) {
        const GLuint texture = a->texture, framebuffer = a->framebuffer;
        a->texture = b->texture;
        a->framebuffer = b->framebuffer;
        b->texture = texture;
        b->framebuffer = framebuffer;
    }
    return lgl_repeat_error(gl);
}

typedef struct words {
    char text[64];
} words;

static words describe(lgl_shape shape) {
    words shown;
    if (shape.vector)
        snprintf(shown.text, sizeof shown.text, "a vector of %zu", shape.columns);
    else
        snprintf(shown.text, sizeof shown.text, "a %zu x %zu matrix", shape.rows, shape.columns);
    return shown;
}

static bool refuse(lgl_context *gl, const char *name, const lgl_array *array, const char *wanted) {
    const words actual = describe(array->shape);
    return lgl_fail(gl, LGL_ERROR_ARGUMENT, "'%s'%s is %s, and must be %s", name, array->label,
                    actual.text, wanted);
}

bool lgl_require_shape(lgl_context *gl, const char *name, const lgl_array *array, lgl_shape shape) {
    if (!lgl_require_object(gl, name, array)) return false;
    if (array->shape.rows == shape.rows && array->shape.columns == shape.columns &&
        array->shape.vector == shape.vector)
        return true;
    const words wanted = describe(shape);
    return refuse(gl, name, array, wanted.text);
}

bool lgl_require_vector(lgl_context *gl, const char *name, const lgl_array *array) {
    return lgl_require_object(gl, name, array) &&
           (array->shape.vector || refuse(gl, name, array, "a vector"));
}

bool lgl_require_flat_matrix(lgl_context *gl, const char *name, const lgl_array *array) {
    if (!lgl_require_object(gl, name, array)) return false;
    if (array->shape.vector) return refuse(gl, name, array, "a matrix");
    return array->layout.fold == LGL_FLAT ||
           lgl_fail(gl, LGL_ERROR_LIMIT, "'%s' is %zu x %zu, past the texture size of %d x %d",
                    name, array->shape.rows, array->shape.columns, gl->info.max_texture_size,
                    4 * gl->info.max_texture_size);
}
