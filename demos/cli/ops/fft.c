/* fft and ifft: NumPy's fftn and ifftn, of an array of any rank and any type of number. */
#include "cli/op.h"

#include <warpline/ops.h>

/* As in NumPy, narrow floats stay in single precision, and integers go to double. */
static array_dtype complex_dtype(const op_call *call) {
    const array_type *given = &call->inputs[0].type;
    if (given->dtype == ARRAY_F32 || given->dtype == ARRAY_F16) return ARRAY_C64;
    const bool floats_hold_it = given->size < sizeof(float);
    if (!floats_hold_it || !op_lacks_f64(call)) return ARRAY_C128;
    cli_note("the device has no f64, so this is computed in complex64");
    return ARRAY_C64;
}

static int make_complex(op_call *call) {
    array *x = &call->inputs[0];
    const array_dtype dtype = x->type.dtype;
    if (dtype == ARRAY_RECORD) return cli_fail("%s holds records, not numbers", call->paths[0]);
    if (x->count == 0)
        return cli_fail("%s has the shape %s, but each axis needs a point", call->paths[0],
                        array_shape_text(&x->shape).text);
    if (dtype == ARRAY_C64 || dtype == ARRAY_C128) return CLI_OK;

    const array_dtype wide = complex_dtype(call);
    const array_dtype part = array_dtype_get_info(wide)->part;
    array widened;
    if (array_create(&widened, array_type_of(wide), &x->shape) != WPL_OK) return cli_fail_engine();
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)x->count; i++)
        array_set(part, widened.data, 2 * (size_t)i, array_get(dtype, x->data, (size_t)i));
    array_free(x);
    *x = widened;
    return CLI_OK;
}

/* Moves the last axes, of `inner` points together, to the front. */
static void rotate_axes(array *to, const array *from, size_t inner) {
    const size_t item = from->type.size, outer = from->count / inner;
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)from->count; i++)
        memcpy((char *)to->data + (size_t)i * item,
               (const char *)from->data + ((size_t)i % outer * inner + (size_t)i / outer) * item,
               item);
}

/* Transforms the `rank` axes of these lengths, which are the last, into the output. */
static int transform_last_axes(op_call *call, const uint64_t *lengths, uint32_t rank,
                               bool inverse) {
    array *x = &call->inputs[0];
    wpl_fft_desc desc = {.shape = {1}, .batches = x->count, .inverse = inverse};
    desc.type = x->type.dtype == ARRAY_C64 ? WPL_F32 : WPL_F64;
    for (uint32_t axis = 0; axis < rank; axis++) {
        desc.shape[axis] = lengths[axis];
        desc.batches /= lengths[axis];
    }
    desc.input = op_upload(call, x);
    wpl_fft(call->stream, &desc);
    array_free(&call->output);
    const int status = op_download(call, desc.input, x->type.dtype, &x->shape);
    wpl_buffer_destroy(desc.input);
    if (status != CLI_OK || desc.batches == 1) return status;

    const array transformed = call->output;
    rotate_axes(x, &transformed, x->count / desc.batches);
    memcpy(transformed.data, x->data, array_size(x));
    return CLI_OK;
}

/* Three axes at a time. Once all have had their turn at the end, they are back in order. */
static int transform(op_call *call, bool inverse) {
    const array_shape shape = call->inputs[0].shape;
    uint32_t left = shape.rank;
    int status;
    do {
        const uint32_t rank = left < 3 ? left : 3;
        left -= rank;
        status = transform_last_axes(call, shape.size + left, rank, inverse);
    } while (status == CLI_OK && left > 0);
    return status;
}

static int forward(op_call *call) { return transform(call, false); }
static int backward(op_call *call) { return transform(call, true); }

const op_definition fft_ops[] = {
    {"fft", "X", "the Fourier transform along all axes", .prepare = make_complex,
     .vulkan = forward},
    {"ifft", "X", "its inverse", .prepare = make_complex, .vulkan = backward},
    {0}};

const struct poptOption fft_op_options[] = {POPT_TABLEEND};
