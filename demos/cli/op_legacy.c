/* A texture holds nothing but float32. So other types pass through that: exactly or not at all,
 * unless the operation rounds anyway. */
#include "legacy_ops/legacy_ops.h"
#include "workloads/support/gl_context.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    ROUNDS = 1 << 0,   /* doubles may be rounded */
    ADDS = 1 << 1,     /* of integers, every partial sum must be exact too */
    COUNTS = 1 << 2,   /* the output is u32 */
    BY_PARTS = 1 << 3, /* it runs on the real parts, and then on the imaginary ones */
    COMPLEX = 1 << 4
};

static const struct operation {
    const char *name;
    legacy_op *run;
    unsigned traits;
} operations[] = {{"sum", legacy_reduce, ROUNDS | ADDS | BY_PARTS},
                  {"min", legacy_reduce, 0},
                  {"max", legacy_reduce, 0},
                  {"scan", legacy_scan, ROUNDS | ADDS | BY_PARTS},
                  {"sort", legacy_sort, 0},
                  {"argsort", legacy_sort, COUNTS},
                  {"histogram", legacy_histogram, ROUNDS | COUNTS},
                  {"transpose", legacy_transpose, BY_PARTS},
                  {"fft", legacy_fft, ROUNDS | COMPLEX},
                  {"ifft", legacy_fft, ROUNDS | COMPLEX},
                  {"matmul", legacy_matmul, ROUNDS | ADDS},
                  {"solve", legacy_solve, ROUNDS},
                  {"cg", legacy_cg, ROUNDS}};

static const char CURE[] = "the legacy back end has only float32, so use --backend vulkan";

typedef struct extent {
    double largest;
    double total; /* the larger of the sums of the positive and the negative values' sizes */
    bool rounded, fractions;
} extent;

static int measure(const op_call *call, size_t input, bool may_round, extent *found) {
    const array *x = &call->inputs[input];
    const array_dtype_info *info = array_dtype_get_info(x->type.dtype);
    const size_t count = x->count * (info->kind == 'c' ? 2 : 1);
    const bool integers = is_integer(info);
    double sums[2] = {0, 0};
    for (size_t i = 0; i < count && info->part != ARRAY_F32; i++) {
        const double value = array_get(info->part, x->data, i), size = fabs(value);
        if (!isfinite(value)) continue;
        const bool exact =
            integers ? size <= LGL_MAX_EXACT : size <= FLT_MAX && (float)value == value;
        if (!exact && (integers || !may_round || size > FLT_MAX))
            return cli_fail("%s holds %.17g, which a texture cannot hold exactly: %s",
                            call->paths[input], value, CURE);
        found->rounded |= !exact;
        found->fractions |= value != rint(value);
        found->largest = fmax(found->largest, size);
        sums[value < 0] += size;
    }
    found->total = fmax(sums[0], sums[1]);
    if (found->rounded && found->largest < FLT_MIN / FLT_EPSILON)
        return cli_fail("%s holds nothing larger than %g: %s", call->paths[input], found->largest,
                        CURE);
    return CLI_OK;
}

static int narrow_inputs(const struct operation *op, op_call *call) {
    extent found[OP_MAX_INPUTS] = {{0}};
    const array_dtype_info *first = array_dtype_get_info(call->inputs[0].type.dtype);
    const array_shape *shape = &call->inputs[0].shape;
    for (size_t i = 0; i < OP_MAX_INPUTS; i++) {
        array *x = &call->inputs[i];
        if (!x->data) continue;
        const array_dtype_info *info = array_dtype_get_info(x->type.dtype);
        const bool is_complex = info->kind == 'c' && op->traits & (COMPLEX | BY_PARTS);
        if ((!is_complex && op_require_real(call, i) != CLI_OK) ||
            measure(call, i, op->traits & ROUNDS, &found[i]) != CLI_OK ||
            op_convert(x, is_complex ? ARRAY_C64 : ARRAY_F32, NULL) != CLI_OK)
            return CLI_FAILED;
    }
    const double depth = shape->rank ? (double)shape->size[shape->rank - 1] : 1;
    const double reach =
        call->inputs[1].data ? depth * found[0].largest * found[1].largest : found[0].total;
    /* Integer factors arrive as doubles if their products are large. */
    const bool integers =
        is_integer(first) || (call->inputs[1].data && !found[0].fractions && !found[1].fractions);
    if (op->traits & ADDS && integers && reach > LGL_MAX_EXACT)
        return cli_fail("the sums may reach %.0f, and floats count exactly to %d: %s", reach,
                        LGL_MAX_EXACT, CURE);
    if (op->traits & ROUNDS && (first->part == ARRAY_F64 || found[1].rounded))
        cli_note("the legacy back end computes in float32");
    return CLI_OK;
}

