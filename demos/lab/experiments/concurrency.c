#include "lab/lab.h"

typedef struct job {
    uint32_t gpu_rounds, cpu_rounds, cpu_result;
    bool waits_first;
} job;

static void work_on_cpu(lab_bench *lab, void *context) {
    (void)lab;
    job *j = context;
    j->cpu_result = lab_churned(j->cpu_result, j->cpu_rounds);
}

static void work_on_both(lab_bench *lab, void *context) {
    const job *j = context;
    lab_churn(lab, lab->data, lab->results, 0, lab->threads, j->gpu_rounds);
    if (j->waits_first)
        wpl_wait(lab->stream);
    else
        wpl_flush(lab->stream);
    work_on_cpu(lab, context);
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t thread) {
    (void)lab;
    return lab_churned(lab_scramble(thread), ((const job *)context)->gpu_rounds);
}

/* Returns the time for equal amounts of work. */
static double sweep(lab_bench *lab, const char *name, job j) {
    lab_series *series = lab_add_series(lab, name);
    const uint32_t quarter = j.cpu_rounds / 4;
    for (uint32_t quarters = 1; quarters <= 16; quarters *= 2) {
        j.cpu_rounds = quarter * quarters;
        lab_add_point(series, quarters / 4.0, 1e3 * lab_host_time(lab, work_on_both, &j));
        lab_check(lab, lab->threads, expected, &j);
    }
    return series->y[series->count / 2];
}

static void run(lab_bench *lab) {
    const double seconds = lab->quick ? 0.001 : 0.005;
    job j = {.gpu_rounds = lab_rounds_for(lab, lab->threads, seconds), .cpu_rounds = 1 << 18};
    const double scale = seconds / lab_host_time(lab, work_on_cpu, &j);
    if (wpl_stream_error(lab->stream) != WPL_OK) return;
    j.cpu_rounds = (uint32_t)(j.cpu_rounds * scale);
    const double together = sweep(lab, "work, then wait", j);
    j.waits_first = true;
    const double apart = sweep(lab, "wait, then work", j);
    lab->result->shown = apart / together >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "Two equal jobs take %.1f ms one after the other and %.1f ms side by side: %.1f times "
            "the speed.",
            apart, together, lab_figure(lab, "gain", apart / together));
}

const lab_experiment lab_concurrency = {
    .name = "concurrency",
    .title = "CPU work beside a kernel",
    .explanation = "A launch returns at once. If the CPU does its own work before it waits, and "
                   "not after, the two jobs take as long as the longer one instead of their sum.",
    .x_label = "CPU work over GPU work",
    .y_label = "milliseconds",
    .run = run};
