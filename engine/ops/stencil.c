/* Shapes the tiles of shaders/ops/stencil.glsl, compiles it around a rule, and runs its passes. */
#include "blas_real.h"
#include "sources.h"
#include "tuning.h"

#include <warpline/ops/stencil.h>

#include <stdio.h>
#include <stdlib.h>

enum { AXES = 3, OWN_ARGS = 9, MAX_RADIUS = 32, MAX_PATCH_CELLS = 128, MAX_VECTOR = 16 };

typedef struct tiling {
    uint32_t group[AXES], patch[AXES];
    uint32_t run;   /* numbers that move as one vector */
    uint32_t steps; /* the most in one pass */
} tiling;

/* A checked description. */
typedef struct stencil {
    const wpl_stencil_desc *desc;
    wpl_stream *stream;
    wpl_device *device;
    wpl_buffer *output;
    uint32_t axes, size[AXES], radius[AXES];
    uint32_t components, number_size;
    uint64_t bytes;
    tiling tile;
} stencil;

static wpl_result check_values(const stencil *s) {
    const wpl_stencil_desc *desc = s->desc;
    wpl_stream *stream = s->stream;
    if (!desc->rule)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "rule is NULL; it defines `cell rule()`");
    if (desc->arg_count && !desc->args)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "args is NULL, but arg_count is not 0");
    WPL_TRY(blas_check_real(stream, desc->type));
    if (s->components > 4)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "components is %u, but a cell holds at most 4", s->components);
    if (desc->edges != WPL_EDGES_FIXED && desc->edges != WPL_EDGES_PERIODIC)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "edges is neither fixed nor periodic");
    if (!desc->width || !desc->height)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "%s is 0, but an axis needs a cell",
                               desc->width ? "height" : "width");
    return WPL_OK;
}

static wpl_result check_buffers(stencil *s) {
    const uint64_t limit = wpl_device_get_info(s->device)->limits.storage_range;
    const double bytes =
        (double)s->size[0] * s->size[1] * s->size[2] * s->components * s->number_size;
    if (bytes > (double)limit)
        return wpl_stream_fail(s->stream, WPL_ERROR_LIMIT,
                               "the grid has %.0f bytes, but a binding covers %llu", bytes,
                               (unsigned long long)limit);
    s->bytes = (uint64_t)bytes;
    wpl_buffer *input = s->desc->input;
    WPL_TRY(wpl_require(s->stream, "input", input, s->bytes / s->number_size, s->number_size));
    WPL_TRY(wpl_require(s->stream, "output", s->output, s->bytes / s->number_size, s->number_size));
    if (wpl_buffers_coincide(input, s->output)) s->output = input;
    if (s->output == input || !wpl_buffers_overlap(input, s->bytes, s->output, s->bytes))
        return WPL_OK;
    return wpl_stream_fail(s->stream, WPL_ERROR_ARGUMENT,
                           "output overlaps input; to work in place, both must start together");
}

static uint32_t volume(const uint32_t size[AXES]) { return size[0] * size[1] * size[2]; }

static uint32_t extent(const tiling *tile, uint32_t axis) {
    return tile->group[axis] * tile->patch[axis];
}

/* A halo in whole runs keeps every tile's runs aligned. */
static uint32_t halo(const stencil *s, uint32_t axis, uint32_t steps) {
    const uint32_t unit = axis == 0 && s->tile.run > 1 ? s->tile.patch[0] : 1;
    return (uint32_t)wpl_align_up(s->radius[axis] * steps, unit);
}

/* A vec3 takes the room of a vec4 there. */
static uint64_t shared_size(const stencil *s) {
    uint32_t core[AXES];
    for (uint32_t axis = 0; axis < AXES; axis++)
        core[axis] = s->tile.patch[axis] - WPL_MIN(s->tile.patch[axis], 2 * s->radius[axis]);
    return (uint64_t)(volume(s->tile.patch) - volume(core)) * volume(s->tile.group) *
           s->number_size * (s->components + (s->components == 3));
}

/* The tuned shape is for f32 scalars. Larger cells come in smaller patches. */
static tiling tuned_tiling(const stencil *s) {
    static const wpl_knob flat[] = {KNOB_stencil_tile_x, KNOB_stencil_tile_y, KNOB_stencil_patch_x,
                                    KNOB_stencil_patch_y, KNOB_stencil_halo};
    static const wpl_knob solid[] = {KNOB_stencil_3d_tile_x, KNOB_stencil_3d_tile_y,
                                     KNOB_stencil_3d_patch_x, KNOB_stencil_3d_patch_z,
                                     KNOB_stencil_3d_halo};
    uint32_t tuned[WPL_COUNT(flat)];
    for (size_t i = 0; i < WPL_COUNT(flat); i++)
        tuned[i] = WPL_MAX(wpl_knob_value(s->device, s->axes == 2 ? flat[i] : solid[i]), 1);
    const uint32_t patch_rows = s->axes == 2 ? tuned[3] : 1;
    tiling tile = {{WPL_MAX(tuned[0] / tuned[2], 1), WPL_MAX(tuned[1] / patch_rows, 1), 1},
                   {1, 1, 1},
                   1,
                   WPL_MAX(tuned[4] / s->radius[0], 1)};
    tile.patch[0] = WPL_MAX(tuned[2] / (s->components * s->number_size / 4), 1);
    tile.patch[s->axes - 1] = tuned[3];
    return tile;
}

