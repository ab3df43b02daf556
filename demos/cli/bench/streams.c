/* What concurrent streams gain over one. */
#include "cli/bench.h"
#include "workloads/random.h"

#include "bench_churn.comp.h"

#include <math.h>

enum { CHAINS = 8, CHAIN_LENGTH = 100, GROUP_BYTES = 4 * 128, CHUNKS = 16, MAX_ROUNDS = 60000 };
static const double CHAIN_KERNEL_SECONDS = 20e-6;

typedef struct churn {
    wpl_buffer *words;
    uint64_t size;
    uint32_t rounds;
} churn;

static void launch_churn(wpl_stream *stream, const churn *work, uint64_t offset) {
    const wpl_kernel_desc kernel = {.embedded = &bench_churn_kernel};
    WPL_LAUNCH(stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
               wpl_threads(work->size / 4), wpl_range("words", work->words, offset, work->size),
               wpl_u32("rounds", work->rounds));
}

static uint32_t churned(uint32_t word, uint64_t rounds) {
    for (uint64_t round = 0; round < rounds; round++) word = (word ^ word >> 15) * 747796405U + 1;
    return word;
}

static void churn_once(wpl_stream *stream, void *context) { launch_churn(stream, context, 0); }

/* Sets the rounds so that one launch takes about this long. */
static void calibrate(bench *run, churn *work, double seconds) {
    work->rounds = 64;
    for (int attempt = 0; attempt < 5; attempt++) {
        const double taken = bench_device_time(run, NULL, churn_once, work);
        work->rounds = (uint32_t)fmin(fmax(work->rounds * seconds / taken, 1), MAX_ROUNDS);
    }
}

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
    calibrate(run, &all.work, CHAIN_KERNEL_SECONDS);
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
        calibrate(run, &line.work, bench_device_time(run, NULL, upload_chunk, &line));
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
    wpl_device_desc desc = cli_device_desc();
    desc.queue_count = CHAINS;
    bench own = *run;
    own.device = wpl_device_open(&desc);
    own.stream = wpl_device_stream(own.device);
    own.timer = wpl_timer_create(own.device);
    if (chained) compare_chains(&own);
    if (piped) compare_pipelines(&own);
    run->reported = own.reported;
    run->failed = own.failed;
    wpl_device_close(own.device);
}
