/* Repeat-until on the device. Vulkan's floor cannot branch between commands, but it can launch
 * nothing: a copy of the body reads every launch's size from a buffer, and a small kernel before
 * each iteration writes the true sizes there, or zeros. */
#include "graph.h"

#include "gate.comp.h"

enum { MAX_RECORDED_ITERATIONS = 65536, ITERATIONS_PER_LOOK = 16, WORD = sizeof(uint32_t) };

/* As in gate.comp. */
typedef struct gate {
    uint32_t groups[3], captured[3];
} gate;

typedef struct gate_table {
    uint32_t running, count;
    gate gates[];
} gate_table;

static wpl_kernel *gate_kernel(wpl_device *device, const wpl_embedded_kernel *code) {
    return wpl_kernel_shared(device, &(wpl_kernel_desc){.embedded = code});
}

/* The same work as launches only, since a transfer cannot be shut off. */
static wpl_graph *without_transfers(const wpl_graph *body) {
    wpl_stream *capture = wpl_graph_begin(body->object.device);
    for (size_t i = 0; i < body->nodes.count && wpl_stream_error(capture) == WPL_OK; i++) {
        const wpl_node *node = &body->nodes.items[i];
        if (node->command.kind == WPL_COMMAND_DISPATCH)
            wpl_keep(capture, wpl_graph_recapture(capture, body, node, &node->command));
        else if (wpl_can_be_kernel(&node->command))
            wpl_record_as_kernel(capture, &node->command);
        else
            wpl_stream_fail(capture, WPL_ERROR_ARGUMENT,
                            "a repeated graph may copy and fill whole words of buffers only");
    }
    return wpl_graph_end(capture);
}

static wpl_result capture_gated(wpl_stream *capture, const wpl_graph *launches, uint32_t index,
                                wpl_buffer *gates) {
    const wpl_node *node = &launches->nodes.items[index];
    wpl_command command = node->command;
    wpl_access accesses[WPL_MAX_ACCESSES];
    memcpy(accesses, command.accesses, command.access_count * sizeof *accesses);
    command.accesses = accesses;
    if (command.as.dispatch.indirect) {
        const wpl_access *size = &accesses[--command.access_count];
        wpl_buffer *source = wpl_accessed_buffer(size);
        const uint64_t offset = size->begin - source->offset;
        wpl_op_begin(capture, "repeat");
        WPL_LAUNCH(capture, gate_kernel(capture->device, &gate_indirect_kernel), wpl_groups(1),
                   wpl_buf("Gates", gates), wpl_window("source", source, offset, 3 * WORD),
                   wpl_u32("source_at", wpl_window_lead(source, offset) / WORD),
                   wpl_u32("gate", index));
        WPL_TRY(wpl_op_end(capture));
    }
    command.as.dispatch.indirect = gates->handle;
    command.as.dispatch.indirect_offset = sizeof(gate_table) + index * sizeof(gate);
    accesses[command.access_count++] = wpl_buffer_access(gates, command.as.dispatch.indirect_offset,
                                                         3 * WORD, WPL_STAGE_INDIRECT, false);
    wpl_call gated_call; /* for a reload once the repeat is inside another graph */
    if (command.as.dispatch.call) {
        gated_call = *command.as.dispatch.call;
        if (gated_call.grid.unit == WPL_GRID_THREADS)
            gated_call.fixed_group_size = command.as.dispatch.program->info.group_size;
        gated_call.grid = wpl_indirect(gates, command.as.dispatch.indirect_offset);
        command.as.dispatch.call = &gated_call;
    }
    return wpl_graph_recapture(capture, launches, node, &command);
}

static wpl_graph *with_gates(const wpl_graph *launches) {
    wpl_device *device = launches->object.device;
    const uint32_t count = (uint32_t)launches->nodes.count;
    const size_t size = sizeof(gate_table) + count * sizeof(gate);
    wpl_buffer *gates = wpl_buffer_allocate(device, WPL_MEMORY_DEVICE, size, "a repeat's gates");
    wpl_buffer *first_gates =
        gates ? wpl_buffer_allocate(device, WPL_MEMORY_UPLOAD, size, NULL) : NULL;
    wpl_stream *capture = first_gates ? wpl_graph_begin(device) : NULL;
    for (uint32_t i = 0; i < count && capture && wpl_stream_error(capture) == WPL_OK; i++) {
        gate_table *table = (gate_table *)wpl_buffer_bytes(first_gates);
        memcpy(table->gates[i].captured, launches->nodes.items[i].command.as.dispatch.groups,
               sizeof table->gates[i].captured);
        wpl_keep(capture, capture_gated(capture, launches, i, gates));
    }
    wpl_graph *gated = wpl_graph_end(capture);
    if (gated) {
        gated->gates = gates;
        gated->first_gates = first_gates;
        gated->gate_count = count;
    } else {
        if (gates) wpl_release(&gates->resource.object);
        if (first_gates) wpl_release(&first_gates->resource.object);
    }
    return gated;
}

