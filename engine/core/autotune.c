/* Timing a kernel under each combination of its candidate constants. */
#include "cache.h"
#include "source.h"
#include "stream.h"
#include "tuned.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_TUNED = 8, MAX_COMBINATIONS = 4096, TIMED_RUNS = 7, ALIGNMENT = 256 };

/* The user's resource, and the copy that candidates work on. */
typedef struct stand_in {
    wpl_resource *original;
    wpl_buffer *buffer; /* for an image: its texels */
    wpl_image *image;
} stand_in;

typedef struct contest {
    wpl_device *device;
    const wpl_tune_desc *desc;
    wpl_arg *constants, *args;
    stand_in *copies; /* one place for each argument */
    wpl_stream *stream;
    wpl_timer *timer;
} contest;

static void values_of(const wpl_tune_desc *desc, size_t combination, uint32_t *values) {
    for (size_t i = 0; i < desc->candidate_count; i++) {
        values[i] = desc->candidates[i].values[combination % desc->candidates[i].count];
        combination /= desc->candidates[i].count;
    }
}

static wpl_kernel *create_candidate(const contest *all, size_t combination) {
    uint32_t values[MAX_TUNED];
    values_of(all->desc, combination, values);
    wpl_kernel_desc desc = all->desc->kernel;
    for (size_t i = 0; i < all->desc->candidate_count; i++)
        memcpy(all->constants[desc.constant_count + i].as.scalar, &values[i], sizeof *values);
    desc.constants = all->constants;
    desc.constant_count += all->desc->candidate_count;
    return wpl_kernel_create(all->device, &desc);
}

/* A constant may be an int or a uint, which only the kernel can tell. */
static wpl_result name_constants(contest *all) {
    const wpl_tune_desc *desc = all->desc;
    wpl_kernel *plain = wpl_kernel_create(all->device, &desc->kernel);
    wpl_result result = plain ? WPL_OK : wpl_last_result();
    for (size_t i = 0; i < desc->kernel.constant_count; i++)
        all->constants[i] = desc->kernel.constants[i];
    for (size_t i = 0; i < desc->candidate_count && result == WPL_OK; i++) {
        wpl_target target;
        const char *name = desc->candidates[i].name;
        result = wpl_kernel_resolve(plain, name, &target);
        if (result != WPL_OK) break;
        const wpl_type type =
            target.parameter->kind == WPL_PARAMETER_CONSTANT ? target.layout->type : WPL_STRUCT;
        all->constants[desc->kernel.constant_count + i] = wpl_make_arg(name, WPL_ARG_SCALAR, type);
        if (type != WPL_U32 && type != WPL_I32 && type != WPL_BOOL)
            result = wpl_fail(WPL_ERROR_ARGUMENT,
                              "'%s' is no int, uint or bool specialization constant", name);
    }
    wpl_kernel_destroy(plain);
    return result;
}

static wpl_resource *resource_of(const wpl_arg *arg) {
    if (arg->kind == WPL_ARG_IMAGE && arg->as.texture.image)
        return &arg->as.texture.image->resource;
    const bool is_range = arg->kind == WPL_ARG_BUFFER || arg->kind == WPL_ARG_WINDOW;
    return is_range && arg->as.range.buffer ? &arg->as.range.buffer->owner->resource : NULL;
}

static stand_in *copy_of(const contest *all, const wpl_resource *resource) {
    for (size_t i = 0; i < all->desc->arg_count; i++)
        if (resource && all->copies[i].original == resource) return &all->copies[i];
    return NULL;
}

/* A buffer's copy keeps its place within an alignment, so that windows keep their leads. */
static wpl_result make_copy(contest *all, const wpl_arg *arg, stand_in *copy) {
    *copy = (stand_in){.original = resource_of(arg)};
    if (arg->kind == WPL_ARG_IMAGE) {
        wpl_image *image = arg->as.texture.image;
        copy->image = wpl_image_create(all->device, &image->desc);
        copy->buffer =
            wpl_buffer_create(all->device, &(wpl_buffer_desc){.size = wpl_image_size(image)});
        return copy->image ? wpl_copy_from_image(all->stream, copy->buffer, 0, image)
                           : wpl_last_result();
    }
    const wpl_buffer *owner = arg->as.range.buffer->owner;
    const uint64_t lead = owner->offset % ALIGNMENT;
    wpl_buffer *whole =
        wpl_buffer_create(all->device, &(wpl_buffer_desc){.size = lead + owner->size,
                                                          .mapped = owner->resource.host_reads});
    copy->buffer = whole ? wpl_buffer_slice(whole, lead, WPL_WHOLE) : NULL;
    wpl_buffer_destroy(whole);
    return copy->buffer ? WPL_OK : wpl_last_result();
}

