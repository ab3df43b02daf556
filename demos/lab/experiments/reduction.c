#include "lab/lab.h"

#include "lab_reduction.comp.h"

typedef struct setting {
    const wpl_embedded_kernel *kernel;
    uint32_t count;
} setting;

static void launch(lab_bench *lab, void *context) {
    const setting *s = context;
    WPL_LAUNCH(lab->stream, lab_kernel(lab, s->kernel, wpl_no_arg()), wpl_threads(s->count),
               wpl_u32("count", s->count), wpl_buf("data", lab->data),
               wpl_buf("Results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t index) {
    (void)lab, (void)index;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < ((const setting *)context)->count; i++) sum += lab_scramble(i);
    return sum;
}

static double sweep(lab_bench *lab, const char *name, const wpl_embedded_kernel *kernel) {
    lab_series *series = lab_add_series(lab, name);
    for (setting s = {kernel, 1 << 10}; s.count <= lab->words / 16; s.count *= 4) {
        const double seconds = lab_device_time(lab, launch, &s);
        lab_check(lab, 1, expected, &s);
        lab_add_point(series, s.count, 1e-9 * s.count / seconds);
    }
    return lab_figure(lab, name, lab_last(series));
}

static void run(lab_bench *lab) {
    const double atomics = sweep(lab, "atomics", &lab_reduction_atomics_kernel);
    const double shared = sweep(lab, "shared", &lab_reduction_shared_kernel) / atomics;
    lab->result->shown = shared >= LAB_LEAST_EFFECT;
    lab_say(lab, "Atomics add %.2f G words/s, and shared memory runs at %.1f times that speed",
            atomics, shared);
    if (!(lab->info->subgroup_operations & WPL_SUBGROUP_ARITHMETIC)) {
        lab_say(lab, "; the device has no subgroup arithmetic.");
        return;
    }
    const double subgroups = sweep(lab, "subgroups", &lab_reduction_subgroups_kernel) / atomics;
    lab->result->shown |= subgroups >= LAB_LEAST_EFFECT;
    lab_say(lab, "; subgroup operations run at %.1f times.", subgroups);
}

const lab_experiment lab_reduction = {
    .name = "reduction",
    .title = "A sum by atomics, shared memory and subgroups",
    .explanation =
        "Atomic additions to one word queue up. A tree in shared memory leaves one for each "
        "workgroup, but has a barrier at every level. Subgroup operations add within registers and "
        "need no barrier. Some compilers turn the first into the last.",
    .x_label = "words",
    .y_label = "G words/s",
    .log_y = true,
    .run = run};
