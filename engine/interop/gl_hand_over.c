/* Passing resources from GL to the bridge's stream and back. */
#include "gl_bridge.h"

#include <stdio.h>

/* Shared images stay in the general layout on both sides. */
static const wpl_vk_use IN_GL = {
    .layout = VK_IMAGE_LAYOUT_GENERAL, .other_family = true, .family = VK_QUEUE_FAMILY_EXTERNAL};

/* The stream, with any error moved aside: one that a kernel reports must not cut a hand-over. */
static wpl_stream *usable(wpl_gl *gl) {
    const wpl_result error = wpl_stream_error(gl->stream);
    if (error != WPL_OK && gl->failure == WPL_OK) {
        gl->failure = error;
        snprintf(gl->message, sizeof gl->message, "%s", wpl_last_error());
    }
    if (error != WPL_OK) wpl_stream_clear_error(gl->stream);
    return gl->stream;
}

static wpl_result take_failure(wpl_gl *gl) {
    usable(gl);
    const wpl_result failure = gl->failure;
    gl->failure = WPL_OK;
    return failure == WPL_OK ? WPL_OK : wpl_fail(failure, "%s", gl->message);
}

typedef struct shared_names {
    GLuint buffers[WPL_GL_MAX_USES], textures[WPL_GL_MAX_USES];
    GLenum layouts[WPL_GL_MAX_USES];
    GLuint buffer_count, texture_count;
} shared_names;

/* Returns whether there are any. */
static bool list_shared(const wpl_gl *gl, shared_names *names) {
    names->buffer_count = names->texture_count = 0;
    for (size_t i = 0; i < gl->use_count; i++) {
        const wpl_gl_resource *resource = gl->uses[i].resource;
        if (resource->staging) continue;
        if (resource->buffer) {
            names->buffers[names->buffer_count++] = resource->own;
        } else {
            names->layouts[names->texture_count] = GL_LAYOUT_GENERAL_EXT;
            names->textures[names->texture_count++] = resource->own;
        }
    }
    return names->buffer_count + names->texture_count > 0;
}

static void stream_follows_gl(wpl_gl *gl) {
    shared_names names;
    if (!list_shared(gl, &names)) return;
    if (gl->info.path != WPL_GL_SHARED) {
        gl->calls.glFinish();
        return;
    }
    gl->calls.glSignalSemaphoreEXT(gl->gl_done.gl, names.buffer_count, names.buffers,
                                   names.texture_count, names.textures, names.layouts);
    gl->calls.glFlush(); /* Vulkan may only wait for a signal that is on its way */
    wpl_vk_wait_semaphore(usable(gl), gl->gl_done.vulkan, 0);
}

static void gl_follows_stream(wpl_gl *gl) {
    shared_names names;
    const bool signals = list_shared(gl, &names) && gl->info.path == WPL_GL_SHARED;
    const wpl_result result =
        signals ? wpl_vk_signal_semaphore(usable(gl), gl->kernels_done.vulkan, 0) : WPL_OK;
    /* After these errors nothing was submitted, and GL would wait for ever. */
    if (signals && result != WPL_ERROR_MEMORY && result != WPL_ERROR_DRIVER &&
        result != WPL_ERROR_DEVICE_LOST)
        gl->calls.glWaitSemaphoreEXT(gl->kernels_done.gl, names.buffer_count, names.buffers,
                                     names.texture_count, names.textures, names.layouts);
    if (!signals || names.buffer_count + names.texture_count < gl->use_count) wpl_wait(usable(gl));
}

/* The object that GL's transfers to and from host memory work on. */
static GLuint staged_name(const wpl_gl_resource *resource) {
    return resource->own ? resource->own : resource->original;
}