/* Makes the tile wide enough for the radius, then cuts its longest side until the device has room.
 */
static void fit_tile(stencil *s) {
    const wpl_limits *limits = &wpl_device_get_info(s->device)->limits;
    const uint32_t threads = WPL_MIN(limits->group_invocations, limits->group_size[0]);
    tiling *tile = &s->tile;
    for (uint32_t axis = 0; axis < s->axes; axis++)
        while (extent(tile, axis) < 4 * s->radius[axis]) tile->patch[axis] *= 2;
    while (shared_size(s) > limits->shared_memory || volume(tile->group) > threads ||
           volume(tile->patch) > MAX_PATCH_CELLS) {
        uint32_t longest = 0;
        for (uint32_t axis = 1; axis < s->axes; axis++)
            if (extent(tile, axis) >= extent(tile, longest)) longest = axis;
        const bool keep_patch = tile->patch[longest] == 1 || volume(tile->group) > threads;
        uint32_t *side = keep_patch && tile->group[longest] > 1 ? tile->group : tile->patch;
        side[longest] = (side[longest] + 1) / 2;
    }
}

static uint32_t run_length(const stencil *s) {
    const uint32_t run = s->tile.patch[0] * s->components, size = run * s->number_size;
    const bool aligned = s->size[0] % s->tile.patch[0] == 0 &&
                         wpl_window_lead(s->desc->input, 0) % size == 0 &&
                         wpl_window_lead(s->output, 0) % size == 0;
    return aligned && size <= MAX_VECTOR && run != 3 ? run : 1;
}

static wpl_result choose_tiling(stencil *s) {
    bool fits = s->radius[0] <= MAX_RADIUS;
    if (fits) {
        s->tile = tuned_tiling(s);
        fit_tile(s);
        s->tile.run = run_length(s);
    }
    for (uint32_t axis = 0; fits && axis < s->axes; axis++) {
        while (s->tile.steps > 1 && 4 * halo(s, axis, s->tile.steps) > extent(&s->tile, axis))
            s->tile.steps--;
        fits = 2 * halo(s, axis, s->tile.steps) < extent(&s->tile, axis);
    }
    if (fits) return WPL_OK;
    return wpl_stream_fail(s->stream, WPL_ERROR_LIMIT,
                           "radius %u needs a larger tile than shared memory holds", s->radius[0]);
}

static const char *vector_type(const stencil *s, uint32_t length) {
    static const char *const names[2][4] = {{"float", "vec2", "vec3", "vec4"},
                                            {"double", "dvec2", "dvec3", "dvec4"}};
    return names[s->desc->type == WPL_F64][length - 1];
}

static wpl_kernel *compile(const stencil *s) {
    const tiling *tile = &s->tile;
    char text[10][64], each_cell[16 * (MAX_PATCH_CELLS + 1)] = "WPL_EACH_CELL=";
    for (size_t i = 0, end = strlen(each_cell); i < volume(tile->patch); i++)
        end += (size_t)snprintf(each_cell + end, sizeof each_cell - end, "WPL_UPDATE(%zu)", i);
#define DEFINE(index, ...) (snprintf(text[index], sizeof text[index], __VA_ARGS__), text[index])
#define TRIPLE(index, name, v) DEFINE(index, name "=ivec3(%u,%u,%u)", (v)[0], (v)[1], (v)[2])
    const char *const defines[] = {
        DEFINE(0, "real=%s", vector_type(s, 1)),
        DEFINE(1, "cell=%s", vector_type(s, s->components)),
        DEFINE(2, "WPL_COMPONENTS=%u", s->components),
        DEFINE(3, "WPL_RUN=%u", tile->run),
        DEFINE(4, "WPL_RUN_TYPE=%s", vector_type(s, tile->run)),
        DEFINE(5, "WPL_THREADS=%u", volume(tile->group)),
        TRIPLE(6, "WPL_GROUP", tile->group),
        TRIPLE(7, "WPL_PATCH", tile->patch),
        TRIPLE(8, "WPL_RADIUS", s->radius),
        DEFINE(9, "WPL_PERIODIC=%s", s->desc->edges == WPL_EDGES_PERIODIC ? "true" : "false"),
        s->desc->type == WPL_F64 ? "WPL_F64=1" : "WPL_F64=0",
        each_cell,
        NULL};
#undef TRIPLE
#undef DEFINE
    const wpl_include rule = {"rule", s->desc->rule};
    const wpl_kernel_desc desc = {.source = wpl_operation_source("stencil.glsl"),
                                  .defines = defines,
                                  .includes = &rule,
                                  .include_count = 1,
                                  .unchecked = s->desc->arg_count == 0,
                                  .label = "stencil"};
    return wpl_kernel_shared(s->device, &desc);
}

