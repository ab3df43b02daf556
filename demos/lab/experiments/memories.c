#include "lab/lab.h"

#include "lab_memories.comp.h"

#include <math.h>

enum { ENTRIES = 256, ENTRY_SIZE = 16, READS = 256, MOST_ADDRESSES = 32, UNIFORM = 1 };

static const char *const names[] = {"storage", "uniform", "texture", "shared"};

typedef struct setting {
    uint32_t memory, addresses;
    wpl_image *texture;
} setting;

static uint32_t threads(const lab_bench *lab) { return lab->threads / 2; }

static void launch(lab_bench *lab, void *context) {
    const setting *s = context;
    WPL_LAUNCH(lab->stream, lab_kernel(lab, &lab_memories_kernel, wpl_u32("MEMORY", s->memory)),
               wpl_threads(threads(lab)), wpl_u32("addresses", s->addresses),
               wpl_u32("reads", READS), wpl_range("InStorage", lab->data, 0, ENTRIES * ENTRY_SIZE),
               wpl_range("InUniform", lab->data, 0, ENTRIES * ENTRY_SIZE),
               wpl_img("in_texture", s->texture), wpl_buf("results", lab->results));
}

static uint32_t expected(const lab_bench *lab, const void *context, uint32_t thread) {
    (void)lab;
    const uint32_t addresses = ((const setting *)context)->addresses;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 4 * READS; i++)
        sum += lab_scramble((thread % addresses + i / 4 * addresses) % ENTRIES * 4 + i % 4);
    return sum;
}

static void conclude(lab_bench *lab) {
    const lab_series *series = lab->result->series;
    double least = INFINITY, most = 0;
    lab_say(lab, "With an address for each lane, the GB/s are");
    for (size_t i = 0; i < WPL_COUNT(names); i++) {
        const double rate = lab_figure(lab, names[i], lab_last(&series[i]));
        lab_say(lab, "%s %s %.1f", i ? "," : ":", names[i], rate);
        least = fmin(least, rate);
        most = fmax(most, rate);
    }
    lab_say(lab, ". Uniform memory runs at %.1f times that speed when all lanes read one address.",
            lab_figure(lab, "broadcast_gain", series[UNIFORM].y[0] / lab_last(&series[UNIFORM])));
    lab->result->shown = most / least >= LAB_LEAST_EFFECT;
}

static void run(lab_bench *lab) {
    const wpl_image_desc row = {.width = ENTRIES, .height = 1, .format = WPL_FORMAT_RGBA32UI};
    setting s = {.texture = wpl_image_create(lab->device, &row)};
    wpl_copy_to_image(lab->stream, s.texture, lab->data, 0);
    for (s.memory = 0; s.memory < WPL_COUNT(names); s.memory++) {
        lab_series *series = lab_add_series(lab, names[s.memory]);
        for (s.addresses = 1; s.addresses <= MOST_ADDRESSES; s.addresses *= 2) {
            const double seconds = lab_device_time(lab, launch, &s);
            lab_check(lab, threads(lab), expected, &s);
            lab_add_point(series, s.addresses, 1e-9 * ENTRY_SIZE * READS * threads(lab) / seconds);
        }
    }
    wpl_image_destroy(s.texture);
    conclude(lab);
}

const lab_experiment lab_memories = {
    .name = "memories",
    .title = "Storage, uniform, texture and shared memory",
    .explanation = "A small table can live in four places, each with its own path to the lanes. "
                   "Uniform memory is built to hand one value to all of them, and may serve "
                   "different addresses one after another.",
    .x_label = "different addresses in 32 lanes",
    .y_label = "GB/s",
    .log_y = true,
    .run = run};
