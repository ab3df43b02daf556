/* A trace file in the Trace Event Format's array form, written as events come. */
#ifndef WPL_TRACE_H
#define WPL_TRACE_H

#include "device.h"

typedef struct wpl_trace {
    FILE *file; /* NULL: there is no trace, and events are dropped */
    double origin;
    uint64_t named_tracks;
    WPL_ARRAY(const void *) threads;
} wpl_trace;

/* The caller keeps two threads from calling these at once. Times are wpl_now()'s. */

wpl_result wpl_trace_open(wpl_trace *trace, const char *path, const char *device_name);
void wpl_trace_close(wpl_trace *trace);

/* `track` is under 64, and keeps the first name that it is given. */
void wpl_trace_gpu(wpl_trace *trace, uint32_t track, const char *track_name, const char *name,
                   double start, double end);

/* On the calling thread's track. `detail` may be NULL. */
void wpl_trace_host(wpl_trace *trace, const char *call, const char *detail, double start,
                    double end);

#endif
