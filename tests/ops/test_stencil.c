#include "io/reals.h"
#include "support/targets.h"

#include <warpline/ops.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A lopsided rule that reaches as far as it may, mixes the components and knows its place. */
static const char RULE[] =
    "layout(binding = 3) uniform Rate { float rate; };\n"
    "cell turned(cell c) { return TURN; }\n"
    "cell rule() {\n"
    "    const cell near = at(0, 0) + at(-1, 0) - turned(at(0, 1));\n"
    "    const cell far = at(R, -R, Z) + at(-R, R, -Z);\n"
    "    return (near + far) * rate + real(position.x + 2 * position.y + 3 * position.z) / 1024;\n"
    "}";
static const float RATE = 0.25F;

typedef struct grid {
    int size[3], radius[3], components;
} grid;

static double value_at(const grid *g, const double *cells, const int place[3], int dx, int dy,
                       int dz, int component) {
    const int offset[] = {dx, dy, dz};
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int size = g->size[axis],
                  wrapped = ((place[axis] + offset[axis]) % size + size) % size;
        index = index * (size_t)size + (size_t)wrapped;
    }
    return cells[index * (size_t)g->components + (size_t)component];
}

static double next_value(const grid *g, wpl_edges edges, const double *cells, int index) {
    const int cell = index / g->components, c = index % g->components;
    const int p[] = {cell % g->size[0], cell / g->size[0] % g->size[1],
                     cell / g->size[0] / g->size[1]};
    for (int axis = 0; axis < 3 && edges == WPL_EDGES_FIXED; axis++)
        if (p[axis] < g->radius[axis] || p[axis] >= g->size[axis] - g->radius[axis])
            return cells[index];
    const int r = g->radius[0], z = g->radius[2];
    const double sum = cells[index] + value_at(g, cells, p, -1, 0, 0, c) -
                       value_at(g, cells, p, 0, 1, 0, (c + 1) % g->components) +
                       value_at(g, cells, p, r, -r, z, c) + value_at(g, cells, p, -r, r, -z, c);
    return sum * RATE + (p[0] + 2 * p[1] + 3 * p[2]) / 1024.0;
}

static const double *expected(const grid *g, const wpl_stencil_desc *desc, int count) {
    double *cells = host_array((size_t)count * sizeof *cells);
    double *next = host_array((size_t)count * sizeof *next);
    for (int i = 0; i < count; i++) cells[i] = random_signed(1, (uint64_t)i);
    for (uint32_t step = 0; step < desc->steps; step++) {
        for (int i = 0; i < count; i++) next[i] = next_value(g, desc->edges, cells, i);
        memcpy(cells, next, (size_t)count * sizeof *cells);
    }
    return cells;
}

/* `margin` numbers lie before and after each grid, and must stay zero. */
static void check(wpl_stencil_desc desc, bool in_place, target where, size_t margin) {
    static const char *const turns[] = {"c", "c.yx", "c.yzx", "c.yzwx"};
    const int radius = desc.radius ? (int)desc.radius : 1;
    const grid g = {{(int)desc.width, (int)desc.height, desc.depth ? (int)desc.depth : 1},
                    {radius, radius, desc.depth ? radius : 0},
                    desc.components ? (int)desc.components : 1};
    const size_t count = (size_t)g.size[0] * (size_t)(g.size[1] * g.size[2] * g.components);
    const size_t number = wpl_type_size(desc.type), size = (count + 2 * margin) * number;
    void *start = host_array(size);
    for (size_t i = 0; i < count; i++) real_set(start, desc.type, margin + i, random_signed(1, i));
    char rule[1024];
    snprintf(rule, sizeof rule, "#define R %d\n#define Z %d\n#define TURN %s\n%s", radius,
             g.radius[2], turns[g.components - 1], RULE);
    const wpl_arg rate = wpl_f32("rate", RATE);
    wpl_buffer *source = device_array(start, size);
    wpl_buffer *sink = in_place ? source : device_array(NULL, size);
    desc.input = slice_of(source, margin * number, count * number);
    desc.output = in_place ? NULL : slice_of(sink, margin * number, count * number);
    desc.rule = rule;
    desc.args = &rate;
    desc.arg_count = 1;
    wpl_stream *recorder = target_begin(where);
    wpl_stencil(recorder, &desc);
    assert_ok(target_run(where, recorder));

    if (!in_place) assert_memory_equal(download(source), start, size);
    const void *result = download(sink);
    const double *truth = expected(&g, &desc, (int)count);
    for (size_t i = 0; i < count + 2 * margin; i++) {
        const double got = real_at(result, desc.type, i);
        const double wanted = i < margin || i >= margin + count ? 0 : truth[i - margin];
        if (!(fabs(got - wanted) < (desc.type == WPL_F32 ? 2e-5 : 1e-13)))
            fail_msg("%u x %u x %u, %u steps: number %zu is %g, not %g", desc.width, desc.height,
                     desc.depth, desc.steps, i, got, wanted);
    }
}

/* Sizes and step counts share one kernel, as long as their widths have the same alignment. */
static void check_sizes(wpl_stencil_desc desc, uint32_t alignment, size_t margin) {
    const uint32_t longest = desc.depth ? 36 : gpu_info->kind == WPL_DEVICE_SOFTWARE ? 90 : 300;
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t range = i < 2 ? 1 + 3 * i : longest;
        desc.width = (1 + random_u32(2, i) % range / alignment) * alignment;
        desc.height = 1 + random_u32(3, i) % range;
        desc.depth = desc.depth ? 1 + random_u32(4, i) % range : 0;
        desc.steps = i == 2 ? 1 : 1 + random_u32(5, i) % (desc.depth ? 6 : 20);
        check(desc, i % 2 == 0, (target)(i % TARGET_COUNT), margin);
    }
}

