/* Histogram, counted in shared memory. See histogram.comp. */
#include "blas_real.h"
#include "recipe.h"
#include "tuning.h"

#include "histogram.comp.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { WORD = 4, VECTOR = 16, LARGEST_LEAD = 256, BYTE_VALUES = 256, BANKS = 32 };
enum { FLOATS, INTEGERS, BYTES };    /* the kernel's KIND */
enum { MOST_TILES_PER_GROUP = 256 }; /* keeps a workgroup short, for watchdogs */

/* Has no padding, since it is the key of a table. */
typedef struct range {
    double low, high;
    uint32_t bins, size;
} range;

/* How values find their bins: the kernel's arguments of the same names. */
typedef struct binning {
    uint32_t bin_count;
    uint64_t lowest, highest;
    double scale, offset, slack;
    wpl_buffer *edge_keys;
} binning;

static bool is_float(wpl_type type) { return type == WPL_F32 || type == WPL_F64; }

/* An edge as numpy.linspace has it, rounded to the elements' type, as words.glsl's key. */
static uint64_t edge_key(const range *bins, uint32_t index) {
    /* Volatile, so that the product is rounded before the sum, with FMA too. */
    const volatile double along = index * ((bins->high - bins->low) / bins->bins);
    const double edge = index == bins->bins ? bins->high : bins->low + along;
    const union {
        float value;
        uint32_t bits;
    } narrow = {bins->size == WORD ? (float)edge : 0};
    const union {
        double value;
        uint64_t bits;
    } wide = {edge};
    const uint64_t sign = (uint64_t)1 << (8 * bins->size - 1);
    const uint64_t bits = bins->size == WORD ? narrow.bits : wide.bits;
    return bits > sign ? ~bits & (sign - 1) : bits | sign;
}

static void store_word(void *to, uint64_t word, uint32_t size) {
    const uint32_t halves[2] = {(uint32_t)word, (uint32_t)(word >> 32)};
    memcpy(to, halves, size);
}

static wpl_result fill_edges(void *data, uint64_t size, const void *key) {
    const range *bins = key;
    for (uint32_t k = 0; k < size / bins->size; k++)
        store_word((char *)data + (size_t)k * bins->size, edge_key(bins, k), bins->size);
    return WPL_OK;
}

static wpl_result bin_floats(wpl_stream *stream, const wpl_histogram_desc *desc, binning *bins) {
    const bool narrow = desc->type == WPL_F32;
    const double largest = narrow ? FLT_MAX : DBL_MAX, smallest = narrow ? FLT_MIN : DBL_MIN;
    const double reach = fmax(fabs(desc->low), fabs(desc->high));
    if (!(desc->low < desc->high) || reach > largest || isinf(desc->high - desc->low))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the range is [%g, %g]; floats need a finite `low` below `high`",
                               desc->low, desc->high);
    const range key = {desc->low, desc->high, desc->bins, wpl_type_size(desc->type)};
    *bins =
        (binning){desc->bins, edge_key(&key, 0), edge_key(&key, desc->bins), .slack = desc->bins};
    /* The slack covers each rounding of the edges and of the estimate, and flushed denormals.
     * Where the scale has no value in the type, every element searches all the edges. */
    const double scale = desc->bins / (desc->high - desc->low);
    if (scale >= smallest && scale <= largest) {
        bins->scale = scale;
        bins->offset = desc->low * scale;
        bins->slack = 8 * ((narrow ? FLT_EPSILON : DBL_EPSILON) * reach + smallest) * scale;
    }
    bins->edge_keys =
        wpl_table(stream, (uint64_t)desc->bins * key.size, fill_edges, &key, sizeof key);
    return WPL_OK;
}

static wpl_result bin_integers(wpl_stream *stream, const wpl_histogram_desc *desc, binning *bins) {
    const double least = desc->type == WPL_I32 ? INT32_MIN : 0;
    const double most = desc->type == WPL_I32   ? INT32_MAX
                        : desc->type == WPL_U32 ? UINT32_MAX
                                                : UINT8_MAX;
    if (desc->high != 0 || desc->low != floor(desc->low) || desc->low < least || desc->low > most)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "integers count one value in each bin: `low` must be a value of %s, "
                               "and `high` stay 0",
                               wpl_type_name(desc->type));
    /* Bins past the type's largest value would catch the smallest, which wrap around. */
    *bins = (binning){.bin_count = (uint32_t)fmin(desc->bins, most - desc->low + 1),
                      .lowest = (uint32_t)(int64_t)desc->low};
    return WPL_OK;
}

static wpl_result check(wpl_stream *stream, const wpl_histogram_desc *desc) {
    const wpl_type type = desc->type;
    const uint64_t size = wpl_type_size(type);
    WPL_TRY(wpl_check_count(stream, desc->count, desc->count_from));
    if (!is_float(type) && type != WPL_U32 && type != WPL_I32 && type != WPL_U8)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the type of the input is %s; it must be u8, u32, i32, f32 or f64",
                               wpl_type_name(type));
    WPL_TRY(wpl_check_arithmetic(stream, type));
    if (desc->bins == 0) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "`bins` is 0");
    const wpl_limits *limits = &wpl_device_get_info(wpl_stream_device(stream))->limits;
    const uint64_t most_bins = (limits->storage_range - LARGEST_LEAD) / WPL_MAX(size, WORD);
    if (desc->bins > most_bins)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "%" PRIu32 " bins are past the %" PRIu64 " that one binding holds "
                               "(maxStorageBufferRange); count them in ranges",
                               desc->bins, most_bins);
    WPL_TRY(wpl_require(stream, "input", desc->input, desc->count, size));
    WPL_TRY(wpl_require(stream, "output", desc->output, desc->bins, WORD));
    return wpl_check_apart(stream, desc->output, (uint64_t)desc->bins * WORD, "the input",
                           desc->input, desc->count * size, false);
}

