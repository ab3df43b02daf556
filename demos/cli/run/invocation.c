#include "invocation.h"

#include <stdlib.h>

/* The buffer or image of that name. One that is not there yet is added, with nothing in it. */
static operand *find_resource(invocation *work, const char *name) {
    wpl_target target;
    if (wpl_kernel_resolve(work->kernel, name, &target) != WPL_OK) return NULL;
    if (!operand_is_resource(&target)) {
        wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is neither a storage buffer nor an image", name);
        return NULL;
    }
    operand *found = work->operands, *end = found + work->operand_count;
    while (found < end &&
           (found->target.parameter != target.parameter || found->target.offset != target.offset))
        found++;
    if (found == end) {
        *found = (operand){.target = target};
        strcpy(found->name, name);
        work->operand_count++;
    }
    return found;
}

static bool exists(const operand *resource) { return resource->buffer || resource->image; }

static wpl_result create_result(invocation *work, result_file *result) {
    operand *source = result->source;
    const wpl_result status =
        exists(source)
            ? wpl_fail(WPL_ERROR_ARGUMENT, "it has its size already; leave the SHAPE out")
            : operand_create(source, result, work->device);
    return status == WPL_OK ? WPL_OK
                            : wpl_fail(status, "--out %s: %s", result->name, wpl_last_error());
}

static wpl_result prepare_swap(invocation *work, size_t index) {
    operand **sides = work->swaps[index].sides;
    for (int side = 0; side < 2; side++) {
        sides[side] = find_resource(work, work->swaps[index].names[side]);
        if (!sides[side]) return wpl_last_result();
    }
    if (sides[0] == sides[1] || (!exists(sides[0]) && !exists(sides[1])))
        return wpl_fail(WPL_ERROR_ARGUMENT, "it takes two arguments, one of them at least given");
    const bool same_kind = !sides[0]->target.layout == !sides[1]->target.layout;
    for (int side = 0; same_kind && side < 2; side++)
        if (!exists(sides[side]))
            WPL_TRY(operand_create_like(sides[side], sides[!side], work->device));

    const operand *a = sides[0], *b = sides[1];
    const wpl_image_desc first = wpl_image_get_desc(a->image),
                         second = wpl_image_get_desc(b->image);
    if (same_kind && wpl_buffer_size(a->buffer) == wpl_buffer_size(b->buffer) &&
        (a->is_raw || b->is_raw || a->host.type.dtype == b->host.type.dtype) &&
        first.width == second.width && first.height == second.height &&
        first.depth == second.depth && first.format == second.format)
        return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' and '%s' differ in kind, type or size", a->name,
                    b->name);
}

static wpl_result prepare(invocation *work) {
    for (operand *given = work->operands; given < work->operands + work->operand_count; given++) {
        WPL_TRY(wpl_kernel_resolve(work->kernel, given->name, &given->target));
        if (given->target.parameter->kind != WPL_PARAMETER_CONSTANT)
            WPL_TRY(operand_load(given, work->device));
    }
    result_file *const end = work->results + work->result_count;
    for (result_file *result = work->results; result < end; result++) {
        result->source = find_resource(work, result->name);
        if (!result->source) return wpl_last_result();
        if (result->has_shape) WPL_TRY(create_result(work, result));
    }
    for (size_t i = 0; i < work->swap_count; i++)
        if (prepare_swap(work, i) != WPL_OK)
            return wpl_fail(wpl_last_result(), "--swap %s,%s: %s", work->swaps[i].names[0],
                            work->swaps[i].names[1], wpl_last_error());
    for (result_file *result = work->results; result < end; result++) {
        if (!exists(result->source)) WPL_TRY(create_result(work, result));
        if (result_file_check(result) != WPL_OK)
            return wpl_fail(wpl_last_result(), "--out %s: %s", result->name, wpl_last_error());
    }
    return WPL_OK;
}

static size_t gather_arguments(const invocation *work, wpl_arg *args) {
    const wpl_kernel_info *info = wpl_kernel_get_info(work->kernel);
    size_t count = 0;
    for (size_t i = 0; i < work->operand_count; i++)
        if (work->operands[i].target.parameter->kind != WPL_PARAMETER_CONSTANT)
            args[count++] = operand_argument(&work->operands[i], work->filter, work->wrap);
    for (uint32_t i = 0; i < info->parameter_count; i++)
        if (info->parameters[i].kind == WPL_PARAMETER_SAMPLER)
            args[count++] = wpl_sampler(info->parameters[i].name, work->filter, work->wrap);
    return count;
}

static void swap_resources(operand *a, operand *b) {
    wpl_buffer *buffer = a->buffer;
    wpl_image *image = a->image;
    a->buffer = b->buffer;
    a->image = b->image;
    b->buffer = buffer;
    b->image = image;
}

static wpl_result launch(invocation *work, wpl_stream *stream) {
    const size_t room = work->operand_count + wpl_kernel_get_info(work->kernel)->parameter_count;
    wpl_arg *args = calloc(room + 1, sizeof *args);
    if (!args) return wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    wpl_result status = WPL_OK;
    for (uint64_t turn = 0; turn < work->repeats && status == WPL_OK; turn++) {
        for (size_t i = 0; turn > 0 && i < work->swap_count; i++)
            swap_resources(work->swaps[i].sides[0], work->swaps[i].sides[1]);
        status = wpl_launch(stream, work->kernel, work->grid, args, gather_arguments(work, args));
    }
    free(args);
    return wpl_wait(stream);
}

wpl_result invocation_run(invocation *work) {
    wpl_stream *stream = wpl_device_stream(work->device);
    WPL_TRY(prepare(work));
    WPL_TRY(launch(work, stream));
    output_set outputs = {0};
    wpl_result status = WPL_OK;
    for (size_t i = 0; i < work->result_count && status == WPL_OK; i++)
        status = result_file_write(&work->results[i], stream, &outputs);
    return output_finish(&outputs, status);
}

void invocation_free(invocation *work) {
    for (size_t i = 0; i < work->operand_count; i++) operand_free(&work->operands[i]);
    wpl_kernel_destroy(work->kernel);
    free(work->operands);
    free(work->results);
    free(work->swaps);
}
