/* wpl_sort on u32 keys. tests/peers/sort.cu runs the same cases with CUB. */
#include "cli/bench.h"
#include "workloads/random.h"

#include "sort_trial.comp.h"

#include <stdio.h>
#include <stdlib.h>
#include <warpline/ops.h>

enum { SOFTWARE_LIMIT = 1 << 20, TRIAL_THREADS = 1 << 18 };

static const char *const distributions[] = {"random", "sorted", "constant", "skewed"};

typedef struct trial {
    uint32_t count, distribution;
    uint32_t segment_length; /* or 0 */
    bool pairs, by_offsets;
    wpl_buffer *random, *verdict;
    wpl_sort_desc sort;
} trial;

static void launch_trial(wpl_stream *stream, const trial *t, bool check) {
    const wpl_kernel_desc kernel = {.embedded = &sort_trial_kernel};
    WPL_LAUNCH(stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
               wpl_threads(t->count < TRIAL_THREADS ? t->count : TRIAL_THREADS),
               wpl_u32("count", t->count), wpl_u32("distribution", t->distribution),
               wpl_u32("segment_length", t->segment_length ? t->segment_length : t->count),
               wpl_bool("pairs", t->pairs), wpl_bool("check", check), wpl_buf("random", t->random),
               wpl_buf("keys", t->sort.keys), wpl_buf("Verdict", t->verdict),
               wpl_buf("values", t->pairs ? t->sort.values : t->verdict));
}

static void make_input(wpl_stream *stream, void *context) { launch_trial(stream, context, false); }

static void sort(wpl_stream *stream, void *context) { wpl_sort(stream, &((trial *)context)->sort); }

static wpl_buffer *words(bench *run, uint64_t count, const void *data) {
    return wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = 4 * count, .data = data});
}

/* Word i is i * step, or random for a step of 0. */
static wpl_buffer *series(bench *run, uint32_t count, uint32_t step) {
    uint32_t *data = malloc(sizeof *data * count);
    if (!data) {
        wpl_fail(WPL_ERROR_MEMORY, "out of host memory");
        return NULL;
    }
#pragma omp parallel for
    for (int i = 0; i < (int)count; i++)
        data[i] = step ? (uint32_t)i * step : random_u32(1, (uint64_t)i);
    wpl_buffer *buffer = words(run, count, data);
    free(data);
    return buffer;
}

/* `random` is kept from case to case, so the largest should come first. */
static void time_case(bench *run, const char *name, wpl_buffer **random, trial t) {
    const uint64_t size = 4 * (uint64_t)t.count;
    if (!bench_wanted(run, name) || (run->software && t.count > SOFTWARE_LIMIT) ||
        2 * size > wpl_device_get_info(run->device)->limits.storage_range)
        return;
    if (wpl_buffer_size(*random) < size) {
        wpl_buffer_destroy(*random);
        *random = series(run, t.count, 0);
    }
    t.random = *random;
    t.verdict = words(run, 2, NULL);
    t.sort = (wpl_sort_desc){words(run, t.count, NULL), WPL_U32, t.count,
                             .values = t.pairs ? words(run, t.count, NULL) : NULL};
    if (t.by_offsets) {
        t.sort.segment_count = t.count / t.segment_length;
        t.sort.segment_offsets = series(run, (uint32_t)t.sort.segment_count + 1, t.segment_length);
    } else {
        t.sort.segment_length = t.segment_length;
    }

    const double seconds = bench_device_time(run, make_input, sort, &t);
    uint64_t verdict = 1;
    launch_trial(run->stream, &t, true);
    wpl_read(run->stream, t.verdict, 0, &verdict, sizeof verdict);
    bench_report(run, name, seconds * 1e6, "us", verdict == 0);

    wpl_buffer *used[] = {t.verdict, t.sort.keys, t.sort.values, t.sort.segment_offsets};
    for (size_t i = 0; i < WPL_COUNT(used); i++) wpl_buffer_destroy(used[i]);
}

static void time_kind(bench *run, wpl_buffer **random, bool pairs) {
    static const uint32_t sweep[] = {268000001, 40000003, 10000019, 3000017, 1000003, 300007,
                                     100003,    60013,    30011,    10007,   4801,    1009};
    static const uint32_t segment_lengths[] = {16, 256, 4096, 1 << 14, 1 << 16, 1 << 20};
    const char *kind = pairs ? "pairs" : "keys";
    char name[64];
    for (uint32_t bits = 28; bits >= 12; bits -= 4) {
        snprintf(name, sizeof name, "sort/%s/2^%u", kind, bits);
        time_case(run, name, random, (trial){1U << bits, .pairs = pairs});
    }
    for (size_t i = 0; i < 2 * WPL_COUNT(segment_lengths); i++) {
        const trial t = {run->software ? 1 << 17 : 1 << 24,
                         .segment_length = segment_lengths[i / 2], .pairs = pairs,
                         .by_offsets = i % 2 == 0};
        snprintf(name, sizeof name, "sort/%s/%s/%ux%u", t.by_offsets ? "segments" : "rows", kind,
                 t.count / t.segment_length, t.segment_length);
        time_case(run, name, random, t);
    }
    for (size_t i = 0; i < WPL_COUNT(sweep); i++)
        for (uint32_t j = 0; j < WPL_COUNT(distributions); j++) {
            snprintf(name, sizeof name, "sort/sweep/%s/%s/%u", kind, distributions[j], sweep[i]);
            time_case(run, name, random, (trial){sweep[i], j, .pairs = pairs});
        }
}

void sort_bench(bench *run) {
    wpl_buffer *random = NULL;
    time_kind(run, &random, false);
    time_kind(run, &random, true);
    wpl_buffer_destroy(random);
}
