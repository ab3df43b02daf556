/* Graphs: calls captured once and replayed for almost no host time. */
#ifndef WARPLINE_CORE_GRAPH_H
#define WARPLINE_CORE_GRAPH_H

#include "argument.h"

/* A stream that captures instead of running. It takes every call that neither waits, reads back
 * nor times. Sizes, specialization constants and written data are fixed at capture. */
WPL_API wpl_stream *wpl_graph_begin(wpl_device *device);

/* Ends the capture, and frees its stream. NULL with the stream's first error, if it has one.
 * The graph keeps alive all that it uses. */
WPL_API wpl_graph *wpl_graph_end(wpl_stream *capture);

WPL_API void wpl_graph_destroy(wpl_graph *graph);

/* Changes a uniform or push value for the replays recorded from now on.
 * "dt" reaches each launch that has a `dt`, except those inside operations. "drift/dt" reaches
 * only the kernel or operation labelled "drift". A name that reaches nothing is an error.
 * A launch whose push block has changed is recorded anew at each replay, so a value that many
 * launches share belongs in a uniform block. */
WPL_API wpl_result wpl_graph_set(wpl_graph *graph, wpl_arg value);

/* Replays on any stream: the engine's, a host's recording, or another capture. */
WPL_API wpl_result wpl_replay(wpl_stream *stream, wpl_graph *graph);

typedef struct wpl_repeat_desc {
    /* A u32, looked at before each iteration: the loop ends once it is not 0. */
    wpl_buffer *stop;
    uint32_t max_iterations;
    wpl_buffer *iterations; /* optional: a u32 that gets the number that ran */
} wpl_repeat_desc;

/* Replays `body` until a flag on the device says stop. The body may launch, and copy or fill
 * whole words. On the engine's own streams this call keeps a few dozen iterations ahead of the GPU
 * and returns soon after the stop; elsewhere it records all of them, up to 65,536, and those past
 * the stop run no workgroups. */
WPL_API wpl_result wpl_repeat(wpl_stream *stream, wpl_graph *body, const wpl_repeat_desc *desc);

#endif
