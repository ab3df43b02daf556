/* Reduction, in passes: each turns spans of its input into one partial result apiece, until one is
 * left. No atomics and no waiting, so the order is fixed. See reduce.comp. */
#include "recipe.h"
#include "tuning.h"

#include "reduce.comp.h"

enum { WORD = 4 };
/* Bounds the serial part of a sum, and with it the rounding error. */
enum { MOST_TILES_PER_GROUP = 16 };

/* About how much more an element costs, where it is more than a load and one operation. */
enum { LABOUR_FACTOR = 3 };

/* A workgroup's share of a pass. */
typedef struct shape {
    uint32_t threads, quads, tiles;
} shape;

typedef struct pass {
    wpl_formula *formula; /* or these two */
    wpl_buffer *elements, *partners;
    uint64_t count;
    wpl_buffer *count_from;
    uint64_t partners_offset; /* in elements */
} pass;

static bool finds_index(const wpl_reduce_desc *desc) { return desc->op >= WPL_ARGMIN; }

static const wpl_embedded_kernel *embedded_kernel(const wpl_reduce_desc *desc) {
    const bool wide = wpl_type_size(desc->type) == 8;
    if (finds_index(desc)) return wide ? &reduce_arg64_kernel : &reduce_arg32_kernel;
    if (desc->type == WPL_F64 && desc->op == WPL_SUM) return &reduce_f64_kernel;
    return wide ? &reduce_64_kernel : &reduce_32_kernel;
}

static wpl_kernel *kernel_for(wpl_stream *stream, const wpl_reduce_desc *desc, const pass *from,
                              uint32_t threads, uint32_t quads) {
    const wpl_recipe recipe = {.embedded = embedded_kernel(desc),
                               .file = "primitives/reduce.comp",
                               .label = "reduce",
                               .type = desc->type,
                               .formula = from->formula,
                               .custom = desc->custom.glsl ? &desc->custom : NULL,
                               .defines = {finds_index(desc) ? "WPL_ARG=1" : NULL}};
    return wpl_recipe_kernel(
        stream, &recipe,
        WPL_ARGS(wpl_u32("#0", threads), wpl_u32("QUADS", quads), wpl_kind_constant(desc->type),
                 wpl_operator_constant(desc->op), wpl_bool("PARTNERED", from->partners != NULL)));
}

static shape choose_shape(wpl_device *device, const wpl_reduce_desc *desc, const pass *from) {
    const uint32_t words = wpl_type_size(desc->type) / WORD;
    shape s = {.threads = wpl_knob_value(device, KNOB_reduce_threads),
               .quads = WPL_MAX(wpl_knob_value(device, KNOB_reduce_quads) / words, 1)};
    const bool laborious =
        finds_index(desc) || from->formula || from->partners || desc->custom.glsl;
    const uint64_t work = from->count * words * (laborious ? LABOUR_FACTOR : 1);
    const bool alone = work <= wpl_knob_value(device, KNOB_reduce_alone);
    if (alone && from->count > (uint64_t)s.threads * s.quads * WPL_QUAD)
        s.threads = wpl_knob_value(device, KNOB_reduce_alone_threads);
    const uint64_t tiles = wpl_divide_up(from->count, (uint64_t)s.threads * s.quads * WPL_QUAD);
    const uint64_t groups = alone ? 1 : wpl_knob_value(device, KNOB_reduce_groups);
    s.tiles = (uint32_t)WPL_MIN(wpl_divide_up(tiles, groups), MOST_TILES_PER_GROUP);
    /* Where order matters, an invocation's long runs would thrash the cache. */
    if (desc->custom.glsl && !alone) s.tiles = 1;
    return s;
}

static void bind_inputs(wpl_walk *walk, const wpl_reduce_desc *desc, const pass *from) {
    const uint32_t size = wpl_type_size(desc->type);
    if (from->formula) {
        wpl_formula_bind(from->formula, walk);
        return;
    }
    wpl_walk_array(walk, 0, "elements", from->elements, size);
    if (desc->custom.glsl) return;
    if (from->partners_offset)
        wpl_walk_range(walk, 1, "partners", from->partners, WORD,
                       from->partners_offset + walk->piece.first, walk->piece.capacity);
    else
        wpl_walk_array(walk, 1, "partners", from->partners ? from->partners : from->elements, size);
}

