// A DFT of up to 32 points within one thread's registers. Every index here is a constant once the
// loops are unrolled, so all that remains is the arithmetic.

const uint MAX_RADIX = 32;

// The roots of each order in turn, one to a slot of 16 bytes.
layout(binding = 3) uniform ShortRoots { complex short_roots[MAX_RADIX * (MAX_RADIX + 1) / 2]; };

complex short_root(uint exponent, uint order) {
    return short_roots[order * (order - 1) / 2 + exponent % order];
}

complex rotated(complex value, uint exponent, uint order) {
    if (exponent == 0) return value;
    if (4 * exponent == order) return times_minus_i(value);
    if (2 * exponent == order) return -value;
    return times(value, short_root(exponent, order));
}

// These transform the spares first, first + step, ... into the points start, start + span, ...

void dft_2(uint first, uint step, uint start, uint span) {
    set_point(start, spare(first) + spare(first + step));
    set_point(start + span, spare(first) - spare(first + step));
}

void dft_4(uint first, uint step, uint start, uint span) {
    const complex a = spare(first), b = spare(first + step);
    const complex c = spare(first + 2 * step), d = spare(first + 3 * step);
    set_point(start, (a + c) + (b + d));
    set_point(start + span, (a - c) + times_minus_i(b - d));
    set_point(start + 2 * span, (a + c) - (b + d));
    set_point(start + 3 * span, (a - c) - times_minus_i(b - d));
}

// Terms n and -n share their cosines and sines, and so do results k and -k.
void dft_odd(uint first, uint step, uint start, uint span, uint size) {
    const uint pairs = size / 2;
    complex total = spare(first);
    [[unroll]] for (uint n = 1; n <= pairs; n++) {
        const complex a = spare(first + n * step), b = spare(first + (size - n) * step);
        set_spare(first + n * step, a + b);
        set_spare(first + (size - n) * step, times_minus_i(b - a));
        total += a + b;
    }
    set_point(start, total);
    [[unroll]] for (uint k = 1; k <= pairs; k++) {
        complex even = spare(first) + spare(first + step) * short_root(k, size).x;
        complex odd = spare(first + (size - 1) * step) * short_root(k, size).y;
        [[unroll]] for (uint n = 2; n <= pairs; n++) {
            even += spare(first + n * step) * short_root(n * k, size).x;
            odd += spare(first + (size - n) * step) * short_root(n * k, size).y;
        }
        set_point(start + k * span, even + odd);
        set_point(start + (size - k) * span, even - odd);
    }
}

// Within each butterfly, joins transforms of length `span` into ones `factor` times as long, as a
// stage does for a line.
void butterfly_level(uint slots, uint radix, uint span, uint factor) {
    const uint step = radix / factor, count = slots / factor;
    EACH_SLOT(slots,
              set_spare(slot, rotated(point(slot),
                                      slot % radix / step * (slot % span) * (step / span), radix)));
    [[unroll]] for (uint i = 0; i < count; i++) {
        const uint j = i % step, first = i / step * radix + j;
        const uint start = first + (j - j % span) * (factor - 1);
        if (factor == 2) dft_2(first, step, start, span);
        if (factor == 4) dft_4(first, step, start, span);
        if (factor % 2 == 1) dft_odd(first, step, start, span, factor);
    }
}

uint leading_factor(uint radix) {
    return radix % 4 == 0   ? 4
           : radix % 2 == 0 ? 2
           : radix % 3 == 0 ? 3
           : radix % 5 == 0 ? 5
                            : radix;
}

// Transforms the first `slots` points, `radix` at a time. Up to MAX_RADIX, three factors are
// enough.
void butterflies(uint slots, uint radix) {
    const uint a = leading_factor(radix), b = leading_factor(radix / a), c = radix / (a * b);
    if (a > 1) butterfly_level(slots, radix, 1, a);
    if (b > 1) butterfly_level(slots, radix, a, b);
    if (c > 1) butterfly_level(slots, radix, a * b, c);
}
