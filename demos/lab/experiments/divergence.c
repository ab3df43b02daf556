#include "lab/lab.h"

#include "lab_divergence.comp.h"

enum { MOST_BRANCHES = 32, ROUNDS = 2048 };

typedef struct setting {
    uint32_t threads, branches;
    uint32_t neighbours; /* that take the same branch */
} setting;

static void launch(lab_bench *lab, void *context) {
    const setting *s = context;
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_divergence_kernel, wpl_no_arg()),
               wpl_threads(s->threads), wpl_u32("branches", s->branches),
               wpl_u32("neighbours", s->neighbours), wpl_u32("rounds", ROUNDS),
               wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t thread) {
    (void)lab;
    const setting *s = context;
    const uint32_t branch = thread / s->neighbours % s->branches;
    uint32_t bits = lab_scramble(thread);
    for (uint32_t i = 0; i < ROUNDS; i++) bits = (bits ^ bits >> 15) * (2 * branch + 3);
    return bits;
}

static const lab_series *sweep(lab_bench *lab, const char *name, uint32_t neighbours) {
    lab_series *series = lab_add_series(lab, name);
    double undivided = 0;
    for (setting s = {lab->threads / 2, 1, neighbours}; s.branches <= MOST_BRANCHES;
         s.branches *= 2) {
        const double seconds = lab_device_time(lab, launch, &s);
        lab_check(lab, s.threads, expected, &s);
        if (s.branches == 1) undivided = seconds;
        lab_add_point(series, s.branches, seconds / undivided);
    }
    return series;
}

static void run(lab_bench *lab) {
    const double within =
        lab_figure(lab, "slowdown", lab_last(sweep(lab, "neighbouring lanes part", 1)));
    const double between = lab_last(sweep(lab, "whole workgroups part", lab->group));
    lab->result->shown = within / between >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "With subgroups of %u lanes, %d branches take %.1f times as long as one when "
            "neighbouring lanes part, and %.1f times when only whole workgroups do.",
            lab->info->subgroup_size, MOST_BRANCHES, within, between);
}

const lab_experiment lab_divergence = {
    .name = "divergence",
    .title = "Branch divergence",
    .explanation = "The lanes of a subgroup share one instruction stream. When they take different "
                   "branches, it runs through each in turn with the other lanes switched off. "
                   "Branches cost nothing as long as a whole subgroup agrees.",
    .x_label = "branches taken",
    .y_label = "relative time",
    .run = run};
