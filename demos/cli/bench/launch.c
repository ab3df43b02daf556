/* What the engine itself costs: launches, graphs and small buffers. */
#include "cli/bench.h"
#include "io/platform.h"

#include "bench_step.comp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAUNCHES = 1000, WORDS = 64, BYTES = 4 * WORDS, REPLAYS_IN_FLIGHT = 3 };
static const double EACH = 1e6 / LAUNCHES; /* from seconds for all to microseconds for one */

typedef struct chain {
    const wpl_embedded_kernel *code;
    wpl_buffer *ends[2], *many;
    uint32_t total; /* that the first end should hold */
} chain;

static wpl_kernel *kernel_of(wpl_stream *stream, const chain *work) {
    return wpl_kernel_shared(wpl_stream_device(stream), &(wpl_kernel_desc){.embedded = work->code});
}

static void step(wpl_stream *stream, wpl_kernel *kernel, wpl_buffer *from, wpl_arg to) {
    WPL_LAUNCH(stream, kernel, wpl_threads(WORDS), wpl_buf("from", from), to,
               wpl_u32("count", WORDS), wpl_u32("increment", 1));
}

static void ping_pong(wpl_stream *stream, chain *work, uint32_t launches, bool wait_for_each) {
    wpl_kernel *kernel = kernel_of(stream, work);
    for (uint32_t i = 0; i < launches; i++) {
        step(stream, kernel, work->ends[i % 2], wpl_buf("to", work->ends[1 - i % 2]));
        if (wait_for_each) wpl_wait(stream);
    }
    work->total += launches;
}

static void dependent(wpl_stream *stream, void *work) { ping_pong(stream, work, LAUNCHES, false); }

static void waited_for(wpl_stream *stream, void *work) {
    ping_pong(stream, work, LAUNCHES / 10, true);
}

static void independent(wpl_stream *stream, void *context) {
    const chain *work = context;
    wpl_kernel *kernel = kernel_of(stream, work);
    for (uint64_t i = 0; i < LAUNCHES; i++)
        step(stream, kernel, work->ends[0], wpl_range("to", work->many, i * BYTES, BYTES));
}

static wpl_buffer *small_buffer(wpl_stream *stream) {
    return wpl_buffer_create(wpl_stream_device(stream), &(wpl_buffer_desc){.size = BYTES});
}

static void create_and_destroy(wpl_stream *stream, void *failed) {
    for (int i = 0; i < LAUNCHES; i++) {
        wpl_buffer *buffer = small_buffer(stream);
        *(bool *)failed |= !buffer;
        wpl_buffer_destroy(buffer);
    }
}

static void create_use_and_destroy(wpl_stream *stream, void *context) {
    const chain *work = context;
    wpl_kernel *kernel = kernel_of(stream, work);
    for (uint64_t i = 0; i < LAUNCHES; i++) {
        wpl_buffer *zeros = small_buffer(stream);
        step(stream, kernel, zeros, wpl_range("to", work->many, i * BYTES, BYTES));
        wpl_buffer_destroy(zeros);
    }
}

static bool all_equal(bench *run, wpl_buffer *buffer, uint32_t value) {
    static uint32_t words[LAUNCHES * WORDS];
    const uint64_t size = wpl_buffer_size(buffer);
    bool right = wpl_read(run->stream, buffer, 0, words, size) == WPL_OK;
    for (uint64_t i = 0; i < size / 4; i++) right = right && words[i] == value;
    return right;
}

static bool chain_is_right(bench *run, const chain *work) {
    return all_equal(run, work->ends[0], work->total);
}

/* The host records more slowly than the GPU starts independent work, so the launches are queued
 * behind a few milliseconds of other work, and only then timed. */
static double queued_device_time(bench *run, bench_step launches, chain *work) {
    double seconds[BENCH_RUNS];
    for (size_t i = 0; i < BENCH_RUNS; i++) {
        ping_pong(run->stream, work, 4 * LAUNCHES, false);
        wpl_timer_start(run->stream, run->timer);
        launches(run->stream, work);
        wpl_timer_stop(run->stream, run->timer);
        if (wpl_timer_read(run->timer, &seconds[i]) != WPL_OK) return NAN;
    }
    return bench_median(seconds, BENCH_RUNS);
}

