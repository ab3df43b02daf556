/* Each distinct line length costs the driver a compilation, so the shapes are few, and chosen to
 * reach every path. WARPLINE_TEST_THOROUGH=1 takes many more, and several minutes. */
#include "io/reals.h"
#include "support/targets.h"

#include <fftw3.h>
#include <warpline/ops.h>

#include <math.h>
#include <stdlib.h>

static const double ALLOWED_RATIO = 3;
static const uint32_t GUARD = 0x7fc0beef; /* a NaN, also in both halves of a double */

/* One side of a transform: `rows` rows of `used` numbers, `pitch` numbers apart. */
typedef struct extent {
    size_t rows, used, pitch;
} extent;

typedef struct trial {
    wpl_fft_desc desc;
    bool in_place;
    target where;
    size_t offset; /* numbers before each buffer's start */
} trial;

static int rank_of(const wpl_fft_desc *desc) { return desc->shape[2] ? 3 : desc->shape[1] ? 2 : 1; }

static size_t points_of(const wpl_fft_desc *desc) {
    size_t points = 1;
    for (int axis = 0; axis < rank_of(desc); axis++) points *= desc->shape[axis];
    return points;
}

static extent extent_of(const trial *t, bool is_spectrum) {
    const size_t length = t->desc.shape[rank_of(&t->desc) - 1], half = 2 * (length / 2 + 1);
    const size_t rows = points_of(&t->desc) / length * t->desc.batches;
    const size_t used = !t->desc.real ? 2 * length : is_spectrum ? half : length;
    return (extent){rows, used, t->desc.real && t->in_place ? half : used};
}

static size_t count_of(extent e) { return e.rows * e.used; }

/* FFTW's result for packed numbers, computed in `type`. */
#define DEFINE_FFTW(prefix, type)                                                                  \
    static long double *prefix##_result(const trial *t, const long double *input) {                \
        const wpl_fft_desc *d = &t->desc;                                                          \
        const size_t in_count = count_of(extent_of(t, d->inverse));                                \
        const size_t out_count = count_of(extent_of(t, !d->inverse));                              \
        void *in = host_array(in_count * sizeof(type)),                                            \
             *out = host_array(out_count * sizeof(type));                                          \
        const int n[] = {(int)d->shape[0], (int)d->shape[1], (int)d->shape[2]};                    \
        const int rank = rank_of(d), batch = (int)d->batches, sign = d->inverse ? 1 : -1;          \
        const int in_step = (int)in_count / batch, out_step = (int)out_count / batch;              \
        prefix##_plan plan =                                                                       \
            !d->real ? prefix##_plan_many_dft(rank, n, batch, in, NULL, 1, in_step / 2, out, NULL, \
                                              1, out_step / 2, sign, FFTW_ESTIMATE)                \
            : d->inverse ? prefix##_plan_many_dft_c2r(rank, n, batch, in, NULL, 1, in_step / 2,    \
                                                      out, NULL, 1, out_step, FFTW_ESTIMATE)       \
                         : prefix##_plan_many_dft_r2c(rank, n, batch, in, NULL, 1, in_step, out,   \
                                                      NULL, 1, out_step / 2, FFTW_ESTIMATE);       \
        for (size_t i = 0; i < in_count; i++) ((type *)in)[i] = (type)input[i];                    \
        prefix##_execute(plan);                                                                    \
        prefix##_destroy_plan(plan);                                                               \
        const type scale = d->inverse && !d->unscaled ? 1 / (type)points_of(d) : 1;                \
        long double *result = host_array(out_count * sizeof *result);                              \
        for (size_t i = 0; i < out_count; i++) result[i] = ((type *)out)[i] * scale;               \
        return result;                                                                             \
    }
DEFINE_FFTW(fftwf, float)
DEFINE_FFTW(fftw, double)
DEFINE_FFTW(fftwl, long double)

static double relative_error(const long double *values, const long double *truth, size_t count) {
    long double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        error += (values[i] - truth[i]) * (values[i] - truth[i]);
        size += truth[i] * truth[i];
    }
    return sqrt((double)(error / size));
}

/* The bytes of a buffer with guards around and between the rows. `values` may be NULL. */
static void *lay_out(const trial *t, extent e, const long double *values, size_t *size) {
    *size = (2 * t->offset + e.rows * e.pitch) * wpl_type_size(t->desc.type);
    void *bytes = host_array(*size);
    for (size_t i = 0; i < *size / sizeof GUARD; i++) ((uint32_t *)bytes)[i] = GUARD;
    for (size_t i = 0; values && i < count_of(e); i++) {
        const size_t place = t->offset + i / e.used * e.pitch + i % e.used;
        real_set(bytes, t->desc.type, place, (double)values[i]);
    }
    return bytes;
}

