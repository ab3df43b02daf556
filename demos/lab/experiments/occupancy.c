#include "lab/lab.h"

#include "lab_occupancy.comp.h"

enum { READS = 256 };

typedef struct setting {
    uint32_t threads, in_flight, first;
} setting;

/* Each run moves on, so as not to find the last one's words in a cache. */
static void launch(lab_bench *lab, void *context) {
    setting *s = context;
    s->first = (s->first / (s->threads * READS) + 1) * s->threads * READS % lab->words;
    WPL_LAUNCH(lab->stream,
               lab_kernel(lab, &lab_occupancy_kernel, wpl_u32("IN_FLIGHT", s->in_flight)),
               wpl_threads(s->threads), wpl_u32("first", s->first), wpl_u32("threads", s->threads),
               wpl_u32("reads", READS), wpl_u32("zero", 0), wpl_buf("data", lab->data),
               wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t thread) {
    (void)lab;
    const setting *s = context;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < READS; i++) sum += lab_scramble(s->first + thread + i * s->threads);
    return sum;
}

static const lab_series *sweep(lab_bench *lab, const char *name, uint32_t in_flight) {
    lab_series *series = lab_add_series(lab, name);
    for (setting s = {lab->group, in_flight, 0}; s.threads <= lab->words / READS; s.threads *= 2) {
        const double seconds = lab_device_time(lab, launch, &s);
        lab_check(lab, s.threads, expected, &s);
        lab_add_point(series, s.threads, 4e-9 * READS * s.threads / seconds);
    }
    return series;
}

static double threads_to_reach(const lab_series *series, double rate) {
    size_t i = 0;
    while (i + 1 < series->count && series->y[i] < rate) i++;
    return series->x[i];
}

static void run(lab_bench *lab) {
    const lab_series *one = sweep(lab, "one read at a time", 1);
    const lab_series *eight = sweep(lab, "eight reads at a time", 8);
    const double gain = lab_figure(lab, "gain", lab_peak(one) / one->y[0]);
    const double half = lab_peak(one) / 2;
    /* A CPU gains from its other cores too, but hides nothing by it. */
    lab->result->shown = !lab->software && gain >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "More threads raise the bandwidth %.1f times, to %.1f GB/s. Half of that takes %.0f "
            "threads with one read at a time, and %.0f with eight.",
            gain, lab_peak(one), lab_figure(lab, "threads_for_half", threads_to_reach(one, half)),
            threads_to_reach(eight, half));
}

const lab_experiment lab_occupancy = {
    .name = "occupancy",
    .title = "Latency hiding",
    .explanation = "A GPU does not make a read quick; it runs other threads in the meantime. "
                   "Bandwidth grows with the number of reads under way, whether they come from "
                   "more threads or from more reads in each.",
    .x_label = "threads",
    .y_label = "GB/s",
    .log_y = true,
    .run = run};
