/* The two loads that several experiments put on the GPU. */
#include "lab.h"

#include "lab_arithmetic.comp.h"
#include "lab_churn.comp.h"

#include <math.h>

/* Software drivers end an invocation's loops after 65,535 turns. */
enum { MOST_ROUNDS = 1 << 15, NUMBERS = 8, STEPS = LAB_ARITHMETIC_FLOPS / 2 / NUMBERS };

void lab_churn(lab_bench *lab, wpl_buffer *from, wpl_buffer *to, uint32_t first, uint32_t count,
               uint32_t rounds) {
    const uint64_t offset = 4 * (uint64_t)first, size = 4 * (uint64_t)count;
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_churn_kernel, wpl_no_arg()), wpl_threads(count),
               wpl_range("data", from, offset, size), wpl_range("results", to, offset, size),
               wpl_u32("count", count), wpl_u32("rounds", rounds));
}

typedef struct churning {
    uint32_t count, rounds;
} churning;

static void churn(lab_bench *lab, void *context) {
    const churning *job = context;
    lab_churn(lab, lab->data, lab->results, 0, job->count, job->rounds);
}

uint32_t lab_rounds_for(lab_bench *lab, uint32_t count, double seconds) {
    churning job = {count, 8};
    for (int refinements = 3; refinements > 0; refinements--) {
        const double rounds = job.rounds * seconds / lab_device_time(lab, churn, &job);
        job.rounds = (uint32_t)fmin(fmax(rounds, 1), MOST_ROUNDS);
    }
    return job.rounds;
}

typedef struct arithmetic {
    wpl_kernel *kernel;
    uint32_t threads;
} arithmetic;

static void multiply_and_add(lab_bench *lab, void *context) {
    const arithmetic *job = context;
    WPL_LAUNCH(lab->stream, job->kernel, wpl_threads(job->threads), wpl_u32("steps", STEPS),
               wpl_f32("factor", 1), wpl_f32("term", 1), wpl_buf("results", lab->results));
}

/* Each number counts up by one, which even f16 does exactly this far. */
static uint32_t sum_of_numbers(const lab_bench *lab, const void *context, uint32_t thread) {
    (void)lab, (void)context;
    return NUMBERS * (thread % 256 + STEPS) + NUMBERS * (NUMBERS - 1) / 2;
}

double lab_time_arithmetic(lab_bench *lab, wpl_type type, uint32_t threads, uint32_t unroll) {
    const wpl_embedded_kernel *embedded = type == WPL_F16   ? &lab_arithmetic_f16_kernel
                                          : type == WPL_F32 ? &lab_arithmetic_f32_kernel
                                                            : &lab_arithmetic_f64_kernel;
    arithmetic job = {lab_kernel(lab, embedded, wpl_u32("UNROLL", unroll)), threads};
    const double seconds = lab_device_time(lab, multiply_and_add, &job);
    lab_check(lab, threads, sum_of_numbers, NULL);
    return seconds;
}
