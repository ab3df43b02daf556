#include "cli/run/numbers.h"
#include "cli/run/operand.h"
#include "cli/run/user_kernel.h"

#include <stdlib.h>

static char *threads_text, *groups_text, *repeat_text, *filter_text, *wrap_text;
static const char **out_words, **swap_words;

typedef struct job {
    wpl_grid grid;
    uint64_t repeats;
    wpl_filter filter;
    wpl_wrap wrap;
    wpl_device *device;
    wpl_kernel *kernel;
    operand *operands; /* with room for those that --out and --swap add */
    result_file *results;
    struct {
        char names[2][256];
        operand *sides[2];
    } * swaps;
    size_t operand_count, result_count, swap_count;
} job;

static size_t count_words(const char **words) {
    size_t count = 0;
    while (words && words[count]) count++;
    return count;
}

/* The place of `text` among `names`, 0 for NULL, or -1. */
static int choice(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; text && i < count; i++)
        if (strcmp(text, names[i]) == 0) return (int)i;
    return text ? -1 : 0;
}

static int parse_launch(job *work) {
    static const char *const filters[] = {"default", "linear", "nearest"};
    static const char *const wraps[] = {"clamp", "repeat", "mirror", "zero"};
    array_shape sizes = {0, {1, 1, 1}}, repeats = {1, {1}};
    if (!threads_text == !groups_text) return cli_usage("run needs either --threads or --groups");
    if (!numbers_parse_sizes(threads_text ? threads_text : groups_text, &sizes) || sizes.rank > 3)
        return cli_usage("--%s takes X[,Y[,Z]], in whole numbers",
                         threads_text ? "threads" : "groups");
    if (repeat_text &&
        (!numbers_parse_sizes(repeat_text, &repeats) || repeats.rank > 1 || repeats.size[0] == 0))
        return cli_usage("--repeat takes a whole number from 1 up");
    if (swap_words && !repeat_text) return cli_usage("--swap needs --repeat");
    const int filter = choice(filter_text, filters, WPL_COUNT(filters));
    const int wrap = choice(wrap_text, wraps, WPL_COUNT(wraps));
    if (filter < 0) return cli_usage("--filter takes linear or nearest");
    if (wrap < 0) return cli_usage("--wrap takes clamp, repeat, mirror or zero");
    work->grid =
        (threads_text ? wpl_threads3 : wpl_groups3)(sizes.size[0], sizes.size[1], sizes.size[2]);
    work->repeats = repeats.size[0];
    work->filter = (wpl_filter)filter;
    work->wrap = (wpl_wrap)wrap;
    return CLI_OK;
}

static int parse_words(job *work, const char **words, size_t count) {
    work->result_count = count_words(out_words);
    work->swap_count = count_words(swap_words);
    work->operands =
        calloc(count + work->result_count + 2 * work->swap_count + 1, sizeof *work->operands);
    work->results = calloc(work->result_count + 1, sizeof *work->results);
    work->swaps = calloc(work->swap_count + 1, sizeof *work->swaps);
    if (!work->operands || !work->results || !work->swaps) return cli_fail("out of memory");
    for (; work->operand_count < count; work->operand_count++)
        if (!operand_parse(words[work->operand_count], &work->operands[work->operand_count]))
            return cli_usage("'%s' is not NAME=NUMBER or NAME=FILE", words[work->operand_count]);
    for (size_t i = 0; i < work->result_count; i++)
        if (result_file_parse(out_words[i], &work->results[i]) != WPL_OK)
            return cli_usage("%s", wpl_last_error());
    for (size_t i = 0; i < work->swap_count; i++) {
        char extra;
        if (sscanf(swap_words[i], "%255[^,],%255[^,]%c", work->swaps[i].names[0],
                   work->swaps[i].names[1], &extra) != 2)
            return cli_usage("--swap takes two names, as in --swap before,after");
    }
    return CLI_OK;
}

