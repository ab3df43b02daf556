/* The whole Mandelbrot set, adaptively and pixel by pixel. */
#include "cli/bench.h"
#include "scenes/mandelbrot/escape.h"

#include <stdlib.h>

typedef struct job {
    escape_tracer tracer;
    escape_view view;
    wpl_buffer *adaptive, *exhaustive;
} job;

static void by_tiles(wpl_stream *stream, void *context) {
    job *work = context;
    escape_by_tiles(&work->tracer, stream, &work->view, work->adaptive);
}

static void by_pixels(wpl_stream *stream, void *context) {
    job *work = context;
    escape_by_pixels(&work->tracer, stream, &work->view, work->exhaustive);
}

/* In bands, to spare the host's memory. */
static double share_differing(bench *run, const job *work) {
    enum { BANDS = 32 };
    const size_t count = (size_t)work->view.width * work->view.height / BANDS,
                 size = count * sizeof(float);
    float *both = malloc(2 * size);
    double share = both ? 0 : 1;
    for (uint64_t band = 0; band < BANDS && both; band++) {
        wpl_read(run->stream, work->adaptive, band * size, both, size);
        if (wpl_read(run->stream, work->exhaustive, band * size, both + count, size) != WPL_OK)
            break;
        share += escape_share_differing(both, both + count, count) / BANDS;
    }
    free(both);
    return share;
}

void mandelbrot_bench(bench *run) {
    if (!bench_wanted(run, "demo/mandelbrot")) return;
    static job work;
    const uint32_t side = run->software ? 512 : 16384;
    const wpl_buffer_desc times = {.size = sizeof(float) * side * side};
    work.view = (escape_view){{-0.5, 0}, 2.0 / side, side, side, .iterations = 512};
    work.adaptive = wpl_buffer_create(run->device, &times);
    work.exhaustive = wpl_buffer_create(run->device, &times);
    escape_open(&work.tracer, &(scene_setup){run->device, .stream = run->stream});
    const double adaptive = bench_device_time(run, NULL, by_tiles, &work);
    const double exhaustive = bench_device_time(run, NULL, by_pixels, &work);
    const double share = share_differing(run, &work);
    const bool right = share < 1e-4;
    bench_report(run, "demo/mandelbrot/adaptive", adaptive * 1e3, "ms", right);
    bench_report(run, "demo/mandelbrot/per-pixel", exhaustive * 1e3, "ms", right);
    bench_report(run, "demo/mandelbrot/differing", share * 1e6, "pixels in a million", right);
    wpl_buffer_destroy(work.adaptive);
    wpl_buffer_destroy(work.exhaustive);
}
