/* sum, min, max and scan, over all of an array's values in C order. */
#include "cli/op.h"

#include <warpline/ops.h>

static char *dtype_name;
static array_dtype result_dtype;

static bool is_complex(array_dtype dtype) { return array_dtype_get_info(dtype)->kind == 'c'; }

static int choose_sum_dtype(const op_call *call) {
    const array_dtype given = call->inputs[0].type.dtype;
    result_dtype = given == ARRAY_BOOL ? ARRAY_I64 : given;
    if (given == ARRAY_RECORD) return op_require_real(call, 0);
    if (!dtype_name) return CLI_OK;
    if (!array_dtype_parse(dtype_name, &result_dtype) || result_dtype == ARRAY_BOOL)
        return cli_usage("--dtype takes a type of numbers, such as i64 or float64, not '%s'",
                         dtype_name);
    const char from = array_dtype_get_info(given)->kind;
    const char to = array_dtype_get_info(result_dtype)->kind;
    if ((from == 'c') == (to == 'c') && (from != 'f' || to == 'f')) return CLI_OK;
    return cli_fail("%s holds %s, which cannot be summed as %s", call->paths[0],
                    array_dtype_get_info(given)->numpy_name, dtype_name);
}

/* Small integers are summed in 64 bits, which shows whether their own type overflows. */
static int prepare_sum(op_call *call) {
    const int status = choose_sum_dtype(call);
    if (status != CLI_OK) return status;
    const array_dtype_info *info = array_dtype_get_info(result_dtype);
    const bool small_integer = info->size < 4 && info->kind != 'f';
    return op_convert(&call->inputs[0], small_integer ? ARRAY_I64 : op_device_dtype(result_dtype),
                      NULL);
}

static int prepare_extreme(op_call *call) {
    if (op_require_real(call, 0) != CLI_OK) return CLI_FAILED;
    if (call->inputs[0].count == 0)
        return cli_fail("%s is empty, so it has no %s", call->paths[0], call->name);
    result_dtype = call->inputs[0].type.dtype;
    return op_convert(&call->inputs[0], op_device_dtype(result_dtype), NULL);
}

static int finish(op_call *call) {
    bool wrapped = false;
    const int status = op_convert(&call->output, result_dtype, &wrapped);
    if (wrapped)
        cli_note("the sum overflows %s and has wrapped around; --dtype i64 gives it whole",
                 array_dtype_get_info(result_dtype)->numpy_name);
    return status;
}

static wpl_buffer *transposed(const op_call *call, wpl_buffer *input, wpl_type type, uint64_t rows,
                              uint64_t columns) {
    wpl_buffer *output = op_allocate(call, wpl_buffer_size(input));
    wpl_transpose(
        call->stream,
        &(wpl_transpose_desc){
            .input = input, .output = output, .type = type, .rows = rows, .columns = columns});
    return output;
}

/* Complex numbers go as two rows: all the real parts, then all the imaginary ones. */
static int combine(op_call *call, wpl_operator op, bool running) {
    const array *x = &call->inputs[0];
    const wpl_type type = (wpl_type)array_dtype_get_info(x->type.dtype)->part;
    const uint64_t parts = is_complex(x->type.dtype) ? 2 : 1, size = wpl_type_size(type);
    wpl_buffer *values = op_upload(call, x);
    if (parts > 1) values = transposed(call, values, type, x->count, parts);
    wpl_buffer *result = running ? values : op_allocate(call, parts * size);
    for (uint64_t part = 0; part < parts; part++) {
        wpl_buffer *row = wpl_buffer_slice(values, part * x->count * size, x->count * size);
        if (running)
            wpl_scan(
                call->stream,
                &(wpl_scan_desc){.input = row, .output = row, .type = type, .count = x->count});
        else
            wpl_reduce(call->stream,
                       &(wpl_reduce_desc){.input = row,
                                          .output = wpl_buffer_slice(result, part * size, size),
                                          .type = type,
                                          .op = op,
                                          .count = x->count});
    }
    if (parts > 1 && running) result = transposed(call, result, type, parts, x->count);
    return op_download(call, result, x->type.dtype, &(array_shape){running, {x->count}});
}

static int sum(op_call *call) { return combine(call, WPL_SUM, false); }
static int minimum(op_call *call) { return combine(call, WPL_MINIMUM, false); }
static int maximum(op_call *call) { return combine(call, WPL_MAXIMUM, false); }
static int scan(op_call *call) { return combine(call, WPL_SUM, true); }

const op_definition reductions_ops[] = {
    {"sum", "X", "the sum of all values", "dtype", prepare_sum, sum, finish, .single_value = true},
    {"min", "X", "the smallest value", NULL, prepare_extreme, minimum, finish,
     .single_value = true},
    {"max", "X", "the largest value", NULL, prepare_extreme, maximum, finish, .single_value = true},
    {"scan", "X", "running sums, as cumsum", "dtype", prepare_sum, scan, .finish = finish},
    {0}};

const struct poptOption reductions_op_options[] = {
    {"dtype", 0, POPT_ARG_STRING, &dtype_name, 0,
     "sum, scan: the type to add in (default: the input's)", "TYPE"},
    POPT_TABLEEND};
