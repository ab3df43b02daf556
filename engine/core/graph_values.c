/* Changing a graph's values by name. A name is resolved once, at its first use. */
#include "graph.h"

#include <stdlib.h>

/* `scope` is what came before the slash, or NULL. */
static bool in_scope(const wpl_node *node, const char *scope, size_t length) {
    if (node->command.kind != WPL_COMMAND_DISPATCH) return false;
    if (!scope) return !node->operation[0];
    const char *label =
        node->operation[0] ? node->operation : node->command.as.dispatch.kernel->object.label;
    return strlen(label) == length && memcmp(label, scope, length) == 0;
}

uint8_t *wpl_graph_block(const wpl_graph *graph, const wpl_dispatch *dispatch,
                         const wpl_parameter *parameter) {
    if (parameter->kind == WPL_PARAMETER_PUSH_BLOCK) return dispatch->values;
    for (uint32_t i = 0; i < dispatch->block_count; i++) {
        const uint32_t binding = dispatch->blocks[i].binding;
        if (!dispatch->blocks[i].is_status &&
            &dispatch->program->info.parameters[binding] == parameter)
            return graph->frame_bytes.items + dispatch->descriptors[binding].buffer.offset;
    }
    return NULL;
}

static int compare_uses(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t)((const wpl_variable_use *)first)->block;
    const uintptr_t b = (uintptr_t)((const wpl_variable_use *)second)->block;
    return (a > b) - (a < b);
}

static void drop_repeated_uses(wpl_variable *variable) {
    wpl_variable_use *uses = variable->uses.items;
    size_t kept = 0;
    if (uses) qsort(uses, variable->uses.count, sizeof *uses, compare_uses);
    for (size_t i = 0; uses && i < variable->uses.count; i++)
        if (kept == 0 || uses[kept - 1].block != uses[i].block) uses[kept++] = uses[i];
    variable->uses.count = kept;
}

static wpl_result find_uses(wpl_graph *graph, const char *name, wpl_variable *variable) {
    const char *slash = strrchr(name, '/');
    for (size_t i = 0; i < graph->nodes.count; i++) {
        wpl_variable_use use = {.node = &graph->nodes.items[i]};
        const wpl_dispatch *dispatch = &use.node->command.as.dispatch;
        if (!in_scope(use.node, slash ? name : NULL, slash ? (size_t)(slash - name) : 0)) continue;
        wpl_mute_errors(true);
        const wpl_result found =
            wpl_resolve(dispatch->program, slash ? slash + 1 : name, &use.target);
        wpl_mute_errors(false);
        if (found != WPL_OK) continue;
        use.block = wpl_graph_block(graph, dispatch, use.target.parameter);
        if (!use.block) continue;
        WPL_TRY(WPL_RESERVE(graph->trial, dispatch->program->value_size));
        WPL_TRY(WPL_RESERVE(variable->uses, 1));
        variable->uses.items[variable->uses.count++] = use;
    }
    drop_repeated_uses(variable);
    if (variable->uses.count > 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "no launch of the graph has a uniform or push value '%s' (write "
                    "\"operation/name\" for one inside an operation)",
                    name);
}

static wpl_variable *variable_named(wpl_graph *graph, const char *name) {
    for (size_t i = 0; i < graph->variables.count; i++)
        if (strcmp(graph->variables.items[i].name, name) == 0) return &graph->variables.items[i];
    wpl_variable added = {.name = wpl_allocate(strlen(name) + 1)};
    if (!added.name || WPL_RESERVE(graph->variables, 1) != WPL_OK ||
        find_uses(graph, name, &added) != WPL_OK) {
        free(added.name);
        free(added.uses.items);
        return NULL;
    }
    strcpy(added.name, name);
    graph->variables.items[graph->variables.count] = added;
    return &graph->variables.items[graph->variables.count++];
}

static void make_live(wpl_graph *graph, wpl_node *node) {
    if (node->live) return;
    node->live = true;
    if (graph->baked) wpl_release(&graph->baked->object);
    graph->baked = NULL;
}

wpl_result wpl_graph_set(wpl_graph *graph, wpl_arg value) {
    if (!graph) return wpl_fail_null("graph");
    WPL_TRY(wpl_check_given(value.name, "name"));
    if (value.kind != WPL_ARG_SCALAR && value.kind != WPL_ARG_VALUES && value.kind != WPL_ARG_BYTES)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "'%s': a graph's buffers and images are fixed at capture", value.name);
    const wpl_variable *variable = variable_named(graph, value.name);
    if (!variable) return wpl_last_result();
    const wpl_variable_use *first = variable->uses.items, *end = first + variable->uses.count;
    /* All of them change, or none. */
    for (const wpl_variable_use *use = first; use < end; use++)
        WPL_TRY(wpl_store_value(&use->target, &value, graph->trial.items));
    if (graph->gated) WPL_TRY(wpl_graph_set(graph->gated, value));
    for (const wpl_variable_use *use = first; use < end; use++) {
        wpl_store_value(&use->target, &value, use->block);
        if (use->target.parameter->kind == WPL_PARAMETER_PUSH_BLOCK) make_live(graph, use->node);
    }
    return WPL_OK;
}
