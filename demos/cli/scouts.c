#include "scouts.h"

#include "cli.h"
#include "workloads/support/job.h"

#include <omp.h>

/* Of the GPU's memory, for the scouts' buffers. Their scratch memory may take as much again. */
static const double MEMORY_SHARE = 0.25;

scout_party scouts_open(void) {
    const wpl_device_desc desc = cli_device_desc();
    const int wanted = WPL_MIN(omp_get_max_threads(), MAX_SCOUTS);
    scout_party party = {0};
#pragma omp parallel for
    for (int i = 0; i < wanted; i++) {
        wpl_device *device = wpl_device_open(&desc);
#pragma omp critical
        if (device) party.devices[party.count++] = device;
    }
    return party;
}

void scouts_close(scout_party *party) {
    while (party->count > 0) wpl_device_close(party->devices[--party->count]);
}

static bool has_room(const workload_job *job, size_t scouts) {
    uint64_t bytes = 0;
    for (int i = 0; i < WORKLOAD_MAX_ARRAYS; i++) bytes += wpl_buffer_size(job->buffers[i]);
    const uint64_t memory = wpl_device_get_info(wpl_stream_device(job->stream))->memory;
    return (double)(scouts * bytes) <= MEMORY_SHARE * (double)memory;
}

bool scouts_brief(scout_party *party, const workload_job *job) {
    if (party->briefed == party->count || !has_room(job, party->briefed + 1)) return false;
    wpl_device *model = wpl_stream_device(job->stream), *scout = party->devices[party->briefed++];
    wpl_knob_info knob;
    for (uint32_t index = 0; wpl_knob_get_info(model, index, &knob); index++)
        wpl_set_tuned(scout, knob.name, wpl_tuned(model, knob.name, knob.shipped));
    return true;
}

static void capture_and_discard(wpl_device *device, workload_problem *problem) {
    wpl_stream *capture = wpl_graph_begin(device);
    if (!capture) return;
    workload_job job = job_open(problem, BACKEND_VULKAN, NULL, capture);
    job_run(&job);
    job_close(&job);
    wpl_graph_destroy(wpl_graph_end(capture));
    wpl_device_trim(device);
}

void scouts_compile(scout_party *party, const workload_job *job) {
#pragma omp parallel for
    for (int i = 0; i < (int)party->briefed; i++)
        capture_and_discard(party->devices[i], job->problem);
    party->briefed = 0;
}
