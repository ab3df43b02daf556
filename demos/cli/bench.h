/* `warpline bench`: bench/NAME.c defines `void NAME_bench(bench *run)`, which times the cases that
 * are wanted, checks each result and reports it. A case is named like "sort/keys/2^24". */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli.h"

enum { BENCH_RUNS = 20 };

typedef struct bench {
    wpl_device *device;
    wpl_stream *stream;
    bool software; /* the device is a CPU: take sizes that finish in moments */
    const char *pattern;
    json_t *rows; /* NULL when printing a table */
    wpl_timer *timer;
    size_t reported, failed;
} bench;

#define MODULE(name) void name##_bench(bench *run);
#include "bench.list"
#undef MODULE

/* Whether the name holds one of the pattern's comma-separated words. Cases with "sweep" in their
 * name run only for a word that has it too. */
bool bench_wanted(const bench *run, const char *name);

/* The same run on a device of its own, for a case that changes the device. */
bench bench_open_own(const bench *run, uint32_t queue_count);
void bench_close_own(bench *run, const bench *own);

typedef void (*bench_step)(wpl_stream *stream, void *context);

/* Seconds for one run of `step`, for a case that needs its own order of runs. */
double bench_time_once(bench *run, bool on_device, bench_step prepare, bench_step step,
                       void *context);

/* Median seconds on the GPU's clock of what `step` records, after a warm-up. `prepare`, if not
 * NULL, is recorded before each run and not timed. NAN if the stream fails. */
double bench_device_time(bench *run, bench_step prepare, bench_step step, void *context);

/* The same on the host's clock, for `step` alone: the stream is idle when it starts. */
double bench_host_time(bench *run, bench_step prepare, bench_step step, void *context);

/* Sorts `seconds`. */
double bench_median(double *seconds, size_t count);

/* One row. A wrong result, or an error on the stream, makes the program fail. */
void bench_report(bench *run, const char *name, double value, const char *unit, bool right);

#endif
