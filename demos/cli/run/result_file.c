#include "operand.h"

#include "io/picture.h"
#include "numbers.h"

/* Colons are taken from the right, so that a path may hold some. */
wpl_result result_file_parse(const char *word, result_file *parsed) {
    operand split;
    if (!operand_parse(word, &split) || strlen(split.text) >= sizeof parsed->path)
        return wpl_fail(WPL_ERROR_ARGUMENT, "--out takes NAME=FILE[[:DTYPE]:SHAPE], not '%s'",
                        word);
    *parsed = (result_file){0};
    strcpy(parsed->name, split.name);
    strcpy(parsed->path, split.text);

    char *colon = strrchr(parsed->path, ':');
    parsed->has_shape = colon && numbers_parse_sizes(colon + 1, &parsed->shape);
    if (parsed->has_shape) {
        *colon = '\0';
        colon = strrchr(parsed->path, ':');
    } else {
        parsed->shape.rank = 0;
    }
    if (!colon || strpbrk(colon, "./\\")) return WPL_OK;
    parsed->has_dtype = parsed->has_shape && array_dtype_parse(colon + 1, &parsed->dtype);
    if (!parsed->has_dtype)
        return wpl_fail(WPL_ERROR_ARGUMENT, "--out %s: '%s' is not a %s", word, colon + 1,
                        parsed->has_shape ? "DTYPE such as f32, u32, i32, f64, f16, u8 or c64"
                                          : "SHAPE such as 1000 or 64x64");
    *colon = '\0';
    return WPL_OK;
}

wpl_result result_file_check(const result_file *result) {
    const operand *source = result->source;
    const file_kind kind = file_kind_of(result->path);
    if (kind == FILE_PNG || kind == FILE_JPEG) {
        const wpl_parameter *parameter = source->target.parameter;
        if (source->image && parameter->dimensions != 2)
            return wpl_fail(WPL_ERROR_ARGUMENT,
                            "a picture cannot hold a 3D image; save it as .npy");
        if (source->image && parameter->texel_type != WPL_F32 && source->host.type.size > 1)
            return wpl_fail(WPL_ERROR_ARGUMENT,
                            "a picture cannot hold these integers; save them as .npy");
        WPL_TRY(picture_check(&source->host));
    }
    return output_check(result->path);
}

/* Raw bytes get the type that the shader gives them. */
static wpl_result write_typed(const result_file *result, const array *bytes, output_set *outputs) {
    const wpl_layout *block = result->source->target.layout, *open = block_open_array(block);
    const array_shape length = {1, {open ? (bytes->count - block->size) / open->stride : 0}};
    array values = {0};
    repack_plan plan = {0};
    wpl_result status = block_create_array(block, open ? &length : NULL, false, &values);
    if (status == WPL_OK) status = repack_make_plan(block, &values, &plan);
    if (status == WPL_OK && plan.block_size > bytes->count)
        status = wpl_fail(WPL_ERROR_ARGUMENT, "the buffer is smaller than its block");
    if (status == WPL_OK) status = repack_to_array(&plan, bytes->data, &values);
    if (status == WPL_OK) status = array_write(outputs, result->path, &values);
    repack_free(&plan);
    array_free(&values);
    return status;
}

static wpl_result write_block(const result_file *result, const array *bytes, output_set *outputs) {
    operand *source = result->source;
    if (file_kind_of(result->path) == FILE_RAW) return array_write(outputs, result->path, bytes);
    if (source->is_raw) return write_typed(result, bytes, outputs);
    WPL_TRY(repack_to_array(&source->plan, bytes->data, &source->host));
    return array_write(outputs, result->path, &source->host);
}

wpl_result result_file_write(const result_file *result, wpl_stream *stream, output_set *outputs) {
    operand *source = result->source;
    array *host = &source->host;
    if (source->image || source->target.layout->type == WPL_ADDRESS ||
        repack_is_needless(&source->plan, host)) {
        WPL_TRY(source->image ? wpl_read_image(stream, source->image, host->data, array_size(host))
                              : wpl_read(stream, source->buffer, 0, host->data, array_size(host)));
        return array_write(outputs, result->path, host);
    }
    array bytes;
    WPL_TRY(array_create(&bytes, array_type_of(ARRAY_U8),
                         &(array_shape){1, {wpl_buffer_size(source->buffer)}}));
    wpl_result status = wpl_read(stream, source->buffer, 0, bytes.data, bytes.count);
    if (status == WPL_OK) status = write_block(result, &bytes, outputs);
    array_free(&bytes);
    return status;
}
