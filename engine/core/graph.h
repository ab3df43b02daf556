/* A graph keeps its commands, and bakes runs of them into secondary command buffers.
 *
 * Its uniform and status blocks lie in one device buffer, the frame. Each replay first uploads its
 * own version of the frame, and afterwards fetches the status blocks, so replays in flight never
 * see one another's values. */
#ifndef WPL_GRAPH_H
#define WPL_GRAPH_H

#include "stream.h"

typedef struct wpl_node {
    wpl_command command; /* its arrays are one allocation, which starts at the accesses */
    wpl_barrier barrier;
    char operation[WPL_LABEL_SIZE]; /* the outermost one that it was captured in, or "" */
    bool live;                      /* its push block changes, so it is not baked */
} wpl_node;

typedef struct wpl_segment {
    const wpl_node *nodes;
    size_t count;
    VkCommandBuffer commands; /* null: recorded anew at each replay */
} wpl_segment;

/* Replays hold it, so the graph may bake another while they are in flight. */
typedef struct wpl_baked_graph {
    wpl_object object;
    wpl_recording *recording;
    WPL_ARRAY(wpl_segment) segments;
} wpl_baked_graph;

/* One place that a name reaches. */
typedef struct wpl_variable_use {
    wpl_node *node;
    wpl_target target;
    uint8_t *block;
} wpl_variable_use;

typedef struct wpl_variable {
    char *name;
    WPL_ARRAY(wpl_variable_use) uses;
} wpl_variable;

typedef struct wpl_watched {
    wpl_kernel *kernel;
    const wpl_program *newest; /* when it was captured */
} wpl_watched;

struct wpl_graph {
    wpl_object object;
    WPL_ARRAY(wpl_node) nodes;
    wpl_recording *holdings;        /* keeps alive what the nodes use */
    WPL_ARRAY(wpl_access) accesses; /* of all nodes, merged: the graph's edge */

    wpl_buffer *frame;
    WPL_ARRAY(uint8_t) frame_bytes;
    uint64_t status_offset; /* the status blocks lie from here on */
    WPL_ARRAY(wpl_task) status_tasks;
    WPL_ARRAY(uint64_t) status_places;

    wpl_baked_graph *baked; /* NULL when it must be baked again */
    WPL_ARRAY(wpl_variable) variables;
    WPL_ARRAY(uint8_t) trial; /* where a value is checked before it is set */

    /* For wpl_repeat: the same work, with each launch's size read from `gates`. */
    wpl_graph *gated;
    wpl_buffer *gates, *first_gates; /* these three are the gated graph's */
    uint32_t gate_count;

    struct {
        WPL_ARRAY(wpl_watched) kernels;
        WPL_ARRAY(wpl_object *) held;
        wpl_heap heap; /* holds the nodes' calls */
    } reload;
};

/* graph.c */
wpl_result wpl_graph_append(wpl_stream *capture, const wpl_command *command, wpl_barrier barrier);

/* Captures a node of another graph again, as `command`. */
wpl_result wpl_graph_recapture(wpl_stream *capture, const wpl_graph *graph, const wpl_node *node,
                               const wpl_command *command);

/* graph_values.c. Where the graph keeps a node's block; NULL if it was not given by value. */
uint8_t *wpl_graph_block(const wpl_graph *graph, const wpl_dispatch *dispatch,
                         const wpl_parameter *parameter);

/* graph_reload.c. The first replaces dispatch->call by a copy that lasts. */
wpl_result wpl_graph_keep_call(wpl_graph *graph, wpl_dispatch *dispatch);
void wpl_graph_free_calls(wpl_graph *graph);
wpl_result wpl_graph_refresh(wpl_graph *graph);

/* replay.c. A replay is the three steps in turn; the middle one may be repeated. */
wpl_result wpl_graph_bake(wpl_graph *graph);
wpl_result wpl_replay_open(wpl_stream *stream, wpl_graph *graph);
wpl_result wpl_replay_nodes(wpl_stream *stream, wpl_graph *graph);
wpl_result wpl_replay_close(wpl_stream *stream, wpl_graph *graph);

/* emit.c */
wpl_result wpl_emit_nodes(wpl_recording *recording, const wpl_node *nodes, size_t count);

#endif
