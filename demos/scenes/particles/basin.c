/* Each step rebuilds a uniform grid: a sort brings each cell's spheres together, and a scan of the
 * cells' populations says where they start. The sort is stable, so a run repeats bit for bit. */
#include "basin.h"

#include "particles_bin.comp.h"
#include "particles_collide.comp.h"
#include "particles_gather.comp.h"
#include "particles_pour.comp.h"

#include <cglm/cglm.h>

/* Beside the basin's radius. */
static const float DEPTH = 0.22F, GRID_HEIGHT = 0.55F, STIRRER_RADIUS = 0.2F, STIRRER_START = 0.65F;
static const float SPHERES_PER_VOLUME = 1.15F, STIRRER_SPEED = 0.24F;
/* Gravity times depth, which is what squeezes the lowest layer. */
static const float WEIGHT = 0.025F;

void basin_open(basin *b, const scene_setup *setup) {
    const float radius = cbrtf((float)setup->size / (GLM_PIf * DEPTH * SPHERES_PER_VOLUME));
    const int32_t across = 2 * (int32_t)ceilf(radius);
    b->depth = DEPTH * radius;
    b->world = (basin_world){.radius = radius,
                             .grid = {across, (int32_t)ceilf(GRID_HEIGHT * radius), across},
                             .count = setup->size,
                             .gravity = WEIGHT / b->depth};
    b->pour = scene_kernel(setup, &particles_pour_kernel, NULL, 0);
    b->bin = scene_kernel(setup, &particles_bin_kernel, NULL, 0);
    b->gather = scene_kernel(setup, &particles_gather_kernel, NULL, 0);
    b->collide = scene_kernel(setup, &particles_collide_kernel, NULL, 0);
    const wpl_buffer_desc spheres = {.size = 2 * sizeof(vec4) * setup->size, .label = "spheres"};
    b->spheres = wpl_buffer_create(setup->device, &spheres);
    b->sorted = wpl_buffer_create(setup->device, &spheres);
    basin_pour(b, setup->stream);
}

void basin_close(basin *b) {
    wpl_buffer_destroy(b->spheres);
    wpl_buffer_destroy(b->sorted);
}

void basin_pour(basin *b, wpl_stream *stream) {
    const float radius = b->world.radius;
    const float stirrer[] = {0, STIRRER_START * radius, 0, STIRRER_RADIUS * radius};
    memcpy(b->world.stirrer, stirrer, sizeof stirrer);
    WPL_LAUNCH(stream, b->pour, wpl_threads(b->world.count), basin_world_arg(b),
               wpl_buf("spheres", b->spheres));
}

static void move_stirrer(basin_world *world, const float goal[3]) {
    float *velocity = world->stirrer_velocity;
    glm_vec3_sub((vec3){goal[0], goal[1], goal[2]}, world->stirrer, velocity);
    glm_vec3_scale(velocity, STIRRER_SPEED / fmaxf(glm_vec3_norm(velocity), STIRRER_SPEED),
                   velocity);
    glm_vec3_add(world->stirrer, velocity, world->stirrer);
}

void basin_step(basin *b, wpl_stream *stream, const float goal[3]) {
    const int32_t *grid = b->world.grid;
    const uint32_t cell_count = (uint32_t)(grid[0] * grid[1] * grid[2]);
    const uint64_t count = b->world.count;
    const uint64_t starts_size = 4 * ((uint64_t)cell_count + 1);
    move_stirrer(&b->world, goal);

    wpl_op_begin(stream, "step");
    wpl_buffer *cells = wpl_scratch(stream, 4 * count), *order = wpl_scratch(stream, 4 * count);
    wpl_buffer *starts = wpl_scratch(stream, starts_size);
    wpl_fill(stream, starts, 0, starts_size, 0);
    WPL_LAUNCH(stream, b->bin, wpl_threads(count), basin_world_arg(b),
               wpl_buf("spheres", b->spheres), wpl_buf("cells", cells),
               wpl_buf("populations", starts));
    wpl_scan(stream,
             &(wpl_scan_desc){starts, starts, WPL_U32, .exclusive = true, .count = cell_count + 1});
    wpl_sort(stream,
             &(wpl_sort_desc){cells, WPL_U32, count, .values = order, .generate_indices = true});
    WPL_LAUNCH(stream, b->gather, wpl_threads(count), basin_world_arg(b),
               wpl_buf("spheres", b->spheres), wpl_buf("order", order),
               wpl_buf("sorted", b->sorted));
    WPL_LAUNCH(stream, b->collide, wpl_threads(count), basin_world_arg(b),
               wpl_buf("sorted", b->sorted), wpl_buf("cell_starts", starts),
               wpl_buf("spheres", b->spheres));
    wpl_op_end(stream);
}
