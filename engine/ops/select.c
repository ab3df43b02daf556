/* Stable compaction in one pass, with decoupled look-back. See select.comp and look_back.glsl. */
#include "look_back.h"

#include "select.comp.h"

enum { WORD = 4 };
enum { OWN_BINDINGS = 2 }; /* the output, and the board or else `selected` */

typedef struct selection {
    const wpl_select_desc *desc;
    wpl_formula *formula; /* NULL when selecting by flags */
    uint32_t size;        /* of an element of the output */
    bool binds_count;     /* a binding is free for `selected` */
    wpl_look_back look_back;
} selection;

static uint32_t flag_size(const wpl_select_desc *desc) { return desc->byte_flags ? 1 : WORD; }

static wpl_result check_inputs_apart(wpl_stream *stream, const selection *job,
                                     const wpl_buffer *output, uint64_t output_size) {
    const wpl_select_desc *desc = job->desc;
    if (job->formula)
        return wpl_formula_check_apart(job->formula, stream, desc->count, output, output_size,
                                       false);
    if (!desc->indices)
        WPL_TRY(wpl_check_apart(stream, output, output_size, "the input", desc->input,
                                desc->count * job->size, false));
    return wpl_check_apart(stream, output, output_size, "the flags", desc->flags,
                           desc->count * flag_size(desc), false);
}

static wpl_result check(wpl_stream *stream, const selection *job) {
    const wpl_select_desc *desc = job->desc;
    WPL_TRY(wpl_check_count(stream, desc->count, desc->count_from));
    WPL_TRY(wpl_check_element_type(stream, "the input", desc->type));
    if (job->formula ? desc->flags != NULL : !desc->flags && desc->count > 0)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "give one of `flags` and `predicate`");
    if (desc->input || !desc->indices)
        WPL_TRY(wpl_require(stream, "input", desc->input, desc->count, wpl_type_size(desc->type)));
    WPL_TRY(wpl_require(stream, "output", desc->output, desc->count, job->size));
    WPL_TRY(wpl_require(stream, "selected", desc->selected, 1, WORD));
    const wpl_named_array x = {"x", desc->input, desc->type};
    if (job->formula)
        WPL_TRY(wpl_formula_init(job->formula, stream, &desc->predicate,
                                 desc->input || !desc->indices ? &x : NULL, desc->count,
                                 OWN_BINDINGS));
    else
        WPL_TRY(wpl_require(stream, "flags", desc->flags, desc->count, flag_size(desc)));
    WPL_TRY(wpl_check_apart(stream, desc->output, desc->count * job->size, "`selected`",
                            desc->selected, WORD, false));
    WPL_TRY(check_inputs_apart(stream, job, desc->selected, WORD));
    return check_inputs_apart(stream, job, desc->output, desc->count * job->size);
}

static const wpl_embedded_kernel *embedded_kernel(const selection *job) {
    if (job->binds_count)
        return job->size == 8 ? &select_counting64_kernel : &select_counting32_kernel;
    return job->size == 8 ? &select_64_kernel : &select_32_kernel;
}

static bool criterion_is_aligned(const selection *job) {
    if (!job->formula) return wpl_is_aligned(job->desc->flags, flag_size(job->desc));
    bool aligned = true;
    for (const wpl_named_array *array = job->formula->arrays;
         array < job->formula->arrays + job->formula->array_count; array++)
        aligned = aligned && wpl_is_aligned(array->buffer, wpl_type_size(array->type));
    return aligned;
}

static void bind_inputs(const selection *job, wpl_walk *walk) {
    const wpl_select_desc *desc = job->desc;
    if (job->formula) {
        wpl_formula_bind(job->formula, walk);
        return;
    }
    wpl_walk_array(walk, WPL_EXTRA_SLOT, "flags", desc->flags, flag_size(desc));
    if (desc->indices)
        wpl_walk_array(walk, 0, "array0", desc->flags, flag_size(desc)); /* never read */
    else
        wpl_walk_array(walk, 0, "array0", desc->input, job->size);
}

