/* What the files behind gl.h share. */
#ifndef WPL_GL_BRIDGE_H
#define WPL_GL_BRIDGE_H

#include "core/device.h"
#include "gl_objects.h"

typedef struct wpl_gl_semaphore {
    VkSemaphore vulkan;
    GLuint gl;
} wpl_gl_semaphore;

struct wpl_gl {
    wpl_gl_calls calls;
    wpl_device *device;
    wpl_stream *stream;
    wpl_gl_info info;
    wpl_gl_semaphore gl_done, kernels_done;
    wpl_gl_resource *resources;

    bool begun;
    wpl_gl_use uses[WPL_GL_MAX_USES]; /* taken from GL */
    size_t use_count;

    /* The stream's first error, moved aside so that a hand-over can always be completed. */
    wpl_result failure;
    char message[WPL_MESSAGE_SIZE];
};

struct wpl_gl_resource {
    wpl_gl *gl;
    wpl_gl_resource *next;
    wpl_gl_shape shape;

    /* GL's side. With both, `original` is copied to and from `own` on the GPU. */
    GLuint own, original;

    /* The engine's side: one of the two. */
    wpl_image *image;
    wpl_buffer *buffer;

    /* Between them: host memory, or else the memory that both are in. */
    wpl_buffer *staging;
    struct {
        VkImage image;
        VkBuffer buffer;
        VkDeviceMemory memory;
        GLuint memory_object;
    } shared;
};

/* gl_export.c. Each says whether it worked, and may be undone whether it did or not. */
bool wpl_gl_share_semaphore(wpl_gl *gl, wpl_gl_semaphore *semaphore);
void wpl_gl_unshare_semaphore(wpl_gl *gl, wpl_gl_semaphore *semaphore);
bool wpl_gl_share_memory(wpl_gl_resource *resource, const char *label);
void wpl_gl_unshare_memory(wpl_gl_resource *resource);

/* gl_hand_over.c */

/* Fills a new resource with `data` or zeros, and hands it to GL. */
wpl_result wpl_gl_start_resource(wpl_gl_resource *resource, const void *data);

/* Ends any open hand-over and waits for both sides. An error is kept for the next wpl_gl_end. */
void wpl_gl_settle(wpl_gl *gl);

#endif
