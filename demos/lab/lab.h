/* `warpline lab`: each experiment sweeps one quantity on the user's GPU, checks what its kernels
 * compute, and draws a sentence from the figures. */
#ifndef LAB_H
#define LAB_H

#include "cli/cli.h"

#include <stdio.h>

enum { LAB_MAX_SERIES = 4, LAB_MAX_POINTS = 20 };

/* A ratio below this is put down to noise, and the effect is reported as absent. */
#define LAB_LEAST_EFFECT 1.25
#define LAB_ABSENT "The effect is absent on this device."

typedef struct lab_series {
    const char *name;
    size_t count;
    double x[LAB_MAX_POINTS], y[LAB_MAX_POINTS];
} lab_series;

typedef struct lab_bench lab_bench;

typedef struct lab_experiment {
    const char *name, *title, *explanation;
    const char *x_label, *y_label;
    bool log_y; /* x always is */
    void (*run)(lab_bench *lab);
} lab_experiment;

typedef struct lab_result {
    const lab_experiment *experiment;
    lab_series series[LAB_MAX_SERIES];
    size_t series_count;
    json_t *figures; /* what the sentence rests on, by name */
    char sentence[512];
    bool shown, wrong;
} lab_result;

struct lab_bench {
    wpl_device *device;
    const wpl_device_info *info;
    wpl_stream *stream;
    wpl_timer *timer; /* NULL on a device without timestamps */
    bool quick, software;
    uint32_t group;      /* the size of every kernel's workgroups */
    uint32_t threads;    /* a power of two that keeps this device busy for a moment */
    uint32_t words;      /* of `data`: a power of two, past the device's caches */
    wpl_buffer *data;    /* word i is lab_scramble(i) */
    wpl_buffer *results; /* half as long */
    lab_result *result;
};

/* In the order of a course, up to a NULL. */
extern const lab_experiment *const lab_experiments[];

/* Sizes the work to the device. Close the bench whatever this returns. */
wpl_result lab_open(lab_bench *lab, wpl_device *device, bool quick);
void lab_close(lab_bench *lab);

/* A failure of the engine or a wrong output marks the result as wrong, and is its sentence.
 * The caller frees result->figures. */
void lab_run(lab_bench *lab, const lab_experiment *experiment, lab_result *result);

/* For the experiments. */

static inline uint32_t lab_scramble(uint32_t bits) {
    bits = (bits + 1) * 0x9e3779b1U;
    return bits ^ bits >> 15;
}

/* What lab_churn.comp makes of one word. */
static inline uint32_t lab_churned(uint32_t bits, uint32_t rounds) {
    for (uint32_t i = 0; i < rounds; i++) bits = lab_scramble(bits);
    return bits;
}

/* With the bench's workgroup size and one more constant, or wpl_no_arg(). */
wpl_kernel *lab_kernel(lab_bench *lab, const wpl_embedded_kernel *embedded, wpl_arg constant);

/* Launches lab_churn.comp on `count` words from word `first` of both buffers. */
void lab_churn(lab_bench *lab, wpl_buffer *from, wpl_buffer *to, uint32_t first, uint32_t count,
               uint32_t rounds);

/* The rounds with which that takes about `seconds`, from `data` to `results`. */
uint32_t lab_rounds_for(lab_bench *lab, uint32_t count, double seconds);

/* Seconds of the fused multiply-adds in lab_arithmetic.comp, which are checked. */
enum { LAB_ARITHMETIC_FLOPS = 2 * 8 * 1024 }; /* for each thread */
double lab_time_arithmetic(lab_bench *lab, wpl_type type, uint32_t threads, uint32_t unroll);

/* The unrolling at which the loop costs nothing, or as near as is quick to compile. */
static inline uint32_t lab_full_unroll(const lab_bench *lab) { return lab->software ? 8 : 128; }

typedef void (*lab_step)(lab_bench *lab, void *context);

/* Median seconds of `step` after a warm-up: on the GPU's clock, or on the host's until the stream
 * is idle. `results` is zeroed before the last run. NAN if the stream fails. */
double lab_device_time(lab_bench *lab, lab_step step, void *context);
double lab_host_time(lab_bench *lab, lab_step step, void *context);

/* Compares words spread over the first `count` of `results` with what they should be. */
typedef uint32_t (*lab_oracle)(const lab_bench *lab, const void *context, uint32_t index);
void lab_check(lab_bench *lab, uint32_t count, lab_oracle expected, const void *context);
void lab_expect(lab_bench *lab, bool right);

/* Zeroed memory for free(), or NULL and a failed stream. */
void *lab_allocate(lab_bench *lab, size_t size);

lab_series *lab_add_series(lab_bench *lab, const char *name);
void lab_add_point(lab_series *series, double x, double y);
static inline double lab_last(const lab_series *series) { return series->y[series->count - 1]; }
double lab_peak(const lab_series *series);

/* The least x from which `a` stays below `b`; 0 if it does not end there. */
double lab_crossing(const lab_series *a, const lab_series *b);

/* Records a figure and returns it. */
double lab_figure(lab_bench *lab, const char *name, double value);

/* Adds to the sentence. */
void lab_say(lab_bench *lab, const char *format, ...) WPL_PRINTF(2, 3);

/* For the command. */

void lab_print(const lab_result *result);
json_t *lab_json(const wpl_device_info *info, const lab_result *results, size_t count);
void lab_write_html(FILE *out, const wpl_device_info *info, const lab_result *results,
                    size_t count);

#endif
