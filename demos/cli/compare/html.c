/* The comparison as a page. */
#include "compare.h"

#include "report/chart.h"
#include "report/page.h"

#include <math.h>

static const chart_color colors[BACKEND_COUNT] = {CHART_GREY, CHART_ORANGE, CHART_GREEN,
                                                  CHART_BLUE};
static const char *const titles[BACKEND_COUNT] = {"CPU", "legacy", "control", "Vulkan"};

static void put_phrase(FILE *out, const char *tag, phrase words) {
    if (*words.text) page_element(out, tag, words.text);
}

static backend_id baseline(const comparison *all) {
    return all->rig.gl ? BACKEND_LEGACY : BACKEND_CPU;
}

void compare_write_summary(FILE *out, const comparison *all, bool standalone) {
    double speeds[BACKEND_COUNT][COMPARE_MAX_ENTRIES];
    const char *names[COMPARE_MAX_ENTRIES], *remarks[COMPARE_MAX_ENTRIES];
    phrase totals[COMPARE_MAX_ENTRIES];
    for (size_t i = 0; i < all->entry_count; i++) {
        for (backend_id which = 0; which < BACKEND_COUNT; which++)
            speeds[which][i] = gain(all->entries[i].trials, baseline(all), which);
        const phrase total = phrase_number(speeds[BACKEND_VULKAN][i]);
        totals[i] = phrase_format("%s%s", total.text,
                                  isfinite(speeds[BACKEND_VULKAN][i]) ? "\xc3\x97" : "");
        names[i] = all->entries[i].source ? "your kernel" : all->entries[i].workload->name;
        remarks[i] = totals[i].text;
    }
    chart_series series[BACKEND_COUNT];
    for (backend_id which = 0; which < BACKEND_COUNT; which++)
        series[which] =
            (chart_series){.name = titles[which],
                           .x = speeds[which],
                           .count = all->entry_count,
                           .color = colors[which],
                           .style = which == BACKEND_CPU ? CHART_MARKS : CHART_LINE_AND_MARKS};
    const phrase axis = phrase_format("speed, where %s is 1", titles[baseline(all)]);
    chart_rows(out,
               &(chart_desc){.title = "The speed of each back end on each workload",
                             .x = {axis.text, CHART_LOG10},
                             .series = series,
                             .series_count = BACKEND_COUNT,
                             .standalone = standalone},
               names, remarks);
}

typedef struct roof {
    double x[3], y[3];
} roof;

static roof roof_of(ceiling most, double left, double right) {
    const double ridge = fmin(fmax(most.flops / most.bytes, left), right);
    roof line = {{left, ridge, right}, {0}};
    for (int i = 0; i < 3; i++) line.y[i] = 1e-9 * fmin(most.flops, most.bytes * line.x[i]);
    return line;
}

static void put_roofline(FILE *out, const comparison *all) {
    const backend_id best = all->rig.gpu ? BACKEND_VULKAN : baseline(all);
    double intensity[COMPARE_MAX_ENTRIES], rates[BACKEND_COUNT][COMPARE_MAX_ENTRIES];
    double left = 0.1, right = 100;
    const char *names[COMPARE_MAX_ENTRIES];
    for (size_t i = 0; i < all->entry_count; i++) {
        const compare_trial *trial = all->entries[i].trials;
        intensity[i] = trial->flops / trial->bytes;
        names[i] = all->entries[i].workload->name;
        for (backend_id which = 0; which < BACKEND_COUNT; which++)
            rates[which][i] = throughput(trial, which) * trial->flops / trial->items;
        left = fmin(left, intensity[i] / 40);
        right = fmax(right, intensity[i] * 2);
    }
    const roof device = roof_of(device_ceiling(all, best), left, right);
    const roof fragments = roof_of(backend_ceiling(all, BACKEND_LEGACY), left, right);
    const chart_series series[] = {
        {"device's roof", device.x, device.y, 3, NULL, colors[best], CHART_DASHES},
        {"fragment roof", fragments.x, fragments.y, 3, NULL, CHART_ORANGE, CHART_DASHES},
        {titles[best], intensity, rates[best], all->entry_count, names, colors[best], CHART_MARKS},
        {"legacy", intensity, rates[BACKEND_LEGACY], all->entry_count, NULL, CHART_ORANGE,
         CHART_MARKS}};
    fputs("<section class='card' id='roofline'><h2>Against the roof</h2>\n", out);
    chart_plot(out, &(chart_desc){.title = "Roofline",
                                  .x = {"operations for each byte that must move", CHART_LOG10},
                                  .y = {"billions of operations a second", CHART_LOG10},
                                  .series = series,
                                  .series_count = WPL_COUNT(series) - (best != BACKEND_VULKAN),
                                  .height = 364});
    page_element(
        out, "p class='aside'",
        "Memory limits a workload on the left, and arithmetic one on the right. Both roofs were "
        "measured in this run, the sloping part with axpby, so a workload that only reads can pass "
        "it. Each legacy point is in line with its Vulkan point.");
    fputs("</section>\n", out);
}

