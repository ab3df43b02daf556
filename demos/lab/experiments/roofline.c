#include "lab/lab.h"

#include "lab_roofline.comp.h"

#include <math.h>

enum { MOST_STEPS = 1 << 13, BYTES_A_NUMBER = 12 };

typedef struct setting {
    uint32_t numbers, steps;
} setting;

static void launch(lab_bench *lab, void *context) {
    const setting *s = context;
    WPL_LAUNCH(lab->stream,
               lab_kernel(lab, &lab_roofline_kernel, wpl_u32("UNROLL", lab_full_unroll(lab))),
               wpl_threads(s->numbers / 4), wpl_u32("count", s->numbers / 4),
               wpl_u32("steps", s->steps), wpl_f32("factor", 1), wpl_f32("term", 1),
               wpl_buf("data", lab->data), wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t i) {
    (void)lab;
    const setting *s = context;
    const uint32_t two_to_23 = 0x4b000000;
    return two_to_23 + ((lab_scramble(i) ^ lab_scramble(s->numbers + i)) & 0xffff) + s->steps;
}

static void run(lab_bench *lab) {
    lab_series *series = lab_add_series(lab, "f32 multiply-adds on a stream of numbers");
    const uint64_t most_work = (uint64_t)lab->threads * LAB_ARITHMETIC_FLOPS * (lab->quick ? 1 : 4);
    double bandwidth = 0;
    for (setting s = {lab->words / 2, 1}; s.steps <= MOST_STEPS; s.steps *= 2) {
        while ((uint64_t)s.numbers * s.steps > most_work) s.numbers /= 2;
        const double seconds = lab_device_time(lab, launch, &s);
        lab_check(lab, s.numbers, expected, &s);
        lab_add_point(series, 2.0 * s.steps / BYTES_A_NUMBER, 2e-9 * s.steps * s.numbers / seconds);
        bandwidth = fmax(bandwidth, 1e-9 * BYTES_A_NUMBER * s.numbers / seconds);
    }
    lab->result->shown = lab_peak(series) / series->y[0] >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "Memory gives %.1f GB/s and arithmetic %.1f GFLOP/s, so the ridge is at %.1f flops for "
            "each byte.",
            lab_figure(lab, "gb_s", bandwidth), lab_figure(lab, "gflop_s", lab_peak(series)),
            lab_figure(lab, "ridge", lab_peak(series) / bandwidth));
}

const lab_experiment lab_roofline = {
    .name = "roofline",
    .title = "The roofline",
    .explanation = "A kernel that does little with each byte runs at the speed of memory, and more "
                   "arithmetic is free. Past the ridge, where the two take equally long, it runs "
                   "at the speed of arithmetic (Williams, Waterman and Patterson, 2009).",
    .x_label = "flops for each byte",
    .y_label = "GFLOP/s",
    .log_y = true,
    .run = run};
