/* The sparse product and conjugate gradients. tests/peers/solvers.cu has the same cases. */
#include "cli/bench.h"
#include "sparse_patterns.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* An iteration's time is the difference between two solves, which leaves the set-up out.
 * Both are long enough for the host to run ahead of the device. */
enum { FEW_ITERATIONS = 100, MANY_ITERATIONS = 300, SOFTWARE_DIVISOR = 10, SOFTWARE_SIDE = 96 };

typedef struct sparse_case {
    const char *name;
    sparse_pattern pattern;
    uint32_t side;
    wpl_type type;
} sparse_case;

static const sparse_case products[] = {
    {"poisson", SPARSE_POISSON, 256, WPL_F32}, {"poisson", SPARSE_POISSON, 2048, WPL_F32},
    {"arrow", SPARSE_ARROW, 2048, WPL_F32},    {"power-law", SPARSE_POWER_LAW, 1024, WPL_F32},
    {"band", SPARSE_BAND, 500, WPL_F32},       {"poisson", SPARSE_POISSON, 2048, WPL_F64}};

static const sparse_case solves[] = {{"poisson", SPARSE_POISSON, 256, WPL_F32},
                                     {"poisson", SPARSE_POISSON, 777, WPL_F32},
                                     {"poisson", SPARSE_POISSON, 2048, WPL_F32},
                                     {"poisson", SPARSE_POISSON, 777, WPL_F64}};

typedef struct problem {
    sparse matrix;
    size_t bytes;
    void *given, *found;
    wpl_cg_desc desc; /* the product takes b to x */
    wpl_graph *graph;
} problem;

static bool set_up(bench *run, const sparse_case *chosen, problem *p) {
    if (pattern_create(&p->matrix, chosen->pattern, chosen->side) != WPL_OK) return false;
    p->bytes = (size_t)p->matrix.rows * wpl_type_size(chosen->type);
    p->given = malloc(p->bytes + 1);
    p->found = malloc(p->bytes + 1);
    if (!p->given || !p->found) return false;
    for (uint32_t i = 0; i < p->matrix.rows; i++)
        real_set(p->given, chosen->type, i, random_signed(4, i));
    p->desc = (wpl_cg_desc){
        .a = sparse_upload(run->device, &p->matrix, chosen->type),
        .b = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = p->bytes, .data = p->given}),
        .x = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = p->bytes}),
        .report = wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = sizeof(wpl_cg_report)}),
        .allow_unconverged = true};
    return true;
}

static void tear_down(problem *p) {
    sparse_destroy_upload(&p->desc.a);
    wpl_buffer_destroy(p->desc.b);
    wpl_buffer_destroy(p->desc.x);
    wpl_buffer_destroy(p->desc.report);
    sparse_free(&p->matrix);
    free(p->given);
    free(p->found);
}

static void multiply(wpl_stream *stream, void *context) {
    const problem *p = context;
    wpl_spmv(stream, &(wpl_spmv_desc){.a = p->desc.a, .x = p->desc.b, .y = p->desc.x});
}

static void time_product(bench *run, const char *name, problem *p) {
    const double seconds = bench_device_time(run, NULL, multiply, p);
    const wpl_type type = p->desc.a.type;
    const double slack = 16 * (type == WPL_F64 ? DBL_EPSILON : FLT_EPSILON);
    bool right = wpl_read(run->stream, p->desc.x, 0, p->found, p->bytes) == WPL_OK;
    for (uint32_t row = 0; right && row < p->matrix.rows; row++) {
        double magnitude;
        const double wanted = sparse_row_product(&p->matrix, row, p->given, type, &magnitude);
        right = fabs(real_at(p->found, type, row) - wanted) <= slack * magnitude;
    }
    bench_report(run, name, seconds * 1e6, "us", right);
}

static void solve(wpl_stream *stream, void *context) {
    const problem *p = context;
    if (p->graph)
        wpl_replay(stream, p->graph);
    else
        wpl_cg(stream, &p->desc);
}

static double time_solve(bench *run, problem *p, uint32_t iterations, bool in_graph) {
    p->desc.max_iterations = iterations;
    if (in_graph) {
        wpl_stream *capture = wpl_graph_begin(run->device);
        wpl_cg(capture, &p->desc);
        p->graph = wpl_graph_end(capture);
        if (!p->graph) return NAN;
    }
    const double seconds = bench_device_time(run, NULL, solve, p);
    wpl_graph_destroy(p->graph);
    p->graph = NULL;
    return seconds;
}

static void time_iteration(bench *run, const char *name, problem *p, bool in_graph) {
    const uint32_t divisor = run->software ? SOFTWARE_DIVISOR : 1;
    const uint32_t few = FEW_ITERATIONS / divisor, many = MANY_ITERATIONS / divisor;
    const double shorter = time_solve(run, p, few, in_graph);
    const double seconds = (time_solve(run, p, many, in_graph) - shorter) / (many - few);
    wpl_cg_report report = {0};
    wpl_read(run->stream, p->desc.report, 0, &report, sizeof report);
    bool right = wpl_read(run->stream, p->desc.x, 0, p->found, p->bytes) == WPL_OK;
    if (right) {
        const double residual = sparse_residual(&p->matrix, p->given, p->found, p->desc.a.type);
        right = report.iterations == many && residual < 0.5 &&
                fabs(report.residual / residual - 1) < 0.01;
    }
    bench_report(run, name, seconds * 1e6, "us", right);
}

typedef enum timed { PRODUCT, ITERATION, ITERATION_IN_GRAPH } timed;

static void run_case(bench *run, sparse_case chosen, timed what) {
    const char *const prefixes[] = {"spmv", "cg/iteration", "cg/graph"};
    if (run->software) chosen.side = SOFTWARE_SIDE + chosen.side / 100;
    char name[80];
    snprintf(name, sizeof name, "%s/%s/%s/%u^2", prefixes[what], wpl_type_name(chosen.type),
             chosen.name, chosen.side);
    if (!bench_wanted(run, name)) return;
    if (chosen.type == WPL_F64 && !wpl_device_get_info(run->device)->has[WPL_FEATURE_F64]) return;
    problem p = {0};
    if (!set_up(run, &chosen, &p))
        bench_report(run, name, NAN, "us", false);
    else if (what == PRODUCT)
        time_product(run, name, &p);
    else
        time_iteration(run, name, &p, what == ITERATION_IN_GRAPH);
    tear_down(&p);
}

void sparse_bench(bench *run) {
    for (size_t i = 0; i < WPL_COUNT(products); i++) run_case(run, products[i], PRODUCT);
    for (size_t i = 0; i < WPL_COUNT(solves); i++) {
        run_case(run, solves[i], ITERATION);
        run_case(run, solves[i], ITERATION_IN_GRAPH);
    }
}
