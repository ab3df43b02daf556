/* What concurrent streams gain over one. */
#include "cli/churn.h"
#include "workloads/random.h"

#include <math.h>

enum { CHAINS = 8, CHAIN_LENGTH = 100, GROUP_BYTES = 4 * 128, CHUNKS = 16 };
static const double CHAIN_KERNEL_SECONDS = 20e-6;

typedef struct chains {
    churn work;
    wpl_graph *graphs[CHAINS];
    wpl_stream *streams[CHAINS];
} chains;

static void clear_chains(wpl_stream *stream, void *context) {
    wpl_fill(stream, ((chains *)context)->work.words, 0, WPL_WHOLE, 0);
}

static void run_chains(wpl_stream *stream, void *context) {
    const chains *all = context;
    (void)stream;
    for (size_t i = 0; i < CHAINS; i++) {
        wpl_replay(all->streams[i], all->graphs[i]);
        wpl_flush(all->streams[i]);
    }
    for (size_t i = 0; i < CHAINS; i++) wpl_wait(all->streams[i]);
}

static double time_chains(bench *run, chains *all, bool *right) {
    const double seconds = bench_host_time(run, clear_chains, run_chains, all);
    uint32_t words[CHAINS * GROUP_BYTES / 4] = {0};
    wpl_read(run->stream, all->work.words, 0, words, sizeof words);
    const uint32_t expected = churned(0, (uint64_t)all->work.rounds * CHAIN_LENGTH);
    for (size_t i = 0; i < WPL_COUNT(words); i++) *right = *right && words[i] == expected;
    return seconds;
}

static void compare_chains(bench *run) {
    const wpl_buffer_desc words = {.size = (uint64_t)CHAINS * GROUP_BYTES};
    chains all = {.work = {wpl_buffer_create(run->device, &words), GROUP_BYTES, 0}};
    calibrate_churn(run, &all.work, CHAIN_KERNEL_SECONDS);
    for (uint64_t i = 0; i < CHAINS; i++) {
        wpl_stream *capture = wpl_graph_begin(run->device);
        for (int link = 0; link < CHAIN_LENGTH; link++)
            launch_churn(capture, &all.work, i * GROUP_BYTES);
        all.graphs[i] = wpl_graph_end(capture);
        all.streams[i] = run->stream;
    }
    bool right = true;
    const double serial = time_chains(run, &all, &right);
    for (size_t i = 1; i < CHAINS; i++) all.streams[i] = wpl_stream_create(run->device, NULL);
    const double concurrent = time_chains(run, &all, &right);
    bench_report(run, "streams/chains/serial", serial * 1e3, "ms", right);
    bench_report(run, "streams/chains/gain", serial / concurrent, "x", right);
    for (size_t i = 0; i < CHAINS; i++) {
        wpl_stream_destroy(all.streams[i]);
        wpl_graph_destroy(all.graphs[i]);
    }
    wpl_buffer_destroy(all.work.words);
}

typedef struct pipeline {
    churn work; /* of one chunk */
    wpl_buffer *input, *output;
    wpl_stream *up, *down;
} pipeline;

static void upload_chunk(wpl_stream *stream, void *context) {
    const pipeline *line = context;
    wpl_copy(stream, line->work.words, 0, line->input, 0, line->work.size);
}

/* The engine orders the three streams by the bytes that they share. */
static void run_pipeline(wpl_stream *stream, void *context) {
    const pipeline *line = context;
    const uint64_t size = line->work.size;
    for (uint64_t at = 0; at < CHUNKS * size; at += size) {
        wpl_copy(line->up, line->work.words, at, line->input, at, size);
        launch_churn(stream, &line->work, at);
        wpl_copy(line->down, line->output, at, line->work.words, at, size);
    }
    wpl_wait(line->down);
}

static void run_phases(wpl_stream *stream, void *context) {
    const pipeline *line = context;
    wpl_copy(stream, line->work.words, 0, line->input, 0, WPL_WHOLE);
    for (uint64_t i = 0; i < CHUNKS; i++) launch_churn(stream, &line->work, i * line->work.size);
    wpl_copy(stream, line->output, 0, line->work.words, 0, WPL_WHOLE);
    wpl_wait(stream);
}

static void clear_device_copy(wpl_stream *stream, void *context) {
    wpl_fill(stream, ((pipeline *)context)->work.words, 0, WPL_WHOLE, 0);
}

static double time_pipeline(bench *run, pipeline *line, bench_step step, bool *right) {
    enum { CHECK_STRIDE = 4099 };
    const uint64_t count = wpl_buffer_size(line->input) / 4;
    const uint32_t *output = memset(wpl_buffer_map(line->output), 0, 4 * count);
    const double seconds = bench_host_time(run, clear_device_copy, step, line);
    for (uint64_t i = 0; i < count; i += CHECK_STRIDE)
        *right = *right && output[i] == churned(random_u32(1, i), line->work.rounds);
    return seconds;
}

static void compare_pipelines(bench *run) {
    const uint64_t chunk = run->software ? 1 << 18 : 1 << 24;
    const wpl_buffer_desc on_device = {.size = CHUNKS * chunk},
                          mapped = {CHUNKS * chunk, .mapped = true};
    const wpl_stream_desc transfers = {.transfers_only = true};
    pipeline line = {{wpl_buffer_create(run->device, &on_device), chunk, 0},
                     wpl_buffer_create(run->device, &mapped),
                     wpl_buffer_create(run->device, &mapped),
                     wpl_stream_create(run->device, &transfers),
                     wpl_stream_create(run->device, &transfers)};
    bool right = line.input && line.output;
    double serial = NAN, overlapped = NAN;
    if (right) {
        uint32_t *input = wpl_buffer_map(line.input);
        for (uint64_t i = 0; i < mapped.size / 4; i++) input[i] = random_u32(1, i);
        calibrate_churn(run, &line.work, bench_device_time(run, NULL, upload_chunk, &line));
        serial = time_pipeline(run, &line, run_phases, &right);
        overlapped = time_pipeline(run, &line, run_pipeline, &right);
    }
    bench_report(run, "streams/overlap/serial", serial * 1e3, "ms", right);
    bench_report(run, "streams/overlap/gain", serial / overlapped, "x", right);
    wpl_stream_destroy(line.up);
    wpl_stream_destroy(line.down);
    wpl_buffer_destroy(line.work.words);
    wpl_buffer_destroy(line.input);
    wpl_buffer_destroy(line.output);
}

void streams_bench(bench *run) {
    const bool chained = bench_wanted(run, "streams/chains"),
               piped = bench_wanted(run, "streams/overlap");
    if (!chained && !piped) return;
    bench own = bench_open_own(run, CHAINS);
    if (chained) compare_chains(&own);
    if (piped) compare_pipelines(&own);
    bench_close_own(run, &own);
}
