/* What tracing adds to a chain of kernels of 100 microseconds. */
#include "cli/churn.h"

#include <stdio.h>

enum { LAUNCHES = 100, BYTES = 1 << 20 };
static const double KERNEL_SECONDS = 100e-6;
static const char TRACE[] = "warpline-bench-trace.tmp";

static void clear(wpl_stream *stream, void *work) {
    wpl_fill(stream, ((churn *)work)->words, 0, WPL_WHOLE, 0);
}

static void run_chain(wpl_stream *stream, void *work) {
    for (int i = 0; i < LAUNCHES; i++) launch_churn(stream, work, 0);
    wpl_wait(stream);
}

void profile_bench(bench *run) {
    if (!bench_wanted(run, "profile/overhead")) return;
    bench own = bench_open_own(run, 0);
    churn work = {wpl_buffer_create(own.device, &(wpl_buffer_desc){.size = BYTES}), BYTES, 0};
    calibrate_churn(&own, &work, KERNEL_SECONDS);
    const double plain = bench_host_time(&own, clear, run_chain, &work);
    const bool tracing = wpl_profile_start(own.device, TRACE) == WPL_OK;
    const double traced = bench_host_time(&own, clear, run_chain, &work);
    uint32_t word = 0;
    wpl_read(own.stream, work.words, BYTES - sizeof word, &word, sizeof word);
    bench_report(&own, "profile/overhead", 100 * (traced / plain - 1), "%",
                 tracing && word == churned(0, (uint64_t)LAUNCHES * work.rounds));
    bench_close_own(run, &own);
    remove(TRACE);
}