static long double *gpu_result(const trial *t, const long double *input) {
    const extent from = extent_of(t, t->desc.inverse), to = extent_of(t, !t->desc.inverse);
    const size_t margin = t->offset * wpl_type_size(t->desc.type);
    size_t input_size, output_size;
    const char *before = lay_out(t, from, input, &input_size);
    const char *guards = lay_out(t, to, NULL, &output_size);
    wpl_buffer *source = device_array(before, input_size);
    wpl_buffer *sink = t->in_place ? source : device_array(guards, output_size);
    wpl_fft_desc desc = t->desc;
    desc.input = slice_of(source, margin, input_size - 2 * margin);
    desc.output = t->in_place ? NULL : slice_of(sink, margin, output_size - 2 * margin);
    wpl_stream *recorder = target_begin(t->where);
    wpl_fft(recorder, &desc);
    assert_ok(target_run(t->where, recorder));

    const void *after = download(sink);
    if (!t->in_place) assert_memory_equal(download(source), before, input_size);
    assert_memory_equal(after, guards, margin);
    assert_memory_equal((const char *)after + output_size - margin, guards, margin);
    long double *result = host_array(count_of(to) * sizeof *result);
    for (size_t i = 0; i < count_of(to); i++) {
        const size_t place = t->offset + i / to.used * to.pitch + i % to.used;
        result[i] = real_at(after, desc.type, place);
    }
    return result;
}

/* Returns the GPU's result. */
static long double *check_one_way(const trial *t, const long double *input) {
    const wpl_fft_desc *d = &t->desc;
    const size_t count = count_of(extent_of(t, !d->inverse));
    const long double *truth = fftwl_result(t, input);
    const long double *peer = d->type == WPL_F32 ? fftwf_result(t, input) : fftw_result(t, input);
    long double *result = gpu_result(t, input);
    const double one_rounding = real_epsilon(d->type) / 4;
    const double error = relative_error(result, truth, count);
    const double peer_error = fmax(relative_error(peer, truth, count), one_rounding);
    if (getenv("WARPLINE_TEST_VERBOSE") || !(error <= ALLOWED_RATIO * peer_error))
        print_message("%s %s %s %llu x %llu x %llu: error %.3g, %.2f of FFTW's\n",
                      wpl_type_name(d->type), d->real ? "real" : "complex",
                      d->inverse ? "inverse" : "forward", (unsigned long long)d->shape[0],
                      (unsigned long long)d->shape[1], (unsigned long long)d->shape[2], error,
                      error / peer_error);
    assert_true(error <= ALLOWED_RATIO * peer_error);
    return result;
}

/* Forward, and back from that spectrum. The default batch gives errors that are steady. */
static void check(trial t) {
    if (t.desc.type == WPL_F64 && !gpu_info->has[WPL_FEATURE_F64]) return;
    if (!t.desc.batches) t.desc.batches = 1000 / points_of(&t.desc) + 2;
    const size_t count = count_of(extent_of(&t, false));
    long double *signal = host_array(count * sizeof *signal);
    for (size_t i = 0; i < count; i++) {
        const double value = (double)(random_u64(count, i) >> 11) * 0x1p-52 - 1;
        signal[i] = t.desc.type == WPL_F32 ? (float)value : value;
    }
    const long double *spectrum = check_one_way(&t, signal);
    t.desc.inverse = true;
    check_one_way(&t, spectrum);
}

static void check_everywhere(wpl_fft_desc desc) {
    check((trial){desc, .in_place = false, .offset = 2});
    check((trial){desc, .in_place = true, .offset = 6});
    check((trial){desc, .in_place = false, .where = IN_GRAPH});
    check((trial){desc, .in_place = true, .where = IN_HOST_COMMANDS});
}

static void require_thorough(void) {
    if (!getenv("WARPLINE_TEST_THOROUGH")) skip();
}

TEST(transforms_lines_by_each_method) {
    const uint64_t lengths[] = {1, 6, 64, 105, 13, 22};
    for (size_t i = 0; i < WPL_COUNT(lengths); i++)
        check_everywhere((wpl_fft_desc){.shape = {lengths[i]}});
}

