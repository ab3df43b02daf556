#include "op_systems.h"

#include "io/matrix_market.h"

char *op_system_precision;

static bool is_narrow(const array *values) {
    return values->data && (values->type.dtype == ARRAY_F32 || values->type.dtype == ARRAY_F16);
}

/* Text and integers ask for no precision, so only an array of doubles stands in the way. */
static int settle_for_f32(const op_call *call) {
    for (size_t i = 0; i < OP_MAX_INPUTS; i++)
        if (!is_matrix_market(call->paths[i]) && call->inputs[i].type.dtype == ARRAY_F64)
            return cli_fail(
                "%s holds float64, and the device has no f64; --precision f32 rounds it",
                call->paths[i]);
    cli_note("the device has no f64, so this is computed in float32");
    return CLI_OK;
}

int op_system_prepare(op_call *call) {
    array_dtype dtype =
        is_narrow(&call->inputs[0]) && is_narrow(&call->inputs[1]) ? ARRAY_F32 : ARRAY_F64;
    const char *asked = op_system_precision;
    if (asked && (!array_dtype_parse(asked, &dtype) || (dtype != ARRAY_F32 && dtype != ARRAY_F64)))
        return cli_usage("--precision is f32 or f64, not '%s'", asked);
    if (!asked && dtype == ARRAY_F64 && op_lacks_f64(call)) {
        if (settle_for_f32(call) != CLI_OK) return CLI_FAILED;
        dtype = ARRAY_F32;
    }
    for (size_t i = 0; i < OP_MAX_INPUTS; i++)
        if (call->inputs[i].data && (op_require_real(call, i) != CLI_OK ||
                                     op_convert(&call->inputs[i], dtype, NULL) != CLI_OK))
            return CLI_FAILED;
    return CLI_OK;
}

int op_system_mismatch(const op_call *call, const array_shape *a) {
    return cli_fail("the shapes do not match: %s is %s and %s is %s", call->paths[0],
                    array_shape_text(a).text, call->paths[1],
                    array_shape_text(&call->inputs[1].shape).text);
}
