/* Sorts floats. */
#include "support/cpu.h"

enum { KEYS, SORTED, SPARE };

static void describe(workload_problem *p) {
    const lgl_shape shape = lgl_vector(p->size[0]);
    p->arrays[KEYS] = floats_in(shape);
    p->arrays[SORTED] = floats_out(shape);
    p->arrays[SPARE] = (workload_array){ARRAY_WORK, shape, WPL_F32, NULL};
    p->items = (double)p->size[0];
    p->flops = 4 * p->items; /* a digit of eight bits at a time */
    p->bytes = 8 * p->items;
}

/* The share of neighbours that are out of order; or 1 if the keys are not the input's, which a sum
 * of hashes shows. */
static double error(const workload_problem *p) {
    const float *sorted = floats_of(p, SORTED);
    const ptrdiff_t count = (ptrdiff_t)p->size[0];
    uint64_t hash = 0, disorder = 0;
#pragma omp parallel for reduction(+ : hash, disorder)
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t before, after;
        memcpy(&before, floats_of(p, KEYS) + i, sizeof before);
        memcpy(&after, sorted + i, sizeof after);
        hash += random_u64(0, before) - random_u64(0, after);
        disorder += i > 0 && !(sorted[i - 1] <= sorted[i]);
    }
    return hash == 0 ? (double)disorder / (double)count : 1;
}

enum { DIGITS = 256 };

static uint32_t digit_of(float key, int shift) {
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return (bits ^ ((0 - (bits >> 31)) | 0x80000000U)) >> shift & (DIGITS - 1);
}

static void sort_by_digit(const float *from, float *to, size_t count, int shift) {
    uint32_t places[CPU_PARTS][DIGITS] = {{0}}, total = 0;
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, count);
        for (size_t i = range.start; i < range.end; i++) places[part][digit_of(from[i], shift)]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        for (int part = 0; part < cpu_parts(count); part++) {
            total += places[part][digit];
            places[part][digit] = total - places[part][digit];
        }
    }
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, count);
        for (size_t i = range.start; i < range.end; i++)
            to[places[part][digit_of(from[i], shift)]++] = from[i];
    }
}

static void on_cpu(workload_job *job) {
    static const int route[] = {KEYS, SPARE, SORTED, SPARE, SORTED};
    const workload_problem *p = job->problem;
    for (int pass = 0; pass < 4; pass++)
        sort_by_digit(floats_of(p, route[pass]), floats_of(p, route[pass + 1]), p->size[0],
                      8 * pass);
}

static void on_legacy(workload_job *job) {
    lgl_sort(job->gl, job->textures[KEYS], job->textures[SORTED]);
}

static void stage_vulkan(workload_job *job) {
    wpl_copy(job->stream, job->buffers[SORTED], 0, job->buffers[KEYS], 0,
             4 * job->problem->size[0]);
}

static void on_vulkan(workload_job *job) {
    wpl_sort(job->stream,
             &(wpl_sort_desc){.keys = job->buffers[SORTED], .count = job->problem->size[0]});
}

const workload_spec sort_workload = {
    .name = "sort",
    .title = "Sort",
    .place = 5,
    .size_meaning = "KEYS",
    .unit = "Gkey/s",
    .software_size = 1 << 18,
    .gpu_size = 1 << 24,
    .sweep_factor = 8,
    .describe = describe,
    .error = error,
    .cpu = {.run = on_cpu},
    .legacy = {.run = on_legacy},
    .vulkan = {.run = on_vulkan, .stage = stage_vulkan},
    .legacy_shader = "legacy/sort.glsl",
    .vulkan_shader = "ops/sort_scatter.comp",
    .lesson =
        "Without scatter the only sorts are networks, whose comparisons are fixed beforehand: "
        "the whole array goes through memory over a hundred times for 16 million keys. A "
        "radix sort ranks a tile with subgroup operations, orders it in shared memory and "
        "writes each key straight to its place, four times in all."};
