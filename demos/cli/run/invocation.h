/* One run of a user's kernel: load, launch, save. */
#ifndef RUN_INVOCATION_H
#define RUN_INVOCATION_H

#include "operand.h"

typedef struct invocation {
    wpl_device *device;
    wpl_kernel *kernel;
    wpl_grid grid;
    uint64_t repeats;
    wpl_filter filter;
    wpl_wrap wrap;
    operand *operands; /* with room for those that --out and --swap add */
    result_file *results;
    struct {
        char names[2][256];
        operand *sides[2];
    } * swaps;
    size_t operand_count, result_count, swap_count;
} invocation;

wpl_result invocation_run(invocation *work);

/* With its kernel. */
void invocation_free(invocation *work);

#endif
