#include "cli/run/invocation.h"
#include "cli/run/numbers.h"
#include "cli/run/user_kernel.h"
#include "io/platform.h"

#include <signal.h>
#include <stdlib.h>

static char *threads_text, *groups_text, *repeat_text, *filter_text, *wrap_text, *debug_text,
    *trace_path;
static const char **out_words, **swap_words;
static int watch, profile;
static volatile sig_atomic_t interrupted;

/* The place of `text` among `names`, 0 for NULL, or -1. */
static int choice(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; text && i < count; i++)
        if (strcmp(text, names[i]) == 0) return (int)i;
    return text ? -1 : 0;
}

static int parse_launch(invocation *work) {
    static const char *const filters[] = {"default", "linear", "nearest"};
    static const char *const wraps[] = {"clamp", "repeat", "mirror", "zero"};
    array_shape sizes = {0, {1, 1, 1}}, repeats = {1, {1}};
    if (!threads_text == !groups_text) return cli_usage("run needs either --threads or --groups");
    if (!numbers_parse_sizes(threads_text ? threads_text : groups_text, &sizes) || sizes.rank > 3)
        return cli_usage("--%s takes X[,Y[,Z]], in whole numbers",
                         threads_text ? "threads" : "groups");
    if (repeat_text &&
        (!numbers_parse_sizes(repeat_text, &repeats) || repeats.rank > 1 || repeats.size[0] == 0))
        return cli_usage("--repeat takes a whole number from 1 up");
    if (swap_words && !repeat_text) return cli_usage("--swap needs --repeat");
    const int filter = choice(filter_text, filters, WPL_COUNT(filters));
    const int wrap = choice(wrap_text, wraps, WPL_COUNT(wraps));
    if (filter < 0) return cli_usage("--filter takes linear or nearest");
    if (wrap < 0) return cli_usage("--wrap takes clamp, repeat, mirror or zero");
    work->grid =
        (threads_text ? wpl_threads3 : wpl_groups3)(sizes.size[0], sizes.size[1], sizes.size[2]);
    work->repeats = repeats.size[0];
    work->filter = (wpl_filter)filter;
    work->wrap = (wpl_wrap)wrap;
    return CLI_OK;
}

static int parse_words(invocation *work, const char **words, size_t count) {
    work->result_count = cli_count_words(out_words);
    work->swap_count = cli_count_words(swap_words);
    work->operands =
        calloc(count + work->result_count + 2 * work->swap_count + 1, sizeof *work->operands);
    work->results = calloc(work->result_count + 1, sizeof *work->results);
    work->swaps = calloc(work->swap_count + 1, sizeof *work->swaps);
    if (!work->operands || !work->results || !work->swaps) return cli_fail("out of memory");
    for (; work->operand_count < count; work->operand_count++)
        if (!operand_parse(words[work->operand_count], &work->operands[work->operand_count]))
            return cli_usage("'%s' is not NAME=NUMBER or NAME=FILE", words[work->operand_count]);
    for (size_t i = 0; i < work->result_count; i++)
        if (result_file_parse(out_words[i], &work->results[i]) != WPL_OK)
            return cli_usage("%s", wpl_last_error());
    for (size_t i = 0; i < work->swap_count; i++) {
        char extra;
        if (sscanf(swap_words[i], "%255[^,],%255[^,]%c", work->swaps[i].names[0],
                   work->swaps[i].names[1], &extra) != 2)
            return cli_usage("--swap takes two names, as in --swap before,after");
    }
    return CLI_OK;
}

static void print_profile(wpl_device *device) {
    wpl_profile_row rows[16];
    const uint32_t count = wpl_profile_take(device, rows, WPL_COUNT(rows));
    printf("%-24s %8s %11s %11s %11s %11s %9s %7s\n", "work", "count", "total ms", "mean us",
           "least us", "most us", "registers", "shared");
    for (const wpl_profile_row *row = rows; row < rows + count; row++)
        printf("%-24s %8llu %11.3f %11.1f %11.1f %11.1f %9.0u %7.0u\n", row->label,
               (unsigned long long)row->count, row->seconds * 1e3,
               row->seconds / (double)row->count * 1e6, row->shortest * 1e6, row->longest * 1e6,
               row->registers, row->shared_memory);
}

static int open_device(wpl_device **device) {
    static bool prepared;
    *device = cli_device();
    if (!*device) return cli_fail_engine();
    if (prepared) return CLI_OK;
    prepared = true;
    const bool timed = profile || trace_path;
    return timed && wpl_profile_start(*device, trace_path) != WPL_OK ? cli_fail_engine() : CLI_OK;
}

