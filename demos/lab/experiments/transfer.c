#include "lab/lab.h"

#include <stdlib.h>

enum { ROUNDS = 16, FEWEST_WORDS = 1 << 8, MOST_WORDS = 1 << 24, WORTH_THREADS = 1 << 12 };

typedef struct job {
    uint32_t count;
    uint32_t *input, *from_gpu, *from_cpu;
    wpl_buffer *on_device;
} job;

static void upload(lab_bench *lab, void *context) {
    const job *j = context;
    wpl_write(lab->stream, j->on_device, 0, j->input, 4 * (uint64_t)j->count);
}

static void download(lab_bench *lab, void *context) {
    const job *j = context;
    wpl_read(lab->stream, lab->results, 0, j->from_gpu, 4 * (uint64_t)j->count);
}

static void work_on_gpu(lab_bench *lab, void *context) {
    const job *j = context;
    upload(lab, context);
    lab_churn(lab, j->on_device, lab->results, 0, j->count, ROUNDS);
    download(lab, context);
}

static void work_on_cpu(lab_bench *lab, void *context) {
    (void)lab;
    const job *j = context;
    const int count = (int)j->count;
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int i = 0; i < count; i++) j->from_cpu[i] = lab_churned(j->input[i], ROUNDS);
}

static void conclude(lab_bench *lab) {
    const lab_series *up = lab->result->series, *down = up + 1, *gpu = up + 2, *cpu = up + 3;
    const double kilobytes = up->x[up->count - 1] / 1000;
    const double break_even = lab_figure(lab, "break_even_kib", lab_crossing(gpu, cpu) / 1024);
    lab->result->shown = gpu->y[0] / cpu->y[0] >= LAB_LEAST_EFFECT;
    lab_say(lab,
            "The shortest round trip takes %.0f microseconds. Uploads reach %.1f GB/s and "
            "downloads %.1f GB/s. ",
            lab_figure(lab, "round_trip_us", gpu->y[0]),
            lab_figure(lab, "upload_gb_s", kilobytes / lab_last(up)),
            lab_figure(lab, "download_gb_s", kilobytes / lab_last(down)));
    if (break_even > 0)
        lab_say(lab, "The GPU wins from %.0f KiB on.", break_even);
    else
        lab_say(lab, "The CPU still wins at the largest size.");
}

static void run(lab_bench *lab) {
    const char *const names[] = {"upload", "download", "the job on the GPU, with both",
                                 "the job on the CPU's cores"};
    const lab_step steps[] = {upload, download, work_on_gpu, work_on_cpu};
    const size_t most = lab->words / 4 < MOST_WORDS ? lab->words / 4 : MOST_WORDS;
    uint32_t *memory = lab_allocate(lab, 3 * most * sizeof *memory);
    if (!memory) return;
    job j = {FEWEST_WORDS, memory, memory + most, memory + 2 * most,
             wpl_buffer_create(lab->device, &(wpl_buffer_desc){.size = 4 * most})};
    for (uint32_t i = 0; i < most; i++) j.input[i] = i;
    for (size_t i = 0; i < WPL_COUNT(steps); i++) lab_add_series(lab, names[i]);
    for (; j.count <= most; j.count *= 4) {
        for (size_t i = 0; i < WPL_COUNT(steps); i++)
            lab_add_point(&lab->result->series[i], 4.0 * j.count,
                          1e6 * lab_host_time(lab, steps[i], &j));
        lab_expect(lab, memcmp(j.from_gpu, j.from_cpu, 4 * (size_t)j.count) == 0);
    }
    wpl_buffer_destroy(j.on_device);
    free(memory);
    conclude(lab);
}

const lab_experiment lab_transfer = {
    .name = "transfer",
    .title = "Transfers, and when the GPU pays",
    .explanation = "A trip to the GPU has a fixed cost, and then a cost for each byte. A job is "
                   "worth sending only if it is large enough, and does enough with each byte, to "
                   "earn both back. This one does 64 integer operations on each word.",
    .x_label = "bytes",
    .y_label = "microseconds",
    .log_y = true,
    .run = run};