static wpl_result redirect_writes(contest *all, const wpl_kernel *kernel) {
    const wpl_arg *given = all->desc->args;
    for (size_t i = 0; i < all->desc->arg_count; i++) {
        wpl_target target;
        const wpl_resource *resource = resource_of(&given[i]);
        if (!resource || copy_of(all, resource)) continue;
        WPL_TRY(wpl_kernel_resolve(kernel, given[i].name, &target));
        const bool by_address = target.layout && target.layout->type == WPL_ADDRESS;
        if (target.parameter->writes || by_address)
            WPL_TRY(make_copy(all, &given[i], &all->copies[i]));
    }
    for (size_t i = 0; i < all->desc->arg_count; i++) {
        const stand_in *copy = copy_of(all, resource_of(&given[i]));
        wpl_arg *arg = &all->args[i];
        *arg = given[i];
        if (copy && copy->image) arg->as.texture.image = copy->image;
        if (!copy || copy->image) continue;
        const wpl_buffer *buffer = given[i].as.range.buffer;
        WPL_TRY(wpl_check_range(buffer, all->device, arg->name, arg->as.range.offset,
                                &arg->as.range.size));
        arg->as.range.offset += buffer->offset - buffer->owner->offset;
        arg->as.range.buffer = copy->buffer;
    }
    return WPL_OK;
}

static void refresh_copies(const contest *all) {
    for (const stand_in *copy = all->copies; copy < all->copies + all->desc->arg_count; copy++) {
        if (copy->image)
            wpl_copy_to_image(all->stream, copy->image, copy->buffer, 0);
        else if (copy->original)
            wpl_copy(all->stream, copy->buffer, 0, (wpl_buffer *)copy->original, 0, WPL_WHOLE);
    }
    wpl_wait(all->stream);
}

/* The shortest of a few runs, since noise only ever adds. */
static wpl_result time_candidate(contest *all, size_t combination, double *shortest) {
    const wpl_tune_desc *desc = all->desc;
    uint32_t values[MAX_TUNED];
    values_of(desc, combination, values);
    const wpl_grid grid = desc->grid_for ? desc->grid_for(values, desc->user) : desc->grid;
    wpl_stream_clear_error(all->stream);
    wpl_kernel *kernel = create_candidate(all, combination);
    wpl_result result = kernel ? redirect_writes(all, kernel) : wpl_last_result();
    for (int run = 0; run < TIMED_RUNS && result == WPL_OK; run++) {
        double seconds = INFINITY;
        refresh_copies(all);
        wpl_timer_start(all->stream, all->timer);
        wpl_launch(all->stream, kernel, grid, all->args, desc->arg_count);
        result = wpl_timer_stop(all->stream, all->timer);
        if (result == WPL_OK) result = wpl_timer_read(all->timer, &seconds);
        *shortest = WPL_MIN(*shortest, seconds);
    }
    wpl_kernel_destroy(kernel);
    return result;
}

static wpl_result hold_contest(contest *all, size_t combinations, uint64_t *winner) {
    all->timer = wpl_timer_create(all->device);
    all->stream =
        all->timer ? wpl_stream_create(all->device, &(wpl_stream_desc){.label = "tuning"}) : NULL;
    if (!all->stream) return wpl_last_result();
    double best = INFINITY;
    wpl_result result = WPL_OK;
    for (size_t combination = 0; combination < combinations; combination++) {
        double seconds = INFINITY;
        result = time_candidate(all, combination, &seconds);
        if (result != WPL_OK && result != WPL_ERROR_LIMIT && result != WPL_ERROR_KERNEL &&
            result != WPL_ERROR_UNSUPPORTED)
            return result;
        if (result != WPL_OK || seconds >= best) continue;
        best = seconds;
        *winner = combination;
    }
    return best < INFINITY
               ? WPL_OK
               : wpl_fail(result, "no candidate can run; the last: %s", wpl_last_error());
}

