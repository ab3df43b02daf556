/* matmul: NumPy's product of vectors, matrices and stacks of them, in every numeric type. */
#include "cli/op.h"

#include <warpline/ops.h>

#include <math.h>

/* What `prepare` finds, for the later steps. */
static array_dtype result_dtype;
static array_shape result_shape;

static const array_dtype_info *info_of(const array *values) {
    return array_dtype_get_info(values->type.dtype);
}

/* The bytes of the narrowest float that NumPy takes for this type's values. */
static size_t float_size(const array_dtype_info *info) {
    if (!is_integer(info)) return array_dtype_get_info(info->part)->size;
    return info->size < 8 ? 2 * info->size : 8;
}

static array_dtype dtype_with(char kind, size_t size) {
    for (array_dtype dtype = 0; dtype < ARRAY_RECORD; dtype++)
        if (array_dtype_get_info(dtype)->kind == kind && array_dtype_get_info(dtype)->size == size)
            return dtype;
    return ARRAY_F64; /* for u64 with a signed type */
}

/* numpy.result_type. */
static array_dtype promote(const array_dtype_info *a, const array_dtype_info *b) {
    if (!is_integer(a) || !is_integer(b)) {
        const size_t size = float_size(a) > float_size(b) ? float_size(a) : float_size(b);
        return a->kind == 'c' || b->kind == 'c' ? dtype_with('c', 2 * size) : dtype_with('f', size);
    }
    if (a->kind == 'b' || b->kind == 'b') return a->kind == 'b' ? b->part : a->part;
    const size_t a_size = a->size * (a->kind == 'u' && b->kind == 'i' ? 2 : 1);
    const size_t b_size = b->size * (b->kind == 'u' && a->kind == 'i' ? 2 : 1);
    return dtype_with(a->kind == 'u' && b->kind == 'u' ? 'u' : 'i',
                      a_size > b_size ? a_size : b_size);
}

/* Also makes a matrix of a vector. */
static int find_result_shape(op_call *call) {
    array_shape *a = &call->inputs[0].shape, *b = &call->inputs[1].shape;
    const array_shape given[] = {*a, *b};
    if (a->rank == 0 || b->rank == 0)
        return cli_fail("%s is a single value, and matmul takes vectors and matrices",
                        call->paths[a->rank ? 1 : 0]);
    if (a->rank == 1) *a = (array_shape){2, {1, a->size[0]}};
    if (b->rank == 1) *b = (array_shape){2, {b->size[0], 1}};
    bool fits = size_from_end(a, 0) == size_from_end(b, 1);
    result_shape.rank = 0;
    for (uint32_t back = (a->rank > b->rank ? a->rank : b->rank) - 1; back >= 2; back--) {
        const uint64_t of_a = size_from_end(a, back), of_b = size_from_end(b, back);
        fits = fits && (of_a == of_b || of_a == 1 || of_b == 1);
        result_shape.size[result_shape.rank++] = of_a == 1 ? of_b : of_a;
    }
    if (!fits)
        return cli_fail("the shapes do not match: %s is %s and %s is %s", call->paths[0],
                        array_shape_text(&given[0]).text, call->paths[1],
                        array_shape_text(&given[1]).text);
    if (given[0].rank > 1) result_shape.size[result_shape.rank++] = size_from_end(a, 1);
    if (given[1].rank > 1) result_shape.size[result_shape.rank++] = size_from_end(b, 0);
    return CLI_OK;
}

static double largest_magnitude(const array *values) {
    double largest = 0;
    for (size_t i = 0; i < values->count; i++)
        largest = fmax(largest, fabs(array_get(values->type.dtype, values->data, i)));
    return largest;
}

/* Integers are multiplied as floats that hold every partial sum exactly. */
static int choose_exact_type(const op_call *call, array_dtype *dtype) {
    const double bound = largest_magnitude(&call->inputs[0]) * largest_magnitude(&call->inputs[1]) *
                         (double)size_from_end(&call->inputs[0].shape, 0);
    *dtype = bound < 0x1p24 ? ARRAY_F32 : ARRAY_F64;
    if (bound < 0x1p53) return CLI_OK;
    return cli_fail("sums of these integers may pass 2^53, where they would not be exact; "
                    "convert them to floats");
}

/* A's rows become pairs of reals, and each x + iy of B the block (x y; -y x). Then the real product
 * has the real and imaginary parts side by side. */
static int spread_complex(array *values, array_dtype part, bool as_blocks) {
    array_shape shape = values->shape;
    const uint64_t columns = shape.size[shape.rank - 1];
    shape.size[shape.rank - 1] *= 2;
    shape.size[shape.rank - 2] *= as_blocks ? 2 : 1;
    array spread;
    if (array_create(&spread, array_type_of(part), &shape) != WPL_OK) return cli_fail_engine();
    const array_dtype from = info_of(values)->part;
    const bool paired = info_of(values)->kind == 'c';
#pragma omp parallel for
    for (int64_t item = 0; item < (int64_t)values->count; item++) {
        const size_t i = (size_t)item, at = 2 * i + (as_blocks ? i / columns * 2 * columns : 0);
        const double x = array_get(from, values->data, paired ? 2 * i : i);
        const double y = paired ? array_get(from, values->data, 2 * i + 1) : 0;
        array_set(part, spread.data, at, x);
        array_set(part, spread.data, at + 1, y);
        if (as_blocks) array_set(part, spread.data, at + 2 * columns, -y);
        if (as_blocks) array_set(part, spread.data, at + 2 * columns + 1, x);
    }
    array_free(values);
    *values = spread;
    return CLI_OK;
}

