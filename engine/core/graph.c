/* Capturing a graph. */
#include "graph.h"

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_ALIGNMENT = 256, RECENT_NODES = 16 };

static void destroy_graph(wpl_object *object) {
    wpl_graph *graph = (wpl_graph *)object;
    if (graph->baked) wpl_release(&graph->baked->object);
    if (graph->gated) wpl_release(&graph->gated->object);
    if (graph->gates) wpl_release(&graph->gates->resource.object);
    if (graph->first_gates) wpl_release(&graph->first_gates->resource.object);
    if (graph->frame) wpl_release(&graph->frame->resource.object);
    wpl_graph_free_calls(graph);
    wpl_recording_destroy(graph->holdings);
    for (size_t i = 0; i < graph->nodes.count; i++) free(graph->nodes.items[i].command.accesses);
    for (size_t i = 0; i < graph->variables.count; i++) {
        free(graph->variables.items[i].name);
        free(graph->variables.items[i].uses.items);
    }
    free(graph->nodes.items);
    free(graph->accesses.items);
    free(graph->frame_bytes.items);
    free(graph->status_tasks.items);
    free(graph->status_places.items);
    free(graph->variables.items);
    free(graph->trial.items);
    free(graph);
}

wpl_stream *wpl_graph_begin(wpl_device *device) {
    wpl_stream *capture = wpl_stream_borrow(device, WPL_TARGET_GRAPH, "a graph's capture");
    if (!capture) return NULL;
    capture->graph = wpl_allocate(sizeof *capture->graph);
    if (!capture->graph) {
        wpl_stream_return(capture);
        return NULL;
    }
    wpl_object_init(&capture->graph->object, device, destroy_graph, "a graph");
    return capture;
}

static void *copy_out(uint8_t **cursor, const void *from, size_t size) {
    void *copy = *cursor;
    if (size) memcpy(copy, from, size);
    *cursor += size;
    return copy;
}

wpl_result wpl_graph_append(wpl_stream *capture, const wpl_command *command, wpl_barrier barrier) {
    wpl_graph *graph = capture->graph;
    wpl_node node = {*command, barrier, "", false};
    if (capture->depth > 0)
        snprintf(node.operation, sizeof node.operation, "%s", capture->operations[0].label);
    wpl_dispatch *dispatch =
        command->kind == WPL_COMMAND_DISPATCH ? &node.command.as.dispatch : NULL;
    const size_t accesses = command->access_count * sizeof(wpl_access);
    const size_t descriptors =
        dispatch ? dispatch->program->binding_count * sizeof(wpl_descriptor) : 0;
    const size_t blocks = dispatch ? dispatch->block_count * sizeof(wpl_engine_block) : 0;
    const size_t values = dispatch ? dispatch->program->value_size : 0;

    if (dispatch && dispatch->call) WPL_TRY(wpl_graph_keep_call(graph, dispatch));
    WPL_TRY(WPL_RESERVE(graph->nodes, 1));
    uint8_t *cursor = wpl_allocate(accesses + descriptors + blocks + values);
    if (!cursor) return WPL_ERROR_MEMORY;
    node.command.tasks = NULL;
    node.command.accesses = copy_out(&cursor, command->accesses, accesses);
    if (dispatch) {
        dispatch->descriptors = copy_out(&cursor, dispatch->descriptors, descriptors);
        dispatch->blocks = copy_out(&cursor, dispatch->blocks, blocks);
        dispatch->values = copy_out(&cursor, dispatch->values, values);
    }
    graph->nodes.items[graph->nodes.count++] = node;
    return WPL_OK;
}

static wpl_dispatch *dispatch_of(wpl_node *node) {
    return node->command.kind == WPL_COMMAND_DISPATCH ? &node->command.as.dispatch : NULL;
}

static uint8_t *values_of(const wpl_dispatch *dispatch, const wpl_engine_block *block) {
    return dispatch->values + dispatch->program->value_offsets[block->binding];
}

wpl_result wpl_graph_recapture(wpl_stream *capture, const wpl_graph *graph, const wpl_node *node,
                               const wpl_command *command) {
    WPL_TRY(wpl_record(capture, command));
    wpl_node *copy = &capture->graph->nodes.items[capture->graph->nodes.count - 1];
    if (!copy->operation[0]) strcpy(copy->operation, node->operation);
    /* It is the frame that has the uniform values as they were last set. */
    const wpl_dispatch *dispatch = dispatch_of(copy);
    for (uint32_t i = 0; dispatch && i < dispatch->block_count; i++) {
        const wpl_engine_block *block = &dispatch->blocks[i];
        const uint64_t offset = dispatch->descriptors[block->binding].buffer.offset;
        if (!block->is_status)
            memcpy(values_of(dispatch, block), graph->frame_bytes.items + offset, block->size);
    }
    return WPL_OK;
}

/* Launches of one kernel with the same uniform values share a block, so one write changes all. */
static const wpl_descriptor *find_twin(wpl_graph *graph, wpl_node *node, uint32_t index) {
    const wpl_dispatch *own = dispatch_of(node);
    const wpl_engine_block *block = &own->blocks[index];
    const size_t before = WPL_MIN((size_t)(node - graph->nodes.items), RECENT_NODES);
    for (wpl_node *other = node - before; other < node; other++) {
        const wpl_dispatch *twin = dispatch_of(other);
        if (twin && twin->program == own->program && index < twin->block_count &&
            twin->blocks[index].binding == block->binding &&
            strcmp(other->operation, node->operation) == 0 &&
            memcmp(values_of(twin, block), values_of(own, block), block->size) == 0)
            return &twin->descriptors[block->binding];
    }
    return NULL;
}

