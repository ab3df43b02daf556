#include "lab/lab.h"

#include "lab_coalescing.comp.h"

enum { READS = 16, WIDEST_STRIDE = 64 };

typedef struct setting {
    uint32_t threads, stride;
    bool random;
} setting;

static void launch(lab_bench *lab, void *context) {
    const setting *s = context;
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_coalescing_kernel, wpl_no_arg()),
               wpl_threads(s->threads), wpl_u32("stride", s->stride),
               wpl_u32("mask", lab->words - 1), wpl_bool("random", s->random),
               wpl_buf("data", lab->data), wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t thread) {
    const setting *s = context;
    uint32_t turn = thread / lab->group * lab->group * READS + thread % lab->group, sum = 0;
    for (uint32_t i = 0; i < READS; i++, turn += lab->group)
        sum += lab_scramble((s->random ? lab_scramble(turn) : turn) * s->stride % lab->words);
    return sum;
}

static const lab_series *sweep(lab_bench *lab, const char *name, bool random) {
    lab_series *series = lab_add_series(lab, name);
    for (setting s = {lab->words / 4 / READS, 1, random}; s.stride <= WIDEST_STRIDE;
         s.stride *= 2) {
        const double seconds = lab_device_time(lab, launch, &s);
        lab_check(lab, s.threads, expected, &s);
        lab_add_point(series, s.stride, 4e-9 * READS * s.threads / seconds);
    }
    return series;
}

static void run(lab_bench *lab) {
    const lab_series *ordered = sweep(lab, "in order", false);
    const lab_series *random = sweep(lab, "at random", true);
    const double coalesced = lab_figure(lab, "coalesced_gb_s", ordered->y[0]);
    const double strided = lab_figure(lab, "strided_slowdown", coalesced / lab_last(ordered));
    const double scattered = lab_figure(lab, "random_slowdown", coalesced / random->y[0]);
    lab->result->shown = strided >= LAB_LEAST_EFFECT || scattered >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "Coalesced reads give %.1f GB/s. The same number of reads takes %.1f times as long at "
            "a stride of %d words, and %.1f times at random.",
            coalesced, strided, WIDEST_STRIDE, scattered);
}

const lab_experiment lab_coalescing = {
    .name = "coalescing",
    .title = "Coalesced, strided and random access",
    .explanation = "Memory is fetched in lines of 32 to 128 bytes. When neighbouring lanes read "
                   "neighbouring words, a few lines serve them all; when they read far apart, each "
                   "lane pays for a line and uses one word of it.",
    .x_label = "stride in words",
    .y_label = "useful GB/s",
    .log_y = true,
    .run = run};