/* Returns the next pass, whose count is 1 once the output is written. Partial results are values
 * and then, for the arg forms, their indices. */
static pass run_pass(wpl_stream *stream, const wpl_reduce_desc *desc, const pass *from) {
    const uint32_t size = wpl_type_size(desc->type), words = size / WORD;
    const shape share = choose_shape(wpl_stream_device(stream), desc, from);
    wpl_kernel *kernel = kernel_for(stream, desc, from, share.threads, share.quads);
    wpl_walk walk = {.stream = stream,
                     .count = from->count,
                     .count_from = from->count_from,
                     .widest = from->formula ? wpl_formula_widest(from->formula, WORD) : size,
                     .tile = share.tiles * share.threads * share.quads * WPL_QUAD};

    pass next = {.count = wpl_divide_up(from->count, walk.tile), .elements = desc->output};
    uint64_t result_words = finds_index(desc) ? 1 : words;
    if (next.count > 1) {
        const uint64_t room = wpl_align_up(next.count, WPL_QUAD);
        next.partners_offset = finds_index(desc) ? room * words : 0;
        result_words = room * (words + finds_index(desc));
        next.elements = wpl_scratch(stream, result_words * WORD);
        next.partners = finds_index(desc) ? next.elements : NULL;
    }
    for (wpl_walk_begin(&walk); wpl_walk_next(&walk);) {
        const uint32_t first_group = walk.piece.first / walk.tile;
        bind_inputs(&walk, desc, from);
        wpl_walk_range(&walk, WPL_OUTPUT_SLOT, "results", next.elements, WORD, 0, result_words);
        wpl_walk_argument(&walk, wpl_u32("given.tiles_per_group", share.tiles));
        wpl_walk_argument(&walk, wpl_u32("given.first_group", first_group));
        wpl_walk_argument(&walk, wpl_u32("given.index_offset", (uint32_t)next.partners_offset));
        wpl_walk_launch(&walk, kernel, wpl_walk_tiles(&walk));
    }
    return next;
}

static wpl_result check(wpl_stream *stream, const wpl_reduce_desc *desc) {
    const uint32_t size = wpl_type_size(desc->type);
    WPL_TRY(wpl_check_count(stream, desc->count, desc->count_from));
    WPL_TRY(wpl_check_operator(stream, desc->type, desc->op, &desc->custom));
    WPL_TRY(wpl_require(stream, "output", desc->output, 1, finds_index(desc) ? WORD : size));
    if (desc->times && (desc->op != WPL_SUM || desc->custom.glsl || desc->map.glsl))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "`times` goes with a plain sum; use `map` for other products");
    if (desc->map.glsl && desc->input)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "give `input` or `map`, not both; a map names its own arrays");
    if (desc->map.glsl) return wpl_check_arithmetic(stream, desc->type);
    if (desc->times) WPL_TRY(wpl_require(stream, "times", desc->times, desc->count, size));
    return wpl_require(stream, "input", desc->input, desc->count, size);
}

/* The result of no elements is what the kernel makes of one that a count of 0 hides. */
static pass empty_pass(wpl_stream *stream) {
    wpl_buffer *zero = wpl_scratch(stream, sizeof(uint64_t));
    wpl_fill(stream, zero, 0, WPL_WHOLE, 0);
    return (pass){.elements = zero, .count = 1, .count_from = zero};
}

static wpl_result reduce(wpl_stream *stream, const wpl_reduce_desc *desc) {
    WPL_TRY(check(stream, desc));
    wpl_formula formula;
    pass next = {.formula = desc->map.glsl ? &formula : NULL,
                 .elements = desc->input,
                 .partners = desc->times,
                 .count = desc->count,
                 .count_from = desc->count_from};
    if (next.formula) WPL_TRY(wpl_formula_init(&formula, stream, &desc->map, NULL, desc->count, 1));
    if (desc->count == 0) next = empty_pass(stream);
    do next = run_pass(stream, desc, &next);
    while (next.count > 1);
    return WPL_OK;
}

wpl_result wpl_reduce(wpl_stream *stream, const wpl_reduce_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "reduce", reduce, desc);
    return wpl_op_end(stream);
}

wpl_result wpl_sum(wpl_stream *stream, wpl_buffer *output, wpl_buffer *input, uint64_t count) {
    return wpl_reduce(stream, &(wpl_reduce_desc){.input = input, .output = output, .count = count});
}
