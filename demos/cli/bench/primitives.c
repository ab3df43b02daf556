/* The primitives. tests/peers/primitives.cu times CUB on the same cases. */
#include "cli/bench.h"
#include "workloads/random.h"

#include <warpline/ops.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNKS = 64, BINS = 4096, BYTE_BINS = 256, SEGMENT = 1000, SOFTWARE_COUNT = 1 << 18 };
static const uint32_t HALF = 1U << 31;

typedef enum data_kind { RANDOM, SORTED, CONSTANT, SKEWED, DATA_KINDS } data_kind;
static const char *const data_names[DATA_KINDS] = {"random", "sorted", "constant", "skewed"};

/* How an operation makes its elements of 32 bits of data. */
typedef enum element_kind { WORDS, FLOATS, BIN_NUMBERS, BYTES } element_kind;

typedef union element {
    uint32_t word;
    float real;
} element;

typedef struct job {
    int64_t count;
    wpl_buffer *input, *output, *flags, *selected;
    element *in, *out;
    uint32_t kept;
} job;

static uint32_t datum(data_kind kind, int64_t index, int64_t count) {
    const uint64_t i = (uint64_t)index;
    switch (kind) {
    case SORTED: return (uint32_t)((i << 32) / (uint64_t)count);
    case CONSTANT: return 0x5bd1e995;
    case SKEWED: return random_u32(1, i) & random_u32(2, i) & random_u32(3, i) & random_u32(4, i);
    default: return random_u32(1, i);
    }
}

static void generate(job *work, element_kind elements, data_kind data) {
#pragma omp parallel for
    for (int64_t i = 0; i < work->count; i++) {
        const uint32_t bits = datum(data, i, work->count);
        if (elements == BYTES)
            ((uint8_t *)work->in)[i] = (uint8_t)(bits >> 24);
        else if (elements == FLOATS)
            work->in[i].real = (float)(bits >> 8) * 0x1p-24F;
        else
            work->in[i].word = elements == WORDS ? bits : bits / (UINT32_MAX / BINS + 1);
    }
}

static int64_t chunk_start(const job *work, int chunk) { return work->count * chunk / CHUNKS; }

static bool is_kept(uint32_t word) { return word < HALF; }

typedef double (*term_fn)(const job *work, int64_t index);
static double value_term(const job *work, int64_t i) { return work->in[i].real; }
static double kept_term(const job *work, int64_t i) { return is_kept(work->in[i].word); }

/* before[c] is the sum of the terms before chunk c, which lets chunks be checked in parallel. */
static void sum_chunks(const job *work, term_fn term, double before[CHUNKS + 1]) {
    before[0] = 0;
#pragma omp parallel for
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const int64_t end = chunk_start(work, chunk + 1);
        double sum = 0;
        for (int64_t i = chunk_start(work, chunk); i < end; i++) sum += term(work, i);
        before[chunk + 1] = sum;
    }
    for (int chunk = 0; chunk < CHUNKS; chunk++) before[chunk + 1] += before[chunk];
}

static void sum(wpl_stream *stream, void *context) {
    const job *work = context;
    wpl_sum(stream, work->output, work->input, (uint64_t)work->count);
}

static bool check_sum(const job *work) {
    double before[CHUNKS + 1];
    sum_chunks(work, value_term, before);
    return fabs(work->out[0].real - before[CHUNKS]) <= 3e-7 * before[CHUNKS];
}

static void argmax(wpl_stream *stream, void *context) {
    const job *work = context;
    wpl_reduce(stream, &(wpl_reduce_desc){.input = work->input,
                                          .output = work->output,
                                          .op = WPL_ARGMAX,
                                          .count = (uint64_t)work->count});
}

static bool check_argmax(const job *work) {
    const int64_t found = work->out[0].word;
    if (found >= work->count) return false;
    const float best = work->in[found].real;
    int wrong = 0;
#pragma omp parallel for reduction(| : wrong)
    for (int64_t i = 0; i < work->count; i++)
        wrong |= i < found ? work->in[i].real >= best : work->in[i].real > best;
    return !wrong;
}

static void scan(wpl_stream *stream, const job *work, wpl_type type, wpl_buffer *heads) {
    wpl_scan(stream, &(wpl_scan_desc){.input = work->input,
                                      .output = work->output,
                                      .type = type,
                                      .heads = heads,
                                      .byte_flags = true,
                                      .count = (uint64_t)work->count});
}

