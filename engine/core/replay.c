/* Baking a graph, and replaying it. */
#include "graph.h"

#include <stdlib.h>

/* A shorter run costs less to record than to call. */
enum { SHORTEST_BAKED_RUN = 8 };

static void destroy_baked(wpl_object *object) {
    wpl_baked_graph *baked = (wpl_baked_graph *)object;
    wpl_recording_destroy(baked->recording);
    free(baked->segments.items);
    free(baked);
}

static wpl_result bake_segment(wpl_recording *recording, wpl_segment *segment) {
    wpl_device *device = recording->device;
    const VkCommandBufferInheritanceInfo nothing = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &nothing};
    WPL_TRY(wpl_recording_allocate_commands(recording, device->queues[0].family,
                                            VK_COMMAND_BUFFER_LEVEL_SECONDARY));
    segment->commands = recording->commands;
    WPL_TRY(wpl_check_vulkan(device, device->vk.vkBeginCommandBuffer(segment->commands, &begin),
                             "vkBeginCommandBuffer"));
    WPL_TRY(wpl_emit_nodes(recording, segment->nodes, segment->count));
    return wpl_check_vulkan(device, device->vk.vkEndCommandBuffer(segment->commands),
                            "vkEndCommandBuffer");
}

static wpl_result bake_segments(const wpl_graph *graph, wpl_baked_graph *baked) {
    baked->recording = wpl_recording_create(graph->object.device);
    if (!baked->recording) return WPL_ERROR_MEMORY;
    const wpl_node *nodes = graph->nodes.items;
    for (size_t first = 0, end = 0; first < graph->nodes.count; first = end) {
        while (end < graph->nodes.count && nodes[end].live == nodes[first].live) end++;
        wpl_segment segment = {nodes + first, end - first, VK_NULL_HANDLE};
        /* A replay in flight holds only this and its edge, and may outlive the graph. */
        for (size_t i = first; i < end; i++)
            WPL_TRY(wpl_recording_adopt(baked->recording, &nodes[i].command));
        if (!nodes[first].live && segment.count >= SHORTEST_BAKED_RUN)
            WPL_TRY(bake_segment(baked->recording, &segment));
        WPL_TRY(WPL_RESERVE(baked->segments, 1));
        baked->segments.items[baked->segments.count++] = segment;
    }
    return WPL_OK;
}

wpl_result wpl_graph_bake(wpl_graph *graph) {
    if (graph->baked) return WPL_OK;
    wpl_baked_graph *baked = wpl_allocate(sizeof *baked);
    if (!baked) return WPL_ERROR_MEMORY;
    wpl_object_init(&baked->object, graph->object.device, destroy_baked, "a graph");
    const wpl_result result = bake_segments(graph, baked);
    if (result == WPL_OK)
        graph->baked = baked;
    else
        wpl_release(&baked->object);
    return result;
}

wpl_result wpl_replay_open(wpl_stream *stream, wpl_graph *graph) {
    if (!graph->frame || stream->target == WPL_TARGET_GRAPH) return WPL_OK;
    /* Like uniform data, this is no staging of the user's bytes. */
    wpl_piece version;
    wpl_access ranges[2];
    WPL_TRY(wpl_take_piece(stream, WPL_MEMORY_UPLOAD, graph->frame->size, &version));
    memcpy(version.bytes, graph->frame_bytes.items, graph->frame->size);
    const wpl_command copy = wpl_copy_command(ranges, graph->frame, 0, version.buffer,
                                              version.offset, graph->frame->size);
    return wpl_record(stream, &copy);
}

wpl_result wpl_replay_nodes(wpl_stream *stream, wpl_graph *graph) {
    if (stream->target == WPL_TARGET_GRAPH) {
        for (size_t i = 0; i < graph->nodes.count; i++) {
            const wpl_node *node = &graph->nodes.items[i];
            WPL_TRY(wpl_graph_recapture(stream, graph, node, &node->command));
        }
        return WPL_OK;
    }
    WPL_TRY(wpl_graph_bake(graph));
    return wpl_record(stream, &(wpl_command){WPL_COMMAND_REPLAY, graph->accesses.items,
                                             graph->accesses.count, .as.replay = graph->baked});
}

wpl_result wpl_replay_close(wpl_stream *stream, wpl_graph *graph) {
    if (graph->status_tasks.count == 0 || stream->target == WPL_TARGET_GRAPH) return WPL_OK;
    const uint64_t size = graph->frame->size - graph->status_offset;
    wpl_piece statuses;
    wpl_access ranges[2];
    WPL_TRY(wpl_take_piece(stream, WPL_MEMORY_HOST, size, &statuses));
    for (size_t i = 0; i < graph->status_tasks.count; i++)
        graph->status_tasks.items[i].from = statuses.bytes + graph->status_places.items[i];
    wpl_command copy = wpl_copy_command(ranges, statuses.buffer, statuses.offset, graph->frame,
                                        graph->status_offset, size);
    copy.tasks = graph->status_tasks.items;
    copy.task_count = graph->status_tasks.count;
    return wpl_record(stream, &copy);
}

static wpl_result replay(wpl_stream *stream, wpl_graph *graph) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_check_handle(graph, stream->device, "graph"));
    WPL_TRY(wpl_graph_refresh(graph));
    const double start = wpl_call_begin(stream->device);
    WPL_TRY(wpl_replay_open(stream, graph));
    WPL_TRY(wpl_replay_nodes(stream, graph));
    wpl_call_end(stream->device, "replay", NULL, start);
    return wpl_replay_close(stream, graph);
}

wpl_result wpl_replay(wpl_stream *stream, wpl_graph *graph) {
    return wpl_keep(stream, replay(stream, graph));
}