static void put_sweep(FILE *out, const compare_entry *entry) {
    enum { MOVED = BACKEND_COUNT };
    double sizes[COMPARE_MAX_TRIALS], rates[BACKEND_COUNT + 1][COMPARE_MAX_TRIALS];
    for (size_t i = 0; i < entry->trial_count; i++) {
        const compare_trial *trial = &entry->trials[i];
        const measurement *vulkan = &trial->on[BACKEND_VULKAN];
        sizes[i] = (double)trial->size[0];
        for (backend_id which = 0; which < BACKEND_COUNT; which++)
            rates[which][i] = throughput(trial, which);
        rates[MOVED][i] = rates[BACKEND_VULKAN][i] * vulkan->seconds / vulkan->with_transfers;
    }
    chart_series series[BACKEND_COUNT + 1];
    for (int i = 0; i <= MOVED; i++)
        series[i] = (chart_series){i < MOVED ? titles[i] : "with transfers",
                                   sizes,
                                   rates[i],
                                   entry->trial_count,
                                   NULL,
                                   colors[i < MOVED ? i : BACKEND_VULKAN],
                                   i < MOVED ? CHART_LINE_AND_MARKS : CHART_DASHES};
    chart_plot(out, &(chart_desc){.title = "Throughput against size",
                                  .x = {"size", CHART_LOG2},
                                  .y = {entry->workload->unit, CHART_LOG10},
                                  .series = series,
                                  .series_count = WPL_COUNT(series),
                                  .height = 220});
}

static void put_table(FILE *out, const comparison *all, const compare_entry *entry) {
    fputs("<div class='scroll'><table><thead><tr><th></th>", out);
    for (int column = 0; column < COMPARE_COLUMNS; column++)
        page_element(out, "th", column_titles[column]);
    fputs("</tr></thead><tbody>\n", out);
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        const measurement *result = &entry->trials[0].on[which];
        fprintf(out, "<tr><th class='c%d'>%s</th>", colors[which], titles[which]);
        if (*result->reason)
            put_phrase(out, "td colspan='7'",
                       phrase_format("%s: %s",
                                     result->outcome == OUTCOME_FAILED ? "failed" : "absent",
                                     result->reason));
        for (int column = 0; column < COMPARE_COLUMNS && !*result->reason; column++)
            put_phrase(out, "td", phrase_cell(all, entry, which, column));
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

static void put_shader(FILE *out, const char *side, const char *path) {
    const phrase caption = phrase_format("%s: shaders/%s", side, path);
    page_source(out, caption.text, workload_shader(path));
}

static void put_entry(FILE *out, const comparison *all, const compare_entry *entry) {
    const workload_spec *workload = entry->workload;
    const phrase size = phrase_size(entry);
    fprintf(out, "<section class='card workload' id='%s'><h2>",
            entry->source ? "kernel" : workload->name);
    page_text(out, workload->title);
    put_phrase(out, "small", phrase_format(" %s, %s", workload->name, size.text));
    fputs("</h2>\n<div class='grid'><div>\n", out);
    put_phrase(out, "p class='lead'", phrase_gain(entry));
    page_element(out, "p", workload->lesson);
    put_phrase(out, "p class='aside'", phrase_crossover(entry));
    fputs("</div>\n", out);
    if (entry->trial_count > 1) put_sweep(out, entry);
    fputs("</div>\n", out);
    put_table(out, all, entry);
    fputs("<div class='grid'>\n", out);
    if (entry->source)
        page_source(out, "On every back end", entry->source);
    else
        put_shader(out, "Legacy and control", workload->legacy_shader);
    put_shader(out, "Vulkan", workload->vulkan_shader);
    fputs("</div></section>\n", out);
}

/* The geometric mean over the workloads that ran on all three GPU back ends. */
static double mean_gain(const comparison *all, backend_id before, backend_id after) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < all->entry_count; i++) {
        const compare_trial *trial = all->entries[i].trials;
        if (!isfinite(gain(trial, BACKEND_LEGACY, BACKEND_CONTROL) *
                      gain(trial, BACKEND_CONTROL, BACKEND_VULKAN)))
            continue;
        sum += log(gain(trial, before, after));
        count++;
    }
    return count > 1 ? exp(sum / count) : NAN;
}

