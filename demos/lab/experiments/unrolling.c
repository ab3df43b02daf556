#include "lab/lab.h"

static void run(lab_bench *lab) {
    lab_series *series = lab_add_series(lab, "f32");
    for (uint32_t unroll = 1; unroll <= lab_full_unroll(lab); unroll *= lab->quick ? 8 : 2) {
        const double seconds = lab_time_arithmetic(lab, WPL_F32, lab->threads, unroll);
        lab_add_point(series, unroll, 1e-9 * LAB_ARITHMETIC_FLOPS * lab->threads / seconds);
    }
    const double gain = lab_figure(lab, "gain", lab_peak(series) / series->y[0]);
    lab->result->shown = gain >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "At best, unrolling takes the loop from %.1f to %.1f GFLOP/s: %.2f times the speed.",
            series->y[0], lab_peak(series), gain);
}

const lab_experiment lab_unrolling = {
    .name = "unrolling",
    .title = "Loop unrolling",
    .explanation =
        "A loop's counter, test and jump take issue slots just as its arithmetic does. Doing "
        "several steps in each turn spreads them thinner. Here a step is eight multiply-adds.",
    .x_label = "steps in a turn",
    .y_label = "GFLOP/s",
    .run = run};
