/* Charts as SVG, sized to read on a phone, and coloured by chart.css. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include <stdbool.h>
#include <stdio.h>

/* Each has a marker shape of its own too. */
typedef enum chart_color { CHART_BLUE, CHART_ORANGE, CHART_GREEN, CHART_GREY } chart_color;

typedef enum chart_style { CHART_LINE_AND_MARKS, CHART_MARKS, CHART_DASHES } chart_style;

/* A point that is not finite, or not above 0 on a logarithmic axis, is left out. */
typedef struct chart_series {
    const char *name; /* NULL keeps it out of the legend */
    const double *x, *y;
    size_t count;
    const char *const *labels; /* optional: one for each point */
    chart_color color;
    chart_style style;
} chart_series;

typedef enum chart_scale {
    CHART_LINEAR, /* from 0 */
    CHART_LOG10,
    CHART_LOG2
} chart_scale;

typedef struct chart_axis {
    const char *title;
    chart_scale scale;
} chart_axis;

typedef struct chart_desc {
    const char *title; /* for screen readers */
    chart_axis x, y;
    const chart_series *series;
    size_t series_count;
    double height;   /* against a width of 400; default: 260 */
    bool standalone; /* a file of its own, not a part of a page */
} chart_desc;

void chart_plot(FILE *out, const chart_desc *chart);

/* One row for each name, with point i of each series on row i: only x is read. A band joins each
 * point to that of the series before it, unless either is CHART_MARKS. */
void chart_rows(FILE *out, const chart_desc *chart, const char *const *names,
                const char *const *remarks);

#endif
