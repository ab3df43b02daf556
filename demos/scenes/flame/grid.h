/* The flame's simulation, on a grid that the GPU refines by itself: see flame_grid.glsl. The host
 * never learns where the blocks are, or how many. */
#ifndef SCENES_FLAME_GRID_H
#define SCENES_FLAME_GRID_H

#include "viewer/scene.h"

enum {
    FLAME_BLOCK = 16, /* these two as in flame_grid.glsl */
    FLAME_COARSEST = 3,
    FLAME_ROOT = FLAME_BLOCK << FLAME_COARSEST, /* the size is a multiple of this */
    FLAME_REGRID_STEPS = 32
};

typedef struct flame_gas {
    float fuel, products, temperature, soot;
} flame_gas;

typedef struct flame_grid {
    uint32_t size;
    bool uniform; /* the finest cells everywhere, to compare with */
    float wind, supply;
    uint64_t steps;

    wpl_kernel *step, *judge, *refine, *transfer;
    wpl_buffer *cells[2], *levels[2]; /* the first of each is current */
    wpl_buffer *wishes, *leaves;
} flame_grid;

/* Still air. Failures go to the setup's stream. */
void flame_grid_open(flame_grid *grid, const scene_setup *setup, bool uniform);
void flame_grid_close(flame_grid *grid);

/* A kernel that includes flame_grid.glsl. */
wpl_kernel *flame_kernel(const flame_grid *grid, const scene_setup *setup,
                         const wpl_embedded_kernel *code);

/* Seconds. */
double flame_time_step(const flame_grid *grid);

void flame_advance(wpl_stream *stream, flame_grid *grid, uint32_t steps);

/* For checks: waits, and gives size^2 values, with a coarse cell's repeated. NULL on failure.
 * `finest_share`, if not NULL, gets the part of the area that has the finest cells. */
flame_gas *flame_download(wpl_stream *stream, const flame_grid *grid, double *finest_share);

/* The root mean square of the temperatures' difference, over that of `reference`. */
double flame_temperature_error(const flame_gas *gas, const flame_gas *reference, size_t count);

#endif
