/* The bench on which experiments run: its sizes, its clocks and its checks. */
#include "lab.h"

#include "cli/bench.h"
#include "cli/warm_up.h"

#include "lab_fill.comp.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 5, CHECKED_WORDS = 16, MOST_THREADS = 1 << 22, WORDS_A_THREAD = 64 };

/* A launch this long dwarfs its overhead. */
static const double BUSY_SECONDS = 0.002;

wpl_kernel *lab_kernel(lab_bench *lab, const wpl_embedded_kernel *embedded, wpl_arg constant) {
    const wpl_arg constants[] = {wpl_u32("#0", lab->group), constant};
    return wpl_kernel_shared(lab->device, &(wpl_kernel_desc){.embedded = embedded,
                                                             .constants = constants,
                                                             .constant_count = 2,
                                                             .unchecked = true});
}

static double time_once(lab_bench *lab, wpl_timer *timer, lab_step step, void *context) {
    if (wpl_wait(lab->stream) != WPL_OK) return NAN;
    const double start = cli_now();
    if (timer) wpl_timer_start(lab->stream, timer);
    step(lab, context);
    if (timer) wpl_timer_stop(lab->stream, timer);
    if (wpl_wait(lab->stream) != WPL_OK) return NAN;
    double seconds = cli_now() - start;
    return timer && wpl_timer_read(timer, &seconds) != WPL_OK ? NAN : seconds;
}

static double median_time(lab_bench *lab, wpl_timer *timer, lab_step step, void *context) {
    const size_t runs = lab->quick ? 1 : RUNS;
    double seconds[RUNS];
    if (!lab->quick) warm_up_gpu(lab->stream);
    time_once(lab, timer, step, context);
    for (size_t i = 0; i < runs; i++) {
        if (i == runs - 1) wpl_fill(lab->stream, lab->results, 0, WPL_WHOLE, 0);
        seconds[i] = time_once(lab, timer, step, context);
        if (isnan(seconds[i])) return NAN;
    }
    const double one_tick = 1e-9, median = bench_median(seconds, runs);
    /* A software driver shares its cores, so its fastest run is the least disturbed. */
    return fmax(lab->software ? seconds[0] : median, one_tick);
}

double lab_device_time(lab_bench *lab, lab_step step, void *context) {
    return median_time(lab, lab->timer, step, context);
}

double lab_host_time(lab_bench *lab, lab_step step, void *context) {
    return median_time(lab, NULL, step, context);
}

void lab_expect(lab_bench *lab, bool right) {
    if (!right)
        wpl_stream_fail(lab->stream, WPL_ERROR_KERNEL, "a kernel's output differs from the CPU's");
}

void lab_check(lab_bench *lab, uint32_t count, lab_oracle expected, const void *context) {
    uint32_t indices[CHECKED_WORDS], words[CHECKED_WORDS];
    for (uint32_t i = 0; i < CHECKED_WORDS; i++) {
        indices[i] = i == 0 ? 0 : i == 1 ? count - 1 : lab_scramble(i) % count;
        wpl_read_async(lab->stream, lab->results, 4 * (uint64_t)indices[i], &words[i], 4);
    }
    if (wpl_wait(lab->stream) != WPL_OK) return;
    for (uint32_t i = 0; i < CHECKED_WORDS && i < count; i++)
        lab_expect(lab, words[i] == expected(lab, context, indices[i]));
}

void *lab_allocate(lab_bench *lab, size_t size) {
    void *memory = calloc(size, 1);
    if (!memory) wpl_stream_fail(lab->stream, WPL_ERROR_MEMORY, "out of host memory");
    return memory;
}

static wpl_buffer *words_buffer(const lab_bench *lab, uint32_t words) {
    const wpl_buffer_desc desc = {.size = 4 * (uint64_t)words, .uninitialized = true};
    return wpl_buffer_create(lab->device, &desc);
}

static void choose_sizes(lab_bench *lab) {
    const uint32_t most = lab->quick ? (lab->software ? 512 : MOST_THREADS / 16) : MOST_THREADS;
    lab->results = words_buffer(lab, most);
    lab->threads = lab->quick ? 512 : 2048;
    while (lab->threads < most &&
           lab_time_arithmetic(lab, WPL_F32, lab->threads, lab_full_unroll(lab)) < BUSY_SECONDS)
        lab->threads *= 2;
    wpl_buffer_destroy(lab->results);

    const uint64_t room = lab->info->memory / 8, binding = lab->info->limits.storage_range;
    lab->words = lab->quick ? 1 << 17 : 1 << 24;
    while (lab->words < lab->threads * WORDS_A_THREAD && 8 * (uint64_t)lab->words <= room &&
           8 * (uint64_t)lab->words <= binding)
        lab->words *= 2;
}

wpl_result lab_open(lab_bench *lab, wpl_device *device, bool quick) {
    const wpl_device_info *info = wpl_device_get_info(device);
    *lab = (lab_bench){.device = device,
                       .info = info,
                       .stream = wpl_device_stream(device),
                       .timer = info->timestamp_period > 0 ? wpl_timer_create(device) : NULL,
                       .quick = quick,
                       .software = info->kind == WPL_DEVICE_SOFTWARE,
                       .group = info->limits.group_invocations >= 256 ? 256 : 128};
    choose_sizes(lab);
    lab->data = words_buffer(lab, lab->words);
    lab->results = words_buffer(lab, lab->words / 2);
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_fill_kernel, wpl_no_arg()),
               wpl_threads(lab->words), wpl_buf("data", lab->data));
    wpl_fill(lab->stream, lab->results, 0, WPL_WHOLE, 0);
    return wpl_wait(lab->stream);
}

void lab_close(lab_bench *lab) {
    wpl_timer_destroy(lab->timer);
    wpl_buffer_destroy(lab->data);
    wpl_buffer_destroy(lab->results);
}

void lab_run(lab_bench *lab, const lab_experiment *experiment, lab_result *result) {
    *result = (lab_result){.experiment = experiment, .figures = json_object()};
    lab->result = result;
    experiment->run(lab);
    if (wpl_wait(lab->stream) == WPL_OK) return;
    json_object_clear(result->figures);
    *result = (lab_result){.experiment = experiment, .figures = result->figures, .wrong = true};
    lab_say(lab, "%s", wpl_last_error());
    wpl_stream_clear_error(lab->stream);
}
