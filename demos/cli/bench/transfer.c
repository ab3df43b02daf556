/* Uploads, downloads and copies. Those that cross the bus are timed on the host, wait included. */
#include "cli/bench.h"
#include "workloads/random.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct transfer {
    uint64_t size;
    uint64_t *host;
    wpl_buffer *device, *other; /* the other is mapped, or a second on the device */
} transfer;

static void upload(wpl_stream *stream, void *context) {
    const transfer *job = context;
    wpl_write(stream, job->device, 0, job->host, job->size);
    wpl_wait(stream);
}

static void download(wpl_stream *stream, void *context) {
    const transfer *job = context;
    wpl_read(stream, job->device, 0, job->host, job->size);
}

static void copy_to_other(wpl_stream *stream, void *context) {
    const transfer *job = context;
    wpl_copy(stream, job->other, 0, job->device, 0, job->size);
}

static void upload_mapped(wpl_stream *stream, void *context) {
    const transfer *job = context;
    wpl_copy(stream, job->device, 0, job->other, 0, job->size);
    wpl_wait(stream);
}

static void download_mapped(wpl_stream *stream, void *context) {
    copy_to_other(stream, context);
    wpl_wait(stream);
}

static void make_random(const transfer *job) {
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)(job->size / 8); i++)
        job->host[i] = random_u64(1, (uint64_t)i);
}

static bool is_random(const transfer *job) {
    int wrong = 0;
#pragma omp parallel for reduction(| : wrong)
    for (int64_t i = 0; i < (int64_t)(job->size / 8); i++)
        wrong |= job->host[i] != random_u64(1, (uint64_t)i);
    return !wrong;
}

/* The data goes up, is wiped on the host and comes down, so one check covers both ways. */
static void time_round_trip(bench *run, const char *name, transfer *job, bench_step up,
                            bench_step down) {
    make_random(job);
    const double seconds_up = bench_host_time(run, NULL, up, job);
    memset(job->host, 0, job->size);
    const double seconds_down = bench_host_time(run, NULL, down, job);
    const bool right = is_random(job);
    char row[128];
    snprintf(row, sizeof row, "%s/upload", name);
    bench_report(run, row, (double)job->size / seconds_up / 1e9, "GB/s", right);
    snprintf(row, sizeof row, "%s/download", name);
    bench_report(run, row, (double)job->size / seconds_down / 1e9, "GB/s", right);
}

static void time_device_copy(bench *run, const char *name, transfer *job) {
    make_random(job);
    upload(run->stream, job);
    const double seconds = bench_device_time(run, NULL, copy_to_other, job);
    wpl_read(run->stream, job->other, 0, memset(job->host, 0, job->size), job->size);
    bench_report(run, name, 2 * (double)job->size / seconds / 1e9, "GB/s", is_random(job));
}

typedef enum route { ORDINARY, MAPPED, ON_DEVICE } route;

static void time_route(bench *run, const char *name, route way, uint64_t size) {
    if (!bench_wanted(run, name)) return;
    void *memory = way == MAPPED ? NULL : malloc(size);
    const wpl_buffer_desc other = {.size = way == ORDINARY ? 0 : size, .mapped = way == MAPPED};
    transfer job = {size, memory, wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = size}),
                    wpl_buffer_create(run->device, &other)};
    if (way == MAPPED) job.host = wpl_buffer_map(job.other);
    if (!job.host)
        bench_report(run, name, 0, "GB/s", false);
    else if (way == ON_DEVICE)
        time_device_copy(run, name, &job);
    else if (way == MAPPED)
        time_round_trip(run, name, &job, upload_mapped, download_mapped);
    else
        time_round_trip(run, name, &job, upload, download);
    wpl_buffer_destroy(job.device);
    wpl_buffer_destroy(job.other);
    free(memory);
}

void transfer_bench(bench *run) {
    const uint64_t large = run->software ? 1 << 23 : 1 << 28;
    time_route(run, "transfer/ordinary", ORDINARY, large);
    time_route(run, "transfer/mapped", MAPPED, large);
    time_route(run, "transfer/device-copy", ON_DEVICE, run->software ? large : 4 * large);
    for (uint64_t size = 10000; size < large; size *= 10) {
        char name[64];
        snprintf(name, sizeof name, "transfer/sweep/%llu", (unsigned long long)size);
        time_route(run, name, ORDINARY, size);
    }
}