static void scan_words(wpl_stream *stream, void *work) { scan(stream, work, WPL_U32, NULL); }
static void scan_floats(wpl_stream *stream, void *work) { scan(stream, work, WPL_F32, NULL); }
static void scan_segments(wpl_stream *stream, void *context) {
    const job *work = context;
    scan(stream, work, WPL_U32, work->flags);
}

static bool is_head(uint32_t word) { return word % SEGMENT == 0; }

static bool check_running_sums(const job *work, bool segmented) {
    int wrong = 0;
#pragma omp parallel for reduction(| : wrong)
    for (int64_t i = 0; i < work->count; i++) {
        const bool starts = i == 0 || (segmented && is_head(work->in[i].word));
        wrong |= work->out[i].word != (starts ? 0 : work->out[i - 1].word) + work->in[i].word;
    }
    return !wrong;
}

static bool check_scan_words(const job *work) { return check_running_sums(work, false); }
static bool check_scan_segments(const job *work) { return check_running_sums(work, true); }

static bool check_scan_floats(const job *work) {
    double before[CHUNKS + 1];
    sum_chunks(work, value_term, before);
    int wrong = 0;
#pragma omp parallel for reduction(| : wrong)
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const int64_t end = chunk_start(work, chunk + 1);
        double running = before[chunk];
        for (int64_t i = chunk_start(work, chunk); i < end; i++) {
            running += work->in[i].real;
            wrong |= !(fabs(work->out[i].real - running) <= 1e-5 * running);
        }
    }
    return !wrong;
}

static wpl_select_desc selection(const job *work) {
    return (wpl_select_desc){.input = work->input,
                             .type = WPL_U32,
                             .output = work->output,
                             .selected = work->selected,
                             .count = (uint64_t)work->count};
}

static void select_by_predicate(wpl_stream *stream, void *work) {
    wpl_select_desc desc = selection(work);
    desc.predicate = (wpl_expression){.glsl = "x < limit", .values = {wpl_u32("limit", HALF)}};
    wpl_select(stream, &desc);
}

static void select_by_flags(wpl_stream *stream, void *context) {
    const job *work = context;
    wpl_select_desc desc = selection(work);
    desc.flags = work->flags;
    desc.byte_flags = true;
    wpl_select(stream, &desc);
}

static bool check_select(const job *work) {
    double before[CHUNKS + 1];
    sum_chunks(work, kept_term, before);
    int wrong = work->kept != before[CHUNKS];
#pragma omp parallel for reduction(| : wrong)
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const int64_t end = chunk_start(work, chunk + 1);
        const element *next = work->out + (int64_t)before[chunk];
        for (int64_t i = chunk_start(work, chunk); i < end; i++)
            if (is_kept(work->in[i].word)) wrong |= next++->word != work->in[i].word;
    }
    return !wrong;
}

static void histogram(wpl_stream *stream, const job *work, wpl_type type) {
    wpl_histogram(stream, &(wpl_histogram_desc){.input = work->input,
                                                .type = type,
                                                .output = work->output,
                                                .bins = type == WPL_U8 ? BYTE_BINS : BINS,
                                                .high = type == WPL_F32,
                                                .count = (uint64_t)work->count});
}

static void count_words(wpl_stream *stream, void *work) { histogram(stream, work, WPL_U32); }
static void count_bytes(wpl_stream *stream, void *work) { histogram(stream, work, WPL_U8); }
static void count_floats(wpl_stream *stream, void *work) { histogram(stream, work, WPL_F32); }

static bool check_counts(const job *work, wpl_type type) {
    uint32_t totals[BINS] = {0};
#pragma omp parallel for
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const int64_t end = chunk_start(work, chunk + 1);
        uint32_t counts[BINS] = {0};
        for (int64_t i = chunk_start(work, chunk); i < end; i++)
            counts[type == WPL_U8    ? ((const uint8_t *)work->in)[i]
                   : type == WPL_U32 ? work->in[i].word
                                     : (uint32_t)(work->in[i].real * BINS)]++;
#pragma omp critical
        for (int bin = 0; bin < BINS; bin++) totals[bin] += counts[bin];
    }
    return memcmp(totals, work->out, (type == WPL_U8 ? BYTE_BINS : BINS) * sizeof *totals) == 0;
}

static bool check_word_counts(const job *work) { return check_counts(work, WPL_U32); }
static bool check_byte_counts(const job *work) { return check_counts(work, WPL_U8); }
static bool check_float_counts(const job *work) { return check_counts(work, WPL_F32); }