/* How a workgroup uses its shared memory: the kernel's constants of the same names. */
typedef struct counting {
    uint32_t counters, copies, slices;
    bool cached;
} counting;

static counting choose_counting(wpl_device *device, const wpl_histogram_desc *desc) {
    const uint32_t room = wpl_knob_value(device, KNOB_histogram_counters);
    const uint32_t bins = desc->type == WPL_U8 ? BYTE_VALUES : desc->bins;
    uint32_t counters = BYTE_VALUES;
    while (counters < bins && counters * 2 <= room) counters *= 2;
    const uint32_t slices = (uint32_t)wpl_divide_up(bins, counters);
    if (slices > 1 && slices > wpl_knob_value(device, KNOB_histogram_slices))
        return (counting){counters / 2, 1, 1, true};
    return (counting){counters, WPL_MAX(WPL_MIN(room / counters, BANKS), 1), slices, false};
}

static wpl_kernel *kernel_for(wpl_stream *stream, wpl_type type, counting plan, uint32_t threads,
                              uint32_t quads) {
    const uint32_t kind = is_float(type) ? FLOATS : type == WPL_U8 ? BYTES : INTEGERS;
    const wpl_recipe recipe = {.label = "histogram",
                               .embedded =
                                   type == WPL_F64 ? &histogram_f64_kernel : &histogram_32_kernel};
    return wpl_recipe_kernel(
        stream, &recipe,
        WPL_ARGS(wpl_u32("#0", threads), wpl_u32("QUADS", quads), wpl_u32("KIND", kind),
                 wpl_u32("COUNTERS", plan.counters), wpl_u32("COPIES", plan.copies),
                 wpl_u32("SLICES", plan.slices), wpl_bool("CACHED", plan.cached)));
}

/* Each workgroup ends by adding all its counters to the result, so there are few of them: whole
 * waves of as many as run at once. */
static uint64_t group_count(wpl_device *device, uint64_t tiles, uint32_t slices) {
    const uint32_t units = wpl_compute_units(wpl_device_get_info(device));
    const uint32_t per_unit = wpl_knob_value(device, KNOB_histogram_groups_per_unit);
    const uint64_t wave = (uint64_t)units * WPL_MAX(per_unit, 1);
    const uint64_t parts =
        wpl_align_up(wpl_divide_up(tiles, MOST_TILES_PER_GROUP), WPL_MAX(wave / slices, 1));
    return WPL_MIN(tiles, parts) * slices;
}

static wpl_result histogram(wpl_stream *stream, const wpl_histogram_desc *desc) {
    binning bins = {0};
    WPL_TRY(check(stream, desc));
    WPL_TRY((is_float(desc->type) ? bin_floats : bin_integers)(stream, desc, &bins));
    wpl_device *device = wpl_stream_device(stream);
    const uint32_t size = wpl_type_size(desc->type), word_size = WPL_MAX(size, WORD);
    const uint32_t threads = wpl_knob_value(device, KNOB_histogram_threads);
    const uint32_t quads = wpl_knob_value(device, KNOB_histogram_quads);
    const counting plan = choose_counting(device, desc);
    wpl_kernel *kernel = kernel_for(stream, desc->type, plan, threads, quads);
    uint32_t lowest[2], highest[2];
    store_word(lowest, bins.lowest, word_size);
    store_word(highest, bins.highest, word_size);

    if (!desc->accumulate) wpl_fill(stream, desc->output, 0, (uint64_t)desc->bins * WORD, 0);
    wpl_walk walk = {.stream = stream,
                     .count = desc->count,
                     .count_from = desc->count_from,
                     .byte_array = size == 1 ? desc->input : NULL,
                     .widest = size,
                     .tile = threads * quads * VECTOR / size};
    for (wpl_walk_begin(&walk); wpl_walk_next(&walk);) {
        wpl_walk_array(&walk, 0, "elements", desc->input, size);
        wpl_walk_range(&walk, WPL_OUTPUT_SLOT, "results", desc->output, WORD, 0, desc->bins);
        if (bins.edge_keys)
            wpl_walk_argument(&walk, wpl_buf("edge_keys", bins.edge_keys));
        else
            wpl_walk_array(&walk, WPL_EXTRA_SLOT, "edge_keys", desc->input, size); /* never read */
        wpl_walk_argument(&walk, wpl_u32("given.bin_count", bins.bin_count));
        wpl_walk_argument(&walk, wpl_bytes("given.lowest", lowest, word_size));
        wpl_walk_argument(&walk, wpl_bytes("given.highest", highest, word_size));
        wpl_walk_argument(&walk, blas_real_arg("given.scale", desc->type, bins.scale));
        wpl_walk_argument(&walk, blas_real_arg("given.offset", desc->type, bins.offset));
        wpl_walk_argument(&walk, blas_real_arg("given.slack", desc->type, bins.slack));
        wpl_walk_launch(&walk, kernel, group_count(device, wpl_walk_tiles(&walk), plan.slices));
    }
    return WPL_OK;
}

wpl_result wpl_histogram(wpl_stream *stream, const wpl_histogram_desc *desc) {
    WPL_BEGIN_OPERATION(stream, "histogram", histogram, desc);
    return wpl_op_end(stream);
}
