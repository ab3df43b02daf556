/* Takes a problem through a back end: open, upload, run, download, close. Each step is skipped once
 * one has failed, so job_wait need only be checked at the end. */
#ifndef WORKLOADS_JOB_H
#define WORKLOADS_JOB_H

#include "workloads/workload.h"

typedef enum job_status {
    JOB_OK,
    JOB_BEYOND, /* the back end lacks a feature, or the problem is past one of its limits */
    JOB_FAILED
} job_status;

/* The CPU needs neither `gl` nor `stream`. */
workload_job job_open(workload_problem *problem, backend_id backend, lgl_context *gl,
                      wpl_stream *stream);

/* Also clears the job's error. */
void job_close(workload_job *job);

void job_upload(workload_job *job);
void job_download(workload_job *job);

/* Spoils the outputs, so that a value that a run does not write is seen. */
void job_poison(workload_job *job);

/* Comes before each run. */
void job_stage(workload_job *job);
void job_run(workload_job *job);

/* Unless all is well, sets `message`, which lasts until the back end's next error. */
job_status job_wait(workload_job *job, const char **message);

/* Poisons, runs and downloads. NaN on failure. */
double job_checked_error(workload_job *job);

#endif