TEST(transforms_long_signals_in_passes) {
    check_everywhere((wpl_fft_desc){.shape = {16384}});
    check_everywhere((wpl_fft_desc){.shape = {8191}, .unscaled = true});
}

/* Each wants every byte of some device's shared memory: 16, 32, 48 and 64 KiB. */
TEST(keeps_within_shared_memory) {
    const uint64_t lengths[] = {1920, 1602, 3585, 5121};
    const uint32_t which = gpu_info->limits.shared_memory / (16 * 1024) - 1;
    check(
        (trial){{.shape = {lengths[which % WPL_COUNT(lengths)]}, .batches = 2}, .in_place = true});
}

TEST(transforms_real_signals) {
    check_everywhere((wpl_fft_desc){.shape = {12}, .real = true});
    check_everywhere((wpl_fft_desc){.shape = {3}, .real = true});
}

/* Half of the second is odd, so that no point is its own opposite. */
TEST(transforms_long_real_signals) {
    check_everywhere((wpl_fft_desc){.shape = {32768}, .real = true});
    check((trial){{.shape = {31250}, .real = true}, .in_place = true});
}

TEST(transforms_every_axis) {
    check_everywhere((wpl_fft_desc){.shape = {4, 4, 6}});
    check_everywhere((wpl_fft_desc){.shape = {4, 1, 3}, .real = true});
    check_everywhere((wpl_fft_desc){.shape = {4, 12}, .real = true});
}

/* The height is the first power of two of which shared memory does not hold four columns. */
TEST(folds_long_columns_into_the_rows) {
    uint64_t height = 1;
    while (4 * height * sizeof(float) < gpu_info->limits.shared_memory) height *= 2;
    wpl_fft_desc desc = {.shape = {height, 2}, .batches = 2};
    check_everywhere(desc);

    desc.input = device_array(NULL, height * 8 * sizeof(float));
    download(desc.input);
    const uint64_t before = wpl_device_get_stats(gpu).launches;
    wpl_fft(stream, &desc);
    assert_ok(wpl_wait(stream));
    assert_int_equal(wpl_device_get_stats(gpu).launches - before, 2);
}

TEST(transforms_in_double_precision) {
    if (!gpu_info->has[WPL_FEATURE_F64]) skip();
    check_everywhere((wpl_fft_desc){.shape = {11}, .type = WPL_F64});
}

static void check_tuned(const char *knob, uint32_t value, uint32_t otherwise, wpl_fft_desc desc) {
    assert_ok(wpl_set_tuned(gpu, knob, value));
    check((trial){desc, .in_place = true});
    assert_ok(wpl_set_tuned(gpu, knob, otherwise));
}

TEST(takes_a_batch_in_chunks) {
    check_tuned("fft_chunk", 1, 64, (wpl_fft_desc){.shape = {4, 4, 6}, .batches = 1500});
    check_tuned("fft_chunk", 1, 64, (wpl_fft_desc){.shape = {8191}, .batches = 5});
}

TEST(walks_workgroups_through_many_lines) {
    check_tuned("fft_walk_size", 0, 128, (wpl_fft_desc){.shape = {16}, .batches = 9001});
}

/* Runs the part "K/N" of a list that WARPLINE_TEST_SHARE names, or all. */
static bool is_my_share(size_t index) {
    char *rest = getenv("WARPLINE_TEST_SHARE");
    if (!rest) return true;
    const size_t part = strtoul(rest, &rest, 10);
    return index % strtoul(rest + 1, NULL, 10) == part;
}

TEST(thoroughly_transforms_awkward_shapes) {
    require_thorough();
    static const uint64_t shapes[][3] = {
        {2},        {17},         {31},      {37},       {74},        {256},
        {729},      {1000},       {1009},    {2039},     {3125},      {4096},
        {4099},     {8192},       {10000},   {10007},    {20014},     {37 * 41 * 43},
        {65537},    {1009 * 128}, {1 << 20}, {1, 1, 1},  {512, 512},  {4096, 3},
        {2, 30000}, {10007, 5},   {59, 61},  {1009, 10}, {17, 1, 30}, {33, 20, 47}};
    for (size_t i = 0; i < 4 * WPL_COUNT(shapes); i++) {
        wpl_fft_desc desc = {.real = i % 2, .type = i % 4 < 2 ? WPL_F32 : WPL_F64};
        memcpy(desc.shape, shapes[i / 4], sizeof desc.shape);
        if (is_my_share(i)) check((trial){desc, .in_place = random_u32(1, i) % 2, .offset = 2});
    }
}

