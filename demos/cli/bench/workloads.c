/* The workloads of `compare` on Vulkan: "workload/NAME/SIZE". */
#include "cli/bench.h"
#include "workloads/support/job.h"

#include <stdio.h>

/* Sizes at which a launch's fixed cost no longer shows on the largest GPUs. */
static const struct {
    const char *name;
    size_t size;
} larger[] = {{"axpby", 1 << 28}, {"sum", 1 << 28}, {"sgemm", 8192}, {"nbody", 1 << 18}};

static size_t size_for(const bench *run, const workload_spec *workload) {
    enum { ROOMY_GIB = 16 };
    if (run->software) return workload->software_size / workload->sweep_factor;
    const wpl_device_info *info = wpl_device_get_info(run->device);
    const bool roomy = info->memory >> 30 >= ROOMY_GIB && !info->minimum_profile;
    for (size_t i = 0; roomy && i < WPL_COUNT(larger); i++)
        if (strcmp(larger[i].name, workload->name) == 0) return larger[i].size;
    return workload->gpu_size;
}

static void stage(wpl_stream *stream, void *job) {
    (void)stream;
    job_stage(job);
}

static void step(wpl_stream *stream, void *job) {
    (void)stream;
    job_run(job);
}

static void time_problem(bench *run, const char *name, workload_problem *problem) {
    workload_job job = job_open(problem, BACKEND_VULKAN, NULL, run->stream);
    job_upload(&job);
    job_poison(&job);
    const double seconds = bench_device_time(run, stage, step, &job);
    job_download(&job);
    const char *message;
    if (job_wait(&job, &message) == JOB_BEYOND)
        cli_note("%s is left out: %s", name, message);
    else
        bench_report(run, name, 1e-9 * problem->items / seconds, problem->workload->unit,
                     problem_error(problem) <= problem->workload->tolerance);
    job_close(&job);
}

void workloads_bench(bench *run) {
    for (size_t i = 0; i < workload_count(); i++) {
        const workload_spec *workload = workload_at(i);
        const size_t size[3] = {size_for(run, workload)};
        char name[64];
        snprintf(name, sizeof name, "workload/%s/%zu", workload->name, size[0]);
        if (!bench_wanted(run, name)) continue;
        workload_problem problem;
        if (problem_create(&problem, workload, size) == WPL_OK)
            time_problem(run, name, &problem);
        else
            cli_note("%s is left out: %s", name, wpl_last_error());
        problem_destroy(&problem);
    }
}
