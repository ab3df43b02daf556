/* Times and checks one problem on each back end. */
#include "compare.h"

#include "cli/bench.h"
#include "cli/warm_up.h"
#include "workloads/support/job.h"

#include <math.h>
#include <omp.h>

enum { LEAST_RUNS = 3, TRANSFER_RUNS = 5, SMALL_JOB_BYTES = 1 << 25 };

/* In seconds: a long job is timed once, and a short one on one thread as well as on all. */
static const double LONG_RUN = 2, SHORT_RUN = 0.002;
static const double TRANSFER_BUDGET = 0.03;

typedef struct stopwatch {
    workload_job job;
    lgl_timer *gl_timer;
    wpl_timer *timer;
    wpl_stream *warms; /* of the GPU that is timed, or NULL */
} stopwatch;

static bool is_well(stopwatch *watch) {
    const char *message;
    return job_wait(&watch->job, &message) == JOB_OK;
}

static uint64_t passes_so_far(const workload_job *job) {
    return job->stream ? wpl_device_get_stats(wpl_stream_device(job->stream)).launches
                       : lgl_pass_count(job->gl);
}

/* Without a timer, as on the CPU, the host's clock serves. */
static double time_run(stopwatch *watch, uint64_t *passes) {
    workload_job *job = &watch->job;
    job_stage(job);
    if (!is_well(watch)) return NAN;
    *passes = passes_so_far(job);
    const double start = cli_now();
    if (watch->gl_timer) lgl_timer_start(job->gl, watch->gl_timer);
    if (watch->timer) wpl_timer_start(job->stream, watch->timer);
    job_run(job);
    if (watch->gl_timer) lgl_timer_stop(job->gl, watch->gl_timer);
    if (watch->timer) wpl_timer_stop(job->stream, watch->timer);
    if (!is_well(watch)) return NAN;
    double seconds = cli_now() - start;
    if (watch->gl_timer) lgl_timer_read(job->gl, watch->gl_timer, &seconds);
    if (watch->timer) wpl_timer_read(watch->timer, &seconds);
    *passes = passes_so_far(job) - *passes;
    return seconds;
}

static double time_with_transfers(stopwatch *watch) {
    const double start = cli_now();
    job_upload(&watch->job);
    job_stage(&watch->job);
    job_run(&watch->job);
    job_download(&watch->job);
    return is_well(watch) ? cli_now() - start : NAN;
}

static void time_runs(stopwatch *watch, size_t runs, double budget, measurement *result) {
    double seconds[COMPARE_MAX_RUNS];
    time_run(watch, &result->passes); /* the first run compiles, and meanwhile the clocks fall */
    if (watch->warms) warm_up_gpu(watch->warms);
    size_t done = 0;
    const double start = cli_now();
    do {
        seconds[done] = time_run(watch, &result->passes);
        if (isnan(seconds[done++])) return;
    } while (done < runs &&
             (done < LEAST_RUNS ? seconds[0] < LONG_RUN : cli_now() - start < budget));
    result->runs = done;
    result->seconds = result->with_transfers = bench_median(seconds, done);
    if (done > 1)
        result->spread = (seconds[done - 1 - done / 4] - seconds[done / 4]) / result->seconds;
}

/* The last of these runs leaves the result that is checked. */
static void time_transfers(stopwatch *watch, size_t runs, measurement *result) {
    double seconds[TRANSFER_RUNS];
    size_t done = 0;
    if (watch->job.stream) job_download(&watch->job); /* the first sets up staging memory */
    job_poison(&watch->job);
    is_well(watch);
    const double start = cli_now();
    do seconds[done++] = time_with_transfers(watch);
    while ((watch->job.gl || watch->job.stream) && done < runs && done < TRANSFER_RUNS &&
           cli_now() - start < TRANSFER_BUDGET);
    if (watch->job.gl || watch->job.stream) result->with_transfers = bench_median(seconds, done);
}

