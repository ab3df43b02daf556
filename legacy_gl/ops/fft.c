/* Mixed-radix Stockham FFT, one axis after the other: see fft.glsl. A length with a large prime
 * factor becomes a convolution whose length is a power of two (Bluestein, 1970). */
#include "ops.h"

#include <math.h>
#include <stdio.h>

enum { LARGEST_RADIX = 13 };

static const double PI = 3.14159265358979323846;

typedef struct axis {
    size_t points, inner;
    float direction; /* 1 forward, -1 back */
    float scale;
} axis;

static bool is_power_of_two(size_t n) { return (n & (n - 1)) == 0; }

static void put_phase(float *number, double angle) {
    number[0] = (float)cos(angle);
    number[1] = (float)sin(angle);
}

static void fill_twiddles(float *values, size_t count, size_t points) {
    for (size_t i = 0; i < count / 2; i++)
        put_phase(values + 2 * i, -2 * PI * (double)i / (double)points);
}

static double chirp_angle(size_t i, size_t points) {
    return PI * (double)((uint64_t)i * i % (2 * points)) / (double)points;
}

static void fill_chirp(float *values, size_t count, size_t points) {
    for (size_t i = 0; i < count / 2; i++) put_phase(values + 2 * i, -chirp_angle(i, points));
}

/* The chirp's conjugate, from -points to points, wrapped around. */
static void fill_filter(float *values, size_t count, size_t points) {
    for (size_t i = 0; i < points; i++) {
        put_phase(values + 2 * i, chirp_angle(i, points));
        put_phase(values + (count - 2 * i) % count, chirp_angle(i, points));
    }
}

/* 0 if no small one divides it. */
static size_t next_radix(size_t rest) {

    if (rest % 4 == 0) return rest == 8 ? 8 : 4;
    for (size_t radix = 2; radix <= LARGEST_RADIX; radix++)
        if (rest % radix == 0) return radix;
    return 0;
}

static bool has_small_factors(size_t points) {
    while (points > 1 && next_radix(points)) points /= next_radix(points);
    return points == 1;
}

static void pass(lgl_context *gl, const char *defines, lgl_array *signal, lgl_array *table,
                 axis along, size_t span, lgl_array *out) {
    LGL_LAUNCH(gl, lgl_builtin(gl, "fft.glsl", 1, defines), lgl_into(out), lgl_in("signal", signal),
               lgl_in("twiddles", table), lgl_size("count", out ? lgl_count(out) / 2 : 0),
               lgl_size("inner", along.inner), lgl_size("span", span),
               lgl_size("points", along.points), lgl_f32("direction", along.direction),
               lgl_f32("scale", along.scale));
}

static void stockham(lgl_context *gl, lgl_array *signal, axis along, lgl_array *out) {
    lgl_begin(gl, NULL);
    lgl_array *spare = out ? lgl_scratch(gl, out->shape) : NULL;
    for (size_t span = 1, radix; span < along.points; span *= radix) {
        radix = next_radix(along.points / span);
        char defines[64];
        snprintf(defines, sizeof defines, "RADIX=%zu POWERS_OF_TWO=%d PAIRED=%d", radix,
                 is_power_of_two(along.points * along.inner),
                 (along.inner == 1 ? span : along.inner) % 2 == 0);
        pass(gl, defines, signal, lgl_table(gl, 2 * span * radix, fill_twiddles, span * radix),
             along, span, spare);
        lgl_swap(gl, spare, out);
        signal = out;
        along.scale = 1;
    }
    lgl_end(gl);
}

static void bluestein(lgl_context *gl, lgl_array *signal, axis along, lgl_array *out) {
    static const char modulate[] = "POWERS_OF_TWO=0";
    const size_t points = along.points;
    size_t length = 1;
    while (length < 2 * points - 1) length *= 2;
    const axis forth = {length, along.inner, 1, 1}, back = {length, along.inner, -1, 1};
    const axis padded = {length, along.inner, along.direction, 1};

    lgl_begin(gl, NULL);
    const lgl_shape shape = lgl_vector(lgl_count(signal) / points * length);
    lgl_array *wide = lgl_scratch(gl, shape), *product = lgl_scratch(gl, shape);
    lgl_array *filter = lgl_scratch(gl, lgl_vector(2 * length));
    lgl_array *chirp = lgl_table(gl, 2 * points, fill_chirp, points);
    stockham(gl, lgl_table(gl, 2 * length, fill_filter, points),
             (axis){length, 1, 1, 1 / (float)length}, filter);
    pass(gl, modulate, signal, chirp, padded, points, wide);
    stockham(gl, wide, forth, wide);
    pass(gl, modulate, wide, filter, padded, length, product);
    stockham(gl, product, back, product);
    pass(gl, modulate, product, chirp, along, length, out);
    lgl_end(gl);
}

static bool check(lgl_context *gl, const lgl_fft_desc *desc) {
    if (!lgl_require(gl, "desc", desc) || !lgl_require_vector(gl, "signal", desc->signal) ||
        !lgl_require_shape(gl, "out", desc->out, desc->signal->shape) ||
        (desc->axes > 0 && !lgl_require(gl, "shape", desc->shape)))
        return false;
    double points = 1;
    for (size_t i = 0; i < desc->axes; i++) points *= (double)desc->shape[i];
    return 2 * points == (double)lgl_count(desc->signal) ||
           lgl_fail(gl, LGL_ERROR_ARGUMENT,
                    "'shape' makes %.0f complex numbers, and 'signal' holds %zu floats", points,
                    lgl_count(desc->signal));
}

static void transform(lgl_context *gl, const lgl_fft_desc *desc) {
    lgl_array *signal = desc->signal;
    if (lgl_count(signal) == 2) lgl_axpby(gl, 0.5F, signal, 0.5F, signal, desc->out);
    size_t inner = 1;
    for (size_t i = desc->axes; i-- > 0; inner *= desc->shape[i]) {
        const size_t points = desc->shape[i];
        if (points == 1) continue;
        const axis along = {points, inner, desc->inverse ? -1 : 1,
                            desc->inverse ? 1 / (float)points : 1};
        (has_small_factors(points) ? stockham : bluestein)(gl, signal, along, desc->out);
        signal = desc->out;
    }
}

lgl_result lgl_fft(lgl_context *gl, const lgl_fft_desc *desc) {
    if (lgl_begin(gl, "fft") && check(gl, desc) && lgl_count(desc->signal) > 0) transform(gl, desc);
    return lgl_end(gl);
}