static void read_from_gl(wpl_gl *gl, const wpl_gl_resource *resource) {
    if (gl->calls.has_memory_barrier && (resource->original || resource->staging))
        gl->calls.glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    if (resource->original && resource->own)
        wpl_gl_copy(&gl->calls, &resource->shape, resource->own, resource->original);
    if (!resource->staging) return;
    wpl_gl_download(&gl->calls, &resource->shape, staged_name(resource),
                    wpl_buffer_map(resource->staging));
    if (resource->image)
        wpl_copy_to_image(usable(gl), resource->image, resource->staging, 0);
    else
        wpl_copy(usable(gl), resource->buffer, 0, resource->staging, 0, resource->shape.size);
}

static void stage_for_gl(wpl_gl *gl, const wpl_gl_resource *resource) {
    if (resource->image)
        wpl_copy_from_image(usable(gl), resource->staging, 0, resource->image);
    else
        wpl_copy(usable(gl), resource->staging, 0, resource->buffer, 0, resource->shape.size);
}

static void write_to_gl(const wpl_gl *gl, const wpl_gl_resource *resource) {
    if (resource->staging)
        wpl_gl_upload(&gl->calls, &resource->shape, staged_name(resource),
                      wpl_buffer_map(resource->staging));
    if (resource->original && resource->own)
        wpl_gl_copy(&gl->calls, &resource->shape, resource->original, resource->own);
}

static void take_all(wpl_gl *gl) {
    const wpl_gl_use *const end = gl->uses + gl->use_count;
    for (const wpl_gl_use *use = gl->uses; use < end; use++)
        if (use->access != WPL_GL_OVERWRITE) read_from_gl(gl, use->resource);
    stream_follows_gl(gl);
    for (const wpl_gl_use *use = gl->uses; use < end; use++) {
        const wpl_gl_resource *resource = use->resource;
        if (resource->shared.image) wpl_vk_acquire_image(usable(gl), resource->image, IN_GL);
        if (resource->shared.buffer) wpl_vk_acquire_buffer(usable(gl), resource->buffer, IN_GL);
    }
}

static void give_all_back(wpl_gl *gl) {
    wpl_gl_use *const end = gl->uses + gl->use_count;
    const bool cut_short = wpl_stream_error(gl->stream) != WPL_OK;
    for (wpl_gl_use *use = gl->uses; use < end; use++) {
        const wpl_gl_resource *resource = use->resource;
        /* What the kernels never came to write must not replace what GL has. */
        if (cut_short && use->access == WPL_GL_OVERWRITE) use->access = WPL_GL_READ;
        if (resource->shared.image) wpl_vk_release_image(usable(gl), resource->image, IN_GL);
        if (resource->shared.buffer) wpl_vk_release_buffer(usable(gl), resource->buffer, IN_GL);
        if (resource->staging && use->access != WPL_GL_READ) stage_for_gl(gl, resource);
    }
    if (gl->use_count > 0) gl_follows_stream(gl);
    for (const wpl_gl_use *use = gl->uses; use < end; use++)
        if (use->access != WPL_GL_READ) write_to_gl(gl, use->resource);
    gl->use_count = 0;
}

/* A wrapped object is the host's, which may have given it other storage since. */
static wpl_result check_unchanged(const wpl_gl_resource *resource) {
    const wpl_gl_shape *was = &resource->shape;
    wpl_gl_shape now;
    WPL_TRY(wpl_gl_inspect(&resource->gl->calls, was->target, wpl_gl_name(resource), &now));
    if (now.size == was->size && now.image.width == was->image.width &&
        now.image.format == was->image.format && now.unsized == was->unsized)
        return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "GL object %u has a new size or format; wrap it again",
                    wpl_gl_name(resource));
}

