/* histogram: numpy.bincount for integers, and numpy.histogram for floats or a given range. */
#include "cli/op.h"

#include <warpline/ops.h>

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_BINS = 10, MOST_BINS = 1 << 28 };

static char *bins_text, *range_text;

static int parse_bins(op_call *call) {
    char *end = NULL;
    const long long bins = strtoll(bins_text, &end, 10);
    if (*end || bins < 1 || bins > MOST_BINS)
        return cli_usage("--bins takes a number from 1 to %d, not '%s'", MOST_BINS, bins_text);
    call->bins = (uint32_t)bins;
    return CLI_OK;
}

static int parse_range(op_call *call) {
    char *comma = NULL, *end = NULL;
    call->low = strtod(range_text, &comma);
    if (comma != range_text && *comma == ',') call->high = strtod(comma + 1, &end);
    if (end && end != comma + 1 && !*end && isfinite(call->high - call->low) &&
        call->low <= call->high)
        return CLI_OK;
    return cli_usage("--range takes two finite numbers in order, such as 0,1, not '%s'",
                     range_text);
}

/* False if any value is a NaN or infinite. */
static bool find_extremes(const array *x, double *least, double *most) {
    enum { CHUNKS = 64 };
    size_t infinite = 0;
    *least = INFINITY;
    *most = -INFINITY;
#pragma omp parallel for reduction(+ : infinite)
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const size_t length = x->count / CHUNKS + 1, first = (size_t)chunk * length;
        double low = INFINITY, high = -INFINITY;
        for (size_t i = first; i < first + length && i < x->count; i++) {
            const double value = array_get(x->type.dtype, x->data, i);
            if (!isfinite(value)) infinite++;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
#pragma omp critical
        {
            *least = fmin(*least, low);
            *most = fmax(*most, high);
        }
    }
    return infinite == 0;
}

static int prepare_counts(op_call *call) {
    array *x = &call->inputs[0];
    double least = 0, most = 0;
    find_extremes(x, &least, &most);
    if (least < 0 || most >= MOST_BINS)
        return cli_fail("%s holds %.0f, and integers are counted from 0 to %d; give --range "
                        "LOW,HIGH for equal bins over other values",
                        call->paths[0], least < 0 ? least : most, MOST_BINS - 1);
    call->bins = (uint32_t)fmax(call->bins, most + 1);
    return op_convert(x, x->type.size == 1 ? ARRAY_U8 : ARRAY_U32, NULL);
}

static int prepare(op_call *call) {
    array *x = &call->inputs[0];
    const bool floats = array_dtype_get_info(x->type.dtype)->kind == 'f';
    if (bins_text && parse_bins(call) != CLI_OK) return CLI_USAGE;
    if (range_text && parse_range(call) != CLI_OK) return CLI_USAGE;
    if (op_require_real(call, 0) != CLI_OK) return CLI_FAILED;
    if (!floats && !range_text) return prepare_counts(call);

    if (!range_text && x->count > 0 && !find_extremes(x, &call->low, &call->high))
        return cli_fail("%s holds a NaN or an infinity, so it has no finite range; give --range "
                        "LOW,HIGH",
                        call->paths[0]);
    if (call->low == call->high) {
        call->low -= 0.5;
        call->high += 0.5;
    }
    if (!bins_text) call->bins = DEFAULT_BINS;
    return op_convert(x, floats ? op_device_dtype(x->type.dtype) : ARRAY_F64, NULL);
}

static int histogram(op_call *call) {
    const array *x = &call->inputs[0];
    wpl_buffer *counts = op_allocate(call, call->bins * sizeof(uint32_t));
    if (call->bins > 0)
        wpl_histogram(call->stream, &(wpl_histogram_desc){.input = op_upload(call, x),
                                                          .type = (wpl_type)x->type.dtype,
                                                          .output = counts,
                                                          .bins = call->bins,
                                                          .low = call->low,
                                                          .high = call->high,
                                                          .count = x->count});
    return op_download(call, counts, ARRAY_U32, &(array_shape){1, {call->bins}});
}

static int finish(op_call *call) { return op_convert(&call->output, ARRAY_I64, NULL); }

const op_definition histogram_ops[] = {{"histogram", "X",
                                        "counts: bincount of integers, or equal bins of floats",
                                        "bins range", prepare, histogram, .finish = finish},
                                       {0}};

const struct poptOption histogram_op_options[] = {
    {"bins", 0, POPT_ARG_STRING, &bins_text, 0,
     "histogram: how many bins; for integers, how many at least", "N"},
    {"range", 0, POPT_ARG_STRING, &range_text, 0,
     "histogram: what equal bins cover (default: the smallest to the largest float)", "LOW,HIGH"},
    POPT_TABLEEND};
