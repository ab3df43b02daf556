#include "warm_up.h"

#include "cli.h"

#include "bench_churn.comp.h"

#include <math.h>

enum { THREADS = 1 << 15, ROUNDS = 30000 };
static const double RAMP_SECONDS = 0.7, AS_FAST = 1.03;

void warm_up_gpu(wpl_stream *stream) {
    static double fastest; /* 0 until the first full ramp */
    wpl_device *device = wpl_stream_device(stream);
    if (!device || wpl_device_get_info(device)->kind == WPL_DEVICE_SOFTWARE) return;
    wpl_kernel *churn =
        wpl_kernel_shared(device, &(wpl_kernel_desc){.embedded = &bench_churn_kernel});
    wpl_buffer *words =
        wpl_buffer_create(device, &(wpl_buffer_desc){.size = THREADS * sizeof(uint32_t)});
    double best = INFINITY;
    for (const double start = cli_now();
         cli_now() - start < RAMP_SECONDS && best > AS_FAST * fastest;) {
        const double before = cli_now();
        WPL_LAUNCH(stream, churn, wpl_threads(THREADS), wpl_buf("words", words),
                   wpl_u32("rounds", ROUNDS));
        if (wpl_wait(stream) != WPL_OK) break;
        best = fmin(best, cli_now() - before);
    }
    if (fastest == 0 || best > AS_FAST * fastest) fastest = best;
    wpl_buffer_destroy(words);
}
