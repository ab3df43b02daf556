/* A workload is a job that every back end can do. NAME.c in this folder defines `NAME_workload`:
 * its arrays, its cost, its reference, and a runner for each back end. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include "random.h"

#include <warpline/legacy_gl.h>
#include <warpline/ops.h>

enum { WORKLOAD_MAX_ARRAYS = 6, WORKLOAD_MAX_VALUES = 1 << 30 };

/* Legacy and control share a runner. */
typedef enum backend_id {
    BACKEND_CPU,
    BACKEND_LEGACY,
    BACKEND_CONTROL,
    BACKEND_VULKAN,
    BACKEND_COUNT
} backend_id;

extern const char *const backend_names[BACKEND_COUNT];

typedef enum array_role {
    ARRAY_UNUSED,
    ARRAY_INPUT,
    ARRAY_OUTPUT,
    ARRAY_STRUCTURE, /* an input that the legacy runner lays out for itself */
    ARRAY_WORK       /* memory for the CPU's and Vulkan's runners */
} array_role;

typedef struct workload_array {
    array_role role;
    lgl_shape shape;
    wpl_type type; /* WPL_F32 or WPL_U32; a texture holds either as floats */
    void *data;
} workload_array;

typedef struct workload_spec workload_spec;

/* A workload at one size, with its data on the host. */
typedef struct workload_problem {
    const workload_spec *workload;
    size_t size[3];
    workload_array arrays[WORKLOAD_MAX_ARRAYS];
    double flops; /* or, where there are none, other operations on values */
    double bytes; /* the least that must cross the memory bus */
    double items; /* what the throughput counts */
    double *expected;
} workload_problem;

/* A problem on one back end. The runners leave their errors on `gl` or `stream`. */
typedef struct workload_job {
    workload_problem *problem;
    backend_id backend;
    lgl_context *gl;
    lgl_array *textures[WORKLOAD_MAX_ARRAYS];
    wpl_stream *stream;
    wpl_buffer *buffers[WORKLOAD_MAX_ARRAYS];
    void *state;
    const char *failure; /* of a CPU runner */
} workload_job;

typedef struct workload_runner {
    void (*run)(workload_job *job);
    void (*stage)(
        workload_job *job);          /* optional and untimed, before each run: it restores inputs */
    void (*load)(workload_job *job); /* optional, after each upload: it may set `state` */
    void (*release)(workload_job *job); /* frees `state` */
} workload_runner;

struct workload_spec {
    const char *name, *title;
    int place;                /* in reports */
    const char *size_meaning; /* one word for each number that a size can have, joined by x */
    const char *unit;         /* of the throughput: 10^9 items a second */
    size_t software_size, gpu_size;
    size_t sweep_factor; /* between the sizes of a sweep */

    /* Sets the arrays and the costs for problem->size. */
    void (*describe)(workload_problem *problem);
    /* Optional. Inputs are random floats in [-1, 1) before it is called. */
    void (*fill)(workload_problem *problem);

    /* The double-precision reference for the first output, in one of three forms: a value at a
     * time, checked at `samples` places or by default at all; every value at once; or an error
     * measure of its own. With none, the first result becomes the reference. */
    double (*value_at)(const workload_problem *problem, size_t index);
    size_t samples;
    bool (*reference)(const workload_problem *problem, double *expected);
    double (*error)(const workload_problem *problem);
    double tolerance;

    workload_runner cpu, legacy, vulkan;
    bool scatters; /* so it has no control */
    bool portable; /* in place of a CPU runner, the Vulkan one runs on a software driver */

    const char *legacy_shader, *vulkan_shader; /* under shaders/ */
    const char *lesson;                        /* what the old model could not do */
    const void *context;
};

/* All of them, in the order of reports. */
size_t workload_count(void);
const workload_spec *workload_at(size_t place);
const workload_spec *workload_named(const char *name); /* or NULL */

/* The text of a file that a workload names; NULL for another. */
const char *workload_shader(const char *path);

/* A size of 0 repeats the one before it. Both fail with wpl_fail if it is too large. */
wpl_result problem_check(const workload_spec *workload, const size_t size[3]);
wpl_result problem_create(workload_problem *problem, const workload_spec *workload,
                          const size_t size[3]);
void problem_destroy(workload_problem *problem);

/* The error of what the outputs hold: by default, the largest difference from the reference over
 * the reference's largest value. NaN if any output is not finite. */
double problem_error(workload_problem *problem);

static inline size_t array_count(const workload_array *array) {
    return array->shape.rows * array->shape.columns;
}

static inline workload_array floats_in(lgl_shape shape) {
    return (workload_array){ARRAY_INPUT, shape, WPL_F32, NULL};
}

static inline workload_array floats_out(lgl_shape shape) {
    return (workload_array){ARRAY_OUTPUT, shape, WPL_F32, NULL};
}

static inline float *floats_of(const workload_problem *problem, int array) {
    return problem->arrays[array].data;
}

static inline uint32_t *words_of(const workload_problem *problem, int array) {
    return problem->arrays[array].data;
}

#endif
