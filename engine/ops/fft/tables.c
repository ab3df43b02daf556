/* The constants that the FFT's kernels read, worked out in double precision.
 *
 * A line's table has parts of `size` complex numbers each: its twiddle factors; for a convolution,
 * also those of the way back, the filter's spectrum, and the chirp or the order of the points.
 * The long roots follow. */
#include "fft.h"

#include <math.h>
#include <stdlib.h>

static const double QUARTER_TURN = 1.57079632679489661923;

typedef struct point {
    double re, im;
} point;

typedef struct table_key {
    fft_line line;
    uint32_t orders[2], point_size;
} table_key;

/* exp(-2 pi i exponent / order). Whole quarter turns are taken out first, exactly. */
static point root(uint64_t exponent, uint64_t order) {
    const uint64_t scaled = 4 * (exponent % order), quarters = (scaled + order / 2) / order;
    const double angle =
        QUARTER_TURN * (((double)scaled - (double)(quarters * order)) / (double)order);
    const double c = cos(angle), s = sin(angle);
    const point turned[4] = {{c, -s}, {-s, -c}, {-c, s}, {s, c}};
    return turned[quarters % 4];
}

static void store(void *data, uint32_t point_size, size_t stride, const point *points,
                  size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float narrow[2] = {(float)points[i].re, (float)points[i].im};
        const void *value = point_size == sizeof narrow ? (const void *)narrow : &points[i];
        memcpy((char *)data + i * stride, value, point_size);
    }
}

enum { SHORT_ROOTS = FFT_MAX_RADIX * (FFT_MAX_RADIX + 1) / 2, UNIFORM_STRIDE = 16 };

static wpl_result fill_short_roots(void *data, uint64_t size, const void *point_size) {
    (void)size;
    point roots[SHORT_ROOTS];
    size_t count = 0;
    for (uint32_t order = 1; order <= FFT_MAX_RADIX; order++)
        for (uint32_t exponent = 0; exponent < order; exponent++)
            roots[count++] = root(exponent, order);
    store(data, *(const uint32_t *)point_size, UNIFORM_STRIDE, roots, count);
    return WPL_OK;
}

wpl_buffer *wpl_fft_short_roots(const fft_job *job) {
    return wpl_table(job->stream, SHORT_ROOTS * UNIFORM_STRIDE, fill_short_roots, &job->point_size,
                     sizeof job->point_size);
}

/* Entry r * span + k serves term r of frequency k, so the stages' ranges follow one another. */
static void fill_twiddles(point *twiddles, const fft_line *line, bool reversed) {
    uint32_t span = 1;
    for (uint32_t stage = 0; stage < line->stages; stage++) {
        const uint32_t made = span * line->radices[reversed ? line->stages - 1 - stage : stage];
        for (uint32_t i = span; i < made; i++) twiddles[i] = root(i / span * (i % span), made);
        span = made;
    }
}

/* A plain recursive FFT of every `stride`th point. `roots` has size * stride entries. */
static void transform(point *spectrum, const point *signal, uint32_t size, size_t stride,
                      const point *roots) {
    if (size == 1) {
        *spectrum = *signal;
        return;
    }
    uint32_t radix = 2;
    while (size % radix) radix++;
    const uint32_t span = size / radix;
    for (size_t r = 0; r < radix; r++)
        transform(spectrum + r * span, signal + r * stride, span, stride * radix, roots);
    for (uint32_t k = 0; k < span; k++) {
        point terms[FFT_MAX_RADIX];
        for (uint32_t r = 0; r < radix; r++) terms[r] = spectrum[k + r * span];
        for (uint32_t frequency = k; frequency < size; frequency += span) {
            point sum = terms[0];
            for (uint32_t r = 1; r < radix; r++) {
                const point factor = roots[r * frequency % size * stride];
                sum.re += terms[r].re * factor.re - terms[r].im * factor.im;
                sum.im += terms[r].re * factor.im + terms[r].im * factor.re;
            }
            spectrum[frequency] = sum;
        }
    }
}

/* The number whose powers run through all of 1 to prime - 1. */
static uint32_t find_generator(uint32_t prime) {
    for (uint32_t candidate = 2;; candidate++) {
        uint32_t period = 1;
        for (uint32_t power = candidate; power != 1; power = power * candidate % prime) period++;
        if (period == prime - 1) return candidate;
    }
}