static void put_introduction(FILE *out, const comparison *all) {
    const double hardware = mean_gain(all, BACKEND_LEGACY, BACKEND_CONTROL);
    const double model = mean_gain(all, BACKEND_CONTROL, BACKEND_VULKAN);
    const phrase means[] = {phrase_number(hardware * model), phrase_number(hardware),
                            phrase_number(model)};
    if (isfinite(hardware))
        put_phrase(
            out, "p class='lead'",
            phrase_format("On this machine Vulkan runs at %sx the speed of the old way, as a "
                          "geometric mean. The "
                          "hardware's share of that is %sx, and the programming model's %sx.",
                          means[0].text, means[1].text, means[2].text));
    page_element(
        out, "p",
        "Before compute shaders, people computed by drawing: a texture was an array, a fragment "
        "shader a kernel. The legacy back end works that way. The control runs the very same "
        "kernels "
        "as compute shaders, which separates what the hardware gives from what scatter, shared "
        "memory and subgroup operations give to Vulkan.");
    fputs("<dl>", out);
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        fprintf(out, "<dt class='c%d'>%s</dt>", colors[which], titles[which]);
        put_phrase(out, "dd", phrase_device(all, which));
    }
    fputs("</dl>\n", out);
    for (size_t i = 0; i < all->rig.note_count; i++)
        page_element(out, "p class='note'", all->rig.notes[i]);
}

void compare_write_page(FILE *out, const comparison *all) {
    const bool built_in = !all->entries[0].source;
    page_begin(out, "Computing on a GPU, then and now");
    put_introduction(out, all);
    fputs(
        "<div class='grid'><section class='card' id='summary'><h2>Where the gain comes from</h2>\n",
        out);
    compare_write_summary(out, all, false);
    page_element(
        out, "p class='aside'",
        "The green stretch, from legacy to control, is the hardware's share. The blue one, from "
        "control to Vulkan, is the model's; without a control it is both. Times leave transfers "
        "out.");
    fputs("</section>\n", out);
    if (built_in) put_roofline(out, all); /* nobody has counted a user's operations */
    fputs("</div>\n<nav>", out);
    for (size_t i = 0; built_in && i < all->entry_count; i++)
        fprintf(out, "<a href='#%s'>%s</a>", all->entries[i].workload->name,
                all->entries[i].workload->name);
    fputs("</nav>\n", out);
    for (size_t i = 0; i < all->entry_count; i++) put_entry(out, all, &all->entries[i]);
    put_phrase(
        out, "p class='aside'",
        phrase_format(
            "Made by warpline compare %s. A time is the median of up to %zu runs after a warm-up, "
            "and its "
            "spread is their interquartile range. Each result is checked, and its error is shown.",
            wpl_version(), all->runs));
    page_end(out);
}
