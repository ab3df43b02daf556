/* Transposes a matrix. */
#include "support/cpu.h"

enum { MATRIX, TURNED };
enum { ROWS, COLUMNS };

static void describe(workload_problem *p) {
    p->arrays[MATRIX] = floats_in(lgl_matrix(p->size[ROWS], p->size[COLUMNS]));
    p->arrays[TURNED] = floats_out(lgl_matrix(p->size[COLUMNS], p->size[ROWS]));
    p->flops = (double)p->size[ROWS] * (double)p->size[COLUMNS];
    p->items = p->bytes = 8 * p->flops;
}

static double value_at(const workload_problem *p, size_t i) {
    return floats_of(p, MATRIX)[i % p->size[ROWS] * p->size[COLUMNS] + i / p->size[ROWS]];
}

static void on_cpu(workload_job *job) {
    enum { TILE = 32 };
    const size_t rows = job->problem->size[ROWS], columns = job->problem->size[COLUMNS];
    const float *from = floats_of(job->problem, MATRIX);
    float *to = floats_of(job->problem, TURNED);
    PARALLEL_FOR (strip, (columns + TILE - 1) / TILE) {
        const size_t left = (size_t)strip * TILE;
        for (size_t top = 0; top < rows; top += TILE)
            for (size_t j = left; j < left + TILE && j < columns; j++)
                for (size_t i = top; i < top + TILE && i < rows; i++)
                    to[j * rows + i] = from[i * columns + j];
    }
}

static void on_legacy(workload_job *job) {
    lgl_transpose(job->gl, job->textures[MATRIX], job->textures[TURNED]);
}

static void on_vulkan(workload_job *job) {
    wpl_transpose(job->stream, &(wpl_transpose_desc){.input = job->buffers[MATRIX],
                                                     .output = job->buffers[TURNED],
                                                     .rows = job->problem->size[ROWS],
                                                     .columns = job->problem->size[COLUMNS]});
}

const workload_spec transpose_workload = {
    .name = "transpose",
    .title = "Transpose",
    .place = 7,
    .size_meaning = "ROWSxCOLUMNS",
    .unit = "GB/s",
    .software_size = 1024,
    .gpu_size = 8192,
    .sweep_factor = 4,
    .describe = describe,
    .value_at = value_at,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/transpose.glsl",
    .vulkan_shader = "ops/primitives/transpose.comp",
    .lesson =
        "Textures are stored in tiles, so reading down a column costs little and the old "
        "model does well; it only fetches each texel four times, for want of a way to trade "
        "channels between fragments. A buffer is laid out in rows, and needs a tile of shared "
        "memory to keep both its reads and its writes contiguous."};
