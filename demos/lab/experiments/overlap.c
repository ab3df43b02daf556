#include "lab/lab.h"

#include <math.h>

enum { MOST_CHUNKS = 16, MOST_WORDS = 1 << 24, SAMPLE_GAP = 1021 };

typedef struct job {
    uint32_t count, rounds, chunks;
    wpl_buffer *host_input, *input, *host_output;
    wpl_stream *up, *down;
} job;

static void upload(lab_bench *lab, void *context) {
    const job *j = context;
    wpl_copy(lab->stream, j->input, 0, j->host_input, 0, 4 * (uint64_t)j->count);
}

/* The engine orders the streams by the bytes that they share. */
static void pipeline(lab_bench *lab, void *context) {
    const job *j = context;
    const uint32_t count = j->count / j->chunks;
    for (uint32_t first = 0; first < j->count; first += count) {
        const uint64_t offset = 4 * (uint64_t)first, size = 4 * (uint64_t)count;
        wpl_copy(j->up, j->input, offset, j->host_input, offset, size);
        lab_churn(lab, j->input, lab->results, first, count, j->rounds);
        wpl_copy(j->down, j->host_output, offset, lab->results, offset, size);
    }
    if (wpl_wait(j->down) != WPL_OK || wpl_wait(j->up) != WPL_OK)
        wpl_stream_fail(lab->stream, wpl_last_result(), "%s", wpl_last_error());
}

static const lab_series *sweep(lab_bench *lab, const char *name, job *j) {
    lab_series *series = lab_add_series(lab, name);
    uint32_t *output = wpl_buffer_map(j->host_output);
    for (j->chunks = 1; j->chunks <= MOST_CHUNKS; j->chunks *= 2) {
        lab_add_point(series, j->chunks, 1e3 * lab_host_time(lab, pipeline, j));
        for (uint32_t i = 0; i < j->count; i += SAMPLE_GAP * (1 + j->count / (1 << 20))) {
            lab_expect(lab, output[i] == lab_churned(i, j->rounds));
            output[i] = 0;
        }
    }
    return series;
}

static void compare(lab_bench *lab, job *j) {
    uint32_t *input = wpl_buffer_map(j->host_input);
    for (uint32_t i = 0; i < j->count; i++) input[i] = i;
    /* The three stages overlap best when they take equally long. */
    j->rounds = lab_rounds_for(lab, j->count, lab_device_time(lab, upload, j));
    job alone = *j;
    alone.up = alone.down = lab->stream;
    const double serial = sweep(lab, "one stream", &alone)->y[0];
    const lab_series *streams = sweep(lab, "three streams", j);
    double best = INFINITY;
    for (size_t i = 0; i < streams->count; i++) best = fmin(best, streams->y[i]);
    const bool one_queue = lab->info->compute_queues + lab->info->transfer_queues < 2;
    lab->result->shown = !one_queue && serial / best >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "In one piece the job takes %.2f ms, and in chunks on three streams %.2f ms: %.1f "
            "times the speed, where 3 is the limit.%s",
            serial, best, lab_figure(lab, "gain", serial / best),
            one_queue ? " The device has a single queue." : "");
}

static void run(lab_bench *lab) {
    job j = {.count = lab->words / 8 < MOST_WORDS ? lab->words / 8 : MOST_WORDS};
    const wpl_buffer_desc mapped = {.size = 4 * (uint64_t)j.count, .mapped = true};
    const wpl_stream_desc copies = {.transfers_only = true};
    j.host_input = wpl_buffer_create(lab->device, &mapped);
    j.host_output = wpl_buffer_create(lab->device, &mapped);
    j.input = wpl_buffer_create(lab->device, &(wpl_buffer_desc){.size = mapped.size});
    j.up = wpl_stream_create(lab->device, &copies);
    j.down = wpl_stream_create(lab->device, &copies);
    if (j.host_input && j.host_output && j.input && j.up && j.down)
        compare(lab, &j);
    else
        wpl_stream_fail(lab->stream, wpl_last_result(), "%s", wpl_last_error());
    wpl_stream_destroy(j.up);
    wpl_stream_destroy(j.down);
    wpl_buffer_destroy(j.host_input);
    wpl_buffer_destroy(j.host_output);
    wpl_buffer_destroy(j.input);
}

const lab_experiment lab_overlap = {
    .name = "overlap",
    .title = "Transfers beside kernels",
    .explanation = "A discrete GPU has copy engines that work while kernels run. Cut a job into "
                   "chunks on three streams, and one chunk goes up while the one before is "
                   "computed and the one before that comes down.",
    .x_label = "chunks",
    .y_label = "milliseconds",
    .run = run};
