#include "gather.h"

#include "cpu.h"

#include <stdio.h>

enum { RESULT, FIRST_INPUT };
enum { ROWS, COLUMNS };

static const gather_kernel *kernel_of(const workload_problem *p) { return p->workload->context; }

static void describe(workload_problem *p) {
    const lgl_shape shape = lgl_matrix(p->size[ROWS], 4 * p->size[COLUMNS]);
    const size_t inputs = kernel_of(p)->input_count;
    p->arrays[RESULT] = floats_out(shape);
    for (size_t i = 0; i < inputs; i++) p->arrays[FIRST_INPUT + i] = floats_in(shape);
    p->items = (double)p->size[ROWS] * (double)p->size[COLUMNS];
    p->bytes = 16 * (double)(1 + inputs) * p->items;
}

/* Into (0, 1], where roots and logarithms exist. */
static void fill(workload_problem *p) {
    for (int input = FIRST_INPUT; input < FIRST_INPUT + GATHER_MAX_INPUTS; input++) {
        float *values = floats_of(p, input);
        PARALLEL_FOR (i, array_count(&p->arrays[input])) values[i] = (1 - values[i]) / 2;
    }
}

/* Four words for each value. */
static void settle_values(const workload_problem *p, int32_t words[GATHER_MAX_VALUES][4]) {
    const int32_t size[4] = {(int32_t)p->size[COLUMNS], (int32_t)p->size[ROWS]};
    for (size_t i = 0; i < GATHER_MAX_VALUES; i++) {
        const gather_value *value = &kernel_of(p)->values[i];
        memcpy(words[i], value->given ? value->as.ints : size, sizeof size);
    }
}

static void load_legacy(workload_job *job) {
    const gather_kernel *kernel = kernel_of(job->problem);
    if (lgl_array_get_info(job->textures[RESULT]).folded)
        job->failure = "the size is past that of a texture";
    else if (!job->state)
        job->state = lgl_kernel_create(
            job->gl, &(lgl_kernel_desc){.source = kernel->source, .label = kernel->workload.name});
}

static void release_legacy(workload_job *job) { lgl_kernel_destroy(job->state); }

static void on_legacy(workload_job *job) {
    const gather_kernel *kernel = kernel_of(job->problem);
    int32_t words[GATHER_MAX_VALUES][4];
    settle_values(job->problem, words);
    lgl_arg args[GATHER_MAX_INPUTS + GATHER_MAX_VALUES], *arg = args;
    for (size_t i = 0; i < kernel->input_count; i++)
        *arg++ = lgl_in(kernel->inputs[i], job->textures[FIRST_INPUT + i]);
    for (size_t i = 0; i < kernel->value_count; i++) {
        const gather_value *value = &kernel->values[i];
        *arg++ = lgl_make_arg(value->name, value->integer ? LGL_ARG_INTS : LGL_ARG_FLOATS, words[i],
                              value->count);
    }
    lgl_launch(job->gl, job->state, lgl_into(job->textures[RESULT]), args, (size_t)(arg - args));
}

/* gather.glsl around the kernel, and a wpl_bind() for its uniforms. */
static void write_wrapper(const gather_kernel *kernel, char text[2048]) {
    text += sprintf(text,
                    "#version 450\n#define INPUTS %zu\n#include \"gather.glsl\"\n"
                    "#include \"kernel\"\nvoid wpl_bind() {\n",
                    kernel->input_count);
    for (size_t i = 0; i < kernel->input_count; i++)
        text += sprintf(text, "%s = %zu;\n", kernel->inputs[i], i);
    for (size_t i = 0; i < kernel->value_count; i++) {
        const gather_value *value = &kernel->values[i];
        text += sprintf(text, "%s = %s(wpl_values[%zu].%.*s);\n", value->name,
                        value->integer ? "" : "intBitsToFloat", i, (int)value->count, "xyzw");
    }
    strcpy(text, "}\n");
}

static void load_vulkan(workload_job *job) {
    const gather_kernel *kernel = kernel_of(job->problem);
    if (job->state) return;
    const wpl_include includes[] = {
        {"kernel", kernel->source},
        {"gather.glsl", workload_shader("demos/compare/gather.glsl")},
        {"../../legacy/wrappers/prelude.glsl", workload_shader("legacy/wrappers/prelude.glsl")}};
    char wrapper[2048];
    write_wrapper(kernel, wrapper);
    const wpl_kernel_desc compiled = {.embedded = kernel->embedded};
    const wpl_kernel_desc wrapped = {.source = wrapper,
                                     .includes = includes,
                                     .include_count = WPL_COUNT(includes),
                                     .label = kernel->workload.name};
    job->state =
        wpl_kernel_create(wpl_stream_device(job->stream), kernel->embedded ? &compiled : &wrapped);
    if (!job->state) wpl_stream_fail(job->stream, wpl_last_result(), "%s", wpl_last_error());
}

static void release_vulkan(workload_job *job) { wpl_kernel_destroy(job->state); }

static void on_vulkan(workload_job *job) {
    static const char *const bindings[] = {"0:1", "0:2", "0:3"};
    const workload_problem *p = job->problem;
    const int32_t size[] = {(int32_t)p->size[COLUMNS], (int32_t)p->size[ROWS]};
    int32_t words[GATHER_MAX_VALUES][4];
    settle_values(p, words);
    wpl_arg args[3 + GATHER_MAX_INPUTS] = {wpl_bytes("wpl_values", words, sizeof words),
                                           wpl_values("wpl_size", WPL_I32, size, 2),
                                           wpl_buf("wpl_result", job->buffers[RESULT])};
    for (size_t i = 0; i < GATHER_MAX_INPUTS; i++)
        args[3 + i] = wpl_buf(bindings[i], job->buffers[FIRST_INPUT + i]);
    wpl_launch(job->stream, job->state, wpl_threads2(p->size[COLUMNS], p->size[ROWS]), args,
               3 + kernel_of(p)->input_count);
}

wpl_result gather_kernel_init(gather_kernel *kernel, const char *name, const char *source,
                              const char *const *settings, size_t setting_count) {
    *kernel = (gather_kernel){.source = source};
    kernel->workload = (workload_spec){
        .name = name,
        .title = "Your kernel",
        .size_meaning = "ROWSxCOLUMNS",
        .unit = "Gtexel/s",
        .software_size = 512,
        .gpu_size = 2048,
        .sweep_factor = 4,
        .describe = describe,
        .fill = fill,
        .tolerance = 1e-3,
        .legacy = {.run = on_legacy, .load = load_legacy, .release = release_legacy},
        .vulkan = {.run = on_vulkan, .load = load_vulkan, .release = release_vulkan},
        .vulkan_shader = "demos/compare/gather.glsl",
        .lesson = "Every back end runs the same source, so none uses scatter, shared memory or "
                  "subgroup operations. Vulkan differs from the control in reading buffers rather "
                  "than textures, and in its driver.",
        .portable = true,
        .context = kernel};
    return gather_read_uniforms(kernel, settings, setting_count);
}
