#include "lab/lab.h"

static double peak_rate(lab_bench *lab, wpl_type type) {
    lab_series *series = lab_add_series(lab, wpl_type_name(type));
    for (uint32_t fraction = 1 << 10; fraction > 0; fraction /= lab->quick ? 2 : 4) {
        const uint32_t threads = lab->threads / fraction;
        if (threads < lab->group) continue;
        const double seconds = lab_time_arithmetic(lab, type, threads, lab_full_unroll(lab));
        lab_add_point(series, threads, 1e-9 * LAB_ARITHMETIC_FLOPS * threads / seconds);
    }
    return lab_figure(lab, wpl_type_name(type), lab_peak(series));
}

static void compare_with_f32(lab_bench *lab, wpl_type type, wpl_feature feature, double f32_rate) {
    if (!lab->info->has[feature]) {
        lab_say(lab, "; the device has no %s", wpl_type_name(type));
        return;
    }
    const double ratio = peak_rate(lab, type) / f32_rate;
    lab->result->shown |= ratio >= LAB_LEAST_EFFECT || 1 / ratio >= LAB_LEAST_EFFECT;
    lab_say(lab, "; %s runs at %.2f times that", wpl_type_name(type), ratio);
}

static void run(lab_bench *lab) {
    const double f32_rate = peak_rate(lab, WPL_F32);
    lab_say(lab, "f32 reaches %.1f GFLOP/s", f32_rate);
    compare_with_f32(lab, WPL_F16, WPL_FEATURE_F16, f32_rate);
    compare_with_f32(lab, WPL_F64, WPL_FEATURE_F64, f32_rate);
    lab_say(lab, ".");
}

const lab_experiment lab_precision = {
    .name = "precision",
    .title = "f16, f32 and f64",
    .explanation =
        "Many GPUs do two f16 operations for the price of one in f32. For f64, those built for "
        "science run at half speed, and those built for games at a sixteenth or less.",
    .x_label = "threads",
    .y_label = "GFLOP/s",
    .run = run};