static int run_once(const char **operands, size_t count) {
    static const char *const levels[] = {"default", "off", "messages", "bounds"};
    const int level = choice(debug_text, levels, WPL_COUNT(levels));
    if (level < 0) return cli_usage("--debug takes off, messages or bounds");
    wpl_kernel_desc desc = user_kernel_desc(operands[0]);
    desc.reflect_only = false;
    desc.debug = (wpl_debug_level)level;

    invocation work = {0};
    int status = parse_launch(&work);
    if (status == CLI_OK) status = parse_words(&work, operands + 1, count - 1);
    if (status == CLI_OK) status = open_device(&work.device);
    if (status == CLI_OK) {
        work.kernel = user_kernel_create(desc, operands + 1, count - 1);
        if (work.kernel && wpl_kernel_get_info(work.kernel)->loops) warn_of_cut_loops(work.device);
        if (!work.kernel || invocation_run(&work) != WPL_OK) status = cli_fail_engine();
        if (status == CLI_OK && profile) print_profile(work.device);
        wpl_stream_clear_error(wpl_device_stream(work.device));
    }
    invocation_free(&work);
    return status;
}

static void interrupt(int number) {
    interrupted = 1;
    signal(number, SIG_DFL); /* a second one ends a kernel that never does */
}

/* Returns once the kernel's files have changed and compile. Until they first do, there is no
 * kernel to watch them, so `watcher` is tried again and again. */
static void wait_for_edit(wpl_kernel **watcher, const wpl_kernel_desc *desc) {
    enum { POLL_MILLISECONDS = 100 };
    char told[4096];
    snprintf(told, sizeof told, "%s", wpl_last_error());
    for (; !interrupted; platform_sleep(POLL_MILLISECONDS)) {
        const wpl_result result = *watcher ? wpl_kernel_reload(*watcher)
                                  : (*watcher = wpl_kernel_create(cli_device(), desc))
                                      ? WPL_OK
                                      : wpl_last_result();
        if (result == WPL_OK) return;
        if (result == WPL_PENDING || (!*watcher && strcmp(told, wpl_last_error()) == 0)) continue;
        snprintf(told, sizeof told, "%s", wpl_last_error());
        cli_fail_engine();
    }
}

static int run_watching(const char **operands, size_t count) {
    wpl_kernel_desc desc = user_kernel_desc(operands[0]);
    desc.watch = true;
    if (!cli_device()) return cli_fail_engine();
    wpl_kernel *watcher = wpl_kernel_create(cli_device(), &desc);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    int status = CLI_OK;
    while (!interrupted && (status = run_once(operands, count)) != CLI_USAGE) {
        fflush(stdout);
        cli_note("%s; watching %s (Ctrl+C ends)", status == CLI_OK ? "done" : "failed",
                 operands[0]);
        wait_for_edit(&watcher, &desc);
    }
    wpl_kernel_destroy(watcher);
    return status;
}

static int run_kernel(const char **operands, size_t count) {
    if (count == 0) return cli_usage("run needs a kernel: a GLSL or SPIR-V file");
    return (watch ? run_watching : run_once)(operands, count);
}

static const struct poptOption options[] = {
    {"threads", 0, POPT_ARG_STRING, &threads_text, 0, "launch at least this many threads",
     "X[,Y[,Z]]"},
    {"groups", 0, POPT_ARG_STRING, &groups_text, 0, "launch this many workgroups", "X[,Y[,Z]]"},
    {"out", 'o', POPT_ARG_ARGV, &out_words, 0,
     "save an argument after the run; a SHAPE (64x64, or a picture's WIDTHxHEIGHT) creates it",
     "NAME=FILE[[:DTYPE]:SHAPE]"},
    {"repeat", 0, POPT_ARG_STRING, &repeat_text, 0, "launch N times", "N"},
    {"swap", 0, POPT_ARG_ARGV, &swap_words, 0, "exchange two arguments between launches", "A,B"},
    {"filter", 0, POPT_ARG_STRING, &filter_text, 0, "how samplers filter", "linear|nearest"},
    {"wrap", 0, POPT_ARG_STRING, &wrap_text, 0, "what samplers see outside an image",
     "clamp|repeat|mirror|zero"},
    {"debug", 0, POPT_ARG_STRING, &debug_text, 0,
     "bounds checks each index too; off drops asserts and prints", "off|messages|bounds"},
    {"watch", 0, POPT_ARG_NONE, &watch, 0, "run again whenever the kernel or an include is saved",
     NULL},
    {"profile", 0, POPT_ARG_NONE, &profile, 0,
     "print the GPU's time for the kernel and the transfers", NULL},
    {"trace", 0, POPT_ARG_STRING, &trace_path, 0, "write a trace for Perfetto", "FILE.json"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)user_kernel_options, 0, NULL, NULL},
    POPT_TABLEEND};

const cli_command run_command = {
    "run", "KERNEL --threads|--groups X[,Y[,Z]] [NAME=NUMBER[,NUMBER...] | NAME=FILE]...",
    "run a GLSL or SPIR-V kernel on .npy arrays, raw .bin files and pictures", options, run_kernel};
