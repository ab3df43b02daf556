/* `warpline op`: ops/NAME.c defines the operations `NAME_ops`, a list that ends with {0}, and
 * their options `NAME_op_options`, each of whose variables is 0 or NULL unless it is given. */
#ifndef CLI_OP_H
#define CLI_OP_H

#include "cli.h"
#include "io/array.h"

enum { OP_MAX_INPUTS = 2 };

typedef struct op_call {
    const char *name;
    const char *paths[OP_MAX_INPUTS];
    array inputs[OP_MAX_INPUTS]; /* an operation may change or take them */
    array output;
    bool legacy; /* the back end */

    /* A histogram's bins, as `prepare` finds them. `high` is 0 with `low` for integer counts. */
    uint32_t bins;
    double low, high;

    /* For the Vulkan back end only. */
    wpl_device *device;
    wpl_stream *stream;
} op_call;

/* Each step returns an exit status, after printing the reason for a failure. */
typedef int (*op_step)(op_call *call);

typedef struct op_definition {
    const char *name;
    const char *inputs; /* one word for each, such as "A b" */
    const char *summary;
    const char *options; /* the long names of those that it takes, such as "bins range" */
    op_step prepare;     /* optional; checks and converts the inputs, for both back ends */
    op_step vulkan;      /* makes `output` */
    op_step finish;      /* optional; for both back ends */
    bool single_value;   /* without -o, the result is printed */
    bool sparse_first;   /* a Matrix Market file as the first input is not loaded: data is NULL */
} op_definition;

#define MODULE(name)                                                                               \
    extern const op_definition name##_ops[];                                                       \
    extern const struct poptOption name##_op_options[];
#include "ops.list"
#undef MODULE

/* Makes `output` on the legacy back end, in the place of `vulkan`. */
int op_run_legacy(op_call *call);

/* A buffer with the array's bytes, or an uninitialized one. Both last until the device closes.
 * A failure gives NULL, which the operation that takes it reports. */
wpl_buffer *op_upload(const op_call *call, const array *values);
wpl_buffer *op_allocate(const op_call *call, uint64_t size);

/* Waits, reports the stream's error if it has one, and makes `output` of the buffer. */
int op_download(op_call *call, wpl_buffer *result, array_dtype dtype, const array_shape *shape);

/* As NumPy's astype, between real types, and between complex ones: integers wrap.
 * `changed`, if not NULL, tells whether any integer did. */
int op_convert(array *values, array_dtype dtype, bool *changed);

/* The narrowest type of 32 or 64 bits that holds every value of a real type. */
array_dtype op_device_dtype(array_dtype dtype);

/* Whether the Vulkan back end is to run on a device without f64. */
bool op_lacks_f64(const op_call *call);

/* Fails, naming the file, for complex numbers and records. */
int op_require_real(const op_call *call, size_t input);

#endif
