/* Hot reload in graphs. New code may read and write other things, or have another workgroup size,
 * so the graph is captured again: a watched kernel's node keeps the call that made it. */
#include "graph.h"
#include "layout.h"
#include "watch.h"

#include <stdlib.h>

static wpl_object *resource_of(const wpl_arg *arg) {
    if (arg->kind == WPL_ARG_IMAGE) return (wpl_object *)arg->as.texture.image;
    const bool is_buffer = arg->kind == WPL_ARG_BUFFER || arg->kind == WPL_ARG_WINDOW;
    return is_buffer ? (wpl_object *)arg->as.range.buffer : NULL;
}

static wpl_result hold(wpl_graph *graph, wpl_object *object) {
    if (!object || object->device != graph->object.device) return WPL_OK;
    WPL_TRY(WPL_RESERVE(graph->reload.held, 1));
    wpl_retain(object);
    graph->reload.held.items[graph->reload.held.count++] = object;
    return WPL_OK;
}

static wpl_result note_kernel(wpl_graph *graph, const wpl_dispatch *dispatch) {
    const wpl_watched seen = {dispatch->kernel, dispatch->call->newest};
    for (size_t i = 0; i < graph->reload.kernels.count; i++)
        if (graph->reload.kernels.items[i].newest == seen.newest) return WPL_OK;
    WPL_TRY(WPL_RESERVE(graph->reload.kernels, 1));
    graph->reload.kernels.items[graph->reload.kernels.count++] = seen;
    return WPL_OK;
}

wpl_result wpl_graph_keep_call(wpl_graph *graph, wpl_dispatch *dispatch) {
    wpl_heap *heap = &graph->reload.heap;
    wpl_call *call = wpl_heap_allocate(heap, sizeof *call);
    if (!call) return WPL_ERROR_MEMORY;
    *call = *dispatch->call;
    call->args = wpl_copy_arguments(heap, call->args, call->count);
    if (heap->failed) return WPL_ERROR_MEMORY;
    dispatch->call = call;
    /* Also what the present code does not use, since the next may. */
    for (size_t i = 0; i < call->count; i++) WPL_TRY(hold(graph, resource_of(&call->args[i])));
    WPL_TRY(hold(graph, (wpl_object *)call->grid.buffer));
    return note_kernel(graph, dispatch);
}

void wpl_graph_free_calls(wpl_graph *graph) {
    for (size_t i = 0; i < graph->reload.held.count; i++) wpl_release(graph->reload.held.items[i]);
    free(graph->reload.held.items);
    free(graph->reload.kernels.items);
    wpl_heap_free(&graph->reload.heap);
}

/* What wpl_graph_set has changed since the capture is in the old node's blocks. */
static void carry_values(const wpl_graph *graph, const wpl_dispatch *from, const wpl_dispatch *to) {
    for (size_t i = 0; i < from->call->count; i++) {
        const char *name = from->call->args[i].name;
        wpl_target old, new;
        if (from->call->args[i].kind < WPL_ARG_SCALAR ||
            wpl_resolve(from->program, name, &old) != WPL_OK ||
            wpl_resolve(to->program, name, &new) != WPL_OK)
            continue;
        const uint8_t *block = wpl_graph_block(graph, from, old.parameter);
        const bool pushed = new.parameter->kind == WPL_PARAMETER_PUSH_BLOCK;
        const size_t start =
            pushed ? 0 : to->program->value_offsets[new.parameter - to->program->info.parameters];
        if (block && old.layout->size == new.layout->size &&old.layout->type == new.layout->type)
            memcpy(to->values + start + new.offset, block + old.offset,
                   wpl_layout_extent(new.layout));
    }
}

static wpl_result capture_again(wpl_stream *capture, const wpl_graph *graph, const wpl_node *node) {
    const wpl_dispatch *old = &node->command.as.dispatch;
    if (node->command.kind != WPL_COMMAND_DISPATCH || !old->call)
        return wpl_graph_recapture(capture, graph, node, &node->command);
    wpl_call call = *old->call;
    call.newest = old->kernel->program;
    WPL_TRY(wpl_launch_call(capture, old->kernel, &call));
    wpl_node *added = &capture->graph->nodes.items[capture->graph->nodes.count - 1];
    strcpy(added->operation, node->operation);
    carry_values(graph, old, &added->command.as.dispatch);
    return WPL_OK;
}

/* All but the identity, which the user's handle and the device's list know. */
static void exchange_contents(wpl_graph *a, wpl_graph *b) {
    char *left = (char *)a, *right = (char *)b;
    for (size_t i = sizeof a->object; i < sizeof *a; i++) {
        const char kept = left[i];
        left[i] = right[i];
        right[i] = kept;
    }
}

wpl_result wpl_graph_refresh(wpl_graph *graph) {
    bool stale = false;
    for (size_t i = 0; i < graph->reload.kernels.count; i++) {
        const wpl_watched *watched = &graph->reload.kernels.items[i];
        wpl_kernel_refresh(watched->kernel);
        stale |= watched->kernel->program != watched->newest;
    }
    if (!stale) return WPL_OK;
    wpl_stream *capture = wpl_graph_begin(graph->object.device);
    for (size_t i = 0; i < graph->nodes.count && wpl_stream_error(capture) == WPL_OK; i++)
        wpl_keep(capture, capture_again(capture, graph, &graph->nodes.items[i]));
    wpl_graph *fresh = wpl_graph_end(capture);
    if (!fresh) return wpl_last_result();
    exchange_contents(graph, fresh);
    wpl_graph_destroy(fresh);
    return WPL_OK;
}
