#include "targets.h"

#include "vulkan_host.h"

static host_commands commands;

wpl_stream *target_begin(target where) {
    if (where == ON_STREAM) return stream;
    if (where == IN_GRAPH) return wpl_graph_begin(gpu);
    commands = host_commands_begin(gpu);
    return commands.recording;
}

wpl_result target_run(target where, wpl_stream *recorder) {
    if (where == IN_HOST_COMMANDS) {
        host_commands_end(&commands);
        host_commands_run(&commands);
        return host_commands_retire(&commands);
    }
    if (where == IN_GRAPH) {
        wpl_graph *graph = wpl_graph_end(recorder);
        if (!graph) return wpl_last_result();
        wpl_replay(stream, graph);
        wpl_graph_destroy(graph);
    }
    return wpl_wait(stream);
}
