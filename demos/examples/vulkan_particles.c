/* Particles that Warpline moves in the application's own vertex buffer and command buffer.
 * A bar of stars winds up into a spiral, since the inner ones orbit faster. */
#include "vulkan_guest.h"

#include "particles.comp.h"
#include "particles.frag.h"
#include "particles.vert.h"

typedef struct particle {
    float position[2], velocity[2];
} particle;

typedef struct galaxy {
    wpl_vk_buffer vertices; /* the renderer's */
    wpl_buffer *particles;  /* the same bytes, to Warpline */
    wpl_kernel *advance;
    renderer_pipeline *points;
} galaxy;

static wpl_result create(const guest *app, void *scene) {
    galaxy *g = scene;
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (renderer_create_buffer(app->renderer, app->options.count * sizeof(particle), usage,
                               &g->vertices) != WPL_OK)
        return wpl_last_result();
    g->particles = wpl_vk_wrap_buffer(app->gpu, &g->vertices);
    g->advance = wpl_kernel_create(app->gpu, &(wpl_kernel_desc){.embedded = &particles_kernel});

    const VkVertexInputBindingDescription binding = {.stride = sizeof(particle)};
    const VkVertexInputAttributeDescription attribute = {.format = VK_FORMAT_R32G32B32A32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &attribute};
    g->points = renderer_create_pipeline(
        app->renderer, &(renderer_pipeline_desc){.vertex = &particles_vert_kernel,
                                                 .fragment = &particles_frag_kernel,
                                                 .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                                 .vertex_input = &input,
                                                 .push_size = sizeof(float)});
    return g->particles && g->advance && g->points ? WPL_OK : wpl_last_result();
}

static void compute(const guest *app, void *scene, wpl_stream *stream) {
    const galaxy *g = scene;
    /* The last frame drew these bytes, and this one will. The engine makes the barriers. */
    const wpl_vk_use as_vertices = {.stages = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                                    .access = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT};
    wpl_vk_acquire_buffer(stream, g->particles, as_vertices);
    WPL_LAUNCH(stream, g->advance, wpl_threads(app->options.count),
               wpl_buf("particles", g->particles), wpl_f32("dt", app->options.step),
               wpl_bool("restart", app->renderer->frame == 0));
    wpl_vk_release_buffer(stream, g->particles, as_vertices);
}

static void draw(const guest *app, void *scene) {
    const galaxy *g = scene;
    renderer *r = app->renderer;
    const float aspect = (float)r->extent.width / (float)r->extent.height;
    renderer_bind(r, g->points, &aspect);
    vkCmdBindVertexBuffers(r->commands, 0, 1, &g->vertices.buffer, &g->vertices.offset);
    vkCmdDraw(r->commands, app->options.count, 1, 0, 0);
}

int main(int argc, const char **argv) {
    const guest_scene calls = {"Warpline particles", 200000, {0, 0, 0}, create, compute, draw};
    return guest_main(argc, argv, &calls, &(galaxy){0});
}
