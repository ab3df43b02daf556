#include "cli/op.h"
#include "io/matrix_market.h"

#include <inttypes.h>
#include <stdio.h>

static char *output_path, *backend;

static const op_definition *const modules[] = {
#define MODULE(name) name##_ops,
#include "ops.list"
#undef MODULE
};

static const struct poptOption module_options[] = {
#define MODULE(name) {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)name##_op_options, 0, NULL, NULL},
#include "ops.list"
#undef MODULE
    POPT_TABLEEND};

static const op_definition *find(const char *name) {
    for (size_t i = 0; i < WPL_COUNT(modules); i++)
        for (const op_definition *op = modules[i]; op->name; op++)
            if (strcmp(op->name, name) == 0) return op;
    return NULL;
}

static int list_operations(int status) {
    for (size_t i = 0; i < WPL_COUNT(modules); i++)
        for (const op_definition *op = modules[i]; op->name; op++)
            fprintf(stderr, "  %-10s%-5s%s\n", op->name, op->inputs, op->summary);
    return status;
}

static size_t input_count(const op_definition *op) { return strchr(op->inputs, ' ') ? 2 : 1; }

static bool is_given(const struct poptOption *option) {
    switch (option->argInfo & POPT_ARG_MASK) {
    case POPT_ARG_STRING: return *(char **)option->arg != NULL;
    case POPT_ARG_DOUBLE: return *(double *)option->arg != 0;
    default: return *(int *)option->arg != 0;
    }
}

static int check_options(const op_definition *op) {
    for (size_t i = 0; i < WPL_COUNT(modules); i++)
        for (const struct poptOption *option = module_options[i].arg; option->longName; option++)
            if (is_given(option) && !(op->options && strstr(op->options, option->longName)))
                return cli_usage("%s does not take --%s", op->name, option->longName);
    if (backend && strcmp(backend, "vulkan") != 0 && strcmp(backend, "legacy") != 0)
        return cli_usage("--backend is vulkan or legacy, not '%s'", backend);
    if (!output_path && !op->single_value) return cli_usage("%s needs -o OUTPUT", op->name);
    return CLI_OK;
}

static int load_inputs(const op_definition *op, op_call *call) {
    for (size_t i = 0; i < input_count(op); i++) {
        const bool matrix_market = is_matrix_market(call->paths[i]);
        if (matrix_market && i == 0 && op->sparse_first) continue;
        if ((matrix_market ? matrix_market_load : array_load)(call->paths[i], &call->inputs[i]) !=
            WPL_OK)
            return cli_fail_engine();
    }
    return CLI_OK;
}

static int compute(const op_definition *op, op_call *call) {
    if (call->legacy) return op_run_legacy(call);
    call->device = cli_device();
    if (!call->device) return cli_fail_engine();
    call->stream = wpl_device_stream(call->device);
    return op->vulkan(call);
}

/* With enough digits to give the same value back. */
static int print_value(array *value) {
    const array_dtype_info *info = array_dtype_get_info(value->type.dtype);
    const int digits = info->part == ARRAY_F64 ? 17 : 9;
    if (info->kind == 'f' || info->kind == 'c') {
        printf("%.*g", digits, array_get(info->part, value->data, 0));
        if (info->kind == 'c') printf("%+.*gj", digits, array_get(info->part, value->data, 1));
    } else if (op_convert(value, info->kind == 'i' ? ARRAY_I64 : ARRAY_U64, NULL) != CLI_OK) {
        return CLI_FAILED;
    } else {
        printf(info->kind == 'i' ? "%" PRId64 : "%" PRIu64, *(uint64_t *)value->data);
    }
    putchar('\n');
    return CLI_OK;
}

static int perform(const op_definition *op, op_call *call) {
    if (output_path && output_check(output_path) != WPL_OK) return cli_fail_engine();
    int status = load_inputs(op, call);
    if (status == CLI_OK && op->prepare) status = op->prepare(call);
    if (status == CLI_OK) status = compute(op, call);
    if (status == CLI_OK && op->finish) status = op->finish(call);
    if (status != CLI_OK) return status;
    if (!output_path) return print_value(&call->output);
    return array_save(output_path, &call->output) == WPL_OK ? CLI_OK : cli_fail_engine();
}

static int run_op(const char **operands, size_t count) {
    if (count == 0) return list_operations(cli_usage("op needs one of these operations:"));
    const op_definition *op = find(operands[0]);
    if (!op) return list_operations(cli_usage("there is no operation '%s', only:", operands[0]));
    if (count - 1 != input_count(op))
        return cli_usage("%s takes %s: warpline op %s %s -o OUTPUT", op->name,
                         input_count(op) == 1 ? "one input" : "two inputs", op->name, op->inputs);
    if (check_options(op) != CLI_OK) return CLI_USAGE;

    op_call call = {.name = op->name,
                    .paths = {operands[1], count > 2 ? operands[2] : NULL},
                    .legacy = backend && strcmp(backend, "legacy") == 0};
    const int status = perform(op, &call);
    for (size_t i = 0; i < OP_MAX_INPUTS; i++) array_free(&call.inputs[i]);
    array_free(&call.output);
    return status;
}

static const struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output_path, 0, "where the result goes", "FILE"},
    {"backend", 0, POPT_ARG_STRING, &backend, 0, "where to compute (default: vulkan)",
     "vulkan|legacy"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)module_options, 0, NULL, NULL},
    POPT_TABLEEND};

const cli_command op_command = {
    "op", "OP INPUT... -o OUTPUT",
    "run a built-in operation on arrays in files; with no OP, list them", options, run_op};
