/* A trace file in the Trace Event Format's array form, written in batches. */
#ifndef WPL_TRACE_H
#define WPL_TRACE_H

#include "device.h"

typedef struct wpl_trace_span {
    const char *call; /* NULL on the GPU */
    char name[WPL_LABEL_SIZE];
    size_t track;
    double start, end;
} wpl_trace_span;

typedef struct wpl_trace {
    FILE *file; /* NULL: there is no trace, and events are dropped */
    double origin;
    WPL_ARRAY(wpl_trace_span) unwritten;
    WPL_ARRAY(const void *) threads;
} wpl_trace;

/* The caller keeps two threads from calling these at once. Times are wpl_now()'s. */

wpl_result wpl_trace_open(wpl_trace *trace, const char *path, const char *device_name);
void wpl_trace_close(wpl_trace *trace);

/* Formats the spans so far. They can wait for a moment when the host has nothing else to do. */
void wpl_trace_write(wpl_trace *trace);

void wpl_trace_name_track(wpl_trace *trace, size_t track, const char *name);
void wpl_trace_gpu(wpl_trace *trace, size_t track, const char *name, double start, double end);

/* On the calling thread's track. `detail` may be NULL. */
void wpl_trace_host(wpl_trace *trace, const char *call, const char *detail, double start,
                    double end);

#endif
