#include "chart.h"

#include "page.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 400, LEGEND_LINE = 16, AXIS_HEIGHT = 36, ROW_HEIGHT = 20, MAX_LABELS = 128 };

static const double LETTER_WIDTH = 5.5, LABEL_LETTER_WIDTH = 5.2, LABEL_HEIGHT = 10;

/* Positions are linear in values, or on a logarithmic axis in their exponents. */
typedef struct ruler {
    chart_scale scale;
    double low, high, step;
    double from, to; /* on the picture */
} ruler;

static double exponent(chart_scale scale, double value) {
    return scale == CHART_LINEAR ? value : scale == CHART_LOG2 ? log2(value) : log10(value);
}

static double place_exponent(const ruler *along, double value) {
    return along->from +
           (along->to - along->from) * (value - along->low) / (along->high - along->low);
}

static double place(const ruler *along, double value) {
    return place_exponent(along, exponent(along->scale, value));
}

static ruler fit(const chart_desc *chart, bool vertical, double from, double to) {
    ruler along = {vertical ? chart->y.scale : chart->x.scale, INFINITY, -INFINITY, 1, from, to};
    for (size_t s = 0; s < chart->series_count; s++) {
        const chart_series *series = &chart->series[s];
        for (size_t i = 0; i < series->count; i++) {
            const double value = exponent(along.scale, (vertical ? series->y : series->x)[i]);
            if (!isfinite(value)) continue;
            along.low = fmin(along.low, value);
            along.high = fmax(along.high, value);
        }
    }
    if (along.low > along.high) along.low = along.high = 0;
    if (along.scale == CHART_LINEAR) along.low = fmin(along.low, 0);
    if (along.high == along.low) along.high++;
    if (along.scale == CHART_LINEAR) {
        const double rough = (along.high - along.low) / 6, power = pow(10, floor(log10(rough)));
        along.step = power * (rough > 5 * power   ? 10
                              : rough > 2 * power ? 5
                              : rough > power     ? 2
                                                  : 1);
        along.high = along.step * ceil(along.high / along.step);
        return along;
    }
    /* A short range is widened to whole powers, so that it has ticks; a long one gets a margin. */
    const double margin = 0.04 * (along.high - along.low);
    const bool is_short = along.high - along.low < 2;
    along.step = ceil((along.high - along.low) / 8);
    along.low = is_short ? floor(along.low) : along.low - margin;
    along.high = is_short ? ceil(along.high) : along.high + margin;
    return along;
}

static void put_tick_text(FILE *out, chart_scale scale, double tick) {
    const double thousand = scale == CHART_LOG2 ? 1024 : 1000;
    double value = scale == CHART_LINEAR ? tick : pow(scale == CHART_LOG2 ? 2 : 10, tick);
    const char *prefix = scale == CHART_LOG2 ? " KMGT" : " kMGT";
    for (; value >= thousand && prefix[1]; prefix++) value /= thousand;
    fprintf(out, "%g%.*s</text>\n", value, *prefix != ' ', prefix);
}

/* Grid lines from `near`, the side with the numbers, to `far`. */
static void put_ticks(FILE *out, const ruler *along, bool vertical, double near, double far) {
    const double slack = 1e-9;
    for (int i = (int)ceil(along->low / along->step - slack);
         i <= along->high / along->step + slack; i++) {
        const double at = place_exponent(along, i * along->step);
        if (vertical)
            fprintf(out,
                    "<path class='rule' d='M%.1f %.1fH%.1f'/><text x='%.1f' y='%.1f' "
                    "text-anchor='end'>",
                    near, at, far, near - 5, at + 4);
        else
            fprintf(out,
                    "<path class='rule' d='M%.1f %.1fV%.1f'/><text x='%.1f' y='%.1f' "
                    "text-anchor='middle'>",
                    at, near, far, at, near + 14);
        put_tick_text(out, along->scale, i * along->step);
    }
}

