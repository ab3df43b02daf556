#include "warm_up.h"

#include "churn.h"

#include <math.h>

enum { BYTES = 1 << 17, ROUNDS = 30000 };
static const double RAMP_SECONDS = 0.7, AS_FAST = 1.03;

void warm_up_gpu(wpl_stream *stream) {
    static double fastest; /* 0 until the first full ramp */
    wpl_device *device = wpl_stream_device(stream);
    if (!device || wpl_device_get_info(device)->kind == WPL_DEVICE_SOFTWARE) return;
    const churn work = {wpl_buffer_create(device, &(wpl_buffer_desc){.size = BYTES}), BYTES,
                        ROUNDS};
    double best = INFINITY;
    for (const double start = cli_now();
         cli_now() - start < RAMP_SECONDS && best > AS_FAST * fastest;) {
        const double before = cli_now();
        launch_churn(stream, &work, 0);
        if (wpl_wait(stream) != WPL_OK) break;
        best = fmin(best, cli_now() - before);
    }
    if (fastest == 0 || best > AS_FAST * fastest) fastest = best;
    wpl_buffer_destroy(work.words);
}
