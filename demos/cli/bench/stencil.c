#include "cli/bench.h"
#include "random_reals.h"

#include <warpline/ops.h>

#include <math.h>
#include <stdlib.h>

enum { SEED = 2, SOFTWARE_SIDE = 40, CHECKED_CELLS = 16 };

static const char *const HEAT_2D = "cell rule() { return 0.5 * at(0, 0) + 0.125 * (at(-1, 0) + "
                                   "at(1, 0) + at(0, -1) + at(0, 1)); }";
static const char *const HEAT_3D =
    "cell rule() { return 0.25 * at(0, 0, 0) + 0.125 * (at(-1, 0, 0) + at(1, 0, 0) +"
    " at(0, -1, 0) + at(0, 1, 0) + at(0, 0, -1) + at(0, 0, 1)); }";

typedef struct stencil_case {
    const char *name;
    uint32_t side, axes, steps;
    wpl_edges edges;
    wpl_type type;
} stencil_case;

static const stencil_case CASES[] = {
    {"stencil/8192x8192", 8192, 2, 100, WPL_EDGES_FIXED, WPL_F32},
    {"stencil/periodic/8192x8192", 8192, 2, 100, WPL_EDGES_PERIODIC, WPL_F32},
    {"stencil/one-step/8192x8192", 8192, 2, 1, WPL_EDGES_FIXED, WPL_F32},
    {"stencil/f64/4096x4096", 4096, 2, 100, WPL_EDGES_FIXED, WPL_F64},
    {"stencil/5001x5001", 5001, 2, 100, WPL_EDGES_FIXED, WPL_F32},
    {"stencil/512x512", 512, 2, 100, WPL_EDGES_FIXED, WPL_F32},
    {"stencil/384x384x384", 384, 3, 24, WPL_EDGES_FIXED, WPL_F32},
};

static void advance(wpl_stream *stream, void *desc) { wpl_stencil(stream, desc); }

/* The cells within `steps` of one cell: all that its final value depends on. */
typedef struct cone {
    int side, count;
    double *values, *next;
    bool *fixed;
} cone;

static void fill_cone(const stencil_case *c, uint64_t cell, cone *around) {
    const int side = (int)c->side;
    for (int i = 0; i < around->count; i++) {
        uint64_t index = 0, stride = 1;
        for (int axis = 0, rest = i; axis < (int)c->axes; axis++, rest /= around->side) {
            const int place = (int)(cell / stride % c->side) + rest % around->side - (int)c->steps;
            around->fixed[i] |= c->edges == WPL_EDGES_FIXED && (place < 1 || place > side - 2);
            index += stride * (uint64_t)((place % side + side) % side);
            stride *= c->side;
        }
        around->values[i] = around->next[i] = random_signed(SEED, index);
    }
}

static double final_value(const stencil_case *c, uint64_t cell) {
    const int side = 2 * (int)c->steps + 1, layer = c->axes == 3 ? side * side : side;
    const size_t count = (size_t)layer * (size_t)side;
    cone around = {side, (int)count, calloc(count, sizeof(double)), calloc(count, sizeof(double)),
                   calloc(count, sizeof(bool))};
    double result = NAN;
    if (around.values && around.next && around.fixed) {
        fill_cone(c, cell, &around);
        for (uint32_t step = 0; step < c->steps; step++) {
            const double *u = around.values;
            for (int i = layer; i < around.count - layer; i++) {
                double change = 0;
                for (int s = 1; s <= layer; s *= side) change += u[i - s] + u[i + s] - 2 * u[i];
                around.next[i] = around.fixed[i] ? u[i] : u[i] + change / 8;
            }
            memcpy(around.values, around.next, count * sizeof(double));
        }
        result = around.values[count / 2];
    }
    free(around.values);
    free(around.next);
    free(around.fixed);
    return result;
}

/* Random cells, and one beside a corner. */
static bool is_right(bench *run, const stencil_case *c, wpl_buffer *output, uint64_t count) {
    uint64_t cells[CHECKED_CELLS];
    double values[CHECKED_CELLS];
    for (uint64_t i = 0; i < CHECKED_CELLS; i++) {
        const uint32_t size = wpl_type_size(c->type);
        float narrow = NAN;
        cells[i] = i == 0 ? count - c->side - 2
                          : (uint64_t)((double)random_unit(SEED + 1, i) * (double)count);
        void *target = c->type == WPL_F32 ? (void *)&narrow : &values[i];
        if (wpl_read(run->stream, output, cells[i] * size, target, size) != WPL_OK) return false;
        if (c->type == WPL_F32) values[i] = narrow;
    }
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int i = 0; i < CHECKED_CELLS; i++)
        wrong +=
            !(fabs(values[i] - final_value(c, cells[i])) < (c->type == WPL_F32 ? 1e-6 : 1e-14));
    return wrong == 0;
}

static void time_case(bench *run, stencil_case c) {
    if (c.type == WPL_F64 && !wpl_device_get_info(run->device)->has[WPL_FEATURE_F64]) return;
    if (run->software) {
        c.side = SOFTWARE_SIDE + c.side % 4;
        c.steps = (c.steps + 9) / 10;
    }
    const uint32_t depth = c.axes == 3 ? c.side : 0;
    const uint64_t count = (uint64_t)c.side * c.side * (depth ? depth : 1);
    wpl_stencil_desc desc = {.width = c.side,
                             .height = c.side,
                             .depth = depth,
                             .type = c.type,
                             .rule = depth ? HEAT_3D : HEAT_2D,
                             .edges = c.edges,
                             .steps = c.steps};
    desc.input = random_reals(run->device, c.type, count, SEED);
    desc.output =
        wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = wpl_buffer_size(desc.input)});
    const double seconds = bench_device_time(run, NULL, advance, &desc);
    bench_report(run, c.name, (double)count * c.steps / seconds * 1e-9, "G cells/s",
                 is_right(run, &c, desc.output, count));
    wpl_buffer_destroy(desc.input);
    wpl_buffer_destroy(desc.output);
}

void stencil_bench(bench *run) {
    for (size_t i = 0; i < WPL_COUNT(CASES); i++)
        if (bench_wanted(run, CASES[i].name)) time_case(run, CASES[i]);
}
