/* Map, reduce, scan, select, histogram and transpose.
 *
 * `count` is a number of elements, up to 2^32 - 1. With `count_from`, it is only the capacity: the
 * first u32 of that buffer, clamped to `count`, is the number when the work runs, and outputs past
 * it are left alone. Arrays may be larger than one binding, except in wpl_transpose.
 *
 * Elements are f32 (the default), u32, i32, u64, i64 or f64. Arithmetic on f64 needs
 * WPL_FEATURE_F64, and GLSL of yours on 64-bit integers WPL_FEATURE_I64. Integer sums wrap.
 *
 * Descriptors and their strings are read during the call only. A wrong one fails the stream with
 * WPL_ERROR_ARGUMENT, wrong GLSL with WPL_ERROR_COMPILE, and a missing feature with
 * WPL_ERROR_UNSUPPORTED. Each distinct GLSL text is compiled once, and kept with the device. */
#ifndef WARPLINE_OPS_PRIMITIVES_H
#define WARPLINE_OPS_PRIMITIVES_H

#include "../warpline.h"

enum { WPL_MAX_EXPRESSION_ARRAYS = 8, WPL_MAX_EXPRESSION_VALUES = 8 };

typedef struct wpl_named_array {
    const char *name;
    wpl_buffer *buffer;
    wpl_type type;
} wpl_named_array;

/* GLSL that is evaluated for each element, such as "a * x + y". An array's name stands for its
 * element, and `i` for the element's index. Changing a value compiles nothing. */
typedef struct wpl_expression {
    const char *glsl;
    wpl_named_array arrays[WPL_MAX_EXPRESSION_ARRAYS];
    wpl_arg values[WPL_MAX_EXPRESSION_VALUES]; /* scalars: wpl_f32("a", 2) and the like */
    const char *functions;                     /* optional GLSL for the expression to call */
} wpl_expression;

typedef struct wpl_map_desc {
    wpl_expression expression;
    wpl_buffer *output; /* may be one of the arrays, if their elements are of one size */
    wpl_type type;      /* of the output, to which the expression is converted */
    uint64_t count;
    wpl_buffer *count_from;
} wpl_map_desc;

/* output[i] = expression, in one pass over memory. */
WPL_API wpl_result wpl_map(wpl_stream *stream, const wpl_map_desc *desc);

/* The smallest and the largest are NaN if any element is, and -0 is below +0. The arg forms give
 * a u32: the index of the first such element, with both zeros equal, or 2^32 - 1 if there is none.
 * Of no elements, the minimum is the type's largest value or infinity, and the maximum likewise. */
typedef enum wpl_operator {
    WPL_SUM,
    WPL_MINIMUM,
    WPL_MAXIMUM,
    WPL_ARGMIN,
    WPL_ARGMAX
} wpl_operator;

/* An operator of your own. It must be associative, and need not be commutative. */
typedef struct wpl_custom_operator {
    const char *glsl;      /* of the earlier `a` and the later `b`, such as "a * b" */
    const char *identity;  /* such as "1" */
    const char *functions; /* optional GLSL for those two to call */
} wpl_custom_operator;

typedef struct wpl_reduce_desc {
    wpl_buffer *input;
    wpl_buffer *times;  /* optional: each element is input[i] * times[i], as in a dot product */
    wpl_expression map; /* instead of `input`: each element is this expression */
    wpl_buffer *output; /* one element, or one u32 for the arg forms */
    wpl_type type;
    wpl_operator op;
    wpl_custom_operator custom; /* instead of `op` */
    uint64_t count;
    wpl_buffer *count_from;
} wpl_reduce_desc;

/* Combines all elements into one. A float sum is as accurate as pairwise summation. */
WPL_API wpl_result wpl_reduce(wpl_stream *stream, const wpl_reduce_desc *desc);

/* The most common reduction: the sum of f32. */
WPL_API wpl_result wpl_sum(wpl_stream *stream, wpl_buffer *output, wpl_buffer *input,
                           uint64_t count);

typedef struct wpl_scan_desc {
    wpl_buffer *input;
    wpl_buffer *output; /* may be `input` */
    wpl_type type;
    wpl_operator op; /* not the arg forms */
    wpl_custom_operator custom;
    bool exclusive;    /* output[i] leaves input[i] out, so the first is the identity */
    wpl_buffer *heads; /* optional: a u32 for each element, non-zero where a segment starts */
    bool byte_flags;   /* `heads` has a byte for each element instead */
    uint64_t count;
    wpl_buffer *count_from;
} wpl_scan_desc;

/* output[i] = input[0] + ... + input[i], from the start of the array or of the segment. */
WPL_API wpl_result wpl_scan(wpl_stream *stream, const wpl_scan_desc *desc);

typedef struct wpl_select_desc {
    wpl_buffer *input; /* may be NULL when selecting indices */
    wpl_type type;
    /* One of these two. */
    wpl_buffer *flags;        /* a u32 for each element, non-zero to keep it */
    wpl_expression predicate; /* such as "x > limit", where `x` is the element of `input` */
    bool byte_flags;          /* `flags` has a byte for each element instead */
    bool indices;             /* writes the u32 indices of the kept elements, not their values */
    wpl_buffer *output;       /* room for `count`; overlaps no input */
    wpl_buffer *selected;     /* receives their number as a u32: a slice of a draw command, say */
    uint64_t count;
    wpl_buffer *count_from;
} wpl_select_desc;

/* Packs the kept elements together, in their order. The rest of `output` is left alone. */
WPL_API wpl_result wpl_select(wpl_stream *stream, const wpl_select_desc *desc);

typedef struct wpl_histogram_desc {
    wpl_buffer *input;
    wpl_type type;      /* u8, u32, i32, f32 or f64 */
    wpl_buffer *output; /* a u32 for each bin */
    uint32_t bins;
    /* Floats: equal bins over [low, high], of which only the last holds its upper edge.
     * Integers: the value low + k counts in bin k, and `high` stays 0.
     * Values outside the bins, and NaNs, are not counted. */
    double low, high;
    bool accumulate; /* adds to `output` instead of replacing it */
    uint64_t count;
    wpl_buffer *count_from;
} wpl_histogram_desc;

WPL_API wpl_result wpl_histogram(wpl_stream *stream, const wpl_histogram_desc *desc);

typedef struct wpl_transpose_desc {
    wpl_buffer *input;  /* `rows` rows of `columns` elements */
    wpl_buffer *output; /* `columns` rows of `rows` elements; does not overlap the input */
    wpl_type type;      /* any of 4 or 8 bytes, on every device */
    uint64_t rows, columns;
    uint64_t batches;      /* matrices, one after another; default: 1 */
    wpl_buffer *rows_from; /* as count_from, for `rows`; both arrays stay tightly packed */
} wpl_transpose_desc;

/* WPL_ERROR_LIMIT for more data than one binding covers. */
WPL_API wpl_result wpl_transpose(wpl_stream *stream, const wpl_transpose_desc *desc);

#endif