/* Leaves two stacks of matrices of one real floating type. */
static int prepare(op_call *call) {
    for (size_t i = 0; i < 2; i++)
        if (call->inputs[i].type.dtype == ARRAY_RECORD)
            return cli_fail("%s holds records, and matmul takes numbers", call->paths[i]);
    int status = find_result_shape(call);
    result_dtype = promote(info_of(&call->inputs[0]), info_of(&call->inputs[1]));
    const array_dtype_info *result = array_dtype_get_info(result_dtype);
    array_dtype working = result->part;
    if (status == CLI_OK && is_integer(result)) status = choose_exact_type(call, &working);
    for (size_t i = 0; i < 2 && status == CLI_OK; i++)
        status = result->kind == 'c' ? spread_complex(&call->inputs[i], working, i == 1)
                                     : op_convert(&call->inputs[i], working, NULL);
    return status;
}

/* The product's shape, with a matrix for each pair that broadcasting makes. */
static array_shape stack_shape(const array_shape *a, const array_shape *b) {
    array_shape shape = a->rank > b->rank ? *a : *b;
    for (uint32_t back = 0; back < shape.rank; back++) {
        const bool from_b = back == 0 || (back > 1 && size_from_end(a, back) == 1);
        shape.size[shape.rank - 1 - back] = size_from_end(from_b ? b : a, back);
    }
    return shape;
}

/* Which of an input's matrices goes into matrix `index` of the product. */
static uint64_t source_of(const array_shape *input, const array_shape *product, uint64_t index) {
    uint64_t source = 0, stride = 1;
    for (uint32_t back = 2; back < product->rank; back++) {
        source += index % size_from_end(product, back) % size_from_end(input, back) * stride;
        stride *= size_from_end(input, back);
        index /= size_from_end(product, back);
    }
    return source;
}

/* One call takes each run of matrices along which an input either advances or stands still. */
static void multiply_stacks(const op_call *call, const array_shape *shape, wpl_gemm_desc desc) {
    const array_shape *a = &call->inputs[0].shape, *b = &call->inputs[1].shape;
    const uint64_t count = array_shape_count(shape) / (desc.m * desc.n);
    desc.a.broadcast = source_of(a, shape, 1) == 0;
    desc.b.broadcast = source_of(b, shape, 1) == 0;
    desc.batches = 1;
    for (uint32_t back = 2; back < shape->rank; back++) {
        const uint64_t size = size_from_end(shape, back);
        if (size_from_end(a, back) != (desc.a.broadcast ? 1 : size) ||
            size_from_end(b, back) != (desc.b.broadcast ? 1 : size))
            break;
        desc.batches *= size;
    }
    for (uint64_t first = 0; first < count; first += desc.batches) {
        desc.a.offset = source_of(a, shape, first) * desc.m * desc.k;
        desc.b.offset = source_of(b, shape, first) * desc.k * desc.n;
        desc.c.offset = first * desc.m * desc.n;
        if (wpl_gemm(call->stream, &desc) != WPL_OK) return;
    }
}

static int matmul(op_call *call) {
    array *a = &call->inputs[0], *b = &call->inputs[1];
    /* f32 holds every f16, and the sums are in f32 either way. */
    if (a->type.dtype == ARRAY_F16 &&
        !wpl_device_get_info(call->device)->has[WPL_FEATURE_STORAGE_16] &&
        (op_convert(a, ARRAY_F32, NULL) != CLI_OK || op_convert(b, ARRAY_F32, NULL) != CLI_OK))
        return CLI_FAILED;
    const array_shape shape = stack_shape(&a->shape, &b->shape);
    const uint64_t count = array_shape_count(&shape);
    if (count > UINT64_MAX / a->type.size)
        return cli_fail("a product of shape %s is too large", array_shape_text(&shape).text);
    wpl_buffer *product = op_allocate(call, count * a->type.size);
    if (!product) return cli_fail_engine();
    if (count > 0)
        multiply_stacks(call, &shape,
                        (wpl_gemm_desc){.m = size_from_end(&shape, 1),
                                        .n = size_from_end(&shape, 0),
                                        .k = size_from_end(&a->shape, 0),
                                        .alpha = 1,
                                        .a.buffer = op_upload(call, a),
                                        .b.buffer = op_upload(call, b),
                                        .c.buffer = product,
                                        .type = (wpl_type)a->type.dtype});
    return op_download(call, product, a->type.dtype, &shape);
}

static int finish(op_call *call) {
    array *product = &call->output;
    const array_dtype_info *result = array_dtype_get_info(result_dtype);
    /* By way of i64, so that narrow integers wrap as NumPy's do. */
    if (strchr("iu", result->kind) && op_convert(product, ARRAY_I64, NULL) != CLI_OK)
        return CLI_FAILED;
    if (op_convert(product, result->part, NULL) != CLI_OK) return CLI_FAILED;
    product->type = array_type_of(result_dtype);
    product->shape = result_shape;
    product->count = (size_t)array_shape_count(&result_shape);
    return CLI_OK;
}

const op_definition matmul_ops[] = {{"matmul", "A B",
                                     "the product of vectors, matrices or stacks of them",
                                     .prepare = prepare, .vulkan = matmul, .finish = finish},
                                    {0}};

const struct poptOption matmul_op_options[] = {POPT_TABLEEND};
