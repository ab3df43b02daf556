/* The lab's results as a page. */
#include "lab.h"

#include "report/chart.h"
#include "report/page.h"

static void write_chart(FILE *out, const lab_result *result) {
    const lab_experiment *experiment = result->experiment;
    chart_series series[LAB_MAX_SERIES];
    for (size_t i = 0; i < result->series_count; i++) {
        const lab_series *measured = &result->series[i];
        series[i] = (chart_series){measured->name, measured->x, measured->y, measured->count,
                                   .color = (chart_color)i};
    }
    chart_plot(out, &(chart_desc){
                        .title = experiment->title,
                        .x = {experiment->x_label, CHART_LOG2},
                        .y = {experiment->y_label, experiment->log_y ? CHART_LOG10 : CHART_LINEAR},
                        .series = series,
                        .series_count = result->series_count});
}

static void write_result(FILE *out, const lab_result *result) {
    fprintf(out, "<section class='card' id='%s'>\n", result->experiment->name);
    page_element(out, "h3", result->experiment->title);
    page_element(out, "p", result->experiment->explanation);
    if (!result->wrong) write_chart(out, result);
    fputs("<p>", out);
    page_element(out, "strong", result->sentence);
    fputs("</p>\n", out);
    if (!result->shown)
        page_element(out, "p class='note'", result->wrong ? "This experiment failed." : LAB_ABSENT);
    fputs("</section>\n", out);
}

void lab_write_html(FILE *out, const wpl_device_info *info, const lab_result *results,
                    size_t count) {
    page_begin(out, "What makes this GPU fast, and what slows it");
    fputs("<p class='lead'>Measured by <code>warpline lab</code> on ", out);
    page_text(out, info->name);
    fputs(", with ", out);
    page_text(out, info->driver);
    fputs(". The output of every kernel was compared with the CPU's.</p>\n", out);
    if (info->kind == WPL_DEVICE_SOFTWARE)
        page_element(out, "p class='note'",
                     "This is a software driver: the figures describe a CPU.");
    fputs("<div class='grid'>\n", out);
    for (size_t i = 0; i < count; i++) write_result(out, &results[i]);
    fputs("</div>\n", out);
    page_end(out);
}
