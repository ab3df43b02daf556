/* sort and argsort, along the last axis. */
#include "cli/op.h"

#include <warpline/ops.h>

static array_dtype given_dtype;

static int prepare(op_call *call) {
    array *keys = &call->inputs[0];
    if (op_require_real(call, 0) != CLI_OK) return CLI_FAILED;
    if (keys->shape.rank == 0)
        return cli_fail("%s holds a single value, so it has no axis to sort along", call->paths[0]);
    given_dtype = keys->type.dtype;
    return op_convert(keys, op_device_dtype(given_dtype), NULL);
}

static wpl_sort_desc describe(const op_call *call) {
    const array *keys = &call->inputs[0];
    return (wpl_sort_desc){op_upload(call, keys), (wpl_type)keys->type.dtype, keys->count,
                           .segment_length = keys->shape.size[keys->shape.rank - 1]};
}

static int sort(op_call *call) {
    const wpl_sort_desc desc = describe(call);
    wpl_sort(call->stream, &desc);
    return op_download(call, desc.keys, call->inputs[0].type.dtype, &call->inputs[0].shape);
}

static int argsort(op_call *call) {
    wpl_sort_desc desc = describe(call);
    desc.values = op_allocate(call, 4 * desc.count);
    desc.generate_indices = true;
    wpl_sort(call->stream, &desc);
    const int status = op_download(call, desc.values, ARRAY_U32, &call->inputs[0].shape);
    uint32_t *indices = call->output.data;
    if (status == CLI_OK && desc.segment_length < desc.count)
        for (size_t i = 0; i < desc.count; i++) indices[i] %= (uint32_t)desc.segment_length;
    return status;
}

static int finish_sort(op_call *call) { return op_convert(&call->output, given_dtype, NULL); }
static int finish_argsort(op_call *call) { return op_convert(&call->output, ARRAY_I64, NULL); }

const op_definition sort_ops[] = {{"sort", "X", "each row in ascending order, NaNs last", NULL,
                                   prepare, sort, .finish = finish_sort},
                                  {"argsort", "X", "the indices that sort each row, stably", NULL,
                                   prepare, argsort, .finish = finish_argsort},
                                  {0}};

const struct poptOption sort_op_options[] = {POPT_TABLEEND};
