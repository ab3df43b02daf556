#include "job.h"

#include "cpu.h"

#include <math.h>
#include <stdlib.h>

static const workload_runner *runner_of(const workload_job *job) {
    const workload_spec *workload = job->problem->workload;
    return job->gl ? &workload->legacy : job->stream ? &workload->vulkan : &workload->cpu;
}

static bool has_failed(workload_job *job) {
    if (job->stream) return wpl_stream_error(job->stream) != WPL_OK;
    if (!job->gl) return job->failure;
    lgl_begin(job->gl, NULL);
    return lgl_end(job->gl) != LGL_OK;
}

static void call(workload_job *job, void (*step)(workload_job *job)) {
    if (step && !job->failure && !has_failed(job)) step(job);
}

static uint64_t bytes_of(const workload_array *array) { return 4 * (uint64_t)array_count(array); }

static void create_buffer(workload_job *job, int index) {
    const wpl_buffer_desc desc = {.size = bytes_of(&job->problem->arrays[index])};
    job->buffers[index] = wpl_buffer_create(wpl_stream_device(job->stream), &desc);
    if (!job->buffers[index])
        wpl_stream_fail(job->stream, wpl_last_result(), "%s", wpl_last_error());
}

workload_job job_open(workload_problem *problem, backend_id backend, lgl_context *gl,
                      wpl_stream *stream) {
    workload_job job = {.problem = problem, .backend = backend};
    if (backend == BACKEND_VULKAN) job.stream = stream;
    if (backend == BACKEND_LEGACY || backend == BACKEND_CONTROL) {
        job.gl = gl;
        lgl_set_mode(gl, backend == BACKEND_LEGACY ? LGL_FRAGMENT : LGL_CONTROL);
    }
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        const workload_array *array = &problem->arrays[i];
        if (job.stream && array->role != ARRAY_UNUSED) create_buffer(&job, i);
        if (job.gl && (array->role == ARRAY_INPUT || array->role == ARRAY_OUTPUT))
            job.textures[i] = lgl_array_create(gl, &(lgl_array_desc){.shape = array->shape});
    }
    return job;
}

void job_close(workload_job *job) {
    if (job->state) runner_of(job)->release(job);
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        lgl_array_destroy(job->textures[i]);
        wpl_buffer_destroy(job->buffers[i]);
    }
    if (job->stream) wpl_stream_clear_error(job->stream);
    lgl_clear_error(job->gl);
    lgl_context_trim(job->gl);
}

static void write_words_as_floats(workload_job *job, int index) {
    const size_t count = array_count(&job->problem->arrays[index]);
    const uint32_t *words = words_of(job->problem, index);
    float *floats = malloc((count + 1) * sizeof *floats);
    if (!floats) {
        job->failure = "out of host memory";
        return;
    }
    PARALLEL_FOR (i, count) floats[i] = (float)words[i];
    lgl_write(job->gl, job->textures[index], floats, count);
    free(floats);
}

void job_upload(workload_job *job) {
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        const workload_array *array = &job->problem->arrays[i];
        if (job->stream && (array->role == ARRAY_INPUT || array->role == ARRAY_STRUCTURE))
            wpl_write(job->stream, job->buffers[i], 0, array->data, bytes_of(array));
        else if (job->gl && array->role == ARRAY_INPUT && array->type == WPL_U32)
            write_words_as_floats(job, i);
        else if (job->gl && array->role == ARRAY_INPUT)
            lgl_write(job->gl, job->textures[i], array->data, array_count(array));
    }
    call(job, runner_of(job)->load);
}

static void make_words_of_floats(const workload_array *array) {
    for (uint32_t *word = array->data, *end = word + array_count(array); word < end; word++) {
        float value;
        memcpy(&value, word, sizeof value);
        *word = value >= 0 && value <= LGL_MAX_EXACT ? (uint32_t)value : UINT32_MAX;
    }
}

void job_download(workload_job *job) {
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        const workload_array *array = &job->problem->arrays[i];
        if (array->role != ARRAY_OUTPUT) continue;
        if (job->stream) wpl_read(job->stream, job->buffers[i], 0, array->data, bytes_of(array));
        if (job->gl) lgl_read(job->gl, job->textures[i], array->data, array_count(array));
        if (job->gl && array->type == WPL_U32) make_words_of_floats(array);
    }
}

void job_poison(workload_job *job) {
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) {
        const workload_array *array = &job->problem->arrays[i];
        if (array->role != ARRAY_OUTPUT) continue;
        uint32_t *words = array->data;
        PARALLEL_FOR (j, array_count(array)) words[j] = UINT32_MAX; /* as a float, a NaN */
        if (job->stream) wpl_fill(job->stream, job->buffers[i], 0, WPL_WHOLE, UINT32_MAX);
        if (job->gl) lgl_fill(job->gl, job->textures[i], NAN);
    }
}

void job_stage(workload_job *job) { call(job, runner_of(job)->stage); }

void job_run(workload_job *job) { call(job, runner_of(job)->run); }

job_status job_wait(workload_job *job, const char **message) {
    if (job->stream && wpl_wait(job->stream) != WPL_OK) {
        const wpl_result code = wpl_last_result();
        *message = wpl_last_error();
        return code == WPL_ERROR_LIMIT || code == WPL_ERROR_UNSUPPORTED || code == WPL_ERROR_MEMORY
                   ? JOB_BEYOND
                   : JOB_FAILED;
    }
    if (job->gl && lgl_wait(job->gl) != LGL_OK) {
        const lgl_result code = lgl_last_result();
        *message = lgl_last_error();
        return code == LGL_ERROR_LIMIT || code == LGL_ERROR_UNSUPPORTED || code == LGL_ERROR_MEMORY
                   ? JOB_BEYOND
                   : JOB_FAILED;
    }
    *message = job->failure;
    return job->failure ? JOB_FAILED : JOB_OK;
}

double job_checked_error(workload_job *job) {
    const char *message;
    job_poison(job);
    job_stage(job);
    job_run(job);
    job_download(job);
    return job_wait(job, &message) == JOB_OK ? problem_error(job->problem) : NAN;
}
