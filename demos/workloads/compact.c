/* Keeps the flagged half of a vector, in order. */
#include "support/cpu.h"

enum { VALUES, FLAGS, PACKED, KEPT };

static void describe(workload_problem *p) {
    const lgl_shape shape = lgl_vector(p->size[0]);
    p->arrays[VALUES] = floats_in(shape);
    p->arrays[FLAGS] = (workload_array){ARRAY_INPUT, shape, WPL_U32, NULL};
    p->arrays[PACKED] = floats_out(shape);
    p->arrays[KEPT] = (workload_array){ARRAY_OUTPUT, lgl_vector(1), WPL_U32, NULL};
    p->flops = (double)p->size[0];
    p->items = p->bytes = (4 + 4 + 2) * (double)p->size[0];
}

static void fill(workload_problem *p) {
    PARALLEL_FOR (i, p->size[0]) words_of(p, FLAGS)[i] = random_u32(0, (uint64_t)i) & 1;
}

/* The share of the values that are wrong. */
static double error(const workload_problem *p) {
    const float *values = floats_of(p, VALUES), *packed = floats_of(p, PACKED);
    size_t kept = 0, wrong = 0;
    for (size_t i = 0; i < p->size[0]; i++) {
        const uint32_t flag = words_of(p, FLAGS)[i];
        wrong += flag & (packed[kept] != values[i]);
        kept += flag;
    }
    return *words_of(p, KEPT) == kept ? (double)wrong / (double)p->size[0] : 1;
}

static void on_cpu(workload_job *job) {
    const workload_problem *p = job->problem;
    const uint32_t *flags = words_of(p, FLAGS);
    const float *values = floats_of(p, VALUES);
    float *packed = floats_of(p, PACKED);
    uint32_t before[CPU_PARTS + 1] = {0};
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, p->size[0]);
        uint32_t kept = 0;
        for (size_t i = range.start; i < range.end; i++) kept += flags[i];
        before[part + 1] = kept;
    }
    for (int part = 0; part < CPU_PARTS; part++) before[part + 1] += before[part];
    PARALLEL_FOR (part, CPU_PARTS) { /* a store for every value is cheaper than a branch */
        size_t i = cpu_part(part, p->size[0]).start;
        for (uint32_t to = before[part]; to < before[part + 1]; to += flags[i++])
            packed[to] = values[i];
    }
    *words_of(p, KEPT) = before[CPU_PARTS];
}

static void on_legacy(workload_job *job) {
    lgl_array **textures = job->textures;
    lgl_compact(job->gl, textures[VALUES], textures[FLAGS], textures[PACKED], textures[KEPT]);
}

static void on_vulkan(workload_job *job) {
    wpl_select(job->stream, &(wpl_select_desc){.input = job->buffers[VALUES],
                                               .flags = job->buffers[FLAGS],
                                               .output = job->buffers[PACKED],
                                               .selected = job->buffers[KEPT],
                                               .count = job->problem->size[0]});
}

const workload_spec compact_workload = {
    .name = "compact",
    .title = "Stream compaction",
    .place = 4,
    .size_meaning = "VALUES",
    .unit = "GB/s",
    .software_size = 1 << 20,
    .gpu_size = 1 << 24,
    .sweep_factor = 8,
    .describe = describe,
    .fill = fill,
    .error = error,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan},
    .legacy_shader = "legacy/compact.glsl",
    .vulkan_shader = "ops/primitives/select.comp",
    .lesson =
        "A fragment cannot choose where it writes. So instead of each value going to its "
        "place, each place searches for its value, a dozen dependent reads down a pyramid of "
        "counts. With scatter, a scan gives each value its address and one store ends the job."};