TEST(thoroughly_transforms_random_shapes) {
    require_thorough();
    for (size_t i = 0; i < 60; i++) {
        wpl_fft_desc desc = {.real = random_u32(2, i) % 2, .type = i % 5 ? WPL_F32 : WPL_F64};
        const size_t rank = 1 + i % 3;
        for (size_t axis = 0; axis < rank; axis++)
            desc.shape[axis] = (uint64_t)pow(500000, random_unit(3 + axis, i) / (double)rank);
        if (is_my_share(i)) check((trial){desc, .in_place = random_u32(6, i) % 2, .offset = 2});
    }
}

TEST(reads_a_real_signal_that_starts_between_points) {
    enum { LENGTH = 6, ROWS = 2 };
    const float impulses[1 + ROWS * LENGTH] = {NAN, 1, [1 + LENGTH] = 2};
    wpl_buffer *spectrum = device_array(NULL, ROWS * (LENGTH + 2) * sizeof(float));
    wpl_buffer *signal =
        slice_of(device_array(impulses, sizeof impulses), sizeof(float), WPL_WHOLE);
    assert_ok(wpl_fft(stream, &(wpl_fft_desc){signal, spectrum, {LENGTH}, ROWS, .real = true}));
    const float *flat = download(spectrum);
    for (int i = 0; i < ROWS * (LENGTH + 2); i++) {
        const int height = i % 2 ? 0 : 1 + i / (LENGTH + 2);
        assert_true(flat[i] == (float)height);
    }
}

#define assert_refused(code, text, ...)                                                            \
    assert_fails(wpl_fft(stream, &(wpl_fft_desc){__VA_ARGS__}), code, text)

TEST(refuses_misuse) {
    wpl_buffer *data = device_array(NULL, 1024);
    assert_fails(wpl_fft(stream, NULL), WPL_ERROR_ARGUMENT, "the description is NULL");
    assert_refused(WPL_ERROR_ARGUMENT, "shape[0] is 0", .input = data);
    assert_refused(WPL_ERROR_ARGUMENT, "shape[1] is 0", data, .shape = {2, 0, 2});
    assert_refused(WPL_ERROR_ARGUMENT, "f32 or f64, not i32", data, .shape = {2}, .type = WPL_I32);
    assert_refused(WPL_ERROR_ARGUMENT, "input", data, .shape = {129});
    assert_refused(WPL_ERROR_ARGUMENT, "input", data, .shape = {256}, .real = true);
    assert_refused(WPL_ERROR_ARGUMENT, "input", data, .shape = {4}, .batches = UINT64_MAX / 2 + 2);
    assert_refused(WPL_ERROR_ARGUMENT, "input", slice_of(data, 4, 64), .shape = {4});
    assert_refused(WPL_ERROR_ARGUMENT, "output", data, device_array(NULL, 8), .shape = {2});
    assert_refused(WPL_ERROR_ARGUMENT, "overlaps", data, slice_of(data, 8, 64), .shape = {4});
    assert_refused(WPL_ERROR_LIMIT, "a binding covers", data, .shape = {1ULL << 32, 1ULL << 32});
    if (gpu_info->has[WPL_FEATURE_F64]) {
        assert_refused(WPL_ERROR_ARGUMENT, "multiple of 16", slice_of(data, 8, 64), .shape = {2},
                       .type = WPL_F64);
    } else {
        assert_refused(WPL_ERROR_UNSUPPORTED, "no f64", data, .shape = {2}, .type = WPL_F64);
    }
}

GPU_MAIN(GPU_TEST(transforms_lines_by_each_method), GPU_TEST(transforms_long_signals_in_passes),
         GPU_TEST(keeps_within_shared_memory), GPU_TEST(transforms_real_signals),
         GPU_TEST(transforms_long_real_signals), GPU_TEST(transforms_every_axis),
         GPU_TEST(folds_long_columns_into_the_rows), GPU_TEST(transforms_in_double_precision),
         GPU_TEST(reads_a_real_signal_that_starts_between_points),
         GPU_TEST(thoroughly_transforms_awkward_shapes),
         GPU_TEST(thoroughly_transforms_random_shapes), GPU_TEST(takes_a_batch_in_chunks),
         GPU_TEST(walks_workgroups_through_many_lines), GPU_TEST(refuses_misuse))