/* The buffer or image of that name. One that is not there yet is added, with nothing in it. */
static operand *find_resource(job *work, const char *name) {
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

static wpl_result create_result(job *work, result_file *result) {
    operand *source = result->source;
    const wpl_result status =
        exists(source)
            ? wpl_fail(WPL_ERROR_ARGUMENT, "it has its size already; leave the SHAPE out")
            : operand_create(source, result, work->device);
    return status == WPL_OK ? WPL_OK
                            : wpl_fail(status, "--out %s: %s", result->name, wpl_last_error());
}

static wpl_result prepare_swap(job *work, size_t index) {
    operand **sides = work->swaps[index].sides;
    for (int side = 0; side < 2; side++) {
        sides[side] = find_resource(work, work->swaps[index].names[side]);
        if (!sides[side]) return wpl_last_result();
    }
    if (sides[0] == sides[1] || (!exists(sides[0]) && !exists(sides[1])))
        return wpl_fail(WPL_ERROR_ARGUMENT, "it takes two arguments, one of them at least given");
    const bool same_kind = !sides[0]->target.layout == !sides[1]->target.layout;
    for (int side = 0; same_kind && side < 2; side++)
        if (!exists(sides[side])) TRY(operand_create_like(sides[side], sides[!side], work->device));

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

static wpl_result prepare(job *work) {
    for (operand *given = work->operands; given < work->operands + work->operand_count; given++) {
        TRY(wpl_kernel_resolve(work->kernel, given->name, &given->target));
        if (given->target.parameter->kind != WPL_PARAMETER_CONSTANT)
            TRY(operand_load(given, work->device));
    }
    result_file *const end = work->results + work->result_count;
    for (result_file *result = work->results; result < end; result++) {
        result->source = find_resource(work, result->name);
        if (!result->source) return wpl_last_result();
        if (result->has_shape) TRY(create_result(work, result));
    }
    for (size_t i = 0; i < work->swap_count; i++)
        if (prepare_swap(work, i) != WPL_OK)
            return wpl_fail(wpl_last_result(), "--swap %s: %s", swap_words[i], wpl_last_error());
    for (result_file *result = work->results; result < end; result++) {
        if (!exists(result->source)) TRY(create_result(work, result));
        if (result_file_check(result) != WPL_OK)
            return wpl_fail(wpl_last_result(), "--out %s: %s", result->name, wpl_last_error());
    }
    return WPL_OK;
}

static size_t gather_arguments(const job *work, wpl_arg *args) {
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

static wpl_result launch(job *work, wpl_stream *stream) {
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

static wpl_result execute(job *work, const char *path, const char **words, size_t count) {
    work->kernel = user_kernel_create(path, words, count, true);
    if (!work->kernel) return wpl_last_result();
    work->device = cli_device();
    wpl_stream *stream = wpl_device_stream(work->device);
    TRY(prepare(work));
    TRY(launch(work, stream));
    warn_of_cut_loops(work->device);
    if (work->result_count == 0) cli_note("nothing was saved; --out NAME=FILE saves an argument");

    output_set outputs = {0};
    wpl_result status = WPL_OK;
    for (size_t i = 0; i < work->result_count && status == WPL_OK; i++)
        status = result_file_write(&work->results[i], stream, &outputs);
    return output_finish(&outputs, status);
}

static int run_kernel(const char **operands, size_t count) {
    if (count == 0) return cli_usage("run needs a kernel: a GLSL or SPIR-V file");
    job work = {0};
    int status = parse_launch(&work);
    if (status == CLI_OK) status = parse_words(&work, operands + 1, count - 1);
    if (status == CLI_OK && execute(&work, operands[0], operands + 1, count - 1) != WPL_OK)
        status = cli_fail_engine();
    for (size_t i = 0; i < work.operand_count; i++) operand_free(&work.operands[i]);
    wpl_kernel_destroy(work.kernel);
    free(work.operands);
    free(work.results);
    free(work.swaps);
    return status;
}

static const struct poptOption options[] = {
    {"threads", 0, POPT_ARG_STRING, &threads_text, 0, "launch at least this many threads",
     "X[,Y[,Z]]"},
    {"groups", 0, POPT_ARG_STRING, &groups_text, 0, "launch this many workgroups", "X[,Y[,Z]]"},
    {"out", 'o', POPT_ARG_ARGV, &out_words, 0,
     "save an argument after the run; a SHAPE (64x64, or a picture's WIDTHxHEIGHT) creates it",
     "NAME=FILE[[:DTYPE]:SHAPE]"},
    {"repeat", 0, POPT_ARG_STRING, &repeat_text, 0, "launch N times", "N"},
    {"swap", 0, POPT_ARG_ARGV, &swap_words, 0, "exchange two arguments between launches", "A,B"},
    {"filter", 0, POPT_ARG_STRING, &filter_text, 0, "how samplers filter", "linear|nearest"},
    {"wrap", 0, POPT_ARG_STRING, &wrap_text, 0, "what samplers see outside an image",
     "clamp|repeat|mirror|zero"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)user_kernel_options, 0, NULL, NULL},
    POPT_TABLEEND};

const cli_command run_command = {
    "run", "KERNEL --threads|--groups X[,Y[,Z]] [NAME=NUMBER[,NUMBER...] | NAME=FILE]...",
    "run a GLSL or SPIR-V kernel on .npy arrays, raw .bin files and pictures", options, run_kernel};
