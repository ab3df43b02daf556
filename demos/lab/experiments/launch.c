#include "lab/lab.h"

#include "lab_launch.comp.h"

typedef struct state {
    uint32_t groups[3], bits;
} state;

static const state first_state = {{1, 1, 1}, 0};

typedef struct job {
    uint32_t steps;
    wpl_buffer *states[2]; /* step i reads the one at i % 2, and writes the other */
    wpl_graph *graph;
    state last;
} job;

static void launch_step(lab_bench *lab, wpl_stream *stream, const job *j, uint32_t i,
                        wpl_grid grid) {
    WPL_LAUNCH(stream, lab_kernel(lab, &lab_launch_kernel, wpl_no_arg()), grid,
               wpl_buf("Before", j->states[i % 2]), wpl_buf("After", j->states[(i + 1) % 2]));
}

static void read_state(lab_bench *lab, job *j, uint32_t steps_done) {
    wpl_read(lab->stream, j->states[steps_done % 2], 0, &j->last, sizeof j->last);
}

static void drive_from_cpu(lab_bench *lab, void *context) {
    job *j = context;
    j->last = first_state;
    wpl_write(lab->stream, j->states[0], 0, &first_state, sizeof first_state);
    for (uint32_t i = 0; i < j->steps; i++) {
        launch_step(lab, lab->stream, j, i, wpl_groups(j->last.groups[0]));
        read_state(lab, j, i + 1);
    }
}

static void record_indirect(lab_bench *lab, wpl_stream *stream, const job *j) {
    wpl_write(stream, j->states[0], 0, &first_state, sizeof first_state);
    for (uint32_t i = 0; i < j->steps; i++)
        launch_step(lab, stream, j, i, wpl_indirect(j->states[i % 2], 0));
}

static void drive_from_gpu(lab_bench *lab, void *context) {
    job *j = context;
    record_indirect(lab, lab->stream, j);
    read_state(lab, j, j->steps);
}

static void replay(lab_bench *lab, void *context) {
    job *j = context;
    wpl_replay(lab->stream, j->graph);
    read_state(lab, j, j->steps);
}

static uint32_t expected_bits(uint32_t steps) {
    uint32_t bits = first_state.bits;
    for (uint32_t i = 0; i < steps; i++) bits = lab_scramble(bits + 1 + bits % 4);
    return bits;
}

static void run(lab_bench *lab) {
    const char *const names[] = {"CPU-driven", "GPU-driven", "GPU-driven, in a graph"};
    const lab_step drivers[] = {drive_from_cpu, drive_from_gpu, replay};
    lab_series *series = lab->result->series;
    const wpl_buffer_desc desc = {.size = sizeof(state)};
    job j = {
        .states = {wpl_buffer_create(lab->device, &desc), wpl_buffer_create(lab->device, &desc)}};
    for (size_t i = 0; i < WPL_COUNT(drivers); i++) lab_add_series(lab, names[i]);
    for (j.steps = 1; j.steps <= (lab->quick ? 16U : 1024U); j.steps *= 4) {
        wpl_stream *capture = wpl_graph_begin(lab->device);
        record_indirect(lab, capture, &j);
        j.graph = wpl_graph_end(capture);
        for (size_t i = 0; i < WPL_COUNT(drivers); i++) {
            j.last = first_state;
            lab_add_point(&series[i], j.steps, 1e6 * lab_host_time(lab, drivers[i], &j) / j.steps);
            lab_expect(lab, j.last.bits == expected_bits(j.steps));
        }
        wpl_graph_destroy(j.graph);
    }
    wpl_buffer_destroy(j.states[0]);
    wpl_buffer_destroy(j.states[1]);
    const double by_cpu = lab_figure(lab, "cpu_driven_us", lab_last(&series[0]));
    const double by_gpu = lab_figure(lab, "gpu_driven_us", lab_last(&series[1]));
    lab->result->shown = by_cpu / by_gpu >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "A step takes %.1f microseconds when the CPU drives, %.1f when the GPU does, and %.1f "
            "in a graph.",
            by_cpu, by_gpu, lab_figure(lab, "graph_us", lab_last(&series[2])));
}

const lab_experiment lab_launch = {
    .name = "launch",
    .title = "Launch overhead: who drives",
    .explanation =
        "In this job each step decides the size of the next. If the CPU drives, it must wait for "
        "every step and read its answer. If the GPU drives, each launch takes its size from a "
        "buffer and the CPU waits once. A graph saves the recording too.",
    .x_label = "steps",
    .y_label = "microseconds a step",
    .log_y = true,
    .run = run};
