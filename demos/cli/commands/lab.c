#include "lab/lab.h"

#include "io/output.h"

enum { MOST_EXPERIMENTS = 32, QUEUES = 3 /* for `overlap` */ };

static int as_json, quick, list_only;
static char *page_path;

static int list_experiments(void) {
    for (size_t i = 0; lab_experiments[i]; i++)
        printf("%-12s %s\n", lab_experiments[i]->name, lab_experiments[i]->title);
    return CLI_OK;
}

static int refuse_name(const char *name) {
    char choices[512] = "";
    for (size_t i = 0, length = 0; lab_experiments[i]; i++, length = strlen(choices))
        snprintf(choices + length, sizeof choices - length, " %s", lab_experiments[i]->name);
    return cli_usage("no experiment is called '%s'; there are:%s", name, choices);
}

/* Fills in the experiments of `results`: each that is named, once, or else all. */
static int choose(const char **names, size_t name_count, lab_result *results, size_t *count) {
    bool named[MOST_EXPERIMENTS] = {false};
    for (size_t n = 0; n < name_count; n++) {
        size_t i = 0;
        while (lab_experiments[i] && strcmp(lab_experiments[i]->name, names[n]) != 0) i++;
        if (!lab_experiments[i]) return refuse_name(names[n]);
        named[i] = true;
    }
    for (size_t i = 0; lab_experiments[i]; i++)
        if (named[i] || name_count == 0) results[(*count)++].experiment = lab_experiments[i];
    return CLI_OK;
}

static wpl_result save_page(const wpl_device_info *info, const lab_result *results, size_t count) {
    output_set outputs = {0};
    FILE *page = output_open(&outputs, page_path);
    if (page) lab_write_html(page, info, results, count);
    return output_finish(&outputs, page ? WPL_OK : wpl_last_result());
}

static int run_experiments(lab_bench *lab, lab_result *results, size_t count) {
    int status = CLI_OK;
    cli_note("measuring %s%s", lab->info->name,
             lab->software ? ", a software driver: the figures describe a CPU" : "");
    for (size_t i = 0; i < count; i++) {
        const lab_experiment *experiment = results[i].experiment;
        cli_note("[%zu/%zu] %s", i + 1, count, experiment->name);
        lab_run(lab, experiment, &results[i]);
        if (!as_json) lab_print(&results[i]);
        if (results[i].wrong) status = cli_fail("%s: %s", experiment->name, results[i].sentence);
    }
    if (as_json && cli_print_json(lab_json(lab->info, results, count)) != CLI_OK) return CLI_FAILED;
    if (status == CLI_OK && page_path && save_page(lab->info, results, count) != WPL_OK)
        return cli_fail_engine();
    return status;
}

static int run_lab(const char **operands, size_t operand_count) {
    if (list_only) return list_experiments();
    lab_result results[MOST_EXPERIMENTS] = {{0}};
    size_t count = 0;
    int status = choose(operands, operand_count, results, &count);
    if (status != CLI_OK) return status;
    if (page_path && output_check(page_path) != WPL_OK) return cli_fail_engine();
    wpl_device_desc desc = cli_device_desc();
    desc.queue_count = QUEUES;
    wpl_device *device = wpl_device_open(&desc);
    if (!device) return cli_fail_engine();

    lab_bench lab;
    status = lab_open(&lab, device, quick) == WPL_OK ? run_experiments(&lab, results, count)
                                                     : cli_fail_engine();
    lab_close(&lab);
    wpl_device_close(device);
    for (size_t i = 0; i < count; i++) json_decref(results[i].figures);
    return status;
}

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    {"html", 0, POPT_ARG_STRING, &page_path, 0, "write a page with charts", "FILE"},
    {"quick", 0, POPT_ARG_NONE, &quick, 0, "take rough figures from small, single runs", NULL},
    {"list", 0, POPT_ARG_NONE, &list_only, 0, "list the experiments", NULL},
    POPT_TABLEEND};

const cli_command lab_command = {"lab", "[EXPERIMENT...]",
                                 "measure on this GPU the effects that GPU courses teach", options,
                                 run_lab};
