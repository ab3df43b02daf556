/* transpose: reverses the axes of an array of any rank and type. */
#include "cli/op.h"

#include <warpline/ops.h>

#include <stdlib.h>

/* Each step takes the last of the axes that are left to their front. */
static int reverse_axes(const op_call *call, void *words, size_t size) {
    const array *x = &call->inputs[0];
    const wpl_buffer_desc desc = {.size = x->count * size, .data = words};
    wpl_buffer *buffers[2] = {wpl_buffer_create(call->device, &desc), op_allocate(call, desc.size)};
    uint64_t batch = 1;
    uint32_t steps = 0;
    for (; steps + 1 < x->shape.rank; steps++) {
        const uint64_t columns = x->shape.size[x->shape.rank - 1 - steps];
        wpl_transpose(call->stream, &(wpl_transpose_desc){.input = buffers[steps % 2],
                                                          .output = buffers[1 - steps % 2],
                                                          .type = size == 8 ? WPL_U64 : WPL_U32,
                                                          .rows = x->count / batch / columns,
                                                          .columns = columns,
                                                          .batches = batch});
        batch *= columns;
    }
    const wpl_result result = wpl_read(call->stream, buffers[steps % 2], 0, words, desc.size);
    wpl_buffer_destroy(buffers[0]);
    wpl_buffer_destroy(buffers[1]);
    return result == WPL_OK ? CLI_OK : cli_fail_engine();
}

static void copy_strided(char *to, size_t to_stride, const char *from, size_t from_stride,
                         size_t size, size_t count) {
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)count; i++)
        memcpy(to + (size_t)i * to_stride, from + (size_t)i * from_stride, size);
}

/* Items of other sizes than 4 and 8 bytes travel as words, a part of each at a time. */
static int reverse_in_parts(op_call *call) {
    const array *x = &call->inputs[0];
    const size_t item = x->type.size, word = item < 4 ? 4 : 8;
    char *words = calloc(x->count, word);
    int status = words ? CLI_OK : cli_fail("out of memory");
    for (size_t offset = 0; words && offset < item && status == CLI_OK; offset += word) {
        const size_t part = item - offset < word ? item - offset : word;
        copy_strided(words, word, (char *)x->data + offset, item, part, x->count);
        status = reverse_axes(call, words, word);
        copy_strided((char *)x->data + offset, item, words, word, part, x->count);
    }
    free(words);
    return status;
}

static int transpose(op_call *call) {
    array *x = &call->inputs[0];
    int status = CLI_OK;
    if (x->count > 0)
        status = x->type.size == 4 || x->type.size == 8 ? reverse_axes(call, x->data, x->type.size)
                                                        : reverse_in_parts(call);
    call->output = *x;
    for (uint32_t axis = 0; axis < x->shape.rank; axis++)
        call->output.shape.size[axis] = x->shape.size[x->shape.rank - 1 - axis];
    *x = (array){0};
    return status;
}

const op_definition transpose_ops[] = {
    {"transpose", "X", "the array with its axes reversed", .vulkan = transpose}, {0}};

const struct poptOption transpose_op_options[] = {POPT_TABLEEND};