static void time_launches(bench *run, chain *work) {
    const char *name;
    if (bench_wanted(run, name = "launch/record-dependent")) {
        const double seconds = bench_host_time(run, NULL, dependent, work);
        bench_report(run, name, seconds * EACH, "us", chain_is_right(run, work));
    }
    if (bench_wanted(run, name = "launch/gpu-dependent")) {
        const double seconds = queued_device_time(run, dependent, work);
        bench_report(run, name, seconds * EACH, "us", chain_is_right(run, work));
    }
    if (bench_wanted(run, name = "launch/gpu-independent")) {
        const double seconds = queued_device_time(run, independent, work);
        bench_report(run, name, seconds * EACH, "us", all_equal(run, work->many, work->total + 1));
    }
    if (bench_wanted(run, name = "launch/and-wait")) {
        const double seconds = bench_host_time(run, NULL, waited_for, work);
        bench_report(run, name, seconds * EACH * 10, "us", chain_is_right(run, work));
    }
    if (bench_wanted(run, name = "buffer/create-destroy")) {
        bool failed = false;
        const double seconds = bench_host_time(run, NULL, create_and_destroy, &failed);
        bench_report(run, name, seconds * EACH, "us", !failed);
    }
    if (bench_wanted(run, name = "buffer/create-use-destroy")) {
        const double seconds = bench_host_time(run, NULL, create_use_and_destroy, work);
        bench_report(run, name, seconds * EACH, "us", all_equal(run, work->many, 1));
    }
}

static double resident_kib(void) { return platform_resident_bytes() / 1024; }

static double reserved_kib(const bench *run) {
    return (double)wpl_device_get_stats(run->device).reserved_memory / 1024;
}

static void watch_memory(bench *run, chain *work) {
    const uint32_t launches = run->software ? 20000 : 1000000;
    ping_pong(run->stream, work, launches / 2, false); /* fills the queue to its limit */
    const double host = resident_kib(), device = reserved_kib(run);
    ping_pong(run->stream, work, launches, false);
    const double host_growth = resident_kib() - host, device_growth = reserved_kib(run) - device;
    const bool right = chain_is_right(run, work);
    bench_report(run, "launch/memory-growth/device", device_growth, "KiB", right);
    if (!isnan(host)) bench_report(run, "launch/memory-growth/host", host_growth, "KiB", right);
}

static void time_replays(bench *run, chain *work) {
    chain captured = *work;
    captured.code = &bench_step_uniform_kernel;
    wpl_stream *capture = wpl_graph_begin(run->device);
    dependent(capture, &captured);
    wpl_graph *graph = wpl_graph_end(capture);

    enum { REPLAYS = 2 * BENCH_RUNS }; /* the first half warms up */
    wpl_event replays[REPLAYS];
    double seconds[REPLAYS];
    const double start = cli_now();
    for (uint32_t i = 0; i < REPLAYS; i++) {
        if (i >= REPLAYS_IN_FLIGHT) wpl_event_wait(replays[i - REPLAYS_IN_FLIGHT]);
        const double before = cli_now();
        wpl_graph_set(graph, wpl_u32("increment", i));
        wpl_replay(run->stream, graph);
        replays[i] = wpl_mark(run->stream);
        seconds[i] = cli_now() - before;
        work->total += i * LAUNCHES;
    }
    const bool right = chain_is_right(run, work);
    const double wall = (cli_now() - start) / REPLAYS;
    bench_report(run, "graph/replay/host", bench_median(seconds + BENCH_RUNS, BENCH_RUNS) * EACH,
                 "us", right);
    bench_report(run, "graph/replay/wall", wall * EACH, "us", right);
    wpl_graph_destroy(graph);
}

void launch_bench(bench *run) {
    const wpl_buffer_desc many = {.size = (uint64_t)LAUNCHES * BYTES};
    chain work = {&bench_step_push_kernel,
                  {small_buffer(run->stream), small_buffer(run->stream)},
                  wpl_buffer_create(run->device, &many),
                  0};
    time_launches(run, &work);
    if (bench_wanted(run, "launch/memory-growth")) watch_memory(run, &work);
    if (bench_wanted(run, "graph/replay")) time_replays(run, &work);
    wpl_buffer_destroy(work.ends[0]);
    wpl_buffer_destroy(work.ends[1]);
    wpl_buffer_destroy(work.many);
}
