/* A million translucent sprites, culled, sorted from back to front and drawn in the application's
 * command buffer. The CPU never learns how many are visible: the count goes from wpl_select
 * straight into the draw command, where wpl_sort reads it too. */
#include "vulkan_guest.h"

#include "sprites.frag.h"
#include "sprites.vert.h"
#include "sprites_cull.comp.h"
#include "sprites_place.comp.h"

#include <cglm/cglm.h>
#include <warpline/ops.h>

static const float ORBIT_RADIUS = 4.5F, ORBIT_HEIGHT = 1, RADIANS_A_SECOND = 0.25F;

/* As in sprites.glsl. */
typedef struct sprite {
    float centre[3];
    uint32_t colour;
} sprite;

typedef struct camera {
    mat4 to_clip;
    vec2 zoom;
} camera;

typedef struct clouds {
    wpl_buffer *sprites;
    wpl_buffer *visible, *depths;   /* for each sprite */
    wpl_buffer *order, *order_keys; /* for each visible one: its index and its depth */
    wpl_buffer *command, *instance_count;
    wpl_kernel *place, *cull;
    renderer_pipeline *quads;
    camera camera;
} clouds;

static wpl_result create(const guest *app, void *scene) {
    clouds *c = scene;
    wpl_device *gpu = app->gpu;
    const wpl_buffer_desc words = {.size = app->options.count * sizeof(uint32_t)};
    const VkDrawIndirectCommand quad = {.vertexCount = 4};
    c->sprites =
        wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = app->options.count * sizeof(sprite)});
    c->visible = wpl_buffer_create(gpu, &words);
    c->depths = wpl_buffer_create(gpu, &words);
    c->order = wpl_buffer_create(gpu, &words);
    c->order_keys = wpl_buffer_create(gpu, &words);
    c->command = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = sizeof quad, .data = &quad});
    c->instance_count = wpl_buffer_slice(c->command, offsetof(VkDrawIndirectCommand, instanceCount),
                                         sizeof quad.instanceCount);
    c->place = wpl_kernel_create(gpu, &(wpl_kernel_desc){.embedded = &sprites_place_kernel});
    c->cull = wpl_kernel_create(gpu, &(wpl_kernel_desc){.embedded = &sprites_cull_kernel});
    /* Any other NULL is reported by the first frame that uses it. */
    if (!c->sprites || !c->order) return wpl_last_result();

    c->quads = renderer_create_pipeline(
        app->renderer, &(renderer_pipeline_desc){.vertex = &sprites_vert_kernel,
                                                 .fragment = &sprites_frag_kernel,
                                                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                                 .push_size = sizeof(camera),
                                                 .buffers = {wpl_vk_get_buffer(c->sprites),
                                                             wpl_vk_get_buffer(c->order)}});
    return c->quads ? WPL_OK : wpl_last_result();
}

static void aim(camera *view, const guest *app) {
    const renderer *r = app->renderer;
    const float angle = (float)r->frame * app->options.step * RADIANS_A_SECOND;
    vec3 eye = {ORBIT_RADIUS * sinf(angle), ORBIT_HEIGHT, ORBIT_RADIUS * cosf(angle)};
    mat4 to_eye, projection;
    glm_lookat(eye, GLM_VEC3_ZERO, GLM_YUP, to_eye);
    glm_perspective(glm_rad(50), (float)r->extent.width / (float)r->extent.height, 1, 100,
                    projection);
    projection[1][1] *= -1; /* Vulkan's y points down */
    glm_mat4_mul(projection, to_eye, view->to_clip);
    view->zoom[0] = projection[0][0];
    view->zoom[1] = -projection[1][1];
}

static void cull_and_sort(const clouds *c, uint32_t count, wpl_stream *stream) {
    WPL_LAUNCH(stream, c->cull, wpl_threads(count), wpl_buf("sprites", c->sprites),
               wpl_values("to_clip", WPL_F32, c->camera.to_clip, 16),
               wpl_values("zoom", WPL_F32, c->camera.zoom, 2), wpl_buf("visible", c->visible),
               wpl_buf("depths", c->depths));
    wpl_select(stream, &(wpl_select_desc){.indices = true,
                                          .flags = c->visible,
                                          .count = count,
                                          .output = c->order,
                                          .selected = c->instance_count});
    wpl_select(stream, &(wpl_select_desc){.input = c->depths,
                                          .flags = c->visible,
                                          .count = count,
                                          .output = c->order_keys,
                                          .selected = c->instance_count});
    wpl_sort(stream, &(wpl_sort_desc){.keys = c->order_keys,
                                      .values = c->order,
                                      .descending = true,
                                      .count = count,
                                      .count_from = c->instance_count});
}

static void compute(const guest *app, void *scene, wpl_stream *stream) {
    const wpl_vk_use in_shader = {.stages = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
                                  .access = VK_ACCESS_SHADER_READ_BIT};
    const wpl_vk_use as_command = {.stages = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                                   .access = VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    clouds *c = scene;
    if (app->renderer->frame == 0) {
        WPL_LAUNCH(stream, c->place, wpl_threads(app->options.count),
                   wpl_buf("sprites", c->sprites));
        wpl_vk_release_buffer(stream, c->sprites, in_shader);
    }
    aim(&c->camera, app);
    wpl_vk_acquire_buffer(stream, c->order, in_shader);
    wpl_vk_acquire_buffer(stream, c->command, as_command);
    cull_and_sort(c, app->options.count, stream);
    wpl_vk_release_buffer(stream, c->order, in_shader);
    wpl_vk_release_buffer(stream, c->command, as_command);
}

static void draw(const guest *app, void *scene) {
    const clouds *c = scene;
    const wpl_vk_buffer command = wpl_vk_get_buffer(c->command);
    renderer_bind(app->renderer, c->quads, &c->camera);
    vkCmdDrawIndirect(app->renderer->commands, command.buffer, command.offset, 1, 0);
}

int main(int argc, const char **argv) {
    const guest_scene calls = {
        "Warpline sprites", 1000000, {0.04F, 0.05F, 0.08F}, create, compute, draw};
    return guest_main(argc, argv, &calls, &(clouds){0});
}