TEST(keeps_fixed_edges) { check_sizes((wpl_stencil_desc){.edges = WPL_EDGES_FIXED}, 4, 4); }

TEST(wraps_unaligned_grids) {
    check_sizes((wpl_stencil_desc){.edges = WPL_EDGES_PERIODIC, .radius = 2}, 1, 3);
}

TEST(steps_in_three_dimensions) {
    check_sizes((wpl_stencil_desc){.edges = WPL_EDGES_PERIODIC, .depth = 1}, 4, 4);
}

TEST(steps_vectors_of_doubles) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_sizes((wpl_stencil_desc){.type = WPL_F64, .components = 3}, 1, 1);
}

TEST(follows_a_graphs_uniform) {
    const wpl_arg gain = wpl_f32("gain", 2);
    wpl_buffer *one = device_array((float[]){1}, sizeof(float));
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_stencil(capture,
                &(wpl_stencil_desc){one, NULL, 1, 1, .args = &gain, .arg_count = 1,
                                    .edges = WPL_EDGES_PERIODIC, .steps = 10,
                                    .rule = "layout(binding = 3) uniform Gain { float gain; };\n"
                                            "cell rule() { return gain * at(1, 0); }"});
    wpl_graph *graph = wpl_graph_end(capture);
    assert_ok(wpl_replay(stream, graph));
    assert_ok(wpl_graph_set(graph, wpl_f32("stencil/gain", 4)));
    assert_ok(wpl_replay(stream, graph));
    wpl_graph_destroy(graph);
    assert_true(*(const float *)download(one) == 0x1p30F);
}

TEST(thoroughly_steps_every_kind_of_grid) {
    if (!getenv("WARPLINE_TEST_THOROUGH")) skip();
    for (uint32_t i = 0; i < 16; i++) {
        const bool wide = i % 3 == 0 && gpu_info->has[WPL_FEATURE_F64], solid = i >= 8;
        const wpl_stencil_desc desc = {.type = wide ? WPL_F64 : WPL_F32,
                                       .components = 1 + i % 4,
                                       .depth = solid,
                                       .radius = 1 + random_u32(6, i) % (solid ? 2 : 5),
                                       .edges = (wpl_edges)(i / 4 % 2)};
        const bool aligned = random_u32(7, i) % 2;
        check_sizes(desc, aligned ? 4 : 1, aligned ? 4 : 1);
    }
    check_sizes((wpl_stencil_desc){.depth = 1, .radius = 4}, 4, 4);
}

#define assert_refused(code, text, ...)                                                            \
    assert_fails(wpl_stencil(stream, &(wpl_stencil_desc){.input = data, __VA_ARGS__}), code, text)

TEST(refuses_misuse) {
    wpl_buffer *data = device_array(NULL, 256);
    const char *rule = "cell rule() { return at(2, 0); }";
    assert_fails(wpl_stencil(stream, NULL), WPL_ERROR_ARGUMENT, "the description is NULL");
    assert_refused(WPL_ERROR_ARGUMENT, "rule is NULL", NULL, 8, 8);
    assert_refused(WPL_ERROR_ARGUMENT, "height is 0", NULL, 8, .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "input", NULL, 8, 9, .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "output", device_array(NULL, 8), 8, 8, .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "overlaps", slice_of(data, 4, 64), 4, 4, .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "f32 or f64, not u32", NULL, 8, 8, .type = WPL_U32,
                   .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "at most 4", NULL, 2, 2, .components = 5, .rule = rule);
    assert_refused(WPL_ERROR_ARGUMENT, "edges", NULL, 8, 8, .rule = rule, .edges = (wpl_edges)2);
    assert_refused(WPL_ERROR_ARGUMENT, "args is NULL", NULL, 8, 8, .rule = rule, .arg_count = 1);
    assert_refused(WPL_ERROR_LIMIT, "a binding covers", NULL, UINT32_MAX, UINT32_MAX, .rule = rule);
    assert_refused(WPL_ERROR_LIMIT, "radius 30", NULL, 4, 4, 4, .rule = rule, .radius = 30);
    assert_refused(WPL_ERROR_COMPILE, "rule:2", NULL, 8, 8, .rule = "cell rule() {\nreturn up; }");
    if (!gpu_info->has[WPL_FEATURE_F64])
        assert_refused(WPL_ERROR_UNSUPPORTED, "no f64", NULL, 4, 4, .type = WPL_F64, .rule = rule);

    const wpl_stencil_desc too_far = {data, NULL, 8, 8, .rule = rule, .edges = WPL_EDGES_PERIODIC};
    assert_ok(wpl_stencil(stream, &too_far));
    assert_fails(wpl_wait(stream), WPL_ERROR_KERNEL, "an offset of 2, beyond `radius`");
}

GPU_MAIN(GPU_TEST(keeps_fixed_edges), GPU_TEST(wraps_unaligned_grids),
         GPU_TEST(steps_in_three_dimensions), GPU_TEST(steps_vectors_of_doubles),
         GPU_TEST(follows_a_graphs_uniform), GPU_TEST(thoroughly_steps_every_kind_of_grid),
         GPU_TEST(refuses_misuse))
