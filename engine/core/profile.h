/* The profiler's hooks. With no profile, each costs one test of a pointer. */
#ifndef WPL_PROFILE_H
#define WPL_PROFILE_H

#include "command.h"

struct wpl_recording;

/* A command between two timestamps. Its kernel is held by the recording. */
typedef struct wpl_timed_command {
    const char *label;
    const wpl_program *program; /* NULL for a transfer */
    uint32_t start, end;
} wpl_timed_command;

/* A recording's part of the profile. */
typedef struct wpl_timings {
    const wpl_queue *queue; /* NULL: the recording is not timed */
    bool is_hosts;          /* the host's own commands may come between any two */
    WPL_ARRAY(VkQueryPool) pools;
    uint32_t stamps;
    WPL_ARRAY(wpl_timed_command) commands;
    WPL_ARRAY(uint64_t) ticks;
} wpl_timings;

/* Starts the profile if WARPLINE_TRACE asks for it. */
wpl_result wpl_profile_open(wpl_device *device);
void wpl_profile_close(wpl_device *device);

/* Emits the command between timestamps. */
wpl_result wpl_emit_timed(struct wpl_recording *recording, const wpl_command *command);

/* At retirement, before the recording lets go of its kernels. */
void wpl_profile_collect(wpl_device *device, wpl_timings *timings, bool ran);
void wpl_timings_free(const wpl_device *device, wpl_timings *timings);

/* Writes the trace, when the host is about to wait for the GPU anyway. */
void wpl_profile_use_idle_time(wpl_device *device);

void wpl_profile_host_span(wpl_device *device, const char *call, const char *detail, double start);

/* A host call is traced between these two. */
static inline double wpl_call_begin(const wpl_device *device) {
    return device->profile ? wpl_now() : 0;
}

static inline void wpl_call_end(wpl_device *device, const char *call, const char *detail,
                                double start) {
    if (device->profile) wpl_profile_host_span(device, call, detail, start);
}

#endif
