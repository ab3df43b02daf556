/* Making and destroying the textures and buffers that both sides use. */
#include "gl_bridge.h"

#include <stdlib.h>

static void drop_storage(wpl_gl_resource *resource) {
    if (resource->own) wpl_gl_object_delete(&resource->gl->calls, &resource->shape, resource->own);
    wpl_image_destroy(resource->image);
    wpl_buffer_destroy(resource->buffer);
    wpl_buffer_destroy(resource->staging);
    wpl_gl_unshare_memory(resource);
    resource->own = 0;
    resource->image = NULL;
    resource->buffer = resource->staging = NULL;
}

static bool wraps_texture(const wpl_gl_resource *resource) {
    return resource->original && !wpl_gl_is_buffer(&resource->shape);
}

static bool may_share(const wpl_gl_resource *resource) {
    const wpl_gl *gl = resource->gl;
    const bool gl_can_copy = gl->calls.has_copy_image && !resource->shape.unsized;
    return gl->info.path != WPL_GL_COPIED && (!wraps_texture(resource) || gl_can_copy);
}

static wpl_result make_separate_sides(wpl_gl_resource *resource, const char *label) {
    wpl_gl *gl = resource->gl;
    wpl_image_desc image = resource->shape.image;
    wpl_buffer_desc bytes = {.size = resource->shape.size, .uninitialized = true, .label = label};
    image.label = label;
    if (wpl_gl_is_buffer(&resource->shape))
        resource->buffer = wpl_buffer_create(gl->device, &bytes);
    else
        resource->image = wpl_image_create(gl->device, &image);
    if (!resource->buffer && !resource->image) return wpl_last_result();
    bytes.mapped = true;
    resource->staging = wpl_buffer_create(gl->device, &bytes);
    if (!resource->staging) return wpl_last_result();

    /* A host's buffer may be immutable, and then only a copy from another can write to it. */
    if (wraps_texture(resource)) return WPL_OK;
    resource->own = wpl_gl_object_create(&gl->calls, &resource->shape, 0);
    return resource->own ? WPL_OK
                         : wpl_fail(WPL_ERROR_MEMORY, "%s: OpenGL is out of memory", label);
}

static wpl_gl_resource *create(wpl_gl *gl, const wpl_gl_shape *shape, GLuint original,
                               const void *data, const char *label) {
    wpl_gl_resource *resource = wpl_allocate(sizeof *resource);
    if (!resource) return NULL;
    *resource = (wpl_gl_resource){gl, gl->resources, *shape, .original = original};
    gl->resources = resource;
    if (!label) label = wpl_gl_is_buffer(shape) ? "a GL buffer" : "a GL texture";

    wpl_result result = WPL_OK;
    if (!may_share(resource) || !wpl_gl_share_memory(resource, label)) {
        drop_storage(resource);
        result = make_separate_sides(resource, label);
    }
    if (result == WPL_OK && wpl_gl_start_resource(resource, data) == WPL_OK) return resource;
    wpl_gl_resource_destroy(resource);
    return NULL;
}

static wpl_result check_idle(const wpl_gl *gl) {
    if (!gl) {
        wpl_fail_null("gl");
        return WPL_ERROR_ARGUMENT;
    }
    if (!gl->begun) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "make resources before wpl_gl_begin or after wpl_gl_end");
}

wpl_gl_resource *wpl_gl_create_texture(wpl_gl *gl, const wpl_image_desc *desc) {
    wpl_gl_shape shape;
    if (check_idle(gl) != WPL_OK || wpl_check_given(desc, "desc") != WPL_OK ||
        wpl_gl_shape_of_image(&gl->calls, desc, &shape) != WPL_OK)
        return NULL;
    return create(gl, &shape, 0, desc->data, desc->label);
}

wpl_gl_resource *wpl_gl_create_buffer(wpl_gl *gl, const wpl_buffer_desc *desc) {
    if (check_idle(gl) != WPL_OK || wpl_check_given(desc, "desc") != WPL_OK) return NULL;
    if (desc->size == 0 || desc->mapped) {
        wpl_fail(WPL_ERROR_ARGUMENT, "a buffer for OpenGL can be neither empty nor mapped");
        return NULL;
    }
    const wpl_gl_shape shape = {.target = GL_COPY_WRITE_BUFFER, .size = desc->size};
    return create(gl, &shape, 0, desc->data, desc->label);
}

static wpl_gl_resource *wrap(wpl_gl *gl, GLenum target, GLuint name) {
    wpl_gl_shape shape;
    if (check_idle(gl) != WPL_OK || wpl_gl_inspect(&gl->calls, target, name, &shape) != WPL_OK)
        return NULL;
    return create(gl, &shape, name, NULL, NULL);
}

wpl_gl_resource *wpl_gl_wrap_texture(wpl_gl *gl, uint32_t texture) {
    return wrap(gl, GL_TEXTURE_2D, texture);
}

wpl_gl_resource *wpl_gl_wrap_buffer(wpl_gl *gl, uint32_t buffer) {
    return wrap(gl, GL_COPY_WRITE_BUFFER, buffer);
}

void wpl_gl_resource_destroy(wpl_gl_resource *resource) {
    if (!resource) return;
    wpl_gl_settle(resource->gl);
    wpl_gl_resource **link = &resource->gl->resources;
    while (*link != resource) link = &(*link)->next;
    *link = resource->next;
    drop_storage(resource);
    free(resource);
}

uint32_t wpl_gl_name(const wpl_gl_resource *resource) {
    if (!resource) return 0;
    return resource->original ? resource->original : resource->own;
}

wpl_image *wpl_gl_image(const wpl_gl_resource *resource) {
    if (!resource)
        wpl_fail_null("resource");
    else if (!resource->image)
        wpl_fail(WPL_ERROR_ARGUMENT, "the resource is a buffer; call wpl_gl_buffer");
    return resource ? resource->image : NULL;
}

wpl_buffer *wpl_gl_buffer(const wpl_gl_resource *resource) {
    if (!resource)
        wpl_fail_null("resource");
    else if (!resource->buffer)
        wpl_fail(WPL_ERROR_ARGUMENT, "the resource is a texture; call wpl_gl_image");
    return resource ? resource->buffer : NULL;
}

wpl_gl_path wpl_gl_resource_path(const wpl_gl_resource *resource) {
    return resource && !resource->staging ? resource->gl->info.path : WPL_GL_COPIED;
}
