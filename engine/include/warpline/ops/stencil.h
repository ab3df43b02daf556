/* Stencils: a rule of your own, applied to every cell of a grid, step after step. */
#ifndef WARPLINE_OPS_STENCIL_H
#define WARPLINE_OPS_STENCIL_H

#include "../warpline.h"

typedef enum wpl_edges {
    WPL_EDGES_FIXED,   /* cells less than `radius` from an edge keep their values */
    WPL_EDGES_PERIODIC /* opposite edges are neighbours */
} wpl_edges;

typedef struct wpl_stencil_desc {
    /* Packed cells: x runs fastest, then y, then z. */
    wpl_buffer *input;
    /* Default: in place. Otherwise it must not overlap `input`, which then keeps its values. */
    wpl_buffer *output;
    uint32_t width, height;
    uint32_t depth;      /* 0 for a 2D grid */
    wpl_type type;       /* WPL_F32 or WPL_F64 */
    uint32_t components; /* numbers in a cell: 1 (the default) to 4 */

    /* GLSL that defines `cell rule()`, the next value of one cell:
     *
     *     cell rule() { return 0.25 * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)); }
     *
     * `real` is float or double, and `cell` is a `real` or a vector of them. at(x, y), or
     * at(x, y, z), is the current value at that offset, and `position` is the cell's ivec3. */
    const char *rule;
    uint32_t radius; /* the largest offset that the rule reads; default 1 */
    /* For uniform blocks, buffers and images that the rule declares, from binding 3 on, and only
     * reads: it runs more than once for some cells. */
    const wpl_arg *args;
    size_t arg_count;

    wpl_edges edges;
    uint32_t steps; /* default 1; many in one call are several times faster than one a call */
} wpl_stencil_desc;

/* The first call with a rule compiles it, and the device keeps the kernel.
 *
 * Fails with WPL_ERROR_ARGUMENT for a wrong description or a short buffer, WPL_ERROR_COMPILE for a
 * wrong rule, WPL_ERROR_UNSUPPORTED for f64 on a device without it or a build without run-time
 * GLSL, and WPL_ERROR_LIMIT for a grid past one binding or a radius past shared memory. A rule that
 * reads beyond `radius` gives the stream WPL_ERROR_KERNEL once it has run. */
WPL_API wpl_result wpl_stencil(wpl_stream *stream, const wpl_stencil_desc *desc);

#endif
