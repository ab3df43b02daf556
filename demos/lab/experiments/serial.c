#include "lab/lab.h"

enum { ROUNDS = 1 << 14, MOST_CHAINS = 256 };

typedef struct job {
    uint32_t chains, ends[MOST_CHAINS];
} job;

static void follow_on_gpu(lab_bench *lab, void *context) {
    lab_churn(lab, lab->data, lab->results, 0, ((job *)context)->chains, ROUNDS);
}

static void follow_on_cpu(lab_bench *lab, void *context) {
    (void)lab;
    job *j = context;
    for (uint32_t i = 0; i < j->chains; i++) j->ends[i] = lab_churned(lab_scramble(i), ROUNDS);
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t chain) {
    (void)lab;
    return ((const job *)context)->ends[chain];
}

static void run(lab_bench *lab) {
    lab_series *gpu = lab_add_series(lab, "GPU"), *cpu = lab_add_series(lab, "one CPU core");
    for (job j = {.chains = 1}; j.chains <= MOST_CHAINS; j.chains *= 2) {
        lab_add_point(cpu, j.chains, 1e6 * lab_host_time(lab, follow_on_cpu, &j));
        lab_add_point(gpu, j.chains, 1e6 * lab_device_time(lab, follow_on_gpu, &j));
        lab_check(lab, j.chains, expected, &j);
    }
    const double slowdown = lab_figure(lab, "slowdown", gpu->y[0] / cpu->y[0]);
    const double break_even = lab_figure(lab, "break_even_chains", lab_crossing(gpu, cpu));
    lab->result->shown = slowdown >= LAB_LEAST_EFFECT;
    lab_say(lab, "One chain takes the GPU %.1f times as long as a CPU core. ", slowdown);
    if (break_even > 0)
        lab_say(lab, "The GPU wins from %.0f chains on.", break_even);
    else
        lab_say(lab, "The core still wins with %d chains.", MOST_CHAINS);
}

const lab_experiment lab_serial = {
    .name = "serial",
    .title = "A serial chain",
    .explanation = "One GPU thread is slow: its clock is low, and each instruction waits several "
                   "cycles for the one before. A chain in which every step needs the last belongs "
                   "on the CPU, unless there are many such chains.",
    .x_label = "independent chains",
    .y_label = "microseconds",
    .log_y = true,
    .run = run};