static void put_text(FILE *out, const char *attributes, double x, double y, const char *text) {
    char tag[160];
    snprintf(tag, sizeof tag, "text x='%.1f' y='%.1f' %s", x, y, attributes);
    if (text) page_element(out, tag, text);
}

static void put_mark(FILE *out, chart_color color, double x, double y) {
    static const char *const shapes[] = {"m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0",
                                         "m-3.4-3.4h6.8v6.8h-6.8z", "m0-4.4l4.2 7.6h-8.4z",
                                         "m0-4.4l4.4 4.4-4.4 4.4-4.4-4.4z"};
    if (isfinite(x) && isfinite(y))
        fprintf(out, "<path class='mark c%d' d='M%.1f %.1f%s'/>\n", color, x, y, shapes[color]);
}

/* Returns the height that it takes. With no file, only measures. */
static double put_legend(FILE *out, const chart_desc *chart) {
    double x = 8, y = 12;
    for (size_t s = 0; s < chart->series_count; s++) {
        const chart_series *series = &chart->series[s];
        if (!series->name) continue;
        const double width = 32 + LETTER_WIDTH * (double)strlen(series->name);
        if (x + width > WIDTH + 10) {
            x = 8;
            y += LEGEND_LINE;
        }
        if (out && series->style == CHART_DASHES)
            fprintf(out, "<path class='line dashed c%d' d='M%.1f %.1fh11'/>", series->color, x, y);
        else if (out)
            put_mark(out, series->color, x + 6, y);
        if (out) put_text(out, "class='strong'", x + 15, y + 4, series->name);
        x += width;
    }
    return y + LEGEND_LINE;
}

static void begin(FILE *out, const chart_desc *chart, double height, const ruler *x, double top) {
    fprintf(
        out,
        "<svg xmlns='http://www.w3.org/2000/svg' class='chart' viewBox='0 0 %d %.0f' role='img'",
        WIDTH, height);
    if (chart->standalone) fprintf(out, " width='%.0f' height='%.0f'", 1.4 * WIDTH, 1.4 * height);
    fputs(">\n", out);
    page_element(out, "title", chart->title);
    if (chart->standalone)
        fprintf(out,
                "<style>\n%s</style>\n<rect class='paper' width='100%%' height='100%%' rx='6'/>\n",
                page_style("chart.css"));
    put_legend(out, chart);
    put_ticks(out, x, false, height - AXIS_HEIGHT, top);
    put_text(out, "text-anchor='middle'", (x->from + x->to) / 2, height - 6, chart->x.title);
}

typedef struct box {
    double left, top, right, bottom;
} box;

typedef struct plot {
    FILE *out;
    ruler x, y;
    box taken[MAX_LABELS]; /* by marks and labels */
    size_t taken_count;
} plot;

static void take(plot *area, box room) {
    if (area->taken_count < MAX_LABELS) area->taken[area->taken_count++] = room;
}

static double crowding(const plot *area, box room) {
    double covered = room.left < area->x.from || room.right > WIDTH ? 1e6 : 0;
    for (size_t i = 0; i < area->taken_count; i++) {
        const box *other = &area->taken[i];
        covered += fmax(0, fmin(room.right, other->right) - fmax(room.left, other->left)) *
                   fmax(0, fmin(room.bottom, other->bottom) - fmax(room.top, other->top));
    }
    return covered;
}

/* On the side of its point where it covers least. */
static void put_label(plot *area, double x, double y, const char *text) {
    static const double sides[][2] = {{1, 0},  {-1, 0},  {0, -1}, {0, 1},
                                      {1, -1}, {-1, -1}, {1, 1},  {-1, 1}};
    const double half = LABEL_LETTER_WIDTH * (double)strlen(text) / 2;
    box best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const double centre = x + sides[i][0] * (half + (sides[i][1] == 0 ? 6 : 2));
        const double top =
            y + sides[i][1] * (LABEL_HEIGHT - fabs(sides[i][0]) * 3) - LABEL_HEIGHT / 2;
        const box room = {centre - half, top, centre + half, top + LABEL_HEIGHT};
        if (crowding(area, room) >= least) continue;
        least = crowding(area, room);
        best = room;
    }
    take(area, best);
    /* The width is a guess, so the end that is nearest the point is the one to fix. */
    if (best.left > x)
        put_text(area->out, "class='label'", best.left, best.bottom - 2, text);
    else if (best.right < x)
        put_text(area->out, "class='label' text-anchor='end'", best.right, best.bottom - 2, text);
    else
        put_text(area->out, "class='label' text-anchor='middle'", x, best.bottom - 2, text);
}

