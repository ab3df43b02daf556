#include "churn.h"

#include "bench_churn.comp.h"

#include <math.h>

enum { MAX_ROUNDS = 60000 }; /* under the loop cap of Mesa 22 */

void launch_churn(wpl_stream *stream, const churn *work, uint64_t offset) {
    const wpl_kernel_desc kernel = {.embedded = &bench_churn_kernel};
    WPL_LAUNCH(stream, wpl_kernel_shared(wpl_stream_device(stream), &kernel),
               wpl_threads(work->size / 4), wpl_range("words", work->words, offset, work->size),
               wpl_u32("rounds", work->rounds));
}

uint32_t churned(uint32_t word, uint64_t rounds) {
    for (uint64_t round = 0; round < rounds; round++) word = (word ^ word >> 15) * 747796405U + 1;
    return word;
}

static void churn_once(wpl_stream *stream, void *context) { launch_churn(stream, context, 0); }

void calibrate_churn(bench *run, churn *work, double seconds) {
    work->rounds = 64;
    for (int attempt = 0; attempt < 5; attempt++) {
        const double taken = bench_device_time(run, NULL, churn_once, work);
        work->rounds = (uint32_t)fmin(fmax(work->rounds * seconds / taken, 1), MAX_ROUNDS);
    }
}
