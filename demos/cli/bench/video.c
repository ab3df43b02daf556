/* The `video` scene's conveyor: 8-bit 4:2:0 frames from one mapped buffer to another. */
#include "cli/bench.h"
#include "scenes/video/conveyor.h"
#include "scenes/video/reference.h"
#include "workloads/random.h"

#include <math.h>
#include <stdlib.h>

enum { FRAMES_PER_RUN = 32, CHECKED_SAMPLES = 300 };

/* Returns the last frame. */
static const uint8_t *run_frames(conveyor *belt) {
    const uint8_t *frame = NULL;
    for (const uint64_t end = belt->sent + FRAMES_PER_RUN; belt->received < end;) {
        if (belt->sent < end && !conveyor_is_full(belt)) {
            if (conveyor_send(belt) != WPL_OK) return NULL;
        } else if ((frame = conveyor_receive(belt)) == NULL) {
            return NULL;
        }
    }
    return frame;
}

static bool is_right(const enhancer *work, const uint8_t *input, const uint8_t *output) {
    int wrong = 0;
#pragma omp parallel for reduction(| : wrong)
    for (int k = 0; k < CHECKED_SAMPLES; k++) {
        const uint32_t index = (uint32_t)k % work->to.sampled.planes;
        const plane *p = &work->to.planes[index];
        const size_t at = random_u64(2, (uint64_t)k) % plane_samples(p);
        const double expected =
            reference_sample(work, input, index, (int)(at % p->size[0]), (int)(at / p->size[0]));
        wrong |= fabs(output[p->offset + at] - expected) > REFERENCE_TOLERANCE;
    }
    return !wrong;
}

static double frames_per_second(wpl_device *device, uint32_t height, bool *right) {
    const scene_setup setup = {device, wpl_device_stream(device), .size = video_scene.sizes[0]};
    const sampling sampled = {.planes = 3, .step = {2, 2}};
    enhancer work = enhancer_create(&setup);
    work.from = frame_layout_of(sampled, height * 16 / 9, height);
    work.to = frame_layout_of(sampled, height * 8 / 9, height / 2);
    conveyor belt;
    if (conveyor_open(&belt, device, &work) != WPL_OK) return NAN;
    uint8_t *input = NULL;
    for (uint64_t slot = 0; slot < CONVEYOR_SLOTS; slot++) {
        input = wpl_buffer_map(belt.slots[slot].host_in);
#pragma omp parallel for
        for (int64_t i = 0; i < (int64_t)work.from.bytes; i++)
            input[i] = (uint8_t)random_u32(slot, (uint64_t)i);
    }
    double seconds[BENCH_RUNS];
    const uint8_t *last = run_frames(&belt);
    for (size_t k = 0; k < BENCH_RUNS && last; k++) {
        const double start = cli_now();
        last = run_frames(&belt);
        seconds[k] = cli_now() - start;
    }
    *right = last && is_right(&work, input, last);
    return last ? FRAMES_PER_RUN / bench_median(seconds, BENCH_RUNS) : NAN;
}

void video_bench(bench *run) {
    const char *name = run->software ? "video/144p-to-72p" : "video/4K-to-1080p";
    if (!bench_wanted(run, name)) return;
    wpl_device_desc desc = cli_device_desc();
    desc.queue_count = video_scene.queues;
    wpl_device *device = wpl_device_open(&desc);
    bool right = false;
    const double rate =
        device ? frames_per_second(device, run->software ? 144 : 2160, &right) : NAN;
    if (isnan(rate)) cli_fail_engine();
    bench_report(run, name, rate, "frames/s", right);
    wpl_device_close(device);
}
