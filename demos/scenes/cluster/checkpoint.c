#include "checkpoint.h"

#include "io/array.h"
#include "io/platform.h"

#include <errno.h>
#include <jansson.h>

enum { FORMAT_VERSION = 1 };
static const char FORMAT[] = "warpline checkpoint";

typedef struct path {
    char text[PLATFORM_PATH_SIZE + 64];
} path;

static path manifest_path(const char *folder) {
    path result;
    snprintf(result.text, sizeof result.text, "%s/checkpoint.json", folder);
    return result;
}

static path array_path(const char *folder, const char *name, uint64_t frame) {
    path result;
    snprintf(result.text, sizeof result.text, "%s/%s-%llu.npy", folder, name,
             (unsigned long long)frame);
    return result;
}

static wpl_result read_manifest(const char *file, json_t *manifest, const scene *demo,
                                checkpoint *found) {
    const char *format, *name;
    json_int_t version, frame, size;
    int f64;
    if (json_unpack(manifest, "{ss sI}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0)
        return wpl_fail(WPL_ERROR_FILE, "%s is not a checkpoint of Warpline's", file);
    if (version != FORMAT_VERSION)
        return wpl_fail(
            WPL_ERROR_FILE,
            "%s has format version %lld, and this program reads %d; use a newer Warpline", file,
            (long long)version, FORMAT_VERSION);
    if (json_unpack(manifest, "{ss sI sI sb}", "demo", &name, "frame", &frame, "size", &size, "f64",
                    &f64) != 0 ||
        frame < 0)
        return wpl_fail(WPL_ERROR_FILE, "%s is damaged: it needs demo, frame, size and f64", file);
    if (strcmp(name, demo->name) != 0)
        return wpl_fail(WPL_ERROR_FILE, "%s is a checkpoint of %s, not of %s", file, name,
                        demo->name);
    if (size < demo->min_size || size > demo->max_size || (f64 && !demo->has_f64))
        return wpl_fail(WPL_ERROR_FILE, "%s is damaged: %s has no such size or type", file, name);
    *found = (checkpoint){true, (uint64_t)frame, (uint32_t)size, f64};
    return WPL_OK;
}

wpl_result checkpoint_find(const char *folder, const scene *demo, checkpoint *found) {
    const path file = manifest_path(folder);
    *found = (checkpoint){0};
    if (!platform_make_folder(folder) && platform_kind_of(folder) != PLATFORM_FOLDER)
        return wpl_fail(WPL_ERROR_FILE, "cannot make the folder %s: %s", folder, strerror(errno));
    if (platform_kind_of(file.text) == PLATFORM_ABSENT) return WPL_OK;
    json_error_t error;
    json_t *manifest = json_load_file(file.text, 0, &error);
    if (!manifest) return wpl_fail(WPL_ERROR_FILE, "%s:%d: %s", file.text, error.line, error.text);
    const wpl_result result = read_manifest(file.text, manifest, demo, found);
    json_decref(manifest);
    return result;
}

static wpl_result load_array(const char *file, const scene_array *part, wpl_stream *stream) {
    array values = {0};
    wpl_result result = array_load(file, &values);
    if (result == WPL_OK &&
        (values.type.dtype != (array_dtype)part->type || values.shape.rank != 2 ||
         values.shape.size[0] != part->rows || values.shape.size[1] != part->columns))
        result = wpl_fail(WPL_ERROR_FILE, "%s should be %s of shape (%u, %u)", file,
                          wpl_type_name(part->type), part->rows, part->columns);
    if (result == WPL_OK && part->buffer)
        result = wpl_write(stream, part->buffer, 0, values.data, array_size(&values));
    if (result == WPL_OK && part->host) memcpy(part->host, values.data, array_size(&values));
    array_free(&values);
    return result;
}

wpl_result checkpoint_load(const char *folder, const checkpoint *found, player *play) {
    const scene_arrays all = play->scene->arrays(play->state);
    for (size_t i = 0; i < all.count; i++)
        WPL_TRY(load_array(array_path(folder, all.parts[i].name, found->frame).text, &all.parts[i],
                           play->setup.stream));
    play->frame.index = found->frame;
    return WPL_OK;
}

static wpl_result save_array(const char *file, const scene_array *part, wpl_stream *stream) {
    array values = {0};
    wpl_result result = array_create(&values, array_type_of((array_dtype)part->type),
                                     &(array_shape){2, {part->rows, part->columns}});
    if (result == WPL_OK && part->buffer)
        result = wpl_read(stream, part->buffer, 0, values.data, array_size(&values));
    if (result == WPL_OK && part->host) memcpy(values.data, part->host, array_size(&values));
    if (result == WPL_OK) result = array_save(file, &values);
    array_free(&values);
    return result;
}

static wpl_result save_manifest(const char *folder, const player *play) {
    json_t *manifest = json_pack("{ss si ss sI sI sb}", "format", FORMAT, "version", FORMAT_VERSION,
                                 "demo", play->scene->name, "frame", (json_int_t)play->frame.index,
                                 "size", (json_int_t)play->setup.size, "f64", play->setup.f64);
    if (!manifest) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for the checkpoint");
    output_set outputs = {0};
    FILE *file = output_open(&outputs, manifest_path(folder).text);
    if (file) json_dumpf(manifest, file, JSON_INDENT(2));
    json_decref(manifest);
    return output_finish(&outputs, file ? WPL_OK : wpl_last_result());
}

wpl_result checkpoint_save(const char *folder, checkpoint *last, player *play) {
    const scene_arrays all = play->scene->arrays(play->state);
    for (size_t i = 0; i < all.count; i++)
        WPL_TRY(save_array(array_path(folder, all.parts[i].name, play->frame.index).text,
                           &all.parts[i], play->setup.stream));
    WPL_TRY(save_manifest(folder, play));
    for (size_t i = 0; i < all.count && last->exists; i++)
        remove(array_path(folder, all.parts[i].name, last->frame).text);
    *last = (checkpoint){true, play->frame.index, play->setup.size, play->setup.f64};
    return WPL_OK;
}