typedef enum layer { LINES, MARKS, LABELS } layer;

static void put_layer(plot *area, const chart_series *series, layer which) {
    if (series->style == (which == LINES ? CHART_MARKS : CHART_DASHES)) return;
    if (which == LINES)
        fprintf(area->out, "<polyline class='line c%d%s' points='", series->color,
                series->style == CHART_DASHES ? " dashed" : "");
    for (size_t i = 0; i < series->count; i++) {
        const double x = place(&area->x, series->x[i]), y = place(&area->y, series->y[i]);
        if (!isfinite(x) || !isfinite(y)) continue;
        if (which == LINES) fprintf(area->out, "%.1f,%.1f ", x, y);
        if (which == MARKS) put_mark(area->out, series->color, x, y);
        if (which == MARKS) take(area, (box){x - 4, y - 4, x + 4, y + 4});
        if (which == LABELS && series->labels) put_label(area, x, y, series->labels[i]);
    }
    if (which == LINES) fputs("'/>\n", area->out);
}

void chart_plot(FILE *out, const chart_desc *chart) {
    enum { LEFT = 54, RIGHT = WIDTH - 14 };
    const double height = chart->height > 0 ? chart->height : 260, top = put_legend(NULL, chart);
    plot area = {.out = out,
                 .x = fit(chart, false, LEFT, RIGHT),
                 .y = fit(chart, true, height - AXIS_HEIGHT, top)};
    begin(out, chart, height, &area.x, top);
    put_ticks(out, &area.y, true, LEFT, RIGHT);
    put_text(out, "text-anchor='middle' transform='rotate(-90)'", -(area.y.from + top) / 2, 11,
             chart->y.title);
    for (layer which = LINES; which <= LABELS; which++)
        for (size_t s = 0; s < chart->series_count; s++) put_layer(&area, &chart->series[s], which);
    fputs("</svg>\n", out);
}

static void put_row(FILE *out, const chart_desc *chart, const ruler *x, size_t row, double y) {
    double previous = NAN;
    for (size_t s = 0; s < chart->series_count; s++) {
        const chart_series *series = &chart->series[s];
        const double at = place(x, series->x[row]);
        if (series->style == CHART_MARKS || !isfinite(at)) continue;
        if (isfinite(previous))
            fprintf(out, "<path class='band c%d' d='M%.1f %.1fH%.1f'/>", series->color, previous, y,
                    at);
        previous = at;
    }
    for (size_t s = 0; s < chart->series_count; s++)
        put_mark(out, chart->series[s].color, place(x, chart->series[s].x[row]), y);
}

void chart_rows(FILE *out, const chart_desc *chart, const char *const *names,
                const char *const *remarks) {
    enum { LEFT = 80, RIGHT = WIDTH - 56 };
    const size_t rows = chart->series_count ? chart->series[0].count : 0;
    const double top = put_legend(NULL, chart);
    const ruler x = fit(chart, false, LEFT, RIGHT);
    begin(out, chart, top + ROW_HEIGHT * (double)rows + AXIS_HEIGHT, &x, top);
    for (size_t row = 0; row < rows; row++) {
        const double y = top + ROW_HEIGHT * ((double)row + 0.5);
        put_text(out, "class='strong' text-anchor='end'", LEFT - 8, y + 4, names[row]);
        put_text(out, "class='strong' text-anchor='end'", WIDTH - 8, y + 4, remarks[row]);
        put_row(out, chart, &x, row, y);
    }
    fputs("</svg>\n", out);
}
