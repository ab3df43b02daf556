#include "lab/lab.h"

#include "lab_latency.comp.h"

#include <stdlib.h>

enum { STEPS = 1 << 15, LINE_WORDS = 32, FEWEST_WORDS = 1 << 10, MOST_WORDS = 1 << 26 };

typedef struct chain {
    uint32_t words, *links;
    wpl_buffer *on_device;
    uint32_t start, end; /* each run goes on from the last, into lines not yet cached */
} chain;

/* This congruence visits every line once, in an order that no prefetcher follows. */
static uint32_t next_link(const chain *c, uint32_t at) {
    return (at * 1664525U + 1013904223U * LINE_WORDS) & (c->words - 1);
}

static void follow_on_gpu(lab_bench *lab, void *context) {
    chain *c = context;
    c->start = c->end;
    for (uint32_t i = 0; i < STEPS - 1; i++) c->end = next_link(c, c->end);
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_latency_kernel, wpl_no_arg()), wpl_groups(1),
               wpl_u32("start", c->start), wpl_u32("steps", STEPS - 1),
               wpl_buf("links", c->on_device), wpl_buf("results", lab->results));
}

static void follow_on_cpu(lab_bench *lab, void *context) {
    (void)lab;
    chain *c = context;
    uint32_t at = c->end;
    for (uint32_t i = 0; i < STEPS - 1; i++) at = c->links[at];
    c->end = at;
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t index) {
    (void)lab, (void)index;
    return ((const chain *)context)->end;
}

static void run(lab_bench *lab) {
    lab_series *gpu = lab_add_series(lab, "GPU"), *cpu = lab_add_series(lab, "CPU");
    const uint32_t most = lab->words < MOST_WORDS ? lab->words : MOST_WORDS;
    chain c = {.links = lab_allocate(lab, 4 * (size_t)most)};
    if (!c.links) return;
    for (c.words = FEWEST_WORDS; c.words <= most; c.words *= 4) {
        for (uint32_t at = 0; at < c.words; at += LINE_WORDS) c.links[at] = next_link(&c, at);
        c.end = 0;
        lab_add_point(cpu, 4.0 * c.words, 1e9 * lab_host_time(lab, follow_on_cpu, &c) / STEPS);
        c.on_device = wpl_buffer_create(
            lab->device, &(wpl_buffer_desc){.size = 4 * (uint64_t)c.words, .data = c.links});
        lab_add_point(gpu, 4.0 * c.words, 1e9 * lab_device_time(lab, follow_on_gpu, &c) / STEPS);
        lab_check(lab, 1, expected, &c);
        wpl_buffer_destroy(c.on_device);
    }
    free(c.links);
    lab->result->shown = lab_last(gpu) / gpu->y[0] >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "A read takes the GPU %.1f ns from its nearest cache and %.0f ns in a chain of %.0f "
            "KiB. The CPU takes %.1f and %.0f ns.",
            lab_figure(lab, "gpu_near_ns", gpu->y[0]), lab_figure(lab, "gpu_far_ns", lab_last(gpu)),
            gpu->x[gpu->count - 1] / 1024, lab_figure(lab, "cpu_near_ns", cpu->y[0]),
            lab_figure(lab, "cpu_far_ns", lab_last(cpu)));
}

const lab_experiment lab_latency = {
    .name = "latency",
    .title = "The latency of each memory level",
    .explanation =
        "One thread follows a chain of links in random order, so every read waits for the one "
        "before. The time of a link steps up each time that the chain outgrows a cache.",
    .x_label = "bytes in the chain",
    .y_label = "ns a read",
    .log_y = true,
    .run = run};
