/* What tracing adds to a chain of kernels of 100 microseconds. */
#include "cli/churn.h"

#include <stdio.h>

enum { LAUNCHES = 100, BYTES = 1 << 20, WARM_UP_RUNS = 3 };
enum { PLAIN, TRACED, SIDES };
static const double KERNEL_SECONDS = 100e-6;
static const char TRACE[] = "warpline-bench-trace.tmp";

static void clear(wpl_stream *stream, void *work) {
    wpl_fill(stream, ((churn *)work)->words, 0, WPL_WHOLE, 0);
}

static void run_chain(wpl_stream *stream, void *work) {
    for (int i = 0; i < LAUNCHES; i++) launch_churn(stream, work, 0);
    wpl_wait(stream);
}

static bool is_right(wpl_stream *stream, const churn *work) {
    uint32_t word = 0;
    wpl_read(stream, work->words, BYTES - sizeof word, &word, sizeof word);
    return word == churned(0, (uint64_t)LAUNCHES * work->rounds);
}

/* Two devices take turns, since the GPU's clock drifts by more than the difference. */
void profile_bench(bench *run) {
    if (!bench_wanted(run, "profile/overhead")) return;
    bench own[SIDES];
    churn work[SIDES];
    for (int side = 0; side < SIDES; side++) {
        own[side] = bench_open_own(run, 0);
        const wpl_buffer_desc words = {.size = BYTES};
        work[side] = (churn){wpl_buffer_create(own[side].device, &words), BYTES, 0};
    }
    calibrate_churn(&own[PLAIN], &work[PLAIN], KERNEL_SECONDS);
    work[TRACED].rounds = work[PLAIN].rounds;
    bool right = wpl_profile_start(own[TRACED].device, TRACE) == WPL_OK;

    double seconds[SIDES][WARM_UP_RUNS + BENCH_RUNS], median[SIDES];
    for (int i = 0; i < WARM_UP_RUNS + BENCH_RUNS; i++)
        for (int side = 0; side < SIDES; side++)
            seconds[side][i] = bench_time_once(&own[side], false, clear, run_chain, &work[side]);
    for (int side = 0; side < SIDES; side++) {
        median[side] = bench_median(seconds[side] + WARM_UP_RUNS, BENCH_RUNS);
        right = right && is_right(own[side].stream, &work[side]);
        bench_close_own(run, &own[side]);
    }
    bench_report(run, "profile/overhead", 100 * (median[TRACED] / median[PLAIN] - 1), "%", right);
    remove(TRACE);
}