static wpl_result make_gated(wpl_graph *body) {
    if (body->gated) return WPL_OK;
    wpl_graph *launches = without_transfers(body);
    body->gated = launches ? with_gates(launches) : NULL;
    wpl_graph_destroy(launches);
    if (!body->gated) return wpl_last_result();
    wpl_retain(&body->gated->object);
    wpl_take_back(body->gated);
    return WPL_OK;
}

/* Waits for the look before last, so that the GPU always has iterations to run meanwhile. */
static bool has_stopped(wpl_stream *stream, wpl_event *last_look, const wpl_buffer *progress) {
    const wpl_event earlier = *last_look;
    *last_look = wpl_mark(stream);
    return earlier.stream && wpl_event_wait(earlier) == WPL_OK &&
           *(const volatile uint32_t *)wpl_buffer_bytes(progress) == 0;
}

static wpl_result iterate(wpl_stream *stream, wpl_graph *gated, const wpl_repeat_desc *desc,
                          wpl_buffer *progress) {
    wpl_kernel *open_gates = gate_kernel(stream->device, &gate_iteration_kernel);
    wpl_event last_look = {NULL, 0};
    for (uint32_t i = 0; i < desc->max_iterations; i++) {
        if (wpl_stream_can_wait(stream) && i > 0 && i % ITERATIONS_PER_LOOK == 0 &&
            has_stopped(stream, &last_look, progress))
            break;
        wpl_op_begin(stream, "repeat");
        WPL_LAUNCH(stream, open_gates, wpl_groups(1), wpl_buf("Gates", gated->gates),
                   wpl_window("stop", desc->stop, 0, WORD), wpl_buf("Progress", progress),
                   wpl_u32("stop_at", wpl_window_lead(desc->stop, 0) / WORD),
                   wpl_u32("gate_count", gated->gate_count), wpl_bool("first", i == 0));
        WPL_TRY(wpl_op_end(stream));
        WPL_TRY(wpl_replay_nodes(stream, gated));
    }
    return WPL_OK;
}

static wpl_result repeat(wpl_stream *stream, wpl_graph *body, const wpl_repeat_desc *desc) {
    WPL_TRY(wpl_stream_error(stream));
    WPL_TRY(wpl_check_handle(body, stream->device, "body"));
    WPL_TRY(wpl_check_given(desc, "desc"));
    WPL_TRY(wpl_require(stream, "stop", desc->stop, 1, WORD));
    WPL_TRY(wpl_require(stream, "iterations", desc->iterations, desc->iterations != NULL, WORD));
    if (!wpl_stream_can_wait(stream) && desc->max_iterations > MAX_RECORDED_ITERATIONS)
        return wpl_fail(WPL_ERROR_LIMIT, "%s holds at most %d iterations of a repeat",
                        stream->label, MAX_RECORDED_ITERATIONS);
    if (desc->max_iterations == 0)
        return desc->iterations ? wpl_fill(stream, desc->iterations, 0, WORD, 0) : WPL_OK;

    WPL_TRY(wpl_graph_refresh(body));
    WPL_TRY(make_gated(body));
    wpl_graph *gated = body->gated;
    WPL_TRY(wpl_copy(stream, gated->gates, 0, gated->first_gates, 0, WPL_WHOLE));
    WPL_TRY(wpl_replay_open(stream, gated));
    wpl_buffer *progress = wpl_buffer_allocate(stream->device, WPL_MEMORY_HOST, WORD, NULL);
    if (!progress) return wpl_last_result();
    const wpl_result result = iterate(stream, gated, desc, progress);
    wpl_release(&progress->resource.object);
    WPL_TRY(result);
    if (desc->iterations)
        wpl_copy(stream, desc->iterations, 0, gated->gates, offsetof(gate_table, count), WORD);
    WPL_TRY(wpl_replay_close(stream, gated));
    return wpl_stream_error(stream);
}

wpl_result wpl_repeat(wpl_stream *stream, wpl_graph *body, const wpl_repeat_desc *desc) {
    return wpl_keep(stream, repeat(stream, body, desc));
}