static wpl_result report_overreach(const uint32_t *words, size_t size, const char *kernel,
                                   void *user) {
    (void)size, (void)user;
    return wpl_fail(WPL_ERROR_KERNEL,
                    "%s: the rule reads at an offset of %u, beyond `radius` or out of a 2D grid",
                    kernel, words[0]);
}

/* `args` ends with the rule's own. */
static void run_pass(const stencil *s, wpl_kernel *kernel, wpl_arg *args, wpl_buffer *from,
                     wpl_buffer *to, uint32_t steps) {
    uint32_t halos[AXES], tiles[AXES];
    for (uint32_t axis = 0; axis < AXES; axis++) {
        halos[axis] = halo(s, axis, steps);
        tiles[axis] =
            (uint32_t)wpl_divide_up(s->size[axis], extent(&s->tile, axis) - 2 * halos[axis]);
    }
    const uint32_t run_size = s->tile.run * s->number_size;
    const wpl_arg own[OWN_ARGS] = {
        wpl_window("wpl_input", from, 0, s->bytes),
        wpl_window("wpl_output", to, 0, s->bytes),
        wpl_status("WplStatus", sizeof(uint32_t), report_overreach, NULL),
        wpl_u32("wpl_input_offset", wpl_window_lead(from, 0) / run_size),
        wpl_u32("wpl_output_offset", wpl_window_lead(to, 0) / run_size),
        wpl_i32("wpl_steps", (int32_t)steps),
        wpl_values("wpl_size", WPL_I32, s->size, AXES),
        wpl_values("wpl_halo", WPL_I32, halos, AXES),
        wpl_values("wpl_tiles", WPL_U32, tiles, AXES)};
    memcpy(args, own, sizeof own);
    wpl_launch(s->stream, kernel, wpl_groups(volume(tiles)), args, OWN_ARGS + s->desc->arg_count);
}

/* Passes alternate between scratch memory and the output, and end there. In place, that takes an
 * even number of them: one of no steps is a copy. */
static void run_passes(const stencil *s, wpl_arg *args) {
    wpl_kernel *kernel = compile(s);
    uint32_t steps = WPL_MAX(s->desc->steps, 1);
    uint64_t passes = wpl_divide_up(steps, s->tile.steps);
    if (s->output == s->desc->input) passes += passes % 2;
    wpl_buffer *scratch = kernel && passes > 1 ? wpl_scratch(s->stream, s->bytes) : NULL;
    wpl_buffer *from = s->desc->input;
    for (; passes > 0 && wpl_stream_error(s->stream) == WPL_OK; passes--) {
        wpl_buffer *to = passes % 2 ? s->output : scratch;
        const uint32_t share = (uint32_t)wpl_divide_up(steps, passes);
        run_pass(s, kernel, args, from, to, share);
        steps -= share;
        from = to;
    }
}

static wpl_result run(wpl_stream *stream, const wpl_stencil_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    const uint32_t radius = WPL_MAX(desc->radius, 1);
    stencil s = {.desc = desc,
                 .stream = stream,
                 .device = wpl_stream_device(stream),
                 .output = desc->output ? desc->output : desc->input,
                 .axes = desc->depth ? 3 : 2,
                 .size = {desc->width, desc->height, WPL_MAX(desc->depth, 1)},
                 .radius = {radius, radius, desc->depth ? radius : 0},
                 .components = WPL_MAX(desc->components, 1),
                 .number_size = wpl_type_size(desc->type)};
    WPL_TRY(check_values(&s));
    WPL_TRY(check_buffers(&s));
    WPL_TRY(choose_tiling(&s));

    wpl_arg *args = calloc(OWN_ARGS + desc->arg_count, sizeof *args);
    if (!args) return wpl_stream_fail(stream, WPL_ERROR_MEMORY, "out of host memory");
    for (size_t i = 0; i < desc->arg_count; i++) args[OWN_ARGS + i] = desc->args[i];
    run_passes(&s, args);
    free(args);
    return WPL_OK;
}

wpl_result wpl_stencil(wpl_stream *stream, const wpl_stencil_desc *desc) {
    if (wpl_op_begin(stream, "stencil") == WPL_OK) run(stream, desc);
    return wpl_op_end(stream);
}
