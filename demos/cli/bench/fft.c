#include "cli/bench.h"
#include "fft_cases.h"
#include "random_reals.h"

#include <warpline/ops.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1, SOFTWARE_POINTS = 1 << 14, CHECKED_BINS = 3, PLAN_RUNS = 5, RUN_LENGTH = 256 };
static const double TURN = 6.28318530717958647692;

static void transform(wpl_stream *stream, void *desc) { wpl_fft(stream, desc); }

/* The fraction of a turn by which `point` of an array lags in `bin` of its spectrum. */
static double phase(const fft_case *c, uint64_t point, uint64_t bin) {
    double turns = 0;
    for (int axis = fft_case_rank(c) - 1; axis >= 0; axis--) {
        const uint64_t length = c->shape[axis];
        const uint64_t bins = c->real && axis == fft_case_rank(c) - 1 ? length / 2 + 1 : length;
        turns += (double)(point % length * (bin % bins) % length) / (double)length;
        point /= length;
        bin /= bins;
    }
    return turns;
}

/* One bin by the definition, and as a third number the signal's energy. */
static void direct_sum(const fft_case *c, uint64_t array, uint64_t bin, double result[3]) {
    const uint64_t size = fft_case_size(c), length = c->shape[fft_case_rank(c) - 1];
    const double step_re = cos(TURN * phase(c, 1, bin)), step_im = -sin(TURN * phase(c, 1, bin));
    double re = 0, im = 0, energy = 0;
#pragma omp parallel for reduction(+ : re, im, energy)
    for (int first = 0; first < (int)size; first += RUN_LENGTH) {
        double root_re = 1, root_im = 0;
        for (int n = first; n < first + RUN_LENGTH && n < (int)size; n++) {
            if (n == first || n % (int)length == 0) {
                root_re = cos(TURN * phase(c, (uint64_t)n, bin));
                root_im = -sin(TURN * phase(c, (uint64_t)n, bin));
            }
            const uint64_t index = array * size + (uint64_t)n;
            const double x = random_signed(SEED, c->real ? index : 2 * index);
            const double y = c->real ? 0 : random_signed(SEED, 2 * index + 1);
            re += x * root_re - y * root_im;
            im += x * root_im + y * root_re;
            energy += x * x + y * y;
            const double next_re = root_re * step_re - root_im * step_im;
            root_im = root_re * step_im + root_im * step_re;
            root_re = next_re;
        }
    }
    result[0] = re;
    result[1] = im;
    result[2] = energy;
}

static double number(const fft_case *c, const void *numbers, uint64_t index) {
    return real_at(numbers, c->f64 ? WPL_F64 : WPL_F32, index);
}

/* Half a spectrum stands for its mirror image too. */
static double spectrum_energy(const fft_case *c, const void *spectrum) {
    const int length = (int)c->shape[fft_case_rank(c) - 1], bins = (int)fft_case_bins(c);
    double energy = 0;
#pragma omp parallel for reduction(+ : energy)
    for (int bin = 0; bin < bins; bin++) {
        const double re = number(c, spectrum, 2 * (uint64_t)bin);
        const double im = number(c, spectrum, 2 * (uint64_t)bin + 1);
        const bool mirrored = c->real && 2 * (bin % (length / 2 + 1)) % length != 0;
        energy += (re * re + im * im) * (mirrored ? 2 : 1);
    }
    return energy / (double)fft_case_size(c);
}

/* A few bins by the definition, and all of them by Parseval's identity. */
static bool is_right(bench *run, const fft_case *c, const wpl_fft_desc *desc, uint64_t array) {
    const uint64_t bins = fft_case_bins(c), size = bins * 2 * wpl_type_size(desc->type);
    const double tolerance = c->f64 ? 1e-12 : 3e-6;
    void *spectrum = malloc(size);
    bool right =
        spectrum && wpl_read(run->stream, desc->output, array * size, spectrum, size) == WPL_OK;
    double sum[3] = {0};
    for (uint64_t i = 0; right && i < CHECKED_BINS; i++) {
        const uint64_t bin = random_u64(array, i) % bins;
        direct_sum(c, array, bin, sum);
        right = hypot(number(c, spectrum, 2 * bin) - sum[0],
                      number(c, spectrum, 2 * bin + 1) - sum[1]) < tolerance * sqrt(sum[2]);
    }
    right = right && fabs(spectrum_energy(c, spectrum) / sum[2] - 1) < tolerance;
    free(spectrum);
    return right;
}