int legacy_download(lgl_context *gl, op_call *call, lgl_array *result, const array_shape *shape) {
    if (array_create(&call->output, array_type_of(call->inputs[0].type.dtype), shape) != WPL_OK)
        return cli_fail_engine();
    if (result) lgl_read(gl, result, call->output.data, array_size(&call->output) / sizeof(float));
    return CLI_OK;
}

static int run_on_part(lgl_context *gl, const struct operation *op, op_call *call, size_t part) {
    const array *x = &call->inputs[0];
    op_call real = {.name = call->name};
    if (array_create(&real.inputs[0], array_type_of(ARRAY_F32), &x->shape) != WPL_OK)
        return cli_fail_engine();
    for (size_t i = 0; i < x->count; i++)
        ((float *)real.inputs[0].data)[i] = ((float *)x->data)[2 * i + part];
    int status = op->run(gl, &real);
    if (status == CLI_OK && part == 0) status = legacy_download(gl, call, NULL, &real.output.shape);
    for (size_t i = 0; status == CLI_OK && i < real.output.count; i++)
        ((float *)call->output.data)[2 * i + part] = ((float *)real.output.data)[i];
    array_free(&real.inputs[0]);
    array_free(&real.output);
    return status;
}

static int run_narrowed(const struct operation *op, op_call *call) {
    /* Vulkan is started only to learn which GPU a name stands for. */
    const bool named = cli_device_desc().name || getenv("WARPLINE_DEVICE");
    if (named && !cli_device()) return cli_fail_engine();
    lgl_context *gl = gl_context_open(named ? wpl_device_get_info(cli_device()) : NULL);
    if (!gl) return cli_fail("%s", lgl_last_error());
    int status;
    if (op->traits & BY_PARTS && call->inputs[0].type.dtype == ARRAY_C64) {
        status = run_on_part(gl, op, call, 0);
        if (status == CLI_OK) status = run_on_part(gl, op, call, 1);
    } else {
        status = op->run(gl, call);
    }
    if (status == CLI_OK && lgl_wait(gl) != LGL_OK) status = cli_fail("%s", lgl_last_error());
    gl_context_close(gl);
    return status;
}

static bool is_finite(const array *floats) {
    for (size_t i = 0; floats->data && i < array_size(floats) / sizeof(float); i++)
        if (!isfinite(((const float *)floats->data)[i])) return false;
    return true;
}

int op_run_legacy(op_call *call) {
    const struct operation *op = operations;
    while (op < operations + WPL_COUNT(operations) && strcmp(op->name, call->name) != 0) op++;
    if (op == operations + WPL_COUNT(operations))
        return cli_fail("the legacy back end has no %s", call->name);
    const array_dtype given = call->inputs[call->inputs[0].data ? 0 : 1].type.dtype;
    int status = narrow_inputs(op, call);
    /* Doubles that fit a float may still give a result that does not. */
    const bool watched = array_dtype_get_info(given)->part == ARRAY_F64 &&
                         is_finite(&call->inputs[0]) && is_finite(&call->inputs[1]);
    if (status == CLI_OK) status = run_narrowed(op, call);
    if (status == CLI_OK && watched && !is_finite(&call->output))
        status = cli_fail("the result overflows: %s", CURE);
    return status == CLI_OK
               ? op_convert(&call->output, op->traits & COUNTS ? ARRAY_U32 : given, NULL)
               : status;
}