/* Only the device knows where a piece's elements go: anywhere up to the piece's own end. So it is
 * launched for each such window of the output, and all but one or two launches end at once. */
static void select_piece(const selection *job, wpl_walk *walk) {
    const wpl_select_desc *desc = job->desc;
    bind_inputs(job, walk);
    wpl_walk_argument(walk, wpl_u32("given.count_lead", wpl_window_lead(desc->selected, 0) / WORD));
    if (job->binds_count) wpl_walk_argument(walk, wpl_window("Count", desc->selected, 0, WORD));
    const size_t common_args = walk->arg_count;
    for (uint64_t start = 0; start <= walk->piece.first; start += walk->piece_length) {
        const uint64_t size = WPL_MIN(walk->piece_length, desc->count - start);
        walk->arg_count = common_args;
        wpl_walk_range(walk, WPL_OUTPUT_SLOT, "results", desc->output, job->size, start, size);
        wpl_walk_argument(walk, wpl_u32("given.window_start", (uint32_t)start));
        wpl_walk_argument(walk, wpl_u32("given.window_size", (uint32_t)size));
        wpl_look_back_launch(&job->look_back, walk);
    }
}

static wpl_result compact(wpl_stream *stream, const wpl_select_desc *desc) {
    const wpl_type type = desc->indices ? WPL_U32 : desc->type;
    wpl_formula formula = {0};
    selection job = {.desc = desc,
                     .formula = desc->predicate.glsl ? &formula : NULL,
                     .size = wpl_type_size(type)};
    WPL_TRY(check(stream, &job));
    const wpl_limits *limits = &wpl_device_get_info(wpl_stream_device(stream))->limits;
    const bool recounts =
        criterion_is_aligned(&job) && wpl_suits_recount(stream, desc->count, job.size);
    const uint32_t arrays = job.formula ? formula.array_count : 2; /* the input and the flags */
    job.binds_count = recounts || arrays + OWN_BINDINGS < limits->storage_buffers;

    const wpl_recipe recipe = {.embedded =
                                   recounts ? &select_recount_kernel : embedded_kernel(&job),
                               .file = "primitives/select.comp",
                               .label = "select",
                               .type = type,
                               .formula = job.formula,
                               .predicate = true,
                               .defines = {desc->indices ? "WPL_INDICES_ONLY=1" : NULL,
                                           job.binds_count ? "WPL_COUNT_BINDING=1" : NULL,
                                           recounts ? "WPL_RECOUNT=1" : NULL}};
    job.look_back = (wpl_look_back){
        .recipe = &recipe,
        .recounts = recounts,
        .threads = KNOB_select_threads,
        .quads = KNOB_select_quads,
        .element_size = job.size,
        .constants = {wpl_bool("INDICES", desc->indices),
                      job.formula ? wpl_no_arg() : wpl_bool("BYTE_FLAGS", desc->byte_flags),
                      wpl_no_arg()}};
    wpl_walk walk = {.stream = stream,
                     .count = desc->count,
                     .count_from = desc->count_from,
                     .byte_array = desc->byte_flags ? desc->flags : NULL,
                     .widest = job.formula ? wpl_formula_widest(&formula, job.size) : job.size};
    for (wpl_look_back_begin(&job.look_back, &walk); wpl_walk_next(&walk);)
        select_piece(&job, &walk);

    if (desc->count == 0) return wpl_fill(stream, desc->selected, 0, WORD, 0);
    if (job.binds_count) return WPL_OK;
    return wpl_copy(stream, desc->selected, 0, job.look_back.board, WPL_BOARD_COUNT_OFFSET, WORD);
}

wpl_result wpl_select(wpl_stream *stream, const wpl_select_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "select", compact, desc);
    return wpl_op_end(stream);
}