typedef struct operation {
    const char *name;
    element_kind elements;
    bench_step step;
    bool (*check)(const job *work);
    uint32_t results;            /* 0: as many as elements */
    bool (*flag)(uint32_t word); /* makes the byte flags, if it takes any */
    bool feels_data;             /* the sweep tries each kind of data */
} operation;

static const operation operations[] = {
    {"reduce/sum", FLOATS, sum, check_sum, 1, NULL, true},
    {"reduce/argmax", FLOATS, argmax, check_argmax, 1, NULL, false},
    {"scan/u32", WORDS, scan_words, check_scan_words, 0, NULL, true},
    {"scan/f32", FLOATS, scan_floats, check_scan_floats, 0, NULL, false},
    {"scan/segmented", WORDS, scan_segments, check_scan_segments, 0, is_head, false},
    {"select/predicate", WORDS, select_by_predicate, check_select, 0, NULL, true},
    {"select/flags", WORDS, select_by_flags, check_select, 0, is_kept, false},
    {"histogram/u32", BIN_NUMBERS, count_words, check_word_counts, BINS, NULL, true},
    {"histogram/u8", BYTES, count_bytes, check_byte_counts, BYTE_BINS, NULL, true},
    {"histogram/f32", FLOATS, count_floats, check_float_counts, BINS, NULL, true}};

static wpl_buffer *create(const bench *run, uint64_t size, const void *data) {
    return wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = size, .data = data});
}

static void measure(bench *run, const char *name, const operation *op, data_kind data, job work) {
    const uint64_t count = (uint64_t)work.count, results = op->results ? op->results : count;
    generate(&work, op->elements, data);
    work.input = create(run, op->elements == BYTES ? count : count * sizeof(element), work.in);
    work.output = create(run, results * sizeof(element), NULL);
    work.selected = create(run, sizeof work.kept, NULL);
    if (op->flag) {
#pragma omp parallel for
        for (int64_t i = 0; i < work.count; i++)
            ((uint8_t *)work.out)[i] = op->flag(work.in[i].word);
        work.flags = create(run, count, work.out);
    }
    const double seconds = bench_device_time(run, NULL, op->step, &work);
    wpl_read(run->stream, work.selected, 0, &work.kept, sizeof work.kept);
    const bool ran =
        wpl_read(run->stream, work.output, 0, work.out, results * sizeof(element)) == WPL_OK;
    bench_report(run, name, seconds * 1e6, "us", ran && op->check(&work));
    wpl_buffer *buffers[] = {work.input, work.output, work.selected, work.flags};
    for (size_t k = 0; k < WPL_COUNT(buffers); k++) wpl_buffer_destroy(buffers[k]);
}

/* The host's arrays are made once, at the first case that is wanted. */
static void run_case(bench *run, job *work, const char *name, const operation *op, data_kind data,
                     int64_t count) {
    const size_t capacity = run->software ? SOFTWARE_COUNT : 1 << 28;
    if (!bench_wanted(run, name) || (size_t)count > capacity) return;
    if (!work->in) work->in = malloc(capacity * sizeof(element));
    if (!work->out) work->out = malloc(capacity * sizeof(element));
    work->count = count;
    if (work->in && work->out)
        measure(run, name, op, data, *work);
    else
        bench_report(run, name, NAN, "us", false);
}

void primitives_bench(bench *run) {
    static const int powers[] = {16, 28};
    static const int64_t sweep[] = {1000,    5003,     30011,    100003,   700001,
                                    3000017, 10000019, 50000017, 268000009};
    job work = {0};
    char name[96];
    for (const operation *op = operations; op < operations + WPL_COUNT(operations); op++) {
        for (size_t k = 0; k < WPL_COUNT(powers); k++) {
            snprintf(name, sizeof name, "%s/2^%d", op->name, powers[k]);
            run_case(run, &work, name, op, RANDOM, (int64_t)1 << powers[k]);
        }
        for (data_kind data = RANDOM; data < (op->feels_data ? DATA_KINDS : SORTED); data++)
            for (size_t k = 0; k < WPL_COUNT(sweep); k++) {
                snprintf(name, sizeof name, "primitives-sweep/%s/%s/%" PRId64, op->name,
                         data_names[data], sweep[k]);
                run_case(run, &work, name, op, data, sweep[k]);
            }
    }
    free(work.in);
    free(work.out);
}