static void leave_unmeasured(measurement *result, compare_outcome outcome, const char *reason) {
    *result = (measurement){
        .outcome = outcome, .seconds = NAN, .spread = NAN, .with_transfers = NAN, .error = NAN};
    snprintf(result->reason, sizeof result->reason, "%s", reason);
}

static void measure(workload_job job, wpl_stream *warms, size_t runs, double budget,
                    measurement *result) {
    stopwatch watch = {.job = job, .warms = warms};
    wpl_device *device = job.stream ? wpl_stream_device(job.stream) : NULL;
    if (job.gl) watch.gl_timer = lgl_timer_create(job.gl);
    if (device && wpl_device_get_info(device)->timestamp_period > 0)
        watch.timer = wpl_timer_create(device);
    job_upload(&watch.job);
    time_runs(&watch, runs, budget, result);
    time_transfers(&watch, runs, result);
    const char *message;
    const job_status status = job_wait(&watch.job, &message);
    if (status == JOB_OK) {
        result->error = problem_error(job.problem);
        result->outcome =
            result->error <= job.problem->workload->tolerance ? OUTCOME_RIGHT : OUTCOME_WRONG;
    } else {
        leave_unmeasured(result, status == JOB_BEYOND ? OUTCOME_ABSENT : OUTCOME_FAILED, message);
    }
    lgl_timer_destroy(watch.gl_timer);
    wpl_timer_destroy(watch.timer);
    job_close(&watch.job);
}

/* Waking the other threads can take longer than a small job. */
static void try_one_thread(workload_problem *problem, size_t runs, double budget,
                           measurement *best) {
    const int threads = omp_get_max_threads();
    if (threads == 1 || best->outcome != OUTCOME_RIGHT || best->seconds > SHORT_RUN) return;
    measurement alone = *best;
    omp_set_num_threads(1);
    measure(job_open(problem, BACKEND_CPU, NULL, NULL), NULL, runs, budget, &alone);
    omp_set_num_threads(threads);
    if (!(alone.seconds >= best->seconds) || alone.outcome != OUTCOME_RIGHT) *best = alone;
}

static const char *reason_for_absence(const compare_rig *rig, const workload_spec *workload,
                                      backend_id which) {
    if (which == BACKEND_CONTROL && workload->scatters) return "the legacy kernel scatters";
    if (which == BACKEND_CPU && !workload->cpu.run && !(workload->portable && rig->software))
        return "it takes a software Vulkan driver to run GLSL on the CPU";
    return rig->missing[which];
}

wpl_result trial_run(compare_trial *trial, compare_rig *rig, const workload_spec *workload,
                     const size_t size[3], size_t runs, double budget) {
    workload_problem problem;
    if (problem_create(&problem, workload, size) != WPL_OK) return wpl_last_result();
    memcpy(trial->size, problem.size, sizeof trial->size);
    trial->flops = problem.flops;
    trial->bytes = problem.bytes;
    trial->items = problem.items;
    for (backend_id which = 0; which < BACKEND_COUNT; which++) {
        measurement *result = &trial->on[which];
        leave_unmeasured(result, OUTCOME_ABSENT, reason_for_absence(rig, workload, which));
        if (*result->reason) continue;
        const backend_id runner =
            which == BACKEND_CPU && !workload->cpu.run ? BACKEND_VULKAN : which;
        wpl_device *device = which == BACKEND_CPU ? rig->software : rig->gpu;
        wpl_stream *stream = runner == BACKEND_VULKAN ? wpl_device_stream(device) : NULL;
        const bool on_gpu = which == BACKEND_VULKAN || (which != BACKEND_CPU && rig->same_device);
        measure(job_open(&problem, runner, rig->gl, stream),
                on_gpu ? wpl_device_stream(rig->gpu) : NULL, runs, budget, result);
        if (runner == BACKEND_CPU && problem.bytes < SMALL_JOB_BYTES)
            try_one_thread(&problem, runs, budget, result);
    }
    problem_destroy(&problem);
    return WPL_OK;
}