static wpl_result place_block(wpl_graph *graph, wpl_node *node, uint32_t index) {
    const wpl_dispatch *dispatch = dispatch_of(node);
    const wpl_engine_block *block = &dispatch->blocks[index];
    wpl_descriptor *descriptor = &dispatch->descriptors[block->binding];
    const wpl_descriptor *twin = block->is_status ? NULL : find_twin(graph, node, index);
    if (twin) {
        *descriptor = *twin;
        return WPL_OK;
    }
    const size_t offset = graph->frame_bytes.count,
                 room = wpl_align_up(block->size, BLOCK_ALIGNMENT);
    WPL_TRY(WPL_RESERVE(graph->frame_bytes, room));
    graph->frame_bytes.count += room;
    memset(graph->frame_bytes.items + offset, 0, room);
    descriptor->buffer = (VkDescriptorBufferInfo){VK_NULL_HANDLE, offset, block->size};
    if (!block->is_status) {
        memcpy(graph->frame_bytes.items + offset, values_of(dispatch, block), block->size);
        return WPL_OK;
    }
    WPL_TRY(WPL_RESERVE(graph->status_tasks, 1));
    WPL_TRY(WPL_RESERVE(graph->status_places, 1));
    graph->status_tasks.items[graph->status_tasks.count++] =
        wpl_status_task(dispatch->kernel, block, NULL);
    graph->status_places.items[graph->status_places.count++] = offset - graph->status_offset;
    return WPL_OK;
}

static wpl_result place_blocks(wpl_graph *graph, bool statuses) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const wpl_dispatch *dispatch = dispatch_of(&graph->nodes.items[i]);
        for (uint32_t block = 0; dispatch && block < dispatch->block_count; block++)
            if (dispatch->blocks[block].is_status == statuses)
                WPL_TRY(place_block(graph, &graph->nodes.items[i], block));
    }
    return WPL_OK;
}

static wpl_result lay_out_frame(wpl_graph *graph) {
    WPL_TRY(place_blocks(graph, false));
    graph->status_offset = graph->frame_bytes.count;
    WPL_TRY(place_blocks(graph, true));
    if (graph->frame_bytes.count == 0) return WPL_OK;

    graph->frame = wpl_buffer_allocate(graph->object.device, WPL_MEMORY_DEVICE,
                                       graph->frame_bytes.count, "a graph's values");
    if (!graph->frame) return wpl_last_result();
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const wpl_dispatch *dispatch = dispatch_of(&graph->nodes.items[i]);
        for (uint32_t block = 0; dispatch && block < dispatch->block_count; block++)
            dispatch->descriptors[dispatch->blocks[block].binding].buffer.buffer =
                graph->frame->handle;
    }
    WPL_TRY(WPL_RESERVE(graph->accesses, 2));
    graph->accesses.items[graph->accesses.count++] =
        wpl_buffer_access(graph->frame, 0, graph->status_offset, WPL_STAGE_COMPUTE, false);
    graph->accesses.items[graph->accesses.count++] =
        wpl_buffer_access(graph->frame, graph->status_offset,
                          graph->frame->size - graph->status_offset, WPL_STAGE_COMPUTE, true);
    return WPL_OK;
}

static int compare_accesses(const void *first, const void *second) {
    const wpl_access *a = first, *b = second;
    const uint64_t left[] = {a->resource->key, a->stage, a->writes, a->begin};
    const uint64_t right[] = {b->resource->key, b->stage, b->writes, b->begin};
    for (size_t i = 0; i < WPL_COUNT(left); i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}

/* A replay is one command to its stream, with as few accesses as say the same. */
static wpl_result merge_accesses(wpl_graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const wpl_command *command = &graph->nodes.items[i].command;
        WPL_TRY(WPL_RESERVE(graph->accesses, command->access_count));
        for (size_t j = 0; j < command->access_count; j++)
            graph->accesses.items[graph->accesses.count++] = command->accesses[j];
    }
    wpl_access *all = graph->accesses.items;
    if (!all) return WPL_OK;
    qsort(all, graph->accesses.count, sizeof *all, compare_accesses);
    size_t kept = 0;
    for (const wpl_access *next = all; next < all + graph->accesses.count; next++) {
        wpl_access *last = kept ? &all[kept - 1] : NULL;
        if (last && last->resource->key == next->resource->key && last->stage == next->stage &&
            last->writes == next->writes && last->end >= next->begin)
            last->end = WPL_MAX(last->end, next->end);
        else if (next->begin < next->end)
            all[kept++] = *next;
    }
    graph->accesses.count = kept;
    return WPL_OK;
}

wpl_graph *wpl_graph_end(wpl_stream *capture) {
    if (!capture || !capture->graph) {
        wpl_stream_fail(capture, WPL_ERROR_ARGUMENT, "the stream is not from wpl_graph_begin");
        return NULL;
    }
    wpl_graph *graph = capture->graph;
    graph->holdings = capture->recording;
    capture->graph = NULL;
    capture->recording = NULL;
    const bool whole = wpl_stream_error(capture) == WPL_OK && lay_out_frame(graph) == WPL_OK &&
                       merge_accesses(graph) == WPL_OK && wpl_graph_bake(graph) == WPL_OK;
    wpl_stream_return(capture);
    if (whole) return wpl_hand_out(graph);
    wpl_release(&graph->object);
    return NULL;
}

void wpl_graph_destroy(wpl_graph *graph) { wpl_take_back(graph); }
