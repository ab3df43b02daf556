#include "lab/lab.h"

#include "lab_banks.comp.h"

enum { SPAN = 2048, READS = 16, GAP = 3, ROUNDS = 64, WIDEST_STRIDE = 32 };

static uint32_t threads(const lab_bench *lab) { return lab->threads / 2; }

static void launch(lab_bench *lab, void *stride) {
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_banks_kernel, wpl_no_arg()),
               wpl_threads(threads(lab)), wpl_u32("stride", *(uint32_t *)stride),
               wpl_u32("rounds", ROUNDS), wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *stride, uint32_t thread) {
    (void)lab;
    uint32_t sum = 0;
    for (uint32_t round = 0; round < ROUNDS; round++)
        for (uint32_t read = 0; read < READS; read++)
            sum += lab_scramble((thread * *(const uint32_t *)stride + round) % SPAN + read * GAP);
    return sum;
}

static const lab_series *sweep(lab_bench *lab, const char *name, bool padded) {
    lab_series *series = lab_add_series(lab, name);
    for (uint32_t width = 1; width <= WIDEST_STRIDE; width *= 2) {
        uint32_t stride = padded ? width | 1 : width;
        const double seconds = lab_device_time(lab, launch, &stride);
        lab_check(lab, threads(lab), expected, &stride);
        lab_add_point(series, width, 4e-9 * READS * ROUNDS * threads(lab) / seconds);
    }
    return series;
}

static void run(lab_bench *lab) {
    const lab_series *plain = sweep(lab, "as it is", false);
    const lab_series *padded = sweep(lab, "padded to an odd stride", true);
    const double conflict = lab_figure(lab, "slowdown", plain->y[0] / lab_last(plain));
    const double cured = lab_figure(lab, "padded_slowdown", plain->y[0] / lab_last(padded));
    lab->result->shown = conflict >= LAB_LEAST_EFFECT && conflict / cured >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "Reads %d words apart take %.1f times as long as adjacent ones, and %.1f times with "
            "one word of padding.",
            WIDEST_STRIDE, conflict, cured);
}

const lab_experiment lab_banks = {
    .name = "banks",
    .title = "Shared-memory bank conflicts",
    .explanation = "Shared memory is dealt out, word by word, to banks that each serve one address "
                   "a cycle. Lanes that meet in a bank take turns, as when they walk down a column "
                   "of a tile 32 words wide. An odd row length parts them.",
    .x_label = "stride in words",
    .y_label = "GB/s",
    .log_y = true,
    .run = run};