/* order[i] says where slot i gets its point: `re` before the convolution, and `im` after it. */
static void rader_filter(point *filter, point *order, uint32_t prime) {
    const uint32_t size = prime - 1, generator = find_generator(prime);
    for (uint32_t i = 0, power = 1; i < size; i++, power = power * generator % prime) {
        const uint32_t opposite = (size - i) % size;
        filter[opposite] = root(power, prime);
        order[i].re = power - 1;
        order[power - 1].im = opposite;
    }
}

static void bluestein_filter(point *filter, point *chirp, uint32_t length, uint32_t size) {
    for (uint32_t n = 0; n < length; n++) {
        chirp[n] = root((uint64_t)n * n, 2 * (uint64_t)length);
        filter[n] = filter[(size - n) % size] = (point){chirp[n].re, -chirp[n].im};
    }
}

/* The filter and its roots borrow the places of the twiddle factors, which are filled later. */
static void fill_convolution(point *table, const fft_line *line) {
    const size_t size = line->size;
    point *filter = table, *roots = table + size, *spectrum = table + 2 * size;
    if (line->method == FFT_RADER) rader_filter(filter, table + 3 * size, line->length);
    if (line->method == FFT_BLUESTEIN)
        bluestein_filter(filter, table + 3 * size, line->length, line->size);
    for (size_t i = 0; i < size; i++) roots[i] = root(i, size);
    transform(spectrum, filter, line->size, 1, roots);
    for (size_t i = 0; i < size; i++)
        spectrum[i] = (point){spectrum[i].re / line->size, spectrum[i].im / line->size};
    fill_twiddles(table + size, line, true);
}

static uint32_t root_shift(uint32_t order) {
    uint32_t shift = 0;
    while (order >> shift >> shift >= 4) shift++;
    return shift;
}

static void fill_long_roots(point *roots, uint32_t order) {
    const uint32_t shift = root_shift(order), fine = 1U << shift;
    for (uint32_t i = 0; i < fine; i++) {
        const double half_sine = root(i, 2 * (uint64_t)order).im; /* cos - 1 would cancel */
        roots[i] = (point){-2 * half_sine * half_sine, root(i, order).im};
    }
    for (uint32_t i = 0; i <= order >> shift; i++) roots[fine + i] = root(i << shift, order);
}

/* Where the long roots of `orders[which]` start. After both, the table ends. */
static uint32_t roots_start(const table_key *key, uint32_t which) {
    uint32_t start = key->line.size * (key->line.method == FFT_DIRECT ? 1 : 4);
    for (uint32_t i = 0; i < which; i++) {
        const uint32_t order = key->orders[i], fine = 1U << root_shift(order);
        if (order) start += fine + order / fine + 1;
    }
    return start;
}

static wpl_result fill_table(void *data, uint64_t size, const void *untyped_key) {
    const table_key *key = untyped_key;
    const size_t count = size / key->point_size;
    point *table = calloc(count + 1, sizeof *table);
    if (!table) return wpl_fail(WPL_ERROR_MEMORY, "out of host memory for a table");
    if (key->line.method != FFT_DIRECT) fill_convolution(table, &key->line);
    fill_twiddles(table, &key->line, false);
    for (uint32_t i = 0; i < 2; i++)
        if (key->orders[i]) fill_long_roots(table + roots_start(key, i), key->orders[i]);
    store(data, key->point_size, key->point_size, table, count);
    free(table);
    return WPL_OK;
}

wpl_buffer *wpl_fft_table(const fft_job *job, const fft_line *line, const uint32_t orders[2],
                          uint32_t roots[2][2]) {
    const table_key key = {*line, {orders[0], orders[1]}, job->point_size};
    for (uint32_t i = 0; i < 2; i++) {
        roots[i][0] = roots_start(&key, i);
        roots[i][1] = root_shift(orders[i]);
    }
    const uint64_t size = (uint64_t)roots_start(&key, 2) * job->point_size;
    return wpl_table(job->stream, size, fill_table, &key, sizeof key);
}
