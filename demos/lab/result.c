/* An experiment's result: building it, and writing it as text and as JSON. */
#include "lab.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>

enum { LINE_WIDTH = 80, BAR_WIDTH = 52 };

lab_series *lab_add_series(lab_bench *lab, const char *name) {
    assert(lab->result->series_count < LAB_MAX_SERIES);
    lab_series *series = &lab->result->series[lab->result->series_count++];
    series->name = name;
    return series;
}

void lab_add_point(lab_series *series, double x, double y) {
    assert(series->count < LAB_MAX_POINTS);
    series->x[series->count] = x;
    series->y[series->count++] = y;
}

double lab_peak(const lab_series *series) {
    double peak = 0;
    for (size_t i = 0; i < series->count; i++) peak = fmax(peak, series->y[i]);
    return peak;
}

double lab_crossing(const lab_series *a, const lab_series *b) {
    double x = 0;
    for (size_t i = a->count; i > 0 && a->y[i - 1] < b->y[i - 1]; i--) x = a->x[i - 1];
    return x;
}

double lab_figure(lab_bench *lab, const char *name, double value) {
    json_object_set_new(lab->result->figures, name, json_real(value));
    return value;
}

void lab_say(lab_bench *lab, const char *format, ...) {
    char *sentence = lab->result->sentence;
    const size_t length = strlen(sentence);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence + length, sizeof lab->result->sentence - length, format, arguments);
    va_end(arguments);
}

static const char *verdict(const lab_result *result) {
    return result->wrong ? "wrong" : result->shown ? "shown" : "absent";
}

static void print_paragraph(const char *text) {
    while (*text) {
        size_t length = strlen(text);
        if (length > LINE_WIDTH)
            for (length = LINE_WIDTH; length > 1 && text[length] != ' ';) length--;
        printf("%.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_chart(const lab_result *result) {
    const lab_experiment *experiment = result->experiment;
    double low = INFINITY, high = 0;
    for (size_t s = 0; s < result->series_count; s++)
        for (size_t i = 0; i < result->series[s].count; i++) {
            low = fmin(low, result->series[s].y[i] / 2);
            high = fmax(high, result->series[s].y[i]);
        }
    printf("\n  %s against %s%s\n", experiment->y_label, experiment->x_label,
           experiment->log_y ? " (logarithmic bars)" : "");
    for (size_t s = 0; s < result->series_count; s++) {
        const lab_series *series = &result->series[s];
        printf("  %s\n", series->name);
        for (size_t i = 0; i < series->count; i++) {
            const double x = series->x[i], y = series->y[i];
            const double share = experiment->log_y ? log(y / low) / log(high / low) : y / high;
            printf("  %10.*f |", x == floor(x) ? 0 : 2, x);
            for (long filled = lround(share * BAR_WIDTH); filled > 0; filled--) putchar('#');
            printf(" %.*f\n", y < 10 ? 2 : y < 100 ? 1 : 0, y);
        }
    }
    putchar('\n');
}

void lab_print(const lab_result *result) {
    printf("== %s: %s\n", result->experiment->name, result->experiment->title);
    print_paragraph(result->experiment->explanation);
    if (result->wrong)
        puts("WRONG:");
    else
        print_chart(result);
    print_paragraph(result->sentence);
    if (!result->wrong && !result->shown) puts(LAB_ABSENT);
    putchar('\n');
    fflush(stdout);
}

static json_t *series_json(const lab_series *series) {
    json_t *points = json_array();
    for (size_t i = 0; i < series->count; i++)
        json_array_append_new(points, json_pack("[ff]", series->x[i], series->y[i]));
    return json_pack("{ss so}", "name", series->name, "points", points);
}

static json_t *result_json(const lab_result *result) {
    const lab_experiment *experiment = result->experiment;
    json_t *series = json_array();
    for (size_t i = 0; i < result->series_count; i++)
        json_array_append_new(series, series_json(&result->series[i]));
    return json_pack("{ss ss ss sb ss sO ss ss so}", "name", experiment->name, "title",
                     experiment->title, "effect", verdict(result), "ok", !result->wrong, "sentence",
                     result->sentence, "figures", result->figures, "x", experiment->x_label, "y",
                     experiment->y_label, "series", series);
}

json_t *lab_json(const wpl_device_info *info, const lab_result *results, size_t count) {
    json_t *experiments = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(experiments, result_json(&results[i]));
    return json_pack("{ss ss sb so}", "device", info->name, "driver", info->driver, "software",
                     info->kind == WPL_DEVICE_SOFTWARE, "experiments", experiments);
}
