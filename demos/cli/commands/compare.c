#include "cli/compare/compare.h"

#include "io/output.h"
#include "workloads/support/gather.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { MAX_KERNEL_SIZE = 1 << 20, SMALLEST_SWEPT_BYTES = 16 << 10 };

/* Seconds of timed runs for each back end, beyond the three that it always gets. */
static const double MAIN_BUDGET = 0.1, SWEEP_BUDGET = 0.005;

static char *size_text, *page_path, *chart_path, *kernel_path;
static int as_json, no_sweep, runs = 20;
static double tolerance = 1e-3;

/* A whole number or a power, as in 4096 or 2^12; 0 for anything else. */
static size_t read_count(const char *text, char **end) {
    if (!isdigit((unsigned char)*text)) return 0;
    const unsigned long long base = strtoull(text, end, 10);
    unsigned long long count = base;
    if (**end == '^' && isdigit((unsigned char)(*end)[1])) {
        unsigned long long power = strtoull(*end + 1, end, 10);
        for (count = 1; power > 0 && base > 1 && count <= WORKLOAD_MAX_VALUES; power--)
            count *= base;
    }
    return base > 0 && base <= WORKLOAD_MAX_VALUES && count <= WORKLOAD_MAX_VALUES ? (size_t)count
                                                                                   : 0;
}

static int read_size(const comparison *all, size_t size[3]) {
    char *end = size_text;
    size_t numbers = 0;
    do size[numbers] = read_count(end + (numbers > 0), &end);
    while (size[numbers++] > 0 && numbers < 3 && tolower((unsigned char)*end) == 'x');
    if (size[numbers - 1] == 0 || *end)
        return cli_usage(
            "--size takes numbers from 1 to 2^30, such as 4096, 2^20 or 64x64x70000, not '%s'",
            size_text);
    for (size_t i = 0; i < all->entry_count; i++) {
        const workload_spec *workload = all->entries[i].workload;
        size_t most = 1;
        for (const char *letter = workload->size_meaning; *letter; letter++) most += *letter == 'x';
        if (numbers > most)
            return cli_usage("the size of %s is %s", workload->name, workload->size_meaning);
    }
    return CLI_OK;
}

static int refuse_workload(const char *name) {
    phrase known = {""};
    for (size_t i = 0; i < workload_count(); i++)
        known = phrase_format("%s%s%s", known.text, i ? ", " : "", workload_at(i)->name);
    return cli_usage("there is no workload '%s'; there is %s", name, known.text);
}

static int choose_workloads(comparison *all, const char **names, size_t count) {
    for (size_t i = 0; i < (count ? count : workload_count()); i++) {
        const workload_spec *chosen = count ? workload_named(names[i]) : workload_at(i);
        if (!chosen) return refuse_workload(names[i]);
        size_t place = 0;
        while (place < all->entry_count && all->entries[place].workload != chosen) place++;
        if (place == all->entry_count) all->entries[all->entry_count++].workload = chosen;
    }
    return CLI_OK;
}

static int choose_kernel(comparison *all, gather_kernel *kernel, const char **settings,
                         size_t count) {
    static char text[MAX_KERNEL_SIZE + 2];
    FILE *file = fopen(kernel_path, "rb");
    const size_t length = file ? fread(text, 1, MAX_KERNEL_SIZE + 1, file) : 0;
    const int error = !file || ferror(file) ? errno : 0;
    if (file) fclose(file);
    if (error) return cli_fail("cannot read %s: %s", kernel_path, strerror(error));
    if (length > MAX_KERNEL_SIZE)
        return cli_fail("%s is larger than the limit of 1 MiB", kernel_path);
    if (strlen(text) < length) return cli_fail("%s is not UTF-8 text", kernel_path);
    const char *source = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    if (!strstr(source, "gather"))
        return cli_fail("%s must define vec4 gather(ivec2 at)", kernel_path);
    const wpl_result result = gather_kernel_init(kernel, kernel_path, source, settings, count);
    if (result != WPL_OK)
        return (result == WPL_ERROR_ARGUMENT ? cli_usage : cli_fail)("%s: %s", kernel_path,
                                                                     wpl_last_error());
    kernel->workload.tolerance = tolerance;
    all->entries[all->entry_count].source = source;
    all->entries[all->entry_count++].workload = &kernel->workload;
    return CLI_OK;
}

static int run_trial(comparison *all, compare_trial *trial, const workload_spec *workload,
                     const size_t size[3], double budget) {
    const size_t usual[3] = {all->rig.any_software ? workload->software_size : workload->gpu_size};
    if (trial_run(trial, &all->rig, workload, size && size[0] ? size : usual, all->runs, budget) !=
        WPL_OK)
        return cli_fail("%s: %s", workload->name, wpl_last_error());
    return CLI_OK;
}

/* Returns how many there are. */
static size_t tell_faults(const compare_trial *trial, const workload_spec *workload) {
    size_t faults = 0;
    bool wrong = false;
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        const measurement *result = &trial->on[which];
        if (result->outcome == OUTCOME_FAILED)
            cli_note("%s on %s: %s", workload->name, backend_names[which], result->reason);
        if (result->outcome == OUTCOME_WRONG)
            cli_note("%s on %s is wrong at size %zu: its error is %.1e, and may be %.1e",
                     workload->name, backend_names[which], trial->size[0], result->error,
                     workload->tolerance);
        faults += result->outcome >= OUTCOME_WRONG;
        wrong |= result->outcome == OUTCOME_WRONG;
    }
    if (wrong && workload->portable)
        cli_note("a kernel's results must be finite and its reads inside the arrays; if only "
                 "rounding parts them, raise --tolerance");
    return faults;
}