/* The code, its constants, the candidates, and the launch's size to within a factor of two. */
static wpl_result name_contest(const contest *all, wpl_digest *name) {
    const wpl_tune_desc *desc = all->desc;
    wpl_key key = wpl_tuning_key(all->device, "winner");
    wpl_code code = {0};
    const wpl_result result = wpl_load_code(all->device, &desc->kernel, &code);
    if (result == WPL_OK) wpl_key_fold(&key, code.words, code.word_count * sizeof *code.words);
    wpl_code_free(&code);
    for (size_t i = 0; i < desc->kernel.constant_count + desc->candidate_count; i++) {
        wpl_key_fold(&key, all->constants[i].name, strlen(all->constants[i].name));
        wpl_key_fold(&key, all->constants[i].as.scalar, sizeof all->constants[i].as.scalar);
    }
    for (size_t i = 0; i < desc->candidate_count; i++)
        wpl_key_fold(&key, desc->candidates[i].values,
                     desc->candidates[i].count * sizeof(uint32_t));
    uint32_t values[MAX_TUNED];
    values_of(desc, 0, values);
    const wpl_grid grid = desc->grid_for ? desc->grid_for(values, desc->user) : desc->grid;
    for (size_t axis = 0; axis < 3; axis++)
        wpl_key_add_number(&key, (uint64_t)ilogb((double)grid.size[axis] + 1));
    *name = wpl_key_digest(&key);
    return result;
}

static wpl_result find_winner(contest *all, size_t combinations, uint64_t *winner) {
    wpl_digest name;
    WPL_TRY(name_constants(all));
    WPL_TRY(name_contest(all, &name));
    size_t size = 0;
    uint64_t *known = all->desc->again ? NULL : wpl_cache_load(all->device, name, &size);
    const bool remembered = known && size == sizeof *known && *known < combinations;
    if (remembered) *winner = *known;
    free(known);
    if (remembered) return WPL_OK;
    WPL_TRY(hold_contest(all, combinations, winner));
    wpl_cache_store(all->device, name, winner, sizeof *winner);
    return WPL_OK;
}

static wpl_result check_desc(const wpl_tune_desc *desc, size_t *combinations) {
    WPL_TRY(wpl_check_given(desc, "desc"));
    WPL_TRY(wpl_check_kernel_desc(&desc->kernel));
    WPL_TRY(wpl_check_given(desc->candidates, "candidates"));
    if (desc->arg_count) WPL_TRY(wpl_check_given(desc->args, "args"));
    *combinations = 1;
    for (size_t i = 0; i < desc->candidate_count; i++) {
        const wpl_candidates *list = &desc->candidates[i];
        if (!list->name || !list->values || list->count == 0)
            return wpl_fail(WPL_ERROR_ARGUMENT, "candidates[%zu] needs a name and values", i);
        if (i == MAX_TUNED || list->count > MAX_COMBINATIONS / *combinations)
            return wpl_fail(WPL_ERROR_LIMIT,
                            "at most %d constants and %d combinations can be tuned at once",
                            MAX_TUNED, MAX_COMBINATIONS);
        *combinations *= list->count;
    }
    return WPL_OK;
}

wpl_kernel *wpl_kernel_tune(wpl_device *device, const wpl_tune_desc *desc) {
    size_t combinations = 0;
    if (wpl_check_device(device) != WPL_OK || check_desc(desc, &combinations) != WPL_OK)
        return NULL;
    contest all = {
        device, desc,
        wpl_allocate((desc->kernel.constant_count + desc->candidate_count) * sizeof(wpl_arg)),
        wpl_allocate(desc->arg_count * sizeof(wpl_arg)),
        .copies = wpl_allocate(desc->arg_count * sizeof(stand_in))};
    uint64_t winner = 0;
    wpl_kernel *kernel = NULL;
    if (all.constants && all.args && all.copies &&
        find_winner(&all, combinations, &winner) == WPL_OK)
        kernel = create_candidate(&all, (size_t)winner);
    if (kernel && desc->chosen) values_of(desc, (size_t)winner, desc->chosen);

    wpl_stream_destroy(all.stream);
    wpl_timer_destroy(all.timer);
    for (size_t i = 0; all.copies && i < desc->arg_count; i++) {
        wpl_buffer_destroy(all.copies[i].buffer);
        wpl_image_destroy(all.copies[i].image);
    }
    free(all.copies);
    free(all.args);
    free(all.constants);
    return kernel;
}
