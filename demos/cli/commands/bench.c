#include "cli/bench.h"
#include "cli/warm_up.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Of the case itself, for the caches and the pool. */
static const double WARM_UP_SECONDS = 0.01;

static int as_json;

bool bench_wanted(const bench *run, const char *name) {
    const bool sweep = strstr(name, "sweep");
    const char *rest = run->pattern;
    do {
        char word[128];
        const size_t length = strcspn(rest, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, rest);
        if (strstr(name, word) && (!sweep || strstr(word, "sweep"))) return true;
        rest += length;
    } while (*rest++);
    return false;
}

bench bench_open_own(const bench *run, uint32_t queue_count) {
    wpl_device_desc desc = cli_device_desc();
    desc.queue_count = queue_count;
    bench own = *run;
    own.device = wpl_device_open(&desc);
    own.stream = wpl_device_stream(own.device);
    own.timer = wpl_timer_create(own.device);
    return own;
}

void bench_close_own(bench *run, const bench *own) {
    run->reported = own->reported;
    run->failed = own->failed;
    wpl_device_close(own->device);
}

static int compare_seconds(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *seconds, size_t count) {
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
}

double bench_time_once(bench *run, bool on_device, bench_step prepare, bench_step step,
                       void *context) {
    double seconds = NAN;
    if (prepare) prepare(run->stream, context);
    if (prepare) wpl_wait(run->stream);
    if (on_device) {
        wpl_timer_start(run->stream, run->timer);
        step(run->stream, context);
        if (wpl_timer_stop(run->stream, run->timer) == WPL_OK) wpl_timer_read(run->timer, &seconds);
    } else {
        const double start = cli_now();
        step(run->stream, context);
        seconds = cli_now() - start;
    }
    return wpl_wait(run->stream) == WPL_OK ? seconds : NAN;
}

static double median_time(bench *run, bool on_device, bench_step prepare, bench_step step,
                          void *context) {
    if (isnan(bench_time_once(run, on_device, prepare, step, context))) return NAN;
    warm_up_gpu(run->stream);
    for (const double start = cli_now(); cli_now() - start < WARM_UP_SECONDS;)
        bench_time_once(run, on_device, prepare, step, context);
    double seconds[BENCH_RUNS];
    for (size_t i = 0; i < BENCH_RUNS; i++) {
        seconds[i] = bench_time_once(run, on_device, prepare, step, context);
        if (isnan(seconds[i])) return NAN;
    }
    return bench_median(seconds, BENCH_RUNS);
}

double bench_device_time(bench *run, bench_step prepare, bench_step step, void *context) {
    return median_time(run, true, prepare, step, context);
}

double bench_host_time(bench *run, bench_step prepare, bench_step step, void *context) {
    return median_time(run, false, prepare, step, context);
}

void bench_report(bench *run, const char *name, double value, const char *unit, bool right) {
    if (wpl_wait(run->stream) != WPL_OK) {
        cli_fail("%s: %s", name, wpl_last_error());
        wpl_stream_clear_error(run->stream);
        right = false;
    }
    right = right && isfinite(value);
    run->reported++;
    run->failed += !right;
    if (run->rows) {
        json_t *number = isfinite(value) ? json_real(value) : json_null();
        json_array_append_new(run->rows, json_pack("{ss so ss sb}", "name", name, "value", number,
                                                   "unit", unit, "ok", right));
    } else {
        printf("%-44s %12.*f %s%s\n", name, value < 10 ? 3 : 1, value, unit,
               right ? "" : "  WRONG");
        fflush(stdout);
    }
}

static int run_bench(const char **operands, size_t count) {
    if (count > 1) return cli_usage("bench takes one pattern; join several with commas");
    bench run = {.device = cli_device(), .pattern = count ? operands[0] : ""};
    run.stream = wpl_device_stream(run.device);
    run.timer = wpl_timer_create(run.device);
    if (!run.timer) return cli_fail_engine();
    const wpl_device_info *info = wpl_device_get_info(run.device);
    run.software = info->kind == WPL_DEVICE_SOFTWARE;
    run.rows = as_json ? json_array() : NULL;
    cli_note("medians of %d runs on %s", BENCH_RUNS, info->name);

#define MODULE(name) name##_bench(&run);
#include "bench.list"
#undef MODULE

    if (run.reported == 0) {
        json_decref(run.rows);
        return cli_usage("no benchmark has '%s' in its name", run.pattern);
    }
    if (as_json && cli_print_json(json_pack("{ss ss so}", "device", info->name, "driver",
                                            info->driver, "results", run.rows)) != CLI_OK)
        return CLI_FAILED;
    return run.failed ? cli_fail("%zu of %zu results are wrong", run.failed, run.reported) : CLI_OK;
}

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL}, POPT_TABLEEND};

const cli_command bench_command = {"bench", "[PATTERN]",
                                   "time the engine and its operations, checking every result",
                                   options, run_bench};