static int run_entry(comparison *all, compare_entry *entry, const size_t size[3], size_t *faults) {
    const workload_spec *workload = entry->workload;
    compare_trial *trial = entry->trials;
    if (workload == workload_named("axpby") && !size[0])
        *trial = all->memory;
    else if (run_trial(all, trial, workload, size, MAIN_BUDGET) != CLI_OK)
        return CLI_FAILED;
    size_t found = tell_faults(trial, workload);
    for (entry->trial_count = 1; entry->trial_count < COMPARE_MAX_TRIALS; entry->trial_count++) {
        const size_t smaller[3] = {trial->size[0] / workload->sweep_factor};
        if (found || no_sweep || size[0] || trial->bytes < SMALLEST_SWEPT_BYTES) break;
        if (run_trial(all, ++trial, workload, smaller, SWEEP_BUDGET) != CLI_OK) return CLI_FAILED;
        found = tell_faults(trial, workload);
    }
    *faults += found;
    return CLI_OK;
}

static int run_entries(comparison *all, const size_t size[3]) {
    gather_kernel probe;
    gather_arithmetic_init(&probe);
    const workload_spec *axpby = workload_named("axpby");
    cli_note("measuring the ceilings");
    int status = run_trial(all, &all->memory, axpby, NULL, MAIN_BUDGET);
    if (status == CLI_OK)
        status = run_trial(all, &all->arithmetic, &probe.workload, NULL, MAIN_BUDGET);
    size_t faults =
        tell_faults(&all->memory, axpby) + tell_faults(&all->arithmetic, &probe.workload);
    if (status == CLI_OK && !as_json) compare_print_devices(all);
    for (size_t i = 0; status == CLI_OK && i < all->entry_count; i++) {
        fflush(stdout);
        cli_note("[%zu/%zu] %s", i + 1, all->entry_count, all->entries[i].workload->name);
        status = run_entry(all, &all->entries[i], size, &faults);
        if (status == CLI_OK && !as_json) compare_print_entry(all, &all->entries[i]);
    }
    if (status == CLI_OK && as_json) status = cli_print_json(compare_json(all));
    return status == CLI_OK && faults ? cli_fail("%zu results are wrong or failed", faults)
                                      : status;
}

static int write_files(const comparison *all) {
    output_set outputs = {0};
    FILE *page = page_path ? output_open(&outputs, page_path) : NULL;
    FILE *chart = chart_path ? output_open(&outputs, chart_path) : NULL;
    if (page) compare_write_page(page, all);
    if (chart) compare_write_summary(chart, all, true);
    const bool opened = !page == !page_path && !chart == !chart_path;
    return output_finish(&outputs, opened ? WPL_OK : wpl_last_result()) == WPL_OK
               ? CLI_OK
               : cli_fail_engine();
}

/* Before any long work. */
static int check_options(const comparison *all, size_t size[3]) {
    if (runs < 1 || runs > COMPARE_MAX_RUNS)
        return cli_usage("--runs takes 1 to %d", COMPARE_MAX_RUNS);
    if (!(tolerance >= 0)) return cli_usage("--tolerance cannot be below 0");
    if (size_text && read_size(all, size) != CLI_OK) return CLI_USAGE;
    for (size_t i = 0; size_text && i < all->entry_count; i++)
        if (problem_check(all->entries[i].workload, size) != WPL_OK)
            return cli_fail("%s: %s", all->entries[i].workload->name, wpl_last_error());
    if ((page_path && output_check(page_path) != WPL_OK) ||
        (chart_path && output_check(chart_path) != WPL_OK))
        return cli_fail_engine();
    return CLI_OK;
}

static int run_compare(const char **operands, size_t count) {
    comparison *all = calloc(1, sizeof *all);
    if (!all) return cli_fail("out of memory");
    gather_kernel kernel;
    size_t size[3] = {0};
    all->runs = (size_t)runs;
    int status = kernel_path ? choose_kernel(all, &kernel, operands, count)
                             : choose_workloads(all, operands, count);
    if (status == CLI_OK) status = check_options(all, size);
    if (status == CLI_OK) status = rig_open(&all->rig, kernel_path);
    if (status == CLI_OK) status = run_entries(all, size);
    if (status == CLI_OK) status = write_files(all);
    rig_close(&all->rig);
    free(all);
    return status;
}

static const struct poptOption options[] = {
    {"size", 0, POPT_ARG_STRING, &size_text, 0,
     "this size only: values, bodies or a matrix's side; or RxC, MxNxK", "N"},
    {"no-sweep", 0, POPT_ARG_NONE, &no_sweep, 0, "leave out the smaller sizes", NULL},
    {"runs", 0, POPT_ARG_INT, &runs, 0, "the most timed runs of each (default: 20)", "N"},
    {"kernel", 0, POPT_ARG_STRING, &kernel_path, 0,
     "compare your own gather kernel; the operands are then NAME=VALUE", "FILE"},
    {"tolerance", 0, POPT_ARG_DOUBLE, &tolerance, 0,
     "how far its results may differ (default: 0.001)", "X"},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    {"html", 0, POPT_ARG_STRING, &page_path, 0, "also write a page", "FILE"},
    {"chart", 0, POPT_ARG_STRING, &chart_path, 0, "also write the page's summary chart as SVG",
     "FILE"},
    POPT_TABLEEND};

const cli_command compare_command = {
    "compare", "[WORKLOAD...]", "run the same work on the CPU, in fragment shaders and on Vulkan",
    options, run_compare};