static wpl_result check_uses(const wpl_gl *gl, const wpl_gl_use *uses, size_t count) {
    if (gl->begun)
        return wpl_fail(WPL_ERROR_ARGUMENT, "wpl_gl_begin came twice without wpl_gl_end");
    if (count > WPL_GL_MAX_USES)
        return wpl_fail(WPL_ERROR_LIMIT, "one hand-over takes at most %d resources",
                        WPL_GL_MAX_USES);
    if (count > 0) WPL_TRY(wpl_check_given(uses, "uses"));
    if (!gl->calls.glGetString(GL_VERSION))
        return wpl_fail(WPL_ERROR_ARGUMENT, "no OpenGL context is current on this thread");
    for (size_t i = 0; i < count; i++) {
        const wpl_gl_resource *resource = uses[i].resource;
        if (!resource) return wpl_fail_null("resource");
        if (resource->gl != gl)
            return wpl_fail(WPL_ERROR_ARGUMENT, "uses[%zu] is another bridge's resource", i);
        if ((unsigned)uses[i].access > WPL_GL_OVERWRITE)
            return wpl_fail(WPL_ERROR_ARGUMENT, "uses[%zu].access is no wpl_gl_access", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (uses[earlier].resource == resource)
                return wpl_fail(WPL_ERROR_ARGUMENT, "uses[%zu] repeats uses[%zu]", i, earlier);
        if (resource->original) WPL_TRY(check_unchanged(resource));
    }
    return WPL_OK;
}

wpl_stream *wpl_gl_begin(wpl_gl *gl, const wpl_gl_use *uses, size_t count) {
    if (!gl) {
        wpl_fail_null("gl");
        return NULL;
    }
    const wpl_result checked = check_uses(gl, uses, count);
    gl->begun = true;
    if (checked != WPL_OK) {
        wpl_stream_fail(gl->stream, checked, "%s", wpl_last_error());
        return gl->stream;
    }
    for (gl->use_count = 0; gl->use_count < count; gl->use_count++)
        gl->uses[gl->use_count] = uses[gl->use_count];
    take_all(gl);
    return usable(gl);
}

wpl_result wpl_gl_end(wpl_gl *gl) {
    if (!gl) return wpl_fail_null("gl");
    if (!gl->begun) return wpl_fail(WPL_ERROR_ARGUMENT, "wpl_gl_end came without wpl_gl_begin");
    give_all_back(gl);
    gl->begun = false;
    wpl_flush(usable(gl));
    return take_failure(gl);
}

void wpl_gl_settle(wpl_gl *gl) {
    if (gl->use_count > 0) {
        give_all_back(gl);
        wpl_stream_fail(gl->stream, WPL_ERROR_ARGUMENT,
                        "a resource was destroyed between wpl_gl_begin and wpl_gl_end");
    }
    wpl_wait(gl->stream);
    if (gl->calls.glGetString(GL_VERSION)) gl->calls.glFinish();
}

static void fill_image(wpl_gl *gl, const wpl_gl_resource *resource, const void *data) {
    const uint64_t size = resource->shape.size;
    if (resource->shared.image) wpl_vk_acquire_image(gl->stream, resource->image, (wpl_vk_use){0});
    if (data) {
        wpl_write_image(gl->stream, resource->image, data, size);
    } else if (resource->shared.image) {
        wpl_buffer *zeros = wpl_buffer_create(gl->device, &(wpl_buffer_desc){.size = size});
        wpl_copy_to_image(gl->stream, resource->image, zeros, 0);
        wpl_buffer_destroy(zeros);
    }
}

wpl_result wpl_gl_start_resource(wpl_gl_resource *resource, const void *data) {
    wpl_gl *gl = resource->gl;
    /* A signal of a binary semaphore must not overtake GL's wait for the one before. */
    wpl_gl_settle(gl);
    usable(gl);
    if (resource->image)
        fill_image(gl, resource, data);
    else if (data)
        wpl_write(gl->stream, resource->buffer, 0, data, resource->shape.size);
    else
        wpl_fill(gl->stream, resource->buffer, 0, WPL_WHOLE, 0);

    gl->uses[0] = (wpl_gl_use){resource, resource->original ? WPL_GL_READ : WPL_GL_OVERWRITE};
    gl->use_count = 1;
    give_all_back(gl);
    return take_failure(gl);
}