/* With a batch of 0 if the case is not for this device. */
static wpl_fft_desc describe(const bench *run, const fft_case *c) {
    const bool possible = !c->f64 || wpl_device_get_info(run->device)->has[WPL_FEATURE_F64];
    const uint64_t points = !possible ? 0 : run->software ? SOFTWARE_POINTS : c->points;
    return (wpl_fft_desc){.shape = {c->shape[0], c->shape[1], c->shape[2]},
                          .batches = points / fft_case_size(c),
                          .type = c->f64 ? WPL_F64 : WPL_F32,
                          .real = c->real};
}

static uint64_t spectra_size(const fft_case *c, const wpl_fft_desc *desc) {
    return desc->batches * fft_case_bins(c) * 2 * wpl_type_size(desc->type);
}

/* `inputs` keeps the random numbers of each precision for later cases. */
static void time_case(bench *run, const fft_case *c, wpl_buffer *inputs[2]) {
    char name[64];
    snprintf(name, sizeof name, "fft/%s", c->name);
    wpl_fft_desc desc = describe(run, c);
    if (!bench_wanted(run, name) || desc.batches == 0) return;
    const uint64_t count = 2 * desc.batches * fft_case_size(c);
    if (wpl_buffer_size(inputs[c->f64]) < count * wpl_type_size(desc.type)) {
        wpl_buffer_destroy(inputs[c->f64]);
        inputs[c->f64] = random_reals(run->device, desc.type, count, SEED);
    }
    desc.input = inputs[c->f64];
    desc.output =
        wpl_buffer_create(run->device, &(wpl_buffer_desc){.size = spectra_size(c, &desc)});
    const double seconds = bench_device_time(run, NULL, transform, &desc);
    const bool right = is_right(run, c, &desc, 0) &&
                       (desc.batches == 1 || is_right(run, c, &desc, desc.batches - 1));
    bench_report(run, name, seconds * 1e6, "us", right);
    wpl_buffer_destroy(desc.output);
}

/* The host's time for the first call with a shape, in place: tables, kernels and scratch memory. */
static double plan_time(wpl_device *device, const fft_case *c, wpl_fft_desc desc) {
    wpl_stream *stream = wpl_device_stream(device);
    desc.input = wpl_buffer_create(device, &(wpl_buffer_desc){.size = spectra_size(c, &desc)});
    wpl_wait(stream);
    const double start = cli_now();
    wpl_fft(stream, &desc);
    const double seconds = cli_now() - start;
    wpl_buffer_destroy(desc.input);
    return wpl_wait(stream) == WPL_OK ? seconds : NAN;
}

/* Each round has a fresh device, and the first warms the disk cache. */
static void time_plans(bench *run) {
    double seconds[WPL_COUNT(FFT_CASES)][1 + PLAN_RUNS] = {{0}};
    bool right = true;
    for (size_t round = 0; round <= PLAN_RUNS; round++) {
        const wpl_device_desc device_desc = cli_device_desc();
        wpl_device *device = wpl_device_open(&device_desc);
        for (size_t i = 0; i < WPL_COUNT(FFT_CASES); i++) {
            const wpl_fft_desc desc = describe(run, &FFT_CASES[i]);
            if (desc.batches) seconds[i][round] = plan_time(device, &FFT_CASES[i], desc);
            right = right && !isnan(seconds[i][round]);
        }
        wpl_device_close(device);
    }
    for (size_t i = 0; i < WPL_COUNT(FFT_CASES); i++) {
        char name[64];
        snprintf(name, sizeof name, "fft/plan/%s", FFT_CASES[i].name);
        const double median = bench_median(seconds[i] + 1, PLAN_RUNS);
        if (median != 0) bench_report(run, name, median * 1e3, "ms", right);
    }
}

void fft_bench(bench *run) {
    wpl_buffer *inputs[2] = {NULL, NULL};
    for (size_t i = 0; i < WPL_COUNT(FFT_CASES); i++) time_case(run, &FFT_CASES[i], inputs);
    wpl_buffer_destroy(inputs[0]);
    wpl_buffer_destroy(inputs[1]);
    if (bench_wanted(run, "fft/plan/")) time_plans(run);
}
