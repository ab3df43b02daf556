#include "operand.h"

#include "io/platform.h"
#include "numbers.h"
#include "texels.h"

bool operand_parse(const char *word, operand *parsed) {
    const size_t length = strcspn(word, "=");
    if (length == 0 || length >= sizeof parsed->name || !word[length] || !word[length + 1])
        return false;
    *parsed = (operand){.text = word + length + 1};
    memcpy(parsed->name, word, length);
    return true;
}

/* Reflection does not tell what a buffer_reference points to, so its array goes as it is. */
static bool is_address(const wpl_target *target) {
    return target->layout && target->layout->type == WPL_ADDRESS && !target->layout->element;
}

bool operand_is_resource(const wpl_target *target) {
    return target->parameter->kind == WPL_PARAMETER_STORAGE_BUFFER ||
           target->parameter->dimensions || is_address(target);
}

static wpl_result upload_image(operand *given, wpl_device *device) {
    wpl_image_desc desc;
    WPL_TRY(texels_describe(given->target.parameter, &given->host, &desc));
    desc.label = given->text ? given->text : given->name;
    given->image = wpl_image_create(device, &desc);
    return given->image ? WPL_OK : wpl_last_result();
}

static wpl_result pack_bytes(operand *given) {
    const array_shape size = {1, {given->plan.block_size}};
    WPL_TRY(array_create(&given->bytes, array_type_of(ARRAY_U8), &size));
    repack_to_block(&given->plan, &given->host, given->bytes.data);
    return WPL_OK;
}

static wpl_result upload(operand *given, wpl_device *device) {
    if (given->target.parameter->dimensions) return upload_image(given, device);
    wpl_buffer_desc desc = {.size = array_size(&given->host),
                            .data = given->text ? given->host.data : NULL,
                            .label = given->text ? given->text : given->name};
    if (!given->is_raw && !is_address(&given->target)) {
        WPL_TRY(repack_make_plan(given->target.layout, &given->host, &given->plan));
        desc.size = given->plan.block_size;
        if (desc.data && !repack_is_needless(&given->plan, &given->host)) {
            WPL_TRY(pack_bytes(given));
            desc.data = given->bytes.data;
        }
    }
    if (!operand_is_resource(&given->target)) return WPL_OK;
    given->buffer = wpl_buffer_create(device, &desc);
    array_free(&given->bytes);
    return given->buffer ? WPL_OK : wpl_last_result();
}

static wpl_result check_raw_size(const wpl_layout *block, size_t size) {
    const wpl_layout *open = block_open_array(block);
    if (!open || size < block->size || (size - block->size) % open->stride == 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "its %zu bytes are no whole number of the %u-byte elements "
                    "of '%s'",
                    size, open->stride, open->name);
}

static wpl_result read_values(operand *given) {
    const wpl_target *target = &given->target;
    const char *text = given->text;
    const file_kind kind = file_kind_of(text);
    if (target->parameter->dimensions) return texels_load(target->parameter, text, &given->host);
    if (!target->layout)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a sampler is set with --filter and --wrap");
    given->is_raw = true;
    if (numbers_start(text) && !is_address(target))
        return numbers_pack(text, target->layout, &given->host);
    if (!operand_is_resource(target) && platform_kind_of(text) == PLATFORM_ABSENT)
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is neither a number nor a file", text);
    if (kind == FILE_RAW) {
        WPL_TRY(array_load_bytes(text, &given->host));
        return check_raw_size(target->layout, given->host.count);
    }
    given->is_raw = false;
    if (kind == FILE_NPY) return array_load(text, &given->host);
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "this is no image in the shader; give it a .npy or .bin file");
}

wpl_result operand_load(operand *loaded, wpl_device *device) {
    wpl_result result = read_values(loaded);
    if (result == WPL_OK) result = upload(loaded, device);
    if (result == WPL_OK || result == WPL_ERROR_FILE) return result;
    return wpl_fail(result, "%s=%.200s: %s", loaded->name, loaded->text, wpl_last_error());
}

static wpl_result create_array(operand *created, const result_file *result) {
    const wpl_target *target = &created->target;
    const file_kind kind = file_kind_of(result->path);
    const bool is_picture = kind == FILE_PNG || kind == FILE_JPEG;
    const bool sized_by_shader =
        target->layout && !is_address(target) && !block_open_array(target->layout);
    if (!result->has_shape && !sized_by_shader)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "it has no input to take its size from; add one, as in "
                        "%s:%s",
                        result->path,
                        is_picture       ? "640x480"
                        : target->layout ? "1000"
                                         : "480x640");
    array_shape shape = result->shape;
    if (is_picture && shape.rank != 2)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a picture's size is WIDTHxHEIGHT");
    if (is_picture) shape = (array_shape){2, {shape.size[1], shape.size[0]}};

    const array_dtype bytes = ARRAY_U8, *dtype = result->has_dtype ? &result->dtype : NULL;
    if (is_picture && !dtype && target->parameter->format == WPL_FORMAT_ANY) dtype = &bytes;
    if (!target->layout) return texels_create(target->parameter, dtype, &shape, &created->host);
    if (dtype && !is_picture) return array_create(&created->host, array_type_of(*dtype), &shape);
    if (is_address(target))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "a buffer_reference needs a DTYPE, as in r.npy:f32:1000");
    return block_create_array(target->layout, result->has_shape ? &shape : NULL, is_picture,
                              &created->host);
}

wpl_result operand_create(operand *created, const result_file *result, wpl_device *device) {
    WPL_TRY(create_array(created, result));
    return upload(created, device);
}

wpl_result operand_create_like(operand *created, const operand *model, wpl_device *device) {
    const array *like = &model->host;
    array_type type;
    WPL_TRY(array_type_copy(&like->type, &type));
    WPL_TRY(array_create(&created->host, type, &like->shape));
    created->is_raw = model->is_raw;
    return upload(created, device);
}

wpl_arg operand_argument(const operand *given, wpl_filter filter, wpl_wrap wrap) {
    if (given->image) return wpl_sampled(given->name, given->image, filter, wrap);
    if (given->buffer) return wpl_buf(given->name, given->buffer);
    const array *bytes = given->bytes.data ? &given->bytes : &given->host;
    return wpl_bytes(given->name, bytes->data, array_size(bytes));
}

void operand_free(operand *freed) {
    wpl_buffer_destroy(freed->buffer);
    wpl_image_destroy(freed->image);
    array_free(&freed->host);
    array_free(&freed->bytes);
    repack_free(&freed->plan);
}
