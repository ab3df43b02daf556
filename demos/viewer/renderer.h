/* A small Vulkan renderer: a window, a device, a swapchain and frames in flight. It stands for
 * any application that Warpline is a guest in, and runs no compute work itself.
 *
 *     while (renderer_begin_frame(r)) {
 *         ... compute work into r->commands ...
 *         renderer_begin_pass(r, background);
 *         ... draws ...
 *         renderer_end_frame(r);
 *     }
 *
 * Frames are drawn on a canvas that is then copied to the window, so that drawing is the same
 * without one. A function that fails sets wpl_last_error(). One renderer at a time, on the main
 * thread. */
#ifndef VIEWER_RENDERER_H
#define VIEWER_RENDERER_H

#include <volk.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <warpline/vulkan.h>

enum { RENDERER_FRAMES_IN_FLIGHT = 2, RENDERER_MAX_BUFFERS = 4 };

typedef struct renderer_desc {
    const char *title;
    uint32_t width, height;
    bool headless;
    bool validate;              /* with synchronization checks; messages go to standard error */
    const uint8_t *device_uuid; /* default: the best GPU that can draw */
    uint64_t frame_limit;       /* default: until the window is closed */
} renderer_desc;

typedef struct renderer {
    GLFWwindow *window;    /* NULL when headless */
    wpl_vk_host_desc host; /* ready for wpl_vk_adopt */
    VkRenderPass pass;
    VkExtent2D extent; /* follows the window, between frames */

    /* The frame being recorded. The one that had this slot before has finished. */
    uint64_t frame;
    uint32_t slot;
    VkCommandBuffer commands;
} renderer;

renderer *renderer_open(const renderer_desc *desc);

/* Returns false if a frame failed or the validation layer complained. Takes NULL. */
bool renderer_close(renderer *r);

/* False once the window is closed, Escape is pressed, the limit is reached or a frame failed. */
bool renderer_begin_frame(renderer *r);

/* Once in each frame. Clears the canvas, and sets the viewport and scissor. */
void renderer_begin_pass(renderer *r, const float background[3]);

/* Ends the pass, submits and presents. */
void renderer_end_frame(renderer *r);

/* Waits for all frames in flight. */
void renderer_finish(renderer *r);

/* The last frame, as extent.width x extent.height RGBA8 texels from the top, for free(). */
uint8_t *renderer_read_canvas(renderer *r);

/* A buffer with memory of its own. It lasts until the renderer closes, as pipelines do. */
wpl_result renderer_create_buffer(renderer *r, VkDeviceSize size, VkBufferUsageFlags usage,
                                  wpl_vk_buffer *buffer);

typedef struct renderer_pipeline_desc {
    const wpl_embedded_kernel *vertex, *fragment; /* the fragment colour is premultiplied */
    VkPrimitiveTopology topology;
    const VkPipelineVertexInputStateCreateInfo *vertex_input; /* default: none */
    uint32_t push_size;
    wpl_vk_buffer buffers[RENDERER_MAX_BUFFERS]; /* storage buffers of set 0, by binding */
} renderer_pipeline_desc;

typedef struct renderer_pipeline renderer_pipeline;

renderer_pipeline *renderer_create_pipeline(renderer *r, const renderer_pipeline_desc *desc);

/* Binds the pipeline and its buffers, and pushes `push_size` bytes. */
void renderer_bind(renderer *r, const renderer_pipeline *pipeline, const void *push);

#endif
